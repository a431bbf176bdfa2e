import Aggregates
/-! ## Any number of heaps

The rules and the claim see the heaps that a move chooses, and the *profile* of the others: a fixed
number of aggregates. So each duty below is a sentence about a fixed number of integers. A winning
move needs heaps that are really there, and a *sign* in the profile shows that one is. -/
namespace Checker
noncomputable section

/-- `P` holds of every list of `n` numbers; of some list; and the same as a test. -/
def Every (n : Nat) : (List Int → Prop) → Prop :=
  n.rec (fun P => P []) fun _ later P => ∀ x, later fun v => P (x :: v)

def Some (n : Nat) : (List Int → Prop) → Prop :=
  n.rec (fun P => P []) fun _ later P => ∃ x, later fun v => P (x :: v)

def existMany (n : Nat) : (List Int → Bool) → Bool :=
  n.rec (fun P => P []) fun _ later P => exist fun x => later fun v => P (x :: v)

theorem Every.at {n P} (h : Every n P) (v : List Int) (size : v.length = n) : P v := by
  subst size
  induction v generalizing P with
  | nil => exact h
  | cons x v ih => exact ih (P := fun v => P (x :: v)) (h x)

theorem some_iff {n P} : Some n P ↔ ∃ v, v.length = n ∧ P v := by
  induction n generalizing P with
  | zero => exact ⟨fun h => ⟨[], rfl, h⟩, fun ⟨[], _, h⟩ => h⟩
  | succ n ih => exact (exists_congr fun _ => ih).trans
                   ⟨fun ⟨x, v, size, h⟩ => ⟨x :: v, congrArg _ size, h⟩,
                    fun ⟨x :: v, size, h⟩ => ⟨x, v, Nat.succ.inj size, h⟩⟩

theorem existMany_iff {n P} : existMany n P = true ↔ ∃ v, v.length = n ∧ P v = true := by
  rw [← some_iff]
  induction n generalizing P with
  | zero => rfl
  | succ n ih => exact exist_iff.trans (exists_congr fun _ => ih)

def AnyOf {β} : List β → (β → Prop) → Prop
  | [], _ => False
  | x :: rest, P => P x ∨ AnyOf rest P

theorem anyOf_iff {β} {items : List β} {P} : AnyOf items P ↔ ∃ x ∈ items, P x := by
  induction items <;> simp [AnyOf, *]

abbrev natural (heaps : List Int) : Bool := heaps.all (0 ≤ ·)

/-- Aggregates, and how they follow from those of one heap less. -/
structure Profile where
  width : Nat
  of : List Int → List Int
  empty : List Int
  add : Int → List Int → List Int
  length : ∀ heaps, (of heaps).length = width
  nil : of [] = empty
  cons : ∀ x heaps, of (x :: heaps) = add x (of heaps)
  perm : ∀ xs ys, xs.Perm ys → of xs = of ys

/-- What a move lowers: the stones, those beyond the first of each heap, or a sum of extras. -/
inductive Measure | stones | spare | extras (places : List Nat)

def Measure.of : Measure → (heaps extras : List Int) → Int
  | .stones, heaps, _ => total heaps
  | .spare, heaps, _ => total (heaps.map fun h => greater (h - 1) 0)
  | .extras places, _, e => total (pick places e)

theorem Measure.perm {xs ys e} (h : xs.Perm ys) : ∀ m : Measure, m.of xs e = m.of ys e
  | .stones => total_perm h
  | .spare => total_perm (h.map _)
  | .extras _ => rfl

theorem Measure.append {rest} (m : Measure) (h : natural rest = true) :
    ∃ more, 0 ≤ more ∧ ∀ xs e, m.of (xs ++ rest) e = m.of xs e + more := by
  induction rest with
  | nil => exact ⟨0, by simp⟩
  | cons x rest ih =>
    simp only [List.all_cons, Bool.and_eq_true, decide_eq_true_eq] at h
    have ⟨more, _, adds⟩ := ih h.2
    have : 0 ≤ greater (x - 1) 0 := by simp only [greater, Bool.cond_decide]; omega
    have ⟨own, _, one⟩ : ∃ own, 0 ≤ own ∧ ∀ xs e, m.of (x :: xs) e = own + m.of xs e := by
      cases m
      · exact ⟨x, h.1, fun _ _ => rfl⟩
      · exact ⟨_, this, fun _ _ => rfl⟩
      · exact ⟨0, by simp [Measure.of]⟩
    exact ⟨more + own, by omega, fun xs e => by rw [m.perm List.perm_middle, one, adds]; omega⟩

abbrev falls (rank : List Measure) (new old : List Int × List Int) : Bool :=
  lower (rank.map fun m p => m.of p.1 p.2) new old

/-- What falls on the chosen heaps falls on all. -/
theorem falls_append {rank new old rest heaps e e'} (h : natural rest = true)
    (parts : List.Perm heaps (old ++ rest)) :
    falls rank (new, e') (old, e) = true → falls rank (new ++ rest, e') (heaps, e) = true := by
  induction rank with
  | nil => exact id
  | cons m rank ih =>
    have ⟨more, _, adds⟩ := m.append h
    simp only [falls, lower, List.map_cons, List.foldr_cons, m.perm parts, adds, Bool.or_eq_true,
      Bool.and_eq_true, decide_eq_true_eq] at ih ⊢
    exact Or.imp (And.imp ih (by omega)) (by omega)

/-- A move on so many heaps, which chooses so many numbers `v`. -/
structure Kind (α : Type) where
  chosen : Nat
  unknowns : Nat
  /-- Whether it pays to try the chosen heaps backwards too. -/
  turns : Bool
  /-- The position after it, with only the heaps that replace the `old` ones. -/
  next : α → (old v : List Int) → α
  allows : (before after extras old v : List Int) → Bool

/-- A test of a position, given its profile and its *extras*: the states and token counts. -/
abbrev Seen := List Int → List Int → Bool

/-- A game as profiles show it, and what a certificate says of it. -/
structure Profiled (α : Type) extends Profile where
  heaps : α → List Int
  extras : α → List Int
  withHeaps : α → List Int → α
  parts : ∀ p xs, heaps (withHeaps p xs) = xs ∧ extras (withHeaps p xs) = extras p
  kinds : List (Kind α)
  (legal over loses region lost : Seen)
  rank : List Measure
  possible : List Int → Bool
  /-- Each reads a number, such as a binary place, and a profile. -/
  signs : List (Int → List Int → Bool)
  /-- The most heaps that a move chooses. -/
  most : Nat

namespace Profiled

variable {α : Type} (c : Profiled α)

abbrev see (test : Seen) (p : α) : Bool := test (c.of (c.heaps p)) (c.extras p)

abbrev Move (p q : α) : Prop := (!c.see c.over p) = true ∧
  (AnyOf c.kinds fun k => Chosen k.chosen (c.heaps p) fun old rest => Some k.unknowns fun v =>
    let new := c.heaps (k.next p old v) ++ rest
    k.allows (c.of (c.heaps p)) (c.of new) (c.extras p) old v = true ∧
      q = c.withHeaps (k.next p old v) new) ∧
  (natural (c.heaps q) && c.see c.legal q) = true

abbrev adds (xs r : List Int) : List Int := xs.foldr c.add r

theorem of_append (xs rest) : c.of (xs ++ rest) = c.adds xs (c.of rest) := by
  induction xs <;> simp [c.cons, *]

/-- That `v` gives a move on the heaps `old`, beside others with the profile `r`. -/
abbrev moves (k : Kind α) (p : α) (old r v : List Int) : Bool :=
  let q := k.next p old v
  natural (c.heaps q) && k.allows (c.adds old r) (c.adds (c.heaps q) r) (c.extras p) old v &&
    c.legal (c.adds (c.heaps q) r) (c.extras q)

abbrev reaches (goal : Seen) (k : Kind α) (p : α) (old r : List Int) : Bool :=
  existMany k.unknowns fun v =>
    c.moves k p old r v && goal (c.adds (c.heaps (k.next p old v)) r) (c.extras (k.next p old v))

/-- There is a move into the goal, on the heaps `old` and at most `n` of the others. -/
def succeeds (goal : Seen) (p : α) (n : Nat) : (old r : List Int) → Bool :=
  let now old r := c.kinds.any fun k => k.chosen == old.length &&
    (k.turns && c.reaches goal k p old.reverse r || c.reaches goal k p old r)
  n.rec now fun _ later old r => now old r || c.signs.any fun shows => exist fun m =>
    shows m r && !exist fun x => shows m (c.add x c.empty) && existMany c.width fun others =>
      0 ≤ x && c.possible others && !later (x :: old) others &&
        ((c.add x others).zip r).all fun (a, b) => a == b

/-- All profiles are possible, and some heap accounts for each sign. -/
abbrev Closed : Prop := ∀ m x, Every c.width fun r =>
  (c.possible c.empty && (!(0 ≤ x && c.possible r) || c.possible (c.add x r)) &&
    c.signs.all fun shows => !shows m c.empty &&
      (!(0 ≤ x && c.possible r && shows m (c.add x r)) ||
        (shows m r || shows m (c.add x c.empty)))) = true

abbrev inside (w e : List Int) : Bool := c.legal w e && c.region w e

/-- A move stays in the region, lowers the rank, and does not lead from lost to lost. Where having
no move would win, a position that is called won has a better move, or it has none. -/
abbrev Safe (k : Kind α) : Prop :=
  ∀ p, Every k.chosen fun old => Every c.width fun r => Every k.unknowns fun v =>
    let w := c.adds old r; let e := c.extras p
    let q := k.next p old v; let w' := c.adds (c.heaps q) r
    (!(natural old && c.possible r && (c.inside w e && !c.over w e) && c.moves k p old r v) ||
      c.region w' (c.extras q) && falls c.rank (c.heaps q, c.extras q) (old, e) &&
      !(c.lost w e && c.lost w' (c.extras q)) &&
      (c.loses w e || (c.lost w e || c.succeeds c.lost p c.most [] w ||
        c.succeeds c.lost p (c.most - k.chosen) old r))) = true

/-- Where having no move would give the other outcome, there is a move that gives this one. -/
abbrev Judges : Prop := ∀ p, Every c.width fun w =>
  let e := c.extras p
  (!(c.possible w && c.inside w e) ||
    (c.loses w e || (!c.lost w e || !c.over w e && c.succeeds (fun _ _ => true) p c.most [] w)) &&
    (!c.loses w e || (c.lost w e || !c.over w e && c.succeeds c.lost p c.most [] w))) = true

abbrev Confirms (given said : Seen) : Prop := ∀ p, Every c.width fun w =>
  let e := c.extras p
  (!(c.possible w && (c.legal w e && given w e)) || c.region w e && c.lost w e == said w e) = true

variable {c} (closed : c.Closed)
include closed

theorem is_possible {xs} (h : natural xs = true) : c.possible (c.of xs) = true := by
  induction xs with
  | nil => have := (closed 0 0).at _ (c.length []); simp_all [c.nil]
  | cons x xs ih =>
    simp only [List.all_cons, Bool.and_eq_true] at h
    have := (closed 0 x).at _ (c.length xs)
    simp only [Bool.and_eq_true] at this
    simpa [h.1, ih h.2, c.cons] using this.1.2

theorem accounts {shows m xs} (sign : shows ∈ c.signs) (h : natural xs = true)
    (shown : shows m (c.of xs) = true) : ∃ x ∈ xs, shows m (c.add x c.empty) = true := by
  have inherited x xs := List.all_eq_true.1
    (Bool.and_eq_true_iff.1 ((closed m x).at _ (c.length xs))).2 _ sign
  induction xs with
  | nil => have := inherited 0 []; simp [← c.nil, shown] at this
  | cons x xs ih =>
    simp only [List.all_cons, Bool.and_eq_true] at h
    have := (Bool.and_eq_true_iff.1 (inherited x xs)).2
    simp only [← c.cons x xs, shown, h.1, is_possible closed h.2, Bool.and_self, Bool.not_true,
      Bool.false_or, Bool.or_eq_true] at this
    simpa using this.symm.imp_right (ih h.2)

theorem move_of_succeeds {goal p n old rest} (playing : c.see c.over p = false)
    (parts : (c.heaps p).Perm (old ++ rest)) (h : natural rest = true)
    (succeeds : c.succeeds goal p n old (c.of rest) = true) :
    ∃ q, c.Move p q ∧ c.see goal q = true := by
  have now {old rest} (parts : (c.heaps p).Perm (old ++ rest)) (h : natural rest = true)
      (succeeds : c.succeeds goal p 0 old (c.of rest) = true) :
      ∃ q, c.Move p q ∧ c.see goal q = true := by
    have ⟨k, kind, reaches⟩ := List.any_eq_true.1 succeeds
    simp only [Bool.and_eq_true, Bool.or_eq_true, beq_iff_eq] at reaches
    have ⟨old, parts, size, reaches⟩ : ∃ old, (c.heaps p).Perm (old ++ rest) ∧
        old.length = k.chosen ∧ c.reaches goal k p old (c.of rest) = true := by
      obtain ⟨size, ⟨_, it⟩ | it⟩ := reaches
      · exact ⟨_, parts.trans (old.reverse_perm.symm.append_right _), by simp [size], it⟩
      · exact ⟨_, parts, size.symm, it⟩
    have ⟨v, count, it⟩ := existMany_iff.1 reaches
    simp only [moves, Bool.and_eq_true, ← of_append, ← c.perm _ _ parts] at it
    refine ⟨_, ⟨by rw [playing]; rfl, anyOf_iff.2 ⟨k, kind, old, rest, size, parts,
      some_iff.2 ⟨v, count, it.1.1.2, rfl⟩⟩, ?_⟩, ?_⟩ <;>
      simp only [see, c.parts, List.all_append, it, h, Bool.and_self]
  induction n generalizing old rest with
  | zero => exact now parts h succeeds
  | succ n ih =>
    refine (Bool.or_eq_true_iff.1 succeeds).elim (now parts h) fun further => ?_
    have ⟨shows, sign, serves⟩ := List.any_eq_true.1 further
    have ⟨m, serves⟩ := exist_iff.1 serves
    have ⟨shown, sure⟩ := Bool.and_eq_true_iff.1 serves
    have ⟨x, mem, alone⟩ := accounts closed sign h shown
    have split := List.perm_cons_erase mem
    simp only [natural, split.all_eq, List.all_cons, Bool.and_eq_true] at h
    refine ih (old := x :: old) ((parts.trans (split.append_left _)).trans List.perm_middle) h.2 ?_
    refine Bool.of_not_eq_false fun fails => Bool.eq_false_iff.1 (Bool.not_eq_true' _ ▸ sure) ?_
    have same (r : List Int) : ((r.zip r).all fun (a, b) => a == b) = true := by
      induction r <;> simp_all only [List.zip_cons_cons, List.all_cons, BEq.rfl] <;> rfl
    refine exist_iff.2 ⟨x, Bool.and_eq_true_iff.2 ⟨alone, existMany_iff.2 ?_⟩⟩
    refine ⟨_, c.length (rest.erase x), ?_⟩
    simp only [Bool.and_eq_true, Bool.not_eq_true', c.perm _ _ split, c.cons]
    exact ⟨⟨⟨h.1, is_possible closed h.2⟩, fails⟩, same _⟩

variable (safe : c.kinds.foldr (c.Safe · ∧ ·) True) (judges : c.Judges)
include safe

/-- The positions that the proof speaks of. -/
abbrev Within (c : Profiled α) (p : α) : Prop :=
  natural (c.heaps p) = true ∧ c.see c.inside p = true

abbrev sizes (c : Profiled α) (p : α) := (c.heaps p, c.extras p)

theorem after_move {p q} (within : c.Within p) (move : c.Move p q) :
    c.Within q ∧ falls c.rank (c.sizes q) (c.sizes p) = true ∧
    (c.see c.lost p = true → c.see c.lost q = false) ∧
    (c.see c.loses p = false → c.see c.lost p = false → ∃ q, c.Move p q ∧ c.see c.lost q) := by
  obtain ⟨playing, rule, legal⟩ := move
  obtain ⟨k, kind, old, rest, size, parts, rule⟩ := anyOf_iff.1 rule
  obtain ⟨v, count, allowed, rfl⟩ := some_iff.1 rule
  have safe : c.Safe k := by
    generalize c.kinds = kinds at safe kind
    induction kind with
    | head => exact safe.1
    | tail _ _ ih => exact ih safe.2
  have safe := (((safe p).at old size).at _ (c.length rest)).at v count
  have ⟨all, inside⟩ := within
  simp only [natural, parts.all_eq, see, c.parts, List.all_append, Bool.and_eq_true,
    Bool.not_eq_true'] at all legal playing inside
  simp only [moves, Profiled.inside, natural, ← of_append, ← c.perm _ _ parts, all, legal, playing,
    inside, allowed, is_possible closed all.2, Bool.and_self, Bool.not_true, Bool.not_false,
    Bool.false_or, Bool.and_eq_true, Bool.or_eq_true] at safe
  obtain ⟨⟨⟨stays, lower⟩, apart⟩, better⟩ := safe
  refine ⟨?_, ?_, fun lost => ?_, fun wins won => ?_⟩
  · simp only [Within, see, Profiled.inside, c.parts, List.all_append, legal, stays, Bool.and_self,
      and_self]
  · simpa only [sizes, c.parts] using falls_append all.2 parts lower
  · simp only [see, c.parts] at lost ⊢; simpa [lost] using apart
  · simp only [see] at wins won
    simp only [wins, won, Bool.false_eq_true, false_or] at better
    exact better.elim (move_of_succeeds closed (old := []) playing .rfl within.1)
      (move_of_succeeds closed playing parts all.2)

include judges

theorem outcomes (p) : c.Within p → Ends c.Move p ∧
    bif c.see c.lost p then Lost c.Move (c.see c.loses) p else Won c.Move (c.see c.loses) p := by
  induction p using (InvImage.wf c.sizes (lower_wf (c.rank.map fun m p => m.of p.1 p.2))).induction
    with | _ p ih
  intro within
  have after q := after_move (q := q) closed safe within
  have ih q (move : c.Move p q) := ih q (after q move).2.1 (after q move).1
  have found {goal} (h : (!c.see c.over p && c.succeeds goal p c.most [] (c.of (c.heaps p)))) :=
    have h := Bool.and_eq_true_iff.1 h
    move_of_succeeds closed (old := []) (by simpa using h.1) .rfl within.1 h.2
  have judged := (judges p).at _ (c.length (c.heaps p))
  have inside : c.inside _ _ = true := within.2
  simp only [is_possible closed within.1, inside, Bool.and_self, Bool.not_true,
    Bool.false_or] at judged
  have wins : (∃ q, c.Move p q ∧ c.see c.lost q) → Won c.Move (c.see c.loses) p :=
    fun ⟨q, move, lost⟩ => .byMove move (by simpa only [lost, cond_true] using (ih q move).2)
  have resists (lost : c.see c.lost p) (moves : ∃ q, c.Move p q) : Lost c.Move (c.see c.loses) p :=
    .all moves.choose_spec fun q move => by
      simpa only [(after q move).2.2.1 lost, cond_false] using (ih q move).2
  refine ⟨⟨fun q move => (ih q move).1⟩, ?_⟩
  cases lost : c.lost (c.of (c.heaps p)) (c.extras p) <;>
    cases loses : c.loses (c.of (c.heaps p)) (c.extras p) <;> simp only [see, lost] <;>
    simp only [lost, loses, Bool.not_true, Bool.not_false, Bool.false_or, Bool.true_or,
      Bool.true_and, Bool.and_true] at judged
  · by_cases moves : ∃ q, c.Move p q
    · exact moves.elim fun q move => wins ((after q move).2.2.2 loses lost)
    · exact .atEnd (not_exists.1 moves) loses
  · exact wins (found judged)
  · exact resists lost ((found judged).imp fun _ => And.left)
  · exact (Classical.em _).elim (resists lost) fun stuck => .atEnd (not_exists.1 stuck) loses

theorem proves {given said} (confirms : c.Confirms given said) (p)
    (scope : (natural (c.heaps p) && c.see c.legal p && c.see given p) = true) :
    Ends c.Move p ∧ (Lost c.Move (c.see c.loses) p ↔ c.see said p = true) := by
  simp only [Bool.and_eq_true, see] at scope
  have := (confirms p).at _ (c.length (c.heaps p))
  simp only [is_possible closed scope.1.1, scope, Bool.and_self, Bool.not_true, Bool.false_or,
    Bool.and_eq_true, beq_iff_eq] at this
  have ⟨ends, right⟩ :=
    outcomes closed safe judges p ⟨scope.1.1, Bool.and_eq_true_iff.2 ⟨scope.1.2, this.1⟩⟩
  refine ⟨ends, ?_⟩
  rw [show c.see c.lost p = c.see said p from this.2] at right
  cases h : c.see said p <;> rw [h] at right
  · exact ⟨fun lost => (ends.exclusive lost right).elim, nofun⟩
  · exact ⟨fun _ => rfl, fun _ => right⟩

end Profiled
end
end Checker
