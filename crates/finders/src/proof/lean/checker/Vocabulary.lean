/-! The words in which a game is stated. A file opens with those paragraphs that its statement
uses, so each paragraph defines one word, and reads only earlier ones. -/

inductive Ends {α} (Move : α → α → Prop) : α → Prop -- every play from the position ends
  | intro {p} : (∀ q, Move p q → Ends Move q) → Ends Move p

inductive Outcome {α} (Move : α → α → Prop) (loses : α → Bool) : α → Bool → Prop -- `true`: a loss
  | atEnd {p lost} : (∀ q, ¬ Move p q) → loses p = lost → Outcome Move loses p lost
  | byMove {p q} : Move p q → Outcome Move loses q true → Outcome Move loses p false
  | all {p q} : Move p q → (∀ q, Move p q → Outcome Move loses q false) → Outcome Move loses p true

abbrev Lost {α} (Move loses) (p : α) := Outcome Move loses p true -- for the player to move

def number (holds : Bool) : Int := bif holds then 1 else 0

def div (a b : Int) : Int := a.fdiv b -- Python's `//`, which rounds down

def mod (a b : Int) : Int := a - b * div a b -- Python's `%`

def power (a b : Int) : Int := a ^ b.toNat

def lesser (a b : Int) : Int := bif a ≤ b then a else b

def greater (a b : Int) : Int := bif a ≤ b then b else a

def magnitude (a : Int) : Int := greater a (-a)

def len (xs : List Int) : Int := xs.length

def range (start stop step : Int) : List Int := -- as in Python
  (List.range (-div (start - stop) step).toNat).map fun (i : Nat) => start + step * i

def item (xs : List Int) (i : Int) := xs.zipIdx.foldr (fun (x, j) y => bif i == j then x else y) 0
notation:max xs:max "⟦" i "⟧" => item xs i -- counting from 0

def ranked (xs : List Int) (i : Int) : Int := xs⟦bif i < 0 then i + len xs else i⟧

def subsets : List Int → List (List Int)
  | [] => [[]]
  | x :: rest => subsets rest ++ (subsets rest).map (x :: ·)

def choices (xs : List Int) (fewest most : Int) : List (List Int) := -- of at least one item
  (subsets xs).filter fun some => 1 ≤ len some && fewest ≤ len some && len some ≤ most

def replaced (xs : List Int) (i new : Int) := xs.zipIdx.map fun (x, j) => bif i == j then new else x

def Resized (heaps : List Int) : List Int → (List Int → Prop) → Prop -- new sizes at these indices
  | [], P => P heaps
  | i :: rest, P => ∃ size, Resized (replaced heaps i size) rest P

/-- `P` holds of some `n` of the heaps, in some order, and of the others. -/
def Chosen (n : Nat) (heaps : List Int) (P : List Int → List Int → Prop) : Prop :=
  ∃ chosen others, chosen.length = n ∧ heaps.Perm (chosen ++ others) ∧ P chosen others

def total (xs : List Int) : Int := xs.foldr (· + ·) 0

def joined (join : Int → Int → Int) (xs : List Int) : Int := xs.tail.foldl join (xs.headD 0)

/-- The first item that is kept. -/
def first (items : List (Bool × Int)) (otherwise : Int) : Int :=
  items.foldr (fun it later => bif it.1 then it.2 else later) otherwise

/-- The items, with the first that is kept in place of each that is not. -/
def kept (items : List (Bool × Int)) : List Int :=
  items.map fun it => bif it.1 then it.2 else first items 0

def distinct : List Int → Bool
  | [] => true
  | x :: rest => rest.all (x != ·) && distinct rest

def distinctKept : List (Bool × Int) → Bool
  | [] => true
  | x :: rest => (!x.1 || rest.all fun y => !y.1 || x.2 != y.2) && distinctKept rest

def inserted (x : Int) : List Int → List Int
  | [] => [x]
  | y :: rest => lesser x y :: inserted (greater x y) rest

def sorted (xs : List Int) : List Int := xs.foldr inserted []

/-- The same numbers, in some order. -/
def alike (xs ys : List Int) : Bool := ((sorted xs).zip (sorted ys)).all fun (x, y) => x == y

def pairs : List Int → List (Int × Int)
  | [] => []
  | x :: rest => rest.map (x, ·) ++ pairs rest

def ascending (pairs : List (Int × Int)) := pairs.map fun (x, y) => (lesser x y, greater x y)

/-- Reads numbers in two's complement, a column of digits at a time, from their signs down. -/
def readColumns {β} (signs : List Int → β) (step : β → List Int → β) (xs : List Int) : β :=
  go (xs.map fun x => x.natAbs.log2 + 1).sum xs
where go : Nat → List Int → β
  | 0, xs => signs (xs.map (· % 2))
  | n + 1, xs => step (go n (xs.map (· / 2))) (xs.map (· % 2))

/-- The number with a 1 in each column whose count of ones passes the test. -/
def columnwise (test : Int → Bool) : List Int → Int :=
  readColumns (fun signs => -number (test signs.sum)) fun n ones => 2 * n + number (test ones.sum)

def xorMod (modulus : Int) : List Int → Int := columnwise fun ones => ones % modulus != 0

def digitwise (f : Int → Int → Int) (a b : Int) := go (a.natAbs.log2 + b.natAbs.log2 + 2) a b
where go | 0, a, b => -f (a % 2) (b % 2) -- the signs, in two's complement
         | n + 1, a, b => 2 * go n (a / 2) (b / 2) + f (a % 2) (b % 2)

instance : XorOp Int := ⟨digitwise fun x y => (x + y) % 2⟩ -- `^^^` is Python's `^`

instance : AndOp Int := ⟨digitwise min⟩ -- `&&&` is Python's `&`

instance : OrOp Int := ⟨digitwise max⟩ -- `|||` is Python's `|`

def bitLength (a : Int) : Int := if a = 0 then 0 else a.natAbs.log2 + 1

def bitCount (a : Int) : Int := (List.range (a.natAbs.log2 + 1)).countP a.natAbs.testBit

def trailingZeros (a : Int) : Int := bitLength (div (a &&& -a) 2) -- `a & -a` is the lowest 1

def isqrt (a : Int) : Int := len ((range 1 (a + 1) 1).filter fun root => root * root ≤ a)

def isSquare (a : Int) : Int := number (isqrt a * isqrt a == a)

def isPrime (a : Int) : Int := number (2 ≤ a && (range 2 a 1).all fun d => mod a d != 0)

def gcd (a b : Int) : Int := a.gcd b

/-- An automaton lists, for each state, whether it accepts and where each column leads. -/
def follow (automaton : List (Bool × List Nat)) (state : Nat) (column : List Int) : Nat :=
  (automaton.getD state default).2.getD (column.foldl (2 * · + ·) 0).toNat 0

def accepted (automaton : List (Bool × List Nat)) (xs : List Int) : Bool :=
  (automaton.getD (readColumns (follow automaton 0) (follow automaton) xs) default).1
