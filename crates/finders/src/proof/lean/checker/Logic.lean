import Machines
/-! ## Tests and functions

A `Test t` is a condition on integers that the table `t` decides. A `Fun t` is a function whose
graph it decides, with the value on the first track. They are built up just as expressions are, so
that the `val` of the last one unfolds to the very text of the statement. -/
namespace Checker
noncomputable section

inductive Test (t : Table)
  | mk (val : List Int → Bool) (decides : Decides t val)

inductive Fun (t : Table)
  | mk (val : List Int → Int) (decides : Decides t fun e => get e 0 == val e.tail)

variable {a b c t u v : Table} {ρ σ τ : List Nat}

-- These are no projections, since Lean would unfold those last.
abbrev Test.val (A : Test t) : List Int → Bool := A.rec fun val _ => val

abbrev Fun.val (F : Fun t) : List Int → Int := F.rec fun val _ => val

theorem Test.decides : (A : Test t) → Decides t A.val | ⟨_, h⟩ => h

theorem Fun.decides : (F : Fun t) → Decides t fun e => get e 0 == F.val e.tail | ⟨_, h⟩ => h

/-- What a table accepts. No proof may look inside, which keeps Lean from trying. -/
opaque sealed : { f : Table → List Int → Bool // ∀ t e, t.accepting.testBit (t.state e) = f t e } :=
  ⟨_, fun _ _ => rfl⟩

/-- A set that a certificate gives as a table. -/
def Test.table (t : Table) (h : t.stable = true := by decide +kernel) : Test t :=
  ⟨sealed.1 t, t.of_stable h, fun e _ => sealed.2 t e⟩

def Test.join {op} (A : Test a) (B : Test b) (h : Joins op a ρ b σ t) : Test t :=
  ⟨fun e => op (A.val (pick ρ e)) (B.val (pick σ e)), h A.decides B.decides⟩

def Test.exist (A : Test a) (h : Hides a ρ t) : Test t :=
  ⟨fun e => Checker.exist fun x => A.val (pick ρ (x :: e)), h A.decides⟩

/-- The same table with the other answer. -/
def Table.not (t : Table) : Table := { t with accepting := t.accepting ^^^ full 15 }

def Test.not (A : Test t) : Test t.not := .mk (fun e => !A.val e) <| by
  refine ⟨A.decides.1, fun e size => ?_⟩
  have : t.state e < 32768 := (t.state_eq A.decides.1 size).1 ▸ t.next_lt ..
  show (t.accepting ^^^ _).testBit (t.state e) = !A.val e
  have all k s (h : s < 2 ^ k) : (full k).testBit s = true := by simp [full, h]
  rw [Nat.testBit_xor, all 15 _ this, A.decides.2 e size, Bool.xor_true]

/-- The same table serves for `A && true` and the like. -/
def Test.same (A : Test t) (f : Bool → Bool) (h : ∀ x, x = f x := by decide) : Test t :=
  ⟨fun e => f (A.val e), A.decides.congr fun _ _ => h _⟩

/-- The same numbers, with the marked ones negated twice. -/
abbrev twice (marks : List Bool) : List Int → List Int :=
  marks.rec (fun e => e) fun mark _ later e =>
    e.rec [] fun x rest _ => (mark.rec x (- -x) : Int) :: later rest

def Test.twice (A : Test t) (marks : List Bool) : Test t :=
  .mk (fun e => A.val (Checker.twice marks e)) <| A.decides.congr fun e _ => congrArg _ <| by
    clear ‹e.length = _›
    induction marks generalizing e with
    | nil => rfl
    | cons mark _ ih => cases e with
      | nil => rfl
      | cons x e => exact List.cons_eq_cons.2 ⟨by cases mark; rfl; exact x.neg_neg.symm, ih e⟩

theorem Test.always (A : Test t) (e : List Int) (size : e.length = t.tracks := by rfl)
    (h : t.isFull = true := by decide +kernel) : A.val e = true :=
  (A.decides.2 _ size).symm.trans ((t.of_isFull h).2 _ size)

def Test.all (t : Table) (h : t.isFull = true := by decide +kernel) : Test t := ⟨_, t.of_isFull h⟩

def Test.automaton {automaton} (h : Spells automaton t) : Test t := ⟨accepted automaton, h⟩

/-- The tracks `ρ`, once `n` others stand in front. -/
def behind (n : Nat) (ρ : List Nat) : List Nat := ρ.map (· + n)

theorem pick_behind (n ρ) (e : List Int) : pick (behind n ρ) e = pick ρ (e.drop n) := by
  have shift i : get e (i + n) = get (e.drop n) i := by
    induction n generalizing e with
    | zero => rfl
    | succ n ih => rw [← Nat.add_assoc, get_succ, ih, List.drop_tail]
  simp only [pick_eq, behind, List.map_map]
  exact List.map_congr_left fun i _ => shift i

/-- All tracks of the table, and `n` more. -/
def Table.own (t : Table) (n : Nat) : List Nat := List.range (t.tracks + n)

/-- `A`, with the value of `F` as a new first track. -/
def Test.subst (A : Test a) (F : Fun b) (join : Joins and a ρ b (0 :: behind 1 σ) u)
    (hide : Hides u (t.own 1) t) : Test t :=
  .mk (fun e => A.val (pick ρ (F.val (pick σ e) :: e))) <|
    (hide (join A.decides F.decides)).congr fun e size => by
      have all x : pick (t.own 1) (x :: e) = x :: e := pick_range (congrArg (· + 1) size)
      rw [Bool.eq_iff_iff, exist_iff]
      show (∃ x, (A.val (pick ρ (pick (t.own 1) (x :: e))) && get (pick (t.own 1) (x :: e)) 0 ==
        F.val (pick (behind 1 σ) (pick (t.own 1) (x :: e)))) = true) ↔ _
      simp only [all, pick_behind]
      show (∃ x, (A.val (pick ρ (x :: e)) && x == F.val (pick σ e)) = true) ↔ _
      simp

/-- The tracks of a function's graph, if its value is on the second and `ρ` skips that. -/
def around (ρ : List Nat) : List Nat := 1 :: ρ.map fun i => if i = 0 then 0 else i + 1

def Fun.subst (G : Fun a) (F : Fun b) (join : Joins and a (around ρ) b (0 :: behind 2 σ) u)
    (hide : Hides u (t.own 1) t) : Fun t :=
  .mk (fun e => G.val (pick ρ (F.val (pick σ e) :: e))) <|
    (hide (join G.decides F.decides)).congr fun e size => by
      have all x : pick (t.own 1) (x :: e) = x :: e := pick_range (congrArg (· + 1) size)
      have outer x : pick (around ρ) (x :: e) = get e 0 :: pick ρ (x :: e.tail) := by
        rw [pick_eq, pick_eq, around, List.map_cons, List.map_map]
        congr 1
        exact List.map_congr_left fun i _ => by cases i; rfl; exact get_succ e _
      have inner x : pick (0 :: behind 2 σ) (x :: e) = x :: pick σ e.tail :=
        congrArg _ ((pick_behind 2 σ _).trans (by simp))
      rw [Bool.eq_iff_iff, exist_iff]
      simp only [all, outer, inner]
      show (∃ x, (get e 0 == G.val (pick ρ (x :: e.tail)) && x == F.val (pick σ e.tail)) = true) ↔ _
      simp

def Test.choice (C : Test c) (A : Test a) (B : Test b) (yes : Joins and c ρ a σ u)
    (no : Joins (!· && ·) c ρ b τ v) (either : Joins or u (t.own 0) v (t.own 0) t) : Test t :=
  .mk (fun e => bif C.val (pick ρ e) then A.val (pick σ e) else B.val (pick τ e)) <|
    (either (yes C.decides A.decides) (no C.decides B.decides)).congr fun e size => by
      rw [show pick (t.own 0) e = e from pick_range size]
      cases C.val (pick ρ e)
      · rfl
      · exact Bool.or_false _

def Fun.choice (C : Test c) (F : Fun a) (G : Fun b)
    (yes : Joins and c (behind 1 ρ) a (0 :: behind 1 σ) u)
    (no : Joins (!· && ·) c (behind 1 ρ) b (0 :: behind 1 τ) v)
    (either : Joins or u (t.own 0) v (t.own 0) t) : Fun t :=
  .mk (fun e => bif C.val (pick ρ e) then F.val (pick σ e) else G.val (pick τ e)) <|
    (either (yes C.decides F.decides) (no C.decides G.decides)).congr fun e size => by
      have all : pick (t.own 0) e = e := pick_range size
      have graph σ : pick (0 :: behind 1 σ) e = get e 0 :: pick σ e.tail :=
        congrArg _ ((pick_behind 1 σ _).trans (by simp))
      simp only [all, graph, pick_behind, List.drop_one]
      cases C.val (pick ρ e.tail)
      · rfl
      · exact Bool.or_false _

theorem dot_cons (factor rest e) : dot (factor :: rest) e = factor * get e 0 + dot rest e.tail := by
  cases e
  · cases rest <;> exact (congrArg (· + 0) factor.mul_zero).symm
  · rfl

theorem Between.decides {factors low high} {P : List Int → Bool} (h : Between factors low high t)
    (same : ∀ e, (∀ n ∈ low, n ≤ dot factors e) ∧ dot factors e < high ↔ P e = true := by
      intro e
      simp only [dot_cons, dot.eq_2 [] _ nofun, get_succ, Option.mem_def, Option.some.injEq,
        forall_eq', reduceCtorEq, false_implies, implies_true, true_and, beq_iff_eq,
        decide_eq_true_eq, Int.neg_mul] <;> omega) : Decides t P :=
  h.congr fun e _ => by rw [Bool.eq_iff_iff, ← same]; cases low <;> simp

def Test.less (h : Between [1, -1] none 0 t) : Test t := ⟨fun e => get e 0 < get e 1, h.decides⟩

def Test.atMost (h : Between [1, -1] none 1 t) : Test t := ⟨fun e => get e 0 ≤ get e 1, h.decides⟩

def Test.equal (h : Between [1, -1] (some 0) 1 t) : Test t :=
  ⟨fun e => get e 0 == get e 1, h.decides⟩

def Fun.const {n high} (h : Between [1] (some n) high t) (_ : high = n + 1 := by decide) : Fun t :=
  ⟨fun _ => n, h.decides⟩

def Fun.same (h : Between [1, -1] (some 0) 1 t) : Fun t := ⟨fun e => get e 0, h.decides⟩

def Fun.neg (h : Between [1, 1] (some 0) 1 t) : Fun t := ⟨fun e => -get e 0, h.decides⟩

def Fun.add (h : Between [1, -1, -1] (some 0) 1 t) : Fun t :=
  ⟨fun e => get e 0 + get e 1, h.decides⟩

def Fun.sub (h : Between [1, -1, 1] (some 0) 1 t) : Fun t :=
  ⟨fun e => get e 0 - get e 1, h.decides⟩

def Fun.timesLeft {n} (h : Between [-1, n] (some 0) 1 t) : Fun t :=
  ⟨fun e => n * get e 0, h.decides⟩

def Fun.timesRight {n} (h : Between [-1, n] (some 0) 1 t) : Fun t :=
  ⟨fun e => get e 0 * n, (Fun.timesLeft h).decides.congr fun _ _ => Int.mul_comm _ n ▸ rfl⟩

theorem eq_div {z x n : Int} (h : 0 < n) : z = div x n ↔ n * z ≤ x ∧ x < n * z + n := by
  rw [div, Int.fdiv_eq_ediv_of_nonneg _ (by omega), eq_comm, Int.ediv_eq_iff_of_pos h, Int.mul_comm]

def Fun.div {n low} (h : Between [n, -1] (some low) 1 t) (side : 0 < n ∧ low = 1 - n := by decide) :
    Fun t :=
  .mk (fun e => _root_.div (get e 0) n) <| h.decides fun e => by
    simp [eq_div side.1, dot_cons, dot.eq_2 [] _ nofun]; omega

def Fun.divNegative {n high} (h : Between [n, -1] (some 0) high t)
    (side : 0 < -n ∧ high = -n := by decide) : Fun t :=
  .mk (fun e => _root_.div (get e 0) n) <| h.decides fun e => by
    have flip x : _root_.div x n = _root_.div (-x) (-n) := (Int.neg_fdiv_neg ..).symm
    simp [flip, eq_div side.1, dot_cons, dot.eq_2 [] _ nofun, Int.neg_mul]; omega

def Fun.columnwise {test} (h : Columnwise test t) : Fun t := ⟨_root_.columnwise test, h⟩

theorem digitwise_eq {f test} (same : ∀ x ∈ [0, 1], ∀ y ∈ [0, 1], f x y = number (test [x, y].sum))
    (a b) : digitwise f a b = columnwise test [a, b] := by
  have digit (x : Int) : x % 2 ∈ [0, 1] := by simp; omega
  have fuel : a.natAbs.log2 + b.natAbs.log2 + 2 = ([a, b].map fun x => x.natAbs.log2 + 1).sum := by
    simp; omega
  rw [digitwise, columnwise, readColumns, fuel]
  clear fuel
  generalize List.sum (α := Nat) _ = n
  induction n generalizing a b <;>
    simp only [digitwise.go, readColumns.go, same _ (digit a) _ (digit b), List.map, *]

def Fun.digitwise {test} (f : Int → Int → Int) (h : Columnwise test t)
    (same : ∀ x ∈ [0, 1], ∀ y ∈ [0, 1], f x y = number (test [x, y].sum) := by decide)
    (three : t.tracks = 3 := by rfl) : Fun t :=
  .mk (fun e => _root_.digitwise f (get e 0) (get e 1)) <| h.congr fun e size =>
    match e, size.trans three with | [_, a, b], _ => congrArg _ (digitwise_eq same a b).symm

end
end Checker
