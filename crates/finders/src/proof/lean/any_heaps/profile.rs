//! The aggregates that a statement reads, each with its lemmas from `checker/Aggregates.lean`.

use std::slice::from_ref;

use super::super::arithmetic::uncovered;
use super::super::expressions::{Binding, Level, Reader, Said};
use super::super::game::{Stage, identifier};
use super::super::steps::{AND, Kind, Number, OR, Steps, Truth};
use super::{Names, exist, variables};
use bouton_rules::Result;
use bouton_rules::number::{Int, gcd};
use bouton_rules::rules::syntax::Comparison::{AtLeast, AtMost, Equal, Greater, Unequal};
use bouton_rules::rules::syntax::{Aggregate, Expr, ExprKind, Items, Operator, Source};

/// In a text, these stand for the list of heaps, and for the largest or least of them.
const LIST: &str = "§";
const BEST: &str = "¤";

const MAX_FIELDS: usize = 6;
/// Beyond these, any profile counts as possible.
const MAX_ROUNDS: usize = 24;
const MAX_THRESHOLD: u8 = 8;
const MAX_PERIOD: u8 = 16;

struct Field {
    text: String,
    /// Its value for no heaps, and once `Profile::heap` joins those with `Profile::numbers`.
    empty: Number,
    step: Number,
    /// Proofs of that step, for `heap :: heaps`, and that it ignores the reordering `same`.
    lemmas: [String; 2],
    is_total: bool,
}

/// The twin of `Profile` in `checker/Profiles.lean`.
pub(super) struct Profile {
    fields: Vec<Field>,
    /// A variable for each field, one for a heap, and one for the number that a sign reads.
    pub numbers: Vec<Number>,
    pub heap: Number,
    pub mark: Number,
    /// These are guesses: the argument keeps those for which a single heap accounts.
    pub signs: Vec<Truth>,
    /// The remainders that the statement takes of its aggregates.
    remainders: Vec<Expr>,
    /// The expressions that are fields, with whether they read the heaps after a move.
    uses: Vec<(String, usize, bool)>,
    /// From where on, and with what period, the statement seems to treat all totals alike.
    threshold: Int,
    period: Int,
    /// The field that says whether there is a heap.
    filled: Option<usize>,
}

/// What an aggregate makes of each heap.
struct Item {
    /// Nothing if that is the heap itself.
    function: Option<String>,
    value: Number,
}

impl Item {
    fn all_of(&self, list: &str) -> String {
        self.function.as_ref().map_or(list.into(), |it| format!("({list}.map {it})"))
    }

    /// The arguments of a lemma about one more item, and of one about their order.
    fn arguments(&self) -> [String; 2] {
        match self.function.as_ref().map(|it| format!("({it} : Int → Int)")) {
            None => ["heap heaps".into(), "same".into()],
            Some(it) => [format!("({it} heap) (heaps.map {it})"), format!("(same.map {it})")],
        }
    }
}

impl Reader<'_, '_> {
    /// On a stage without heaps, what reads them has to be known beforehand.
    pub fn recalled(&self, expr: &Expr) -> Result<Option<Said<Number>>> {
        let is_special = match &expr.kind {
            _ if self.stage.heaps > 0 => false,
            ExprKind::Name { name, primed } => {
                *primed && self.stage.game.setup.rules.state(name).is_none()
            }
            _ => reads_heaps(expr),
        };
        let Some(text) = is_special.then(|| expr.to_string()) else { return Ok(None) };
        let known = self.known.iter().rfind(|it| it.0 == text).map(|it| Some(it.1.clone()));
        known.ok_or_else(|| uncovered(&format!("`{text}` on any number of heaps")))
    }
}

pub(super) fn reads_heaps(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Heap { .. } | ExprKind::HeapCount)
        || expr.kind.source().and_then(Source::heaps).is_some()
}

impl Profile {
    pub fn new(steps: &mut Steps) -> Self {
        let [heap, mark] = [(); 2].map(|()| Number::Variable(steps.variable()));
        let (fields, numbers, signs, remainders, uses, filled) = Default::default();
        let (threshold, period) = (2.into(), 1.into());
        Self { fields, numbers, heap, mark, signs, remainders, uses, threshold, period, filled }
    }

    /// What a reader has to know, if `after` is the profile of `heaps'`.
    pub fn known(&self, after: &[Number]) -> Vec<(String, Said<Number>)> {
        let each = self.uses.iter().filter_map(|&(ref key, at, primed)| {
            let (list, all) = if primed { ("heaps'", after) } else { ("p.heaps", &*self.numbers) };
            let text = self.fields[at].text.replace(LIST, list);
            Some((key.clone(), Said::new(Level::Call, text, all.get(at)?.clone())))
        });
        each.collect()
    }

    /// That there is a heap, if the profile shows that.
    pub fn has_heap(&self, steps: &mut Steps) -> Result<Option<Said<Truth>>> {
        let Some(at) = self.filled else { return Ok(None) };
        let text = format!("{} != 0", self.fields[at].text.replace(LIST, "p.heaps"));
        let holds = steps.compare(&self.numbers[at], Unequal, &Number::of(0))?;
        Ok(Some(Said::new(Level::Comparison, text, holds)))
    }

    /// Adds the aggregates in an expression, around which these names are bound.
    pub fn read(&mut self, expr: &Expr, bound: &[&str], reader: &mut Reader) -> Result<()> {
        let primed = expr.kind.source().and_then(Source::heaps) == Some(true);
        if reads_heaps(expr) {
            let field = self.aggregate(expr, bound, reader.stage, reader.steps)?;
            self.uses.extend(field.map(|field| (expr.to_string(), field, primed)));
            return Ok(());
        }
        match &expr.kind {
            ExprKind::Number(number) if *number < MAX_THRESHOLD.into() => {
                self.threshold = self.threshold.clone().max(number + 1);
            }
            ExprKind::Binary(operator @ (Operator::Mod | Operator::BitAnd), left, right)
                if left.contains(&reads_heaps) =>
            {
                if let Ok(Said { value: Number::Constant(by), .. }) = reader.number(right) {
                    self.remainders.push(expr.clone());
                    let by = (by + u8::from(*operator == Operator::BitAnd)).max(1.into());
                    let longer = &self.period / gcd(&self.period, &by) * by;
                    if longer <= MAX_PERIOD.into() {
                        self.period = longer;
                    }
                }
            }
            _ => {}
        }
        let (mut bound, mut items) = (bound.to_vec(), expr.kind.items());
        if let Some(Source::Sorted(list)) = expr.kind.source().filter(|_| items.is_none()) {
            items = Some(&list.items);
        }
        while let Some(own) = items {
            if let Items::Generated(generator) = own {
                bound.extend(generator.names.iter().map(|it| it.text.as_str()));
            }
            items = if let Source::Sorted(list) = own.source() { Some(&list.items) } else { None };
        }
        expr.kind.children().into_iter().try_for_each(|it| self.read(it, &bound, reader))
    }

    /// The field with this text, and whether it is new. Then its step is still to be given.
    fn field(&mut self, text: String, steps: &mut Steps) -> Result<(usize, bool)> {
        if let Some(known) = self.fields.iter().position(|it| it.text == text) {
            return Ok((known, false));
        } else if self.fields.len() == MAX_FIELDS {
            return Err(uncovered("so many aggregates of any number of heaps"));
        }
        let (empty, step, lemmas) = (Number::of(0), Number::of(0), Default::default());
        self.fields.push(Field { text, empty, step, lemmas, is_total: false });
        self.numbers.push(Number::Variable(steps.variable()));
        Ok((self.fields.len() - 1, true))
    }

    fn define(&mut self, at: usize, step: Number, lemmas: [String; 2]) {
        (self.fields[at].step, self.fields[at].lemmas) = (step, lemmas);
    }

    pub fn filled(&mut self, steps: &mut Steps) -> Result<Truth> {
        let (at, is_new) = self.field(format!("number (!{LIST}.isEmpty)"), steps)?;
        let holds = steps.compare(&self.numbers[at], Unequal, &Number::of(0))?;
        if is_new {
            self.define(at, Number::of(1), ["rfl".into(), "filled_perm same".into()]);
            self.signs.push(holds.clone());
            self.filled = Some(at);
        }
        Ok(holds)
    }

    /// Nothing if it is not covered, which the reader says when it gets there.
    fn aggregate(
        &mut self,
        expr: &Expr,
        bound: &[&str],
        stage: &Stage,
        steps: &mut Steps,
    ) -> Result<Option<usize>> {
        let (aggregate, items, modulus) = match &expr.kind {
            ExprKind::HeapCount => {
                self.filled(steps)?;
                let lemmas = ["len_cons heap heaps".into(), "len_perm same".into()];
                let step = |steps: &mut Steps, own: &Number| steps.add(own, &Number::of(1));
                return self.total(format!("len {LIST}"), &step, lemmas, steps).map(Some);
            }
            ExprKind::Aggregate(aggregate, items) => (*aggregate, items, &Expr::number(2)),
            ExprKind::XorMod { modulus, items } => (Aggregate::Xor, items, &**modulus),
            _ => return Ok(None),
        };
        let &Source::Heaps { primed } = items.source() else { return Ok(None) };
        let (name, body, filter) = match &**items {
            Items::Plain(_) => ("h", Expr::name("h"), None),
            Items::Generated(it) => (&*it.names[0].text, it.body.clone(), it.filter.clone()),
        };
        let is_foreign = |it: &Expr| match &it.kind {
            ExprKind::Name { name: other, primed } => {
                let is_state = stage.game.setup.rules.state(other).is_some();
                let is_state = is_state || stage.is_open_param(it);
                *primed || other != name && (is_state || bound.contains(&other.as_str()))
            }
            kind => matches!(kind, ExprKind::Uses { .. }),
        };
        if expr.kind.children().iter().any(|it| it.contains(&is_foreign)) {
            return Err(uncovered(&format!("`{expr}`, whose items read more than their heap")));
        }
        let body = match (aggregate, filter) {
            (_, None) => body,
            (Aggregate::Sum | Aggregate::Xor, Some(kept)) => body.if_else(kept, Expr::number(0)),
            (Aggregate::Count | Aggregate::Any, Some(kept)) => kept.binary(Operator::And, body),
            (Aggregate::All, Some(kept)) => body.if_else(kept, Expr::number(1)),
            _ => return Ok(None),
        };

        let extreme = |up| if up { Aggregate::Max } else { Aggregate::Min };
        let key = |up| Expr::aggregate(extreme(up), Items::Plain(Source::Heaps { primed }));
        let reads = |&up: &bool| body.contains(&|it| it.to_string() == key(up).to_string());
        let is_total = matches!(aggregate, Aggregate::Sum | Aggregate::Count);
        let ties = [true, false].into_iter().find(reads).filter(|_| is_total);
        let mut reader = stage.reader(steps, &[]);
        let best = Said::new(Level::Atom, BEST, self.mark.clone());
        reader.known.extend(ties.map(|up| (key(up).to_string(), best)));
        let modulus = reader.number(modulus)?.value;
        reader.bindings.push((name.into(), Binding::Value(self.heap.clone())));
        let function = |text: &str| format!("fun {} => {text}", identifier(name));
        let said = match aggregate {
            Aggregate::Any | Aggregate::All => {
                let test = reader.test(&body)?;
                let all = aggregate == Aggregate::All;
                return self.quantifier(all, &function(&test.text), &test.value, steps).map(Some);
            }
            Aggregate::Count => reader.test(&body).and_then(|it| reader.as_number(&it))?,
            _ => reader.number(&body)?,
        };
        let is_plain = said.text == identifier(name);
        let value =
            if said.value.is_hard() { Number::Of(steps.graph(&said.value)?) } else { said.value };
        let item = Item { function: (!is_plain).then(|| function(&said.text)), value };
        Ok(Some(match (aggregate, ties) {
            (_, Some(up)) => self.ties(up, &item, steps)?,
            (Aggregate::Sum | Aggregate::Count, _) => {
                let [more, order] = item.arguments();
                let lemmas = [format!("total_cons {more}"), format!("total_perm {order}")];
                let step = |steps: &mut Steps, own: &Number| steps.add(&item.value, own);
                self.total(format!("total {}", item.all_of(LIST)), &step, lemmas, steps)?
            }
            (Aggregate::Xor, _) => self.levels(&modulus, &item, steps)?,
            (Aggregate::Max, _) => self.extreme(true, &item, steps)?,
            (Aggregate::Min, _) => self.extreme(false, &item, steps)?,
            _ => return Ok(None),
        }))
    }

    fn total(
        &mut self,
        text: String,
        step: &dyn Fn(&mut Steps, &Number) -> Result<Number>,
        lemmas: [String; 2],
        steps: &mut Steps,
    ) -> Result<usize> {
        let (at, is_new) = self.field(text, steps)?;
        if is_new {
            self.define(at, step(steps, &self.numbers[at])?, lemmas);
            self.fields[at].is_total = true;
        }
        Ok(at)
    }

    fn quantifier(
        &mut self,
        all: bool,
        function: &str,
        test: &Truth,
        steps: &mut Steps,
    ) -> Result<usize> {
        let (name, how, sign) = if all { ("all", AND, Equal) } else { ("any", OR, Unequal) };
        let (at, is_new) = self.field(format!("number ({LIST}.{name} {function})"), steps)?;
        if is_new {
            let (own, zero) = (self.numbers[at].clone(), Number::of(0));
            let others = steps.compare(&own, Unequal, &zero)?;
            let step = steps.join(how, test, &others).and_then(|it| steps.number(&it))?;
            let more = format!("{name}_cons ({function}) heap heaps");
            self.define(at, step, [more, format!("{name}_perm ({function}) same")]);
            self.fields[at].empty = Number::of(u8::from(all));
            self.signs.push(steps.compare(&own, sign, &zero)?);
        }
        Ok(at)
    }

    /// `xor_mod`, which needs a field for each count of ones but 0.
    fn levels(&mut self, modulus: &Number, item: &Item, steps: &mut Steps) -> Result<usize> {
        let what = "this `xor_mod` on any number of heaps";
        let modulus = u8::try_from(modulus.constant(what)?).ok().filter(|&it| it >= 2);
        let (modulus, list) = (modulus.ok_or_else(|| uncovered(what))?, item.all_of(LIST));
        let (first, is_new) = self.field(format!("xorMod {modulus} {list}"), steps)?;
        if !is_new {
            return Ok(first);
        }
        let test = |level| format!("(level {modulus} {level})");
        for level in 1..modulus - 1 {
            self.field(format!("columnwise {} {list}", test(level)), steps)?;
        }
        let operands = [from_ref(&item.value), &self.numbers[first..]].concat();
        let [more, order] = item.arguments();
        for (at, level) in (first..).zip(0..modulus - 1) {
            let passes = |ones: i64| ones % i64::from(modulus) > level.into();
            let step = steps.columnwise((&test(level), &passes), &Vec::from_iter(&operands))?;
            let more = format!("level_cons {} {level} {more}", modulus - 1);
            self.define(at, step, [more, format!("columnwise_perm {} {order}", test(level))]);
        }
        // The mark is one binary place.
        let below = steps.subtract(&self.mark, &Number::of(1))?;
        let mut shared = |with: &Number, comparison| {
            let both = steps.columnwise(("(· == 2)", &|ones| ones == 2), &[with, &self.mark])?;
            steps.compare(&both, comparison, &Number::of(0))
        };
        let (is_place, has_one) = (shared(&below, Equal)?, shared(&self.numbers[first], Unequal)?);
        self.signs.push(steps.join(AND, &is_place, &has_one)?);
        Ok(first)
    }

    fn extreme(&mut self, up: bool, item: &Item, steps: &mut Steps) -> Result<usize> {
        let (filled, name) = (self.filled(steps)?, if up { "greater" } else { "lesser" });
        let (at, is_new) = self.field(format!("joined {name} {}", item.all_of(LIST)), steps)?;
        if is_new {
            let best = steps.extreme(up, &item.value, &self.numbers[at])?;
            let [more, order] = item.arguments();
            let flag = "(number (!heaps.isEmpty)) (by cases heaps <;> rfl)";
            let lemmas =
                [format!("joined_cons {up} {more} {flag}"), format!("joined_perm {up} {order}")];
            self.define(at, steps.choose(&filled, &best, &item.value)?, lemmas);
            let is_marked = steps.compare(&self.numbers[at], Equal, &self.mark)?;
            self.signs.push(steps.join(AND, &filled, &is_marked)?);
        }
        Ok(at)
    }

    /// A total whose items read the largest or least heap as `mark`, and are 0 for other heaps.
    fn ties(&mut self, up: bool, item: &Item, steps: &mut Steps) -> Result<usize> {
        let (heap, mark, zero) = (self.heap.clone(), self.mark.clone(), Number::of(0));
        let best = self.extreme(up, &Item { function: None, value: heap.clone() }, steps)?;
        let (new, old) = (self.fields[best].step.clone(), self.numbers[best].clone());

        let joined = steps.extreme(up, &heap, &mark)?;
        let cases = [(&heap, Equal, &mark), (&joined, Unequal, &mark), (&item.value, Equal, &zero)];
        let only = cases.into_iter().try_fold(Truth::Constant(false), |all, (a, how, b)| {
            steps.compare(a, how, b).and_then(|it| steps.join(OR, &all, &it))
        })?;
        let (Truth::Of(test), true) = (&only, steps.is_always(&only, true)) else {
            return Err(uncovered("a total that compares all heaps with the largest or least"));
        };
        let names = Names(vec![(mark.clone(), "best".into()), (heap, "item".into())]);
        let only = format!("{}.always {}", steps.cite(test), names.list(&test.variables));
        let function = item.function.as_deref().unwrap_or("id").replace(BEST, "best");
        let (function, step) = (format!("(fun best => {function})"), &self.fields[best].lemmas[0]);
        let lemmas = [
            format!("ties_cons {up} {function} heap heaps _ ({step}) fun best item => {only}"),
            format!("ties_perm {up} {function} same"),
        ];
        let text = item.all_of(LIST).replace(BEST, &format!("({})", self.fields[best].text));
        let step = |steps: &mut Steps, own: &Number| {
            let stays = steps.compare(&new, Equal, &old)?;
            let kept = steps.choose(&stays, own, &zero)?;
            let added = number_at(&item.value, (from_ref(&mark), from_ref(&new)), steps)?;
            steps.add(&added, &kept)
        };
        self.total(format!("total {text}"), &step, lemmas, steps)
    }

    /// Adds the signs of the totals, once the reader knows all fields.
    pub fn finish(&mut self, reader: &mut Reader) -> Result<()> {
        for (_, own) in self.fields.iter().zip(&self.numbers).filter(|it| it.0.is_total) {
            self.signs.push(reader.steps.compare(own, Greater, &Number::of(0))?);
        }
        for remainder in &self.remainders {
            // One that reads more than the profile is no sign.
            if let Ok(Said { value: Truth::Of(sign), .. }) = reader.test(remainder)
                && sign.variables.iter().all(|&it| self.numbers.contains(&Number::Variable(it)))
                && !self.signs.contains(&Truth::Of(sign.clone()))
            {
                self.signs.push(Truth::Of(sign));
            }
        }
        Ok(())
    }

    pub fn empty(&self) -> Vec<Number> {
        self.fields.iter().map(|it| it.empty.clone()).collect()
    }

    /// The profile of these heaps, and of others with the profile `rest`.
    pub fn adds(
        &self,
        heaps: &[Number],
        rest: &[Number],
        steps: &mut Steps,
    ) -> Result<Vec<Number>> {
        let own = [from_ref(&self.heap), &self.numbers].concat();
        heaps.iter().try_rfold(rest.to_vec(), |rest, heap| {
            let values = [from_ref(heap), &rest].concat();
            self.fields.iter().map(|it| number_at(&it.step, (&own, &values), steps)).collect()
        })
    }

    /// That adding `heap` to the profile `rest` gives `whole`.
    pub fn follows(
        &self,
        heap: &Number,
        [rest, whole]: [&[Number]; 2],
        steps: &mut Steps,
    ) -> Result<Truth> {
        let added = self.adds(from_ref(heap), rest, steps)?;
        steps.are_equal(&added, whole)
    }

    /// Adds one heap a round, until no new profile appears.
    pub fn possible(&self, steps: &mut Steps) -> Result<Truth> {
        let (whole, rest) = (&self.numbers, variables(self.numbers.len(), steps));
        let natural = steps.compare(&Number::of(0), AtMost, &self.heap)?;
        let follows = self.follows(&self.heap, [&rest, whole], steps)?;
        let follows = steps.join(AND, &natural, &follows)?;
        let mut known = steps.are_equal(&self.empty(), whole)?;
        for _ in 0..MAX_ROUNDS {
            let before = steps.said_of(&known, whole, &rest)?;
            let both = steps.join(AND, &before, &follows)?;
            let mut more = exist(&[from_ref(&self.heap), &rest].concat(), both, steps)?;
            for (_, own) in self.fields.iter().zip(whole).filter(|it| it.0.is_total) {
                more = self.widened(&more, own, steps)?;
            }
            let unknown = steps.not(&known)?;
            let new = steps.join(AND, &more, &unknown)?;
            if steps.is_always(&new, false) {
                // As a bare table, so that the rounds stay out of the file.
                let set = steps.tested(&known)?;
                let term = (format!(".table t{}", set.table), &[][..]);
                return steps.fact(Kind::Test, term, set.table, set.variables).map(Truth::Of);
            }
            known = steps.join(OR, &known, &more)?;
        }
        Ok(Truth::Constant(true))
    }

    /// A total takes ever more values, so a large one stands for all larger ones that seem alike.
    fn widened(&self, set: &Truth, total: &Number, steps: &mut Steps) -> Result<Truth> {
        let (old, zero) = (variables(1, steps), Number::of(0));
        let gap = steps.subtract(total, &old[0])?;
        let rest = steps.remainder(&gap, &Number::of(self.period.clone()))?;
        let each = [
            steps.compare(&old[0], AtLeast, &Number::of(self.threshold.clone()))?,
            steps.compare(&gap, AtLeast, &zero)?,
            steps.compare(&rest, Equal, &zero)?,
        ];
        let alike = steps.all(&each)?;
        let before = steps.said_of(set, from_ref(total), &old)?;
        let larger = steps.join(AND, &before, &alike).and_then(|it| exist(&old, it, steps))?;
        steps.join(OR, set, &larger)
    }

    /// The definition of `profile`.
    pub fn written(&self, steps: &mut Steps) -> String {
        let names = Names(vec![(self.heap.clone(), "x".into())]).listed(&self.numbers, "r");
        let mut list = |each: &dyn Fn(&Field, &mut Steps) -> String| {
            Vec::from_iter(self.fields.iter().map(|it| each(it, steps))).join(", ")
        };
        let lemma = |which: usize| -> String {
            let each = self.fields.iter().map(|it| &it.lemmas[which]);
            each.map(|it| format!("\n    cons_congr ({it}) <|")).collect()
        };
        format!(
            "noncomputable def profile : Profile where\n  width := {}\n  of heaps := [{}]\n  \
             empty := [{}]\n  add x r := [{}]\n  length _ := rfl\n  nil := by decide +kernel\n  \
             cons heap heaps := by with_unfolding_all exact ({} rfl)\n  \
             perm _ _ same := by with_unfolding_all exact ({} rfl)\n",
            self.fields.len(),
            list(&|it, _| it.text.replace(LIST, "heaps")),
            list(&|it, steps| names.number(&it.empty, steps)),
            list(&|it, steps| names.number(&it.step, steps)),
            lemma(0),
            lemma(1),
        )
    }
}

/// The same number, with `values` in place of these variables.
pub(super) fn number_at(
    number: &Number,
    (own, values): (&[Number], &[Number]),
    steps: &mut Steps,
) -> Result<Number> {
    let value =
        |it: Number| own.iter().position(|own| *own == it).map_or(it, |at| values[at].clone());
    let Number::Of(function) = number else { return Ok(value(number.clone())) };
    let operands = Vec::from_iter(function.variables.iter().map(|&it| value(Number::Variable(it))));
    steps.applied(Kind::Fun, function.clone(), &Vec::from_iter(&operands)).map(Number::Of)
}
