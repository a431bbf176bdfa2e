import Logic
/-! ## The induction on the length of play -/
namespace Checker
noncomputable section

variable {α : Type} {R S : α → Prop}

abbrev Won (Move loses) (p : α) := Outcome Move loses p false

/-- A set of positions `R`, with a way to ask whether one of them passes a test that has no
quantifier over positions, but only over the numbers that a move chooses. -/
inductive Options (R : α → Prop)
  | mk (some : (α → Bool) → Bool) (spec : ∀ goal, some goal = true ↔ ∃ q, R q ∧ goal q = true)

namespace Options

abbrev some (o : Options R) : (α → Bool) → Bool := o.rec fun some _ => some

theorem spec : (o : Options R) → ∀ goal,
    no_index (o.some goal) = true ↔ ∃ q, R q ∧ goal q = true
  | ⟨_, h⟩ => h

theorem without (o : Options R) (goal) :
    no_index (o.some goal) = false ↔ ∀ q, R q → goal q = false := by
  rw [← Bool.not_eq_true, spec]; simp

def only {next : α} : Options fun q => q = next := ⟨fun goal => goal next, by simp⟩

def none : Options fun _ : α => False := ⟨fun _ => false, by simp⟩

def or (a : Options R) (b : Options S) : Options fun q => R q ∨ S q :=
  ⟨fun goal => a.some goal || b.some goal, by simp [spec, or_and_right, exists_or]⟩

def when {c : Bool} (a : Options R) : Options fun q => c = true ∧ R q :=
  ⟨fun goal => c && a.some goal, by simp [spec, and_assoc]⟩

def filter {c : α → Bool} (a : Options R) : Options fun q => R q ∧ c q = true :=
  ⟨fun goal => a.some fun q => c q && goal q, by simp [spec, and_assoc]⟩

/-- A way to go through all integers. -/
abbrev Chooser (α) :=
  ∀ R : Int → α → Prop, (∀ x, Options (R x)) → Options fun q => ∃ x, R x q

def plain : Chooser α := fun _ a =>
  .mk (fun goal => Checker.exist fun x => (a x).some goal) fun _ => by
    simp only [exist_iff, spec]
    exact ⟨fun ⟨x, q, h, g⟩ => ⟨q, ⟨x, h⟩, g⟩, fun ⟨q, ⟨x, h⟩, g⟩ => ⟨x, q, h, g⟩⟩

def exist {R : Int → α → Prop} (how : Chooser α) (a : ∀ x, Options (R x)) := how R a

def anyOf {β : Type} {items : List β} {R : β → α → Prop} (a : ∀ x, Options (R x)) :
    Options fun q => ∃ x ∈ items, R x q :=
  .mk (fun goal => items.rec false fun x _ later => (a x).some goal || later) fun _ => by
    induction items <;> simp [spec, or_and_right, exists_or, *]

def resized {heaps indices} {R : List Int → α → Prop} (how : Chooser α)
    (a : ∀ heaps', Options (R heaps')) :
    Options fun q => Resized heaps indices fun heaps' => R heaps' q :=
  indices.rec (motive := fun is => ∀ heaps, Options fun q => Resized heaps is fun h => R h q)
    a (fun i _ later heaps => exist how fun size => later (replaced heaps i size)) heaps

end Options

/-- One of the measures falls, from above 0, and none before it rises. -/
def lower (rank : List (α → Int)) (q p : α) : Bool :=
  rank.foldr (fun m later => later && m q ≤ m p || m q < m p && 0 < m p) false

theorem lower_wf (rank : List (α → Int)) : WellFounded fun q p => lower rank q p = true := by
  induction rank with
  | nil => exact ⟨fun _ => ⟨_, nofun⟩⟩
  | cons m rest ih =>
    refine Subrelation.wf (fun {q p} h => ?_)
      (InvImage.wf (fun p => ((m p).toNat, p)) (Prod.lex Nat.lt_wfRel ⟨_, ih⟩).wf)
    replace h : (lower rest q p && m q ≤ m p || m q < m p && 0 < m p) = true := h
    simp only [Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq] at h
    refine Prod.lex_def.2 ?_
    show (m q).toNat < (m p).toNat ∨ (m q).toNat = (m p).toNat ∧ lower rest q p = true
    cases _ : lower rest q p <;> simp_all only [and_true, true_and, and_false, false_and, or_false,
      false_or, Bool.false_eq_true] <;> omega

theorem _root_.Ends.exclusive {Move : α → α → Prop} {loses p} (ends : Ends Move p) :
    Lost Move loses p → ¬ Won Move loses p := by
  induction ends with
  | intro _ ih =>
    rintro (⟨stuck, lost⟩ | _ | ⟨move, all⟩) (⟨stuck', won⟩ | ⟨move', lost'⟩)
    · exact Bool.noConfusion (lost.symm.trans won)
    · exact stuck _ move'
    · exact stuck' _ move
    · exact ih _ move' lost' (all _ move')

theorem _root_.Ends.lost_iff {Move : α → α → Prop} {loses p} (ends : Ends Move p) :
    Lost Move loses p ↔
      (∀ q, Move p q → ¬ Lost Move loses q) ∧ (loses p = true ∨ ∃ q, Move p q) := by
  suffices _ ∧ (¬ Lost Move loses p → Won Move loses p) from this.1
  induction ends with | @intro p later ih
  have lost (safe : ∀ q, Move p q → ¬ Lost Move loses q) : loses p = true ∨ (∃ q, Move p q) →
      Lost Move loses p := by
    by_cases moves : ∃ q, Move p q
    · exact fun _ => .all moves.choose_spec fun q move => (ih q move).2 (safe q move)
    · exact fun h => .atEnd (not_exists.1 moves) (h.resolve_right moves)
  refine ⟨⟨fun h => ⟨fun q move next => (Ends.intro later).exclusive h (.byMove move next), ?_⟩,
    fun h => lost h.1 h.2⟩, fun notLost => Classical.byContradiction fun notWon => ?_⟩
  · cases h with | atEnd _ h => exact .inl h | all h => exact .inr ⟨_, h⟩
  · refine notLost (lost (fun q move next => notWon (.byMove move next)) ?_)
    refine Classical.or_iff_not_imp_right.2 fun stuck => Bool.of_not_eq_false fun h => ?_
    exact notWon (.atEnd (not_exists.1 stuck) h)

/-- A game, and what a certificate says of it. -/
structure Certificate (Move : α → α → Prop) (loses : α → Bool) where
  options : ∀ p, Options (Move p)
  /-- Play stays among these positions, and lowers the rank. -/
  region : α → Bool
  rank : List (α → Int)
  /-- The positions whose outcome is stated, and those of them that are lost. -/
  known : α → Bool
  lost : α → Bool
  /-- A hint that few positions are known, so that it pays to look only at their moves. -/
  narrow : Bool
  /-- Another hint: a simple test that all known positions pass. -/
  care : α → Bool

namespace Certificate

variable {Move : α → α → Prop} {loses : α → Bool} (c : Certificate Move loses) (p : α)

abbrev stays := !(c.region p && (c.options p).some fun q => !c.region q)

abbrev descends := !(c.region p && (c.options p).some fun q => !lower c.rank q p)

abbrev nested := (!c.lost p || c.known p) && (!c.known p || c.region p && c.care p)

abbrev answers := !(c.lost p && (c.options p).some fun q => (!c.narrow || c.lost p) && !c.known q)

abbrev judges := !c.known p || c.lost p ==
  (!((c.options p).some fun q => (!c.narrow || c.known p) && (c.care p && c.lost q)) &&
    (loses p || (c.options p).some fun _ => true))

theorem ends (stays : ∀ p, c.stays p = true) (descends : ∀ p, c.descends p = true) :
    ∀ p, c.region p = true → Ends Move p := fun p => by
  induction p using (lower_wf c.rank).induction with | _ p ih
  intro inside
  have stays := stays p; have descends := descends p
  simp only [inside, Bool.true_and, Bool.not_eq_true', Options.without, Bool.not_eq_false']
    at stays descends
  exact ⟨fun q move => ih q (descends q move) (stays q move)⟩

/-- Play ends in the region, and of the known positions exactly those called lost are lost. -/
structure Right : Prop where
  stays : ∀ p q, c.region p = true → Move p q → c.region q = true
  ends : ∀ p, c.region p = true → Ends Move p
  known : ∀ p, c.known p = true → c.region p = true ∧ (Lost Move loses p ↔ c.lost p = true)

theorem outcomes (stays : ∀ p, c.stays p = true) (descends : ∀ p, c.descends p = true)
    (nested : ∀ p, c.nested p = true) (answers : ∀ p, c.answers p = true)
    (judges : ∀ p, c.judges p = true) : c.Right := by
  have nested p :
      (c.lost p = true → c.known p = true) ∧
      (c.known p = true → c.region p = true ∧ c.care p = true) := by
    have := nested p
    constructor <;> intro h <;> simp_all [Certificate.nested]
  have ends := c.ends stays descends
  refine ⟨fun p q inside => ?_, ends, fun p known => ⟨((nested p).2 known).1, ?_⟩⟩
  · revert q
    simpa [Certificate.stays, inside, Options.without] using stays p
  induction ends p ((nested p).2 known).1 with | @intro p later ih
  have judged : c.lost p = true ↔
      (∀ q, Move p q → c.lost q = false) ∧ (loses p = true ∨ ∃ q, Move p q) := by
    have := judges p
    simp only [known, Bool.not_true, Bool.false_or, Bool.or_true, Bool.true_and, beq_iff_eq,
      ((nested p).2 known).2, Certificate.judges] at this
    rw [this]
    simp only [Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true', Options.without, Options.spec,
      and_true]
  rw [(Ends.intro later).lost_iff]
  refine ⟨fun h => judged.2 ⟨fun q move => Bool.eq_false_iff.2 fun lost => ?_, h.2⟩, fun lost => ?_⟩
  · exact h.1 q move ((ih q move ((nested q).1 lost)).2 lost)
  · have answers : ∀ q, Move p q → c.known q = true := by
      simpa [Certificate.answers, lost, Options.without] using answers p
    refine ⟨fun q move => ?_, (judged.1 lost).2⟩
    simp [ih q move (answers q move), (judged.1 lost).1 q move]

abbrev confirms (scope said : α → Bool) (p) := !scope p || c.known p && c.lost p == said p

theorem proves {scope said : α → Bool} (outcomes : c.Right)
    (confirms : ∀ p, c.confirms scope said p = true) (p) (inside : scope p = true) :
    Ends Move p ∧ (Lost Move loses p ↔ said p = true) := by
  have : c.known p = true ∧ c.lost p = said p := by simpa [inside] using confirms p
  have ⟨region, right⟩ := outcomes.known p this.1
  exact ⟨outcomes.ends p region, this.2 ▸ right⟩

/-- What is known of a position holds of any `answer` that is right wherever play ends. -/
theorem Right.rules {c : Certificate Move loses} (right : c.Right) {legal answer : α → Bool}
    (h : ∀ q, legal q = true → Ends Move q → (answer q = true ↔ Lost Move loses q)) (q : Int → α) :
    (!exist fun x => legal (q x) && c.known (q x) && !(c.lost (q x) == answer (q x))) = true := by
  simp only [Bool.not_eq_true', ← Bool.not_eq_true, exist_iff, Bool.and_eq_true, beq_iff_eq]
  intro ⟨x, ⟨legal, known⟩, differs⟩
  have ⟨inside, same⟩ := right.known _ known
  exact differs (Bool.eq_iff_iff.2 ((h _ legal (right.ends _ inside)).trans same).symm)

end Certificate

theorem follows {a b : Bool} (h : (!a || b) = true) (premise : a = true) : b = true := by simp_all

theorem neg_onto (x : Int) : ∃ v, -v = x := ⟨-x, x.neg_neg⟩

end
end Checker
