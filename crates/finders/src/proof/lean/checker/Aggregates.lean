import Induction
/-! ## Aggregates of a list

For each: the order of the items does not matter, and what one more item makes of it. -/
namespace Checker

variable {xs ys : List Int}

theorem cons_congr {x y : Int} (head : x = y) (tail : xs = ys) : x :: xs = y :: ys := by simp [*]

theorem total_cons (x xs) : total (x :: xs) = x + total xs := rfl

theorem total_perm (h : xs.Perm ys) : total xs = total ys := h.foldr_eq' (by intros; omega) 0

theorem len_cons (x xs) : len (x :: xs) = len xs + 1 := Int.natCast_succ _

theorem len_perm (h : xs.Perm ys) : len xs = len ys := congrArg Nat.cast h.length_eq

theorem filled_perm (h : xs.Perm ys) : number (!xs.isEmpty) = number (!ys.isEmpty) := by
  rw [h.isEmpty_eq]

theorem any_cons (f : Int → Bool) (x xs) :
    number ((x :: xs).any f) = number (f x || number (xs.any f) != 0) := by
  rw [List.any_cons]; cases xs.any f <;> rfl

theorem any_perm (f) (h : xs.Perm ys) : number (xs.any f) = number (ys.any f) := by rw [h.any_eq]

theorem all_cons (f : Int → Bool) (x xs) :
    number ((x :: xs).all f) = number (f x && number (xs.all f) != 0) := by
  rw [List.all_cons]; cases xs.all f <;> rfl

theorem all_perm (f) (h : xs.Perm ys) : number (xs.all f) = number (ys.all f) := by rw [h.all_eq]

/-- The greater or the lesser of two numbers. -/
abbrev extreme (up : Bool) := bif up then greater else lesser

theorem extreme_eq (up a b) : extreme up a b = if up then max a b else min a b := by
  cases up <;> simp [greater, lesser, Int.max_def, Int.min_def]

theorem joined_pair (up x y xs) :
    joined (extreme up) (x :: y :: xs) = extreme up x (joined (extreme up) (y :: xs)) :=
  have : Std.Associative (extreme up) := ⟨by intros; simp only [extreme_eq]; split <;> omega⟩
  List.foldl_assoc

theorem joined_cons (up x xs filled) (h : filled = number (!xs.isEmpty)) :
    joined (extreme up) (x :: xs) =
      bif filled != 0 then extreme up x (joined (extreme up) xs) else x := by
  subst h; cases xs; rfl; exact joined_pair ..

theorem joined_perm (up) (h : xs.Perm ys) : joined (extreme up) xs = joined (extreme up) ys := by
  induction h with
  | nil => rfl
  | cons x h ih => rw [joined_cons _ _ _ _ rfl, joined_cons _ _ _ _ rfl, ih, filled_perm h]
  | swap x y xs =>
    exact congrArg (xs.foldl _) (by simp only [extreme_eq, List.headD]; split <;> omega)
  | trans _ _ a b => exact a.trans b

theorem joined_beats (up) {h} :
    ∀ {xs}, h ∈ xs → extreme up h (joined (extreme up) xs) = joined (extreme up) xs
  | [x], mem => by simp_all [joined, extreme_eq]
  | x :: y :: xs, mem => by
    have := (List.mem_cons.1 mem).imp_right (joined_beats up)
    rw [joined_pair]
    generalize joined _ (y :: xs) = best at *
    cases up <;> simp [extreme_eq, -cond_false, -cond_true] at this ⊢ <;> omega

/-- A total whose items also read the largest or the least heap. -/
abbrev ties (up : Bool) (f : Int → Int → Int) (xs : List Int) : Int :=
  total (xs.map (f (joined (extreme up) xs)))

theorem ties_perm (up f) (h : xs.Perm ys) : ties up f xs = ties up f ys := by
  rw [ties, joined_perm up h]; exact total_perm (h.map _)

/-- If only the best heaps count, the total starts again with each better one. -/
theorem ties_cons (up f x xs best) (new : joined (extreme up) (x :: xs) = best)
    (only : ∀ m h, (h == m || extreme up h m != m || f m h == 0) = true) :
    ties up f (x :: xs) =
      f best x + bif best == joined (extreme up) xs then ties up f xs else 0 := by
  rw [ties, new, List.map_cons, total_cons]
  congr 1
  cases same : best == joined (extreme up) xs
  · have none : ∀ h ∈ xs, f best h = 0 := fun h mem => by
      have beaten := joined_beats up mem
      have only := only best h
      obtain _ | ⟨y, xs⟩ := xs
      · cases mem
      rw [joined_pair] at new
      generalize joined _ (y :: xs) = old at *
      cases up <;> simp [extreme_eq, -cond_false, -cond_true] at beaten only new same <;> omega
    clear new same
    induction xs <;> simp_all [total]
  · rw [eq_of_beq same]; rfl

/-- How many of the numbers have a 1 in this binary place. -/
def onesAt : Nat → List Int → Int
  | 0, xs => (digits xs).sum
  | n + 1, xs => onesAt n (half xs)

theorem onesAt_cons (n x xs) : onesAt n (x :: xs) = onesAt n [x] + onesAt n xs := by
  induction n generalizing x xs with
  | zero => simp [onesAt, digits]
  | succ n ih => exact ih ..

theorem onesAt_nil : ∀ n, onesAt n [] = 0 | 0 => rfl | n + 1 => onesAt_nil n

theorem onesAt_perm (n) (h : xs.Perm ys) : onesAt n xs = onesAt n ys := by
  induction n generalizing xs ys with
  | zero => exact total_perm (h.map _)
  | succ n ih => exact ih (h.map _)

theorem eq_of_onesAt {a b : Int} (h : ∀ n, onesAt n [a] = onesAt n [b]) : a = b := by
  refine byColumns (P := fun e => ∀ a b, e = [a, b] → (∀ n, onesAt n [a] = onesAt n [b]) → a = b)
    ?_ ?_ _ a b rfl h <;> rintro _ step a b rfl h <;> have last : a % 2 + 0 = b % 2 + 0 := h 0
  · simp [half] at step; omega
  · have := step (a / 2) (b / 2) rfl fun n => h (n + 1); omega

theorem onesAt_columnwise (test n xs) :
    onesAt n [columnwise test xs] = number (test (onesAt n xs)) := by
  have bit c : 0 ≤ number c ∧ number c < 2 := by cases c <;> decide
  have step xs : columnwise test xs =
      2 * columnwise test (half xs) + number (test (digits xs).sum) :=
    (readColumns_eq fun _ _ => by omega).1
  induction n generalizing xs <;> have := step xs <;> have := bit (test (digits xs).sum)
  case zero => show columnwise test xs % 2 + 0 = number (test (digits xs).sum); omega
  case succ n ih _ => exact .trans (congrArg (onesAt n [·]) (by simp only []; omega)) (ih _)

theorem columnwise_perm (test) (h : xs.Perm ys) : columnwise test xs = columnwise test ys :=
  eq_of_onesAt fun n => by simp only [onesAt_columnwise, onesAt_perm n h]

/-- That a count of ones, modulo `m`, is above `j`. The first level is the test of `xorMod`. -/
def level (m : Int) : Nat → Int → Bool
  | 0 => fun ones => ones % m != 0
  | j + 1 => fun ones => (j + 1 : Nat) < ones % m

abbrev levelOf (k : Nat) (xs : List Int) (j : Nat) : Int := columnwise (level (k + 1) j) xs

/-- In each place, the `k` levels have as many ones as the items, modulo `k + 1`. -/
theorem level_cons (k j : Nat) (x xs) : columnwise (level (k + 1) j) (x :: xs) =
    columnwise (level (k + 1) j) (x :: (List.range k).map (levelOf k xs)) :=
  eq_of_onesAt fun n => by
    have low := Int.emod_nonneg (onesAt n xs) (b := k + 1) (by omega)
    have high := Int.emod_lt_of_pos (onesAt n xs) (b := k + 1) (by omega)
    have each i : onesAt n ((List.range i).map (levelOf k xs)) =
        min (i : Int) (onesAt n xs % (k + 1)) := by
      induction i with
      | zero => exact (onesAt_nil n).trans (by omega)
      | succ i ih =>
        rw [List.range_succ, List.map_append, onesAt_perm n List.perm_append_comm]
        refine (onesAt_cons ..).trans ?_
        simp only [List.map_nil, List.append_eq, List.nil_append, ih, onesAt_columnwise]
        cases i <;> simp only [level, number, Bool.cond_eq_ite, bne_iff_ne, decide_eq_true_eq] <;>
          split <;> omega
    rw [onesAt_columnwise, onesAt_columnwise, onesAt_cons n x xs, onesAt_cons n x (List.map ..),
      each, Int.min_eq_right (by omega)]
    cases j <;> simp only [level, Int.add_emod_emod]

end Checker
