import Induction
/-! ## Detours

No table follows a product, a logarithm or a count of ones. But such a number can be *shown* by
others that tables do follow, and a comparison or a remainder needs only those. -/
namespace Checker
noncomputable section

variable {a t : Table} {ρ : List Nat} {x y d m q r q' r' : Int}

/-- The table of `A`, perhaps on more tracks, for a test that a lemma shows to be the same. -/
def Test.restate (A : Test a) (wide : Joins and a ρ a ρ t) {P Q : List Int → Bool}
    (h : ∀ e, P e = Q e) (same : ∀ e, Q e = A.val (pick ρ e) := by intro; with_unfolding_all rfl) :
    Test t :=
  ⟨P, (wide A.decides A.decides).congr fun e _ => by rw [h, same, Bool.and_self]⟩

def Fun.restate (F : Fun a) (wide : Joins and a (0 :: behind 1 ρ) a (0 :: behind 1 ρ) t)
    {f g : List Int → Int} (h : ∀ e, f e = g e)
    (same : ∀ e, g e = F.val (pick ρ e) := by intro; with_unfolding_all rfl) : Fun t :=
  .mk f <| (wide F.decides F.decides).congr fun e _ => by
    show (get e 0 == F.val (pick (behind 1 ρ) e) && get e 0 == F.val (pick (behind 1 ρ) e)) = _
    rw [h, same, Bool.and_self, pick_behind, List.drop_one]

theorem atMost_eq (x y : Int) : decide (x ≤ y) = !decide (y < x) := by simp [← Int.not_lt]

theorem equal_eq (x y : Int) : (x == y) = (!decide (x < y) && !decide (y < x)) := by
  rw [Bool.eq_iff_iff]; simp; omega

/-! ### Few cases -/

theorem byCases (f : Int → Int) (x : Int) (values : List Int) (h : values.any (x == ·) = true) :
    f x = values.foldr (fun n later => bif x == n then f n else later) 0 := by
  induction values with
  | nil => cases h
  | cons n rest ih => cases same : x == n <;> simp_all [-beq_eq_false_iff_ne]

abbrev isQuotient (x d n : Int) : Bool := n * d ≤ x && x < n * d + d

theorem byQuotients (f : Int → Int) (x d : Int) (values : List Int)
    (h : (d == 0 || values.any (isQuotient x d)) = true) :
    f (div x d) = values.foldr (fun n later => bif isQuotient x d n then f n else later) (f 0) := by
  induction values with
  | nil => simp_all [div]
  | cons n rest ih =>
    rw [List.foldr_cons]
    cases fits : isQuotient x d n
    · exact ih (by simpa only [List.any_cons, fits, Bool.false_or] using h)
    · simp only [Bool.and_eq_true, decide_eq_true_eq, Int.mul_comm n] at fits
      exact congrArg f ((eq_div (by omega)).2 fits).symm

theorem mod_eq (x d) : mod x d = x.fmod d := (Int.fmod_def x d).symm

theorem gcd_mod (m x) : gcd m x = gcd m (mod x m) := by simp [gcd, mod]

theorem gcd_comm (x y) : gcd x y = gcd y x := congrArg _ (x.gcd_comm y)

theorem and_one (x : Int) : x &&& 1 = mod x 2 := by
  have none n : ∀ x, digitwise.go min n x 0 = 0 := by
    induction n <;> intro x <;> simp only [digitwise.go, Int.zero_ediv, *] <;> omega
  show 2 * digitwise.go min _ (x / 2) 0 + min (x % 2) 1 = _
  rw [none, mod_eq, Int.fmod_eq_emod_of_nonneg _ (by decide)]; omega

/-! ### Ways to show a number by two others -/

abbrev Way := Int → Int → Int → Prop

theorem Way.choice (way : Way) (c : Bool) (yes : way x q r) (no : way y q' r') :
    way (bif c then x else y) (bif c then q else q') (bif c then r else r') := by
  cases c <;> assumption

theorem Way.same (way : Way) (same : x = y) (h : way y q r) : way x q r := same ▸ h

/-- As a multiple of a divisor, and a rest. -/
def Split (d : Int) : Way := fun x q r => x = q * d + r

theorem Split.plain (d x) : Split d x 0 x := by simp [Split]

theorem Split.multiple (d q y) (h : (y == d) = true) : Split d (q * y) q 0 := by simp_all [Split]

theorem Split.add (a : Split d x q r) (b : Split d y q' r') :
    Split d (x + y) (q + q') (r + r') := by
  simp only [Split, Int.add_mul] at *; omega

theorem Split.times (n) (h : Split d x q r) : Split d (n * x) (n * q) (n * r) := by
  rw [Split, h, Int.mul_add, Int.mul_assoc]

theorem Split.div (h : Split d x q r) (y) (same : (y == d) = true) :
    div x y = bif d == 0 then 0 else q + div r d := by
  rw [h, eq_of_beq same, Int.add_comm _ r, Int.add_comm q, Bool.cond_eq_ite]
  split <;> simp_all [_root_.div, Int.add_mul_fdiv_right]

theorem Split.mod (h : Split d x q r) (y) (same : (y == d) = true) : mod x y = mod r d := by
  rw [h, eq_of_beq same, mod_eq, mod_eq, Int.add_comm, Int.add_mul_fmod_self_right]

theorem Split.less (a : Split d x q r) (b : Split d y q' r') (h : decide (0 ≤ d) = true) :
    decide (x < y) =
      bif d == 0 then decide (r < r') else decide (_root_.div (r - r') d < q' - q) := by
  rw [a, b, Bool.cond_eq_ite]
  split
  · simp_all
  · have positive : 0 < d := by simp_all; omega
    simp only [decide_eq_decide, _root_.div, Int.fdiv_eq_ediv_of_nonneg _ (Int.le_of_lt positive),
      Int.ediv_lt_iff_lt_mul positive, Int.sub_mul]
    omega

/-- By a number with the same remainder. -/
def Residue (m : Int) : Way := fun x r _ => x % m = r % m

theorem Residue.plain (m x) : Residue m x x 0 := rfl

theorem Residue.add (a : Residue m x r q) (b : Residue m y r' q') :
    Residue m (x + y) (r + r') 0 := by
  rw [Residue, Int.add_emod, a, b, ← Int.add_emod]

theorem Residue.mul (a : Residue m x r q) (b : Residue m y r' q') :
    Residue m (x * y) (mod r m * r') 0 := by
  rw [Residue, Int.mul_emod, a, b, Int.mul_emod (mod r m), mod, Int.sub_mul_emod_self_left]

theorem Residue.mod (h : Residue m x r q) : mod x m = mod r m := by
  simp only [mod_eq, Int.fmod_eq_emod, Int.dvd_iff_emod_eq_zero, show x % m = r % m from h]

/-- By a number that differs only where both are above `m`. -/
def Capped (m : Int) : Way := fun x r _ => min x (m + 1) = min r (m + 1)

theorem Capped.plain (m x) : Capped m x x 0 := rfl

theorem Capped.add (a : Capped m x r q) (b : Capped m y r' q')
    (h : (decide (0 ≤ r) && decide (0 ≤ r')) = true) (cap : 0 ≤ m := by decide) :
    Capped m (x + y) (r + r') 0 := by
  simp only [Capped, Bool.and_eq_true, decide_eq_true_eq] at *; omega

theorem Capped.less (a : Capped m x r q) (b : Capped m y r' q')
    (h : (decide (r ≤ m) || decide (r' ≤ m)) = true) : decide (x < y) = decide (r < r') := by
  simp only [Capped, decide_eq_decide, Bool.or_eq_true, decide_eq_true_eq] at *; omega

/-! ### Counts of ones -/

theorem bitCount_half (h : 0 ≤ x) : bitCount x = bitCount (x / 2) + x % 2 := by
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le h
  by_cases small : n < 2
  · obtain rfl | rfl : n = 0 ∨ n = 1 := by omega
    all_goals decide
  have half : ((n : Int) / 2).natAbs = n / 2 := by omega
  rw [bitCount, bitCount, half, Int.natAbs_natCast, Nat.log2_def n, if_pos (by omega),
    List.range_succ_eq_map, List.countP_cons, List.countP_map]
  rw [show n.testBit ∘ Nat.succ = (n / 2).testBit from funext n.testBit_succ]
  simp only [Nat.testBit_zero, decide_eq_true_eq]
  split <;> omega

/-- The count of ones, which starts again at `n` or else stays there. -/
def tally (n : Nat) (wraps : Bool) (count : Nat) : Nat := bif wraps then count % n else min count n

/-- One more than that, or 0 for a negative number. -/
def tallied (n : Nat) (wraps : Bool) (x : Int) : Nat :=
  if x < 0 then 0 else tally n wraps (bitCount x).toNat + 1

def Tallies (n : Nat) (wraps : Bool) (value : Int) (t : Table) : Prop :=
  Decides t fun e => (tallied n wraps (get e 0) - 1 : Int) == value

theorem Tallies.of {n wraps value t} (labels : Tree)
    (h : Table.follows t (small t.tracks (fun c => 1 - (get c 0).toNat)
      (fun s c => if s = 0 then 0 else tally n wraps (s - 1 + (get c 0).toNat) + 1)
      fun s => (s - 1 : Int) == value) labels = true := by decide +kernel) :
    Tallies n wraps value t := by
  refine small_decides h (fun e => tallied n wraps (get e 0)) fun e _ => ?_
  have heads : get (half e) 0 = get e 0 / 2 ∧ get (digits e) 0 = get e 0 % 2 :=
    ⟨get_map rfl .., get_map rfl ..⟩
  refine ⟨?_, fun small => ?_⟩
  · simp only [heads]
    generalize get e 0 = x
    by_cases negative : x < 0
    · simp [tallied, negative, show x / 2 < 0 by omega]
    have : 0 ≤ bitCount (x / 2) := Int.natCast_nonneg _
    have adds : (bitCount x).toNat = (bitCount (x / 2)).toNat + (x % 2).toNat := by
      have := bitCount_half (x := x) (by omega); omega
    cases wraps <;> simp [tallied, tally, negative, show ¬ x / 2 < 0 by omega, adds] <;> omega
  · rw [small] at heads
    obtain sign | sign : get e 0 = 0 ∨ get e 0 = -1 := by omega
    all_goals cases wraps <;> simp [heads.2, sign, tallied, tally, show bitCount 0 = 0 by decide]

def Test.tallies {n wraps value} (h : Tallies n wraps value t) : Test t := ⟨_, h⟩

theorem magnitude_eq (x) : magnitude x = x.natAbs := by
  simp only [magnitude, greater, Bool.cond_decide]; omega

theorem tallied_eq (n wraps x) :
    (tallied n wraps (magnitude x) - 1 : Int) = tally n wraps (bitCount x).toNat := by
  rw [magnitude_eq, tallied, if_neg (by omega)]; simp [bitCount]

theorem Residue.ones (n : Nat) (x) :
    Residue n (bitCount x) (tallied n true (magnitude x) - 1) 0 := by
  simp [Residue, tallied_eq, tally, bitCount]

theorem Capped.ones (n : Nat) (x) :
    Capped n (bitCount x) (tallied (n + 1) false (magnitude x) - 1) 0 := by
  have : 0 ≤ bitCount x := Int.natCast_nonneg _
  simp only [Capped, tallied_eq, tally, cond_false]; omega

/-! ### Logarithms -/

/-- So many ones. This keeps the order, since a negative number stays as it is. -/
def unary (n : Int) : Int := if n < 0 then n else (2 ^ n.toNat : Nat) - 1

abbrev up (c : Int) : Int := bif c < 0 then c + 1 else 2 * c + 1

abbrev down (c : Int) : Int := bif c ≤ 0 then c - 1 else div c 2

theorem unary_succ (n) : unary (n + 1) = up (unary n) := by
  have := Nat.two_pow_pos n.toNat
  by_cases negative : n < 0
  · have : (n + 1).toNat = 0 := by omega
    simp only [unary, up, Bool.cond_decide, negative, if_true, this]; omega
  · have : (n + 1).toNat = n.toNat + 1 := by omega
    simp only [unary, up, Bool.cond_decide, negative, if_false, this, Nat.pow_succ]; omega

theorem unary_pred (n) : unary (n - 1) = down (unary n) := by
  have half c : div c 2 = c / 2 := Int.fdiv_eq_ediv_of_nonneg _ (by decide)
  have := unary_succ (n - 1)
  simp only [Int.sub_add_cancel, up, down, half, Bool.cond_decide] at this ⊢; omega

theorem unary_lt (h : x < y) : unary x < unary y := by
  obtain ⟨n, rfl⟩ := Int.lt.dest h
  clear h
  have rises n : unary n < unary (n + 1) := by simp only [unary_succ, up, Bool.cond_decide]; omega
  induction n with
  | zero => exact rises x
  | succ n ih => exact Int.lt_trans ih (by simpa [Int.add_assoc] using rises (x + (n + 1)))

/-- By so many ones. -/
def Unary : Way := fun x c _ => unary x = c

theorem Unary.plain (x) : Unary x (unary x) 0 := rfl

theorem Unary.up (h : Unary x r q) : ∀ n : Nat, Unary (x + n) (n.repeat up r) 0
  | 0 => by simpa [Unary, Nat.repeat] using h
  | n + 1 => by rw [Unary, Nat.repeat, ← h.up n, ← unary_succ, Int.natCast_succ, Int.add_assoc]

theorem Unary.down (h : Unary x r q) : ∀ n : Nat, Unary (x - n) (n.repeat down r) 0
  | 0 => by simpa [Unary, Nat.repeat] using h
  | n + 1 => by rw [Unary, Nat.repeat, ← h.down n, ← unary_pred, Int.natCast_succ, Int.sub_sub]

theorem Unary.less (a : Unary x r q) (b : Unary y r' q') : decide (x < y) = decide (r < r') := by
  rw [← a, ← b, decide_eq_decide]
  rcases Int.lt_trichotomy x y with h | rfl | h <;> (try have := unary_lt h) <;> omega

theorem Unary.code (h : Unary x r q) : unary x = r := h

theorem Unary.power (h : Unary x r q) : power 2 x = greater r 0 + 1 := by
  have := Nat.two_pow_pos x.toNat
  rw [← h, show _root_.power 2 x = (2 ^ x.toNat : Nat) by simp [_root_.power]]
  rw [greater, Bool.cond_decide, unary]
  by_cases negative : x < 0
  · rw [show x.toNat = 0 by omega]; omega
  · omega

/-- The number of digits. A negative number stays as it is, so that every integer occurs. -/
def places (x : Int) : Int := bif x < 0 then x else bitLength x

/-- Ones from the highest 1 on. -/
def smeared (x : Int) : Int := if x < 0 then -1 else unary (bitLength x)

theorem bitLength_half (h : 0 < x) : bitLength x = bitLength (x / 2) + 1 := by
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le (Int.le_of_lt h)
  have half : ((n : Int) / 2).natAbs = n / 2 := by omega
  rw [bitLength, bitLength, half, Int.natAbs_natCast, Nat.log2_def n]
  by_cases two : 2 ≤ n <;> simp only [two, if_true, if_false] <;> omega

theorem bitLength_nonneg (x) : 0 ≤ bitLength x := by unfold bitLength; omega

theorem unary_nonneg (h : 0 ≤ x) : 0 ≤ unary x := by
  have := Nat.two_pow_pos x.toNat; unfold unary; omega

theorem smeared_half (x) : smeared x = 2 * smeared (x / 2) + if x = 0 then 0 else 1 := by
  have := unary_nonneg (bitLength_nonneg (x / 2))
  rcases Int.lt_trichotomy x 0 with h | rfl | h
  · simp only [smeared]; omega
  · decide
  · simp only [smeared, bitLength_half h, unary_succ, up, Bool.cond_decide]; omega

def Smears (t : Table) : Prop := Decides t fun e => get e 0 == smeared (get e 1)

/-- State 0 has seen a mistake. In state 1 the second number has had no 1 yet. -/
def smearing (s : Nat) (c : List Int) : Nat :=
  if s = 0 then 0 else if s = 1 ∧ get c 1 = 0 then (if get c 0 = 0 then 1 else 0)
  else if get c 0 = 1 then 2 else 0

theorem Smears.of {t} (labels : Tree)
    (h : Table.follows t (small t.tracks (smearing 1) smearing (· != 0)) labels = true :=
      by decide +kernel) : Smears t := by
  refine (small_decides h (fun e => if get e 0 = smeared (get e 1) then
    (if get e 1 = 0 then 1 else 2) else 0) fun e _ => ?_).congr fun e _ => ?_
  · have heads i : get (half e) i = get e i / 2 ∧ get (digits e) i = get e i % 2 :=
      ⟨get_map rfl .., get_map rfl ..⟩
    have step := smeared_half (get e 1)
    refine ⟨?_, fun small => ?_⟩
    · simp only [smearing, heads]; grind
    · have signs := And.intro (heads 0).1 (heads 1).1
      rw [small] at signs
      rw [← signs.2] at step
      simp only [smearing, (heads _).2]; grind
  · grind

def Fun.smeared (h : Smears t) : Fun t :=
  .mk (fun e => Checker.smeared (get e 0)) <| h.congr fun e _ => by rw [get_succ]

theorem Unary.places (x) : Unary (places x) (bif x < 0 then x else smeared x) 0 := by
  by_cases negative : x < 0 <;> simp [Unary, Checker.places, smeared, negative, unary]

theorem bitLength_eq (x) : bitLength x = places (magnitude x) := by
  rw [magnitude_eq, places, Bool.cond_decide, if_neg (by omega)]; simp [bitLength]

theorem of_unary (n : Nat) : bitCount (unary n) = n ∧ bitLength (unary n) = n := by
  induction n with
  | zero => decide
  | succ n ih =>
    have := unary_nonneg (Int.natCast_nonneg n)
    have step : unary (n + 1 : Nat) = 2 * unary n + 1 := by
      simp only [Int.natCast_succ, unary_succ, up, Bool.cond_decide]; omega
    rw [step, bitCount_half (by omega), bitLength_half (by omega),
      show (2 * unary n + 1) / 2 = unary n by omega]
    omega

theorem places_eq (x) : places x = bif x < 0 then x else bitCount (smeared x) := by
  obtain ⟨n, h⟩ := Int.eq_ofNat_of_zero_le (bitLength_nonneg x)
  by_cases negative : x < 0 <;> simp [places, smeared, negative, h, of_unary]

/-! ### Other codes for the numbers of a position -/

theorem toNat_eq (x : Int) : (x.toNat : Int) = greater x 0 := by
  simp only [greater, Bool.cond_decide]; omega

theorem toNat_onto (n : Nat) : ∃ v : Int, v.toNat = n := ⟨n, rfl⟩

theorem places_onto (x) : ∃ v _w : Int, places v = x := by
  by_cases negative : x < 0
  · exact ⟨x, 0, by simp [places, negative]⟩
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le (Int.not_lt.1 negative)
  exact ⟨unary n, 0, by simp [places, Int.not_lt.2 (unary_nonneg (Int.natCast_nonneg n)), of_unary]⟩

theorem divided_onto (d x : Int) :
    ∃ q r, q * d + (bif d ≤ 0 || 0 ≤ r && r < d then r else 0) = x := by
  refine ⟨x / d, x % d, .trans (congrArg _ ?_) (Int.ediv_mul_add_emod x d)⟩
  by_cases h : d ≤ 0
  · simp [h]
  · simp [Int.emod_nonneg x (b := d) (by omega), Int.emod_lt_of_pos x (b := d) (by omega)]

def Options.coded {α} {decode : Int → Int → Int} (onto : ∀ x, ∃ v w, decode v w = x) :
    Chooser α := fun _ a =>
  .mk (fun goal => Checker.exist fun v => Checker.exist fun w => (a (decode v w)).some goal)
    fun _ => by
      simp only [exist_iff, spec]
      refine ⟨fun ⟨_, _, q, h, g⟩ => ⟨q, ⟨_, h⟩, g⟩, fun ⟨q, ⟨x, h⟩, g⟩ => ?_⟩
      obtain ⟨v, w, rfl⟩ := onto x
      exact ⟨v, w, q, h, g⟩

end
end Checker
