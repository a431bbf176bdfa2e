import Induction
/-! ## One game as another

A *shadow* relation pairs the positions of two games. Two positions are *near* if a move from one
of them leads to a shadow of the other. Shadows have the same outcome if both are known to, or if
each move from either leads to a position that is known to be won, or near the other. -/
namespace Checker
noncomputable section

variable {α β : Type} {A : α → α → Prop} {B : β → β → Prop} {losesA : α → Bool} {losesB : β → Bool}

structure Matching (a : Certificate A losesA) (b : Certificate B losesB) where
  shadow : α → β → Bool
  near : α → β → Bool

theorem _root_.Ends.byTwoMoves {P : α → Prop} {p} (ends : Ends A p)
    (step : ∀ p, (∀ q, A p q → P q ∧ ∀ r, A q r → P r) → P p) : P p := by
  suffices P p ∧ ∀ q, A p q → P q from this.1
  induction ends with | intro _ ih => exact ⟨step _ ih, fun q move => (ih q move).1⟩

abbrev Certificate.won (a : Certificate A losesA) (p) := a.known p && !a.lost p

/-- Where the player to move has no move, that player loses. -/
abbrev Certificate.normal (a : Certificate A losesA) (p) :=
  losesA p || (a.options p).some fun _ => true

/-- If `q` is lost, then so is `p`, given that each of its moves is known to lose or is copied. -/
theorem Certificate.Right.copies {a : Certificate A losesA} (right : a.Right) {p q}
    (inside : a.region p = true) (normal : a.normal p = true) (ends : Ends B q)
    (copied : ∀ p', A p p' → a.won p' = true ∨
      (∃ p'', A p' p'' ∧ (Lost A losesA p'' ↔ Lost B losesB q)) ∨
      ∃ q', B q q' ∧ (Lost A losesA p' ↔ Lost B losesB q'))
    (lost : Lost B losesB q) : Lost A losesA p := by
  refine (right.ends p inside).lost_iff.2 ⟨fun p' move lost' => ?_, ?_⟩
  · rcases copied p' move with won | ⟨p'', back, same⟩ | ⟨q', copy, same⟩
    · simp only [Bool.and_eq_true, Bool.not_eq_true'] at won
      exact Bool.noConfusion (won.2.symm.trans ((right.known p' won.1).2.1 lost'))
    · exact ((right.ends p' (right.stays p p' inside move)).lost_iff.1 lost').1 p'' back
        (same.2 lost)
    · exact (ends.lost_iff.1 lost).1 q' copy (same.1 lost')
  · simpa only [Bool.or_eq_true, Options.spec, and_true] using normal

namespace Matching

variable {a : Certificate A losesA} {b : Certificate B losesB} (m : Matching a b) (p : α) (q : β)

-- Each test starts from the shadows, which keeps its automata small.
abbrev unsettled := m.shadow p q && !(m.shadow p q && a.known p && b.known q)

abbrev inside := !m.shadow p q || m.shadow p q && a.region p && b.region q

abbrev agrees :=
  (m.shadow p q && a.lost p && b.known q) == (m.shadow p q && a.known p && b.lost q) &&
  !(m.unsettled p q && !(a.normal p && b.normal q))

abbrev returns := !m.near p q || ((a.options p).some (fun p' => a.care p && m.shadow p' q) ||
  (b.options q).some fun q' => b.care q && m.shadow p q')

abbrev first := !(a.options p).some fun p' => m.unsettled p q && !m.near p' q && !a.won p'

abbrev second := !(b.options q).some fun q' => m.unsettled p q && !m.near p q' && !b.won q'

/-- Play ends from shadows, and they have the same outcome. -/
def Right : Prop := ∀ p q, m.shadow p q = true →
  Ends A p ∧ Ends B q ∧ (Lost A losesA p ↔ Lost B losesB q)

theorem outcomes (rightA : a.Right) (rightB : b.Right) (inside : ∀ p q, m.inside p q = true)
    (agrees : ∀ p q, m.agrees p q = true) (returns : ∀ p q, m.returns p q = true)
    (first : ∀ p q, m.first p q = true) (second : ∀ p q, m.second p q = true) : m.Right := by
  have regions p q (shadow : m.shadow p q = true) : a.region p = true ∧ b.region q = true := by
    simpa [Matching.inside, shadow] using inside p q
  have returns p q (near : m.near p q = true) :
      (∃ p', A p p' ∧ m.shadow p' q = true) ∨ ∃ q', B q q' ∧ m.shadow p q' = true := by
    have := returns p q
    simp only [Matching.returns, near, Bool.not_true, Bool.false_or, Bool.or_eq_true, Options.spec,
      Bool.and_eq_true] at this
    exact this.imp (.imp fun _ h => ⟨h.1, h.2.2⟩) (.imp fun _ h => ⟨h.1, h.2.2⟩)
  have endsA p q shadow := rightA.ends p (regions p q shadow).1
  have endsB p q shadow := rightB.ends q (regions p q shadow).2
  refine fun p q shadow => ⟨endsA p q shadow, endsB p q shadow, ?_⟩
  let Same p q := m.shadow p q = true → (Lost A losesA p ↔ Lost B losesB q)
  refine (endsA p q shadow).byTwoMoves (P := fun p => ∀ q, Same p q) (fun p ihA q shadow => ?_)
    q shadow
  refine (endsB p q shadow).byTwoMoves (P := Same p) (fun q ihB shadow => ?_) shadow
  have regions := regions p q shadow
  have agrees := Bool.and_eq_true_iff.1 (agrees p q)
  simp only [unsettled, shadow, Bool.true_and] at agrees
  cases known : a.known p && b.known q
  · have normal : a.normal p = true ∧ b.normal q = true := by
      simpa only [known, Bool.not_false, Bool.true_and, Bool.not_not, Bool.and_eq_true]
        using agrees.2
    have first := (Options.without ..).1 (Bool.not_eq_true' _ ▸ first p q)
    have second := (Options.without ..).1 (Bool.not_eq_true' _ ▸ second p q)
    have either : ∀ near won, (!near && !won) = false ↔ won = true ∨ near = true := by decide
    simp only [unsettled, shadow, Bool.true_and, known, Bool.not_false, either] at first second
    constructor
    · refine rightB.copies regions.2 normal.2 (endsA p q shadow) fun q' move => ?_
      refine (second q' move).imp_right fun near => (returns p q' near).symm.imp ?_ ?_
      · exact fun ⟨q'', back, shadow⟩ => ⟨q'', back, ((ihB q' move).2 q'' back shadow).symm⟩
      · exact fun ⟨p', copy, shadow⟩ => ⟨p', copy, ((ihA p' copy).1 q' shadow).symm⟩
    · refine rightA.copies regions.1 normal.1 (endsB p q shadow) fun p' move => ?_
      refine (first p' move).imp_right fun near => (returns p' q near).imp ?_ ?_
      · exact fun ⟨p'', back, shadow⟩ => ⟨p'', back, (ihA p' move).2 p'' back q shadow⟩
      · exact fun ⟨q', copy, shadow⟩ => ⟨q', copy, (ihA p' move).1 q' shadow⟩
  · have known := Bool.and_eq_true_iff.1 known
    have same : a.lost p = b.lost q := by simpa [known] using agrees.1
    rw [(rightA.known p known.1).2, (rightB.known q known.2).2, same]

abbrev confirms (scope : α → Bool) (legal : β → Bool) (image : α → β) (p) :=
  !scope p || legal (image p) && m.shadow p (image p)

theorem proves {scope legal image} (outcomes : m.Right)
    (confirms : ∀ p, m.confirms scope legal image p = true) (p) (inside : scope p = true) :
    legal (image p) = true ∧ Ends A p ∧ Ends B (image p) ∧
      (Lost A losesA p ↔ Lost B losesB (image p)) := by
  have : legal (image p) = true ∧ m.shadow p (image p) = true := by
    simpa [inside] using confirms p
  exact this.imp_right (outcomes p _)

end Matching

theorem all_follow {P Q : α → Bool} (h : ∀ p, (!P p || Q p) = true) (p) : P p = true → Q p = true :=
  follows (h p)

end
end Checker
