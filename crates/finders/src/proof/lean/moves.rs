//! A `move` statement: its text as a relation between `p` and `q`, and the options that it gives.

use super::arithmetic::uncovered;
use super::codes::Code;
use super::expressions::{Binding, Level, Meaning, Reader, Said};
use super::game::identifier;
use super::steps::{AND, Number, OR, Steps, Truth, Variable};
use bouton_rules::Result;
use bouton_rules::rules::syntax::{
    Choice, Comparison, Expr, ExprKind, Items, MoveRule, Name, Source,
};

/// The most heaps of which all sets are listed.
const MAX_SEVERAL: usize = 10;

/// The twin of `Options` in `checker/Induction.lean`.
pub(super) enum Options {
    Only(Vec<Number>),
    AnyOf(Vec<Options>),
    When(Truth, Box<Options>),
    Exist(Variable, Box<Options>),
}

/// A test of the position after a move.
pub(super) type Goal<'a> = &'a dyn Fn(&mut Steps, &[Number]) -> Result<Truth>;

impl Options {
    fn hiding(self, hidden: &[Variable]) -> Self {
        hidden.iter().rfold(self, |inner, &it| Self::Exist(it, inner.into()))
    }

    /// That one of them passes the test.
    pub fn some(&self, steps: &mut Steps, goal: Goal) -> Result<Truth> {
        match self {
            Self::Only(next) => goal(steps, next),
            Self::AnyOf(all) => {
                let each = all.iter().map(|it| it.some(steps, goal)).collect::<Result<Vec<_>>>()?;
                steps.any(&each)
            }
            Self::When(test, it) => it.some(steps, goal).and_then(|it| steps.join(AND, test, &it)),
            Self::Exist(hidden, it) => {
                it.some(steps, goal).and_then(|it| steps.exist(*hidden, &it))
            }
        }
    }
}

pub(super) struct Moves {
    pub text: String,
    /// The term of the checker's `Options` that has the shape of the text.
    pub shape: String,
    pub options: Options,
}

impl Moves {
    fn behind(self, text: &str, shape: &str, wrap: impl FnOnce(Box<Options>) -> Options) -> Self {
        let options = wrap(self.options.into());
        Self {
            text: format!("{text}{}", self.text),
            shape: format!("{shape}{}", self.shape),
            options,
        }
    }

    fn when(self, test: Said<Truth>) -> Self {
        let text = format!("({} : Bool) ∧\n  ", test.text);
        self.behind(&text, ".when <| ", |it| Options::When(test.value, it))
    }

    fn exist(self, name: &str, (chooser, hidden): (String, Vec<Variable>)) -> Self {
        let (text, shape) = (format!("∃ {name} : Int, "), format!(".exist {chooser} fun _ => "));
        self.behind(&text, &shape, |it| it.hiding(&hidden))
    }
}

/// What a statement primes.
#[derive(Default)]
struct Primed {
    /// Lists of indices of heaps.
    heaps: Vec<Said<Vec<Number>>>,
    /// The coordinates that it primes by their own names.
    named: Vec<usize>,
    /// Whether it reads `heaps'` as a whole.
    all: bool,
}

impl Primed {
    fn add(&mut self, indices: Said<Vec<Number>>) {
        if self.heaps.iter().all(|it| it.text != indices.text) {
            self.heaps.push(indices);
        }
    }

    fn add_one(&mut self, index: Said<Number>) {
        self.add(Said::new(Level::Atom, format!("[{}]", index.text), vec![index.value]));
    }

    fn indices(&self) -> Said<Vec<Number>> {
        let text = Vec::from_iter(self.heaps.iter().map(Said::atom)).join(" ++ ");
        let text = if text.is_empty() { "[]".into() } else { text.replace("] ++ [", ", ") };
        let level = if text.contains(" ++ ") { Level::Sum } else { Level::Atom };
        Said::new(level, text, self.heaps.iter().flat_map(|it| it.value.clone()).collect())
    }
}

/// A statement, and whether its text has to say that a move changes something.
#[derive(Clone, Copy)]
pub(super) struct Rule<'a>(pub &'a MoveRule, pub bool);

impl Reader<'_, '_> {
    /// A number that a move chooses, with its `Chooser` and its variables.
    fn unknown(&mut self, code: Code) -> Result<(Number, (String, Vec<Variable>))> {
        let (number, variables) = code.unknown(self.steps)?;
        Ok((number, (self.chooser(code)?, variables)))
    }

    fn chooser(&mut self, code: Code) -> Result<String> {
        let mut outside = self.stage.reader(self.steps, self.now);
        let divisor = self.stage.divisor.as_ref().map(|it| outside.number(it)).transpose()?;
        Ok(code.chooser(&divisor.map(|it| it.atom()).unwrap_or_default()))
    }

    /// The statement from its loop at this depth on.
    pub fn moves(&mut self, rule: Rule, depth: usize) -> Result<Moves> {
        let Some((name, source)) = rule.0.loops.get(depth) else { return self.choice(rule) };
        let with = |this: &mut Self, value: &Number| {
            this.bound(name, Binding::Value(value.clone()), &|this| this.moves(rule, depth + 1))
        };
        let text = identifier(&name.text);
        match self.list(source) {
            Ok(list) => self.any_of(&list, &text, Number::of(1), &with),
            Err(_) if matches!(source, Source::Range(_)) => {
                let (own, hidden) = self.unknown(self.stage.codes[0])?;
                // The range may read a name that the loop's own hides.
                let own = Said::new(Level::Atom, format!("{text}''"), own);
                let (within, inner) = (self.member(&own, source)?, with(self, &own.value)?);
                let inner = inner.behind(&format!("let {text} := {}; ", own.text), "", |it| *it);
                Ok(inner.when(within).exist(&own.text, hidden))
            }
            Err(error) => Err(error),
        }
    }

    fn bound<T>(&mut self, name: &Name, to: Binding, body: &dyn Fn(&mut Self) -> T) -> T {
        self.bindings.push((name.text.clone(), to));
        let result = body(self);
        self.bindings.pop();
        result
    }

    /// `sample` gives the body a text where there is no item.
    fn any_of<T>(
        &mut self,
        list: &Said<Vec<T>>,
        name: &str,
        sample: T,
        body: &dyn Fn(&mut Self, &T) -> Result<Moves>,
    ) -> Result<Moves> {
        let each = list.value.iter().map(|it| body(self, it).map(|it| it.options));
        let all = Options::AnyOf(each.collect::<Result<_>>()?);
        let text = format!("∃ {name} ∈ {}, ", list.at(Level::Call));
        Ok(body(self, list.value.first().unwrap_or(&sample))?.behind(
            &text,
            ".anyOf fun _ => ",
            |_| all,
        ))
    }

    fn choice(&mut self, rule: Rule) -> Result<Moves> {
        let heaps = self.stage.heaps;
        let (least, most) = match &rule.0.choice {
            Choice::Each(names) => return self.chosen(rule, names, &[]),
            Choice::Several { least, most, .. } if heaps <= MAX_SEVERAL => (least, most),
            Choice::Several { .. } => return Err(uncovered("a choice among so many heaps")),
            Choice::Split { .. } => return Err(uncovered("`split`")),
        };
        let (least, most) = (self.number(least)?, self.number(most)?);
        let what = "a number of heaps that is not constant";
        let sizes = least.value.constant(what)?.clone()..=most.value.constant(what)?.clone();
        let members = |set: usize| (0..heaps).filter(move |it| set >> (heaps - 1 - it) & 1 == 1);
        let sets = (1..1 << heaps).map(|set| Vec::from_iter(members(set).map(Number::of)));
        let sets = sets.filter(|set| sizes.contains(&set.len().into())).collect();
        let text = format!("choices indices {} {}", least.atom(), most.atom());
        self.any_of(
            &Said::new(Level::Call, text, sets),
            "chosen",
            vec![Number::of(0)],
            &|this, set| this.changed(rule, &[Said::new(Level::Atom, "chosen", set.clone())]),
        )
    }

    /// Chooses a heap for each of `names`, beside those that are `taken`.
    fn chosen(&mut self, rule: Rule, names: &[Name], taken: &[Said<Vec<Number>>]) -> Result<Moves> {
        let Some((name, rest)) = names.split_first() else { return self.changed(rule, taken) };
        let others = Primed { heaps: taken.into(), ..Primed::default() }.indices();
        let free = (0..self.stage.heaps).map(Number::of).filter(|it| !others.value.contains(it));
        let erased = |list: String, it: &Said<_>| {
            format!("({list}.erase {})", it.text.trim_matches(['[', ']']))
        };
        let list =
            Said::new(Level::Atom, taken.iter().fold("indices".into(), erased), free.collect());
        let text = identifier(&name.text);
        self.any_of(&list, &text, Number::of(0), &|this, index| {
            let own = Said::new(Level::Atom, format!("[{text}]"), vec![index.clone()]);
            let taken = [taken, &[own]].concat();
            this.bound(name, Binding::Heap(index.clone()), &|this| this.chosen(rule, rest, &taken))
        })
    }

    fn note_primes(&mut self, expr: &Expr, primed: &mut Primed) -> Result<()> {
        match &expr.kind {
            ExprKind::Name { name, primed: true } => match self.meaning(name)? {
                Meaning::Coordinate(index) if primed.named.contains(&index) => {}
                Meaning::Coordinate(index) => primed.named.push(index),
                Meaning::Derived(_) => {}
                Meaning::Chosen(index) | Meaning::Value(index) => {
                    primed.add_one(Said::new(Level::Atom, identifier(name), index));
                }
            },
            ExprKind::Heap { index, primed: true } => primed.add_one(self.number(index)?),
            kind => primed.all |= kind.source().and_then(Source::heaps) == Some(true),
        }
        let mut items = expr.kind.items();
        while let Some(Items::Plain(Source::Sorted(list))) = items {
            items = Some(&list.items);
        }
        let mut children = expr.kind.children();
        if let Some(items @ Items::Generated(generator)) = items {
            let inside = |it: &&Expr| std::ptr::eq(*it, &generator.body);
            children.retain(|it| !inside(it));
            let found = std::cell::RefCell::new(&mut *primed);
            let each = self.each(items, "flatMap", &|this, filter, body| {
                let (mut inner, mut outer) = (Primed::default(), found.borrow_mut());
                inner.named = std::mem::take(&mut outer.named);
                this.note_primes(body, &mut inner)?;
                (outer.named, outer.all) = (inner.named.clone(), outer.all || inner.all);
                let Said { text, value, .. } = inner.indices();
                Ok(match filter.filter(|_| !inner.heaps.is_empty()) {
                    Some(Said { value: Truth::Constant(kept), text: test, .. }) => {
                        let text = format!("bif {test} then {text} else []");
                        Said::new(Level::Open, text, if kept { value } else { vec![] })
                    }
                    _ => Said::new(Level::Open, text, value),
                })
            })?;
            if !each.text.ends_with("=> []") {
                primed.add(Said::new(Level::Open, each.text, each.value.concat()));
            }
        }
        children.into_iter().try_for_each(|child| self.note_primes(child, primed))
    }

    /// The move, once these heaps are chosen.
    fn changed(&mut self, rule: Rule, chosen: &[Said<Vec<Number>>]) -> Result<Moves> {
        let (heaps, mut primed) = (self.stage.heaps, Primed::default());
        if let Choice::Several { name, .. } = &rule.0.choice {
            self.bindings.push((name.text.clone(), Binding::Heap(Number::of(0))));
            self.note_primes(&rule.0.condition, &mut primed)?;
            self.bindings.pop();
            if primed.heaps.iter().any(|it| it.text != format!("[{}]", identifier(&name.text))) {
                return Err(uncovered("`heaps'[…]` in a move on several heaps"));
            }
            primed.heaps = chosen.into();
        } else {
            self.note_primes(&rule.0.condition, &mut primed)?;
        }
        primed.named.sort_unstable();
        let (named, states) = primed.named.split_at(primed.named.partition_point(|&it| it < heaps));
        let (named, states) = (named.to_vec(), states.to_vec());
        named.iter().for_each(|&heap| primed.add_one(Said::literal(heap)));
        if primed.all && chosen.is_empty() {
            let all = (0..heaps).map(Number::of).collect();
            primed.heaps = vec![Said::new(Level::Atom, "indices", all)];
        } else if primed.all {
            chosen.iter().for_each(|it| primed.add(it.clone()));
        }

        let (indices, mut sizes) = (primed.indices(), Vec::new());
        self.next = self.now.into();
        for index in &indices.value {
            let (size, variables) = self.stage.codes[0].unknown(self.steps)?;
            sizes.extend(variables);
            let resized = self.steps.replaced(&self.next[..heaps], index, &size)?;
            self.next.splice(..heaps, resized);
        }
        let mut hidden = Vec::new();
        for &state in &states {
            let (size, own) = self.unknown(self.stage.codes[state])?;
            self.next[state] = size;
            hidden.push(own);
        }

        let mut tests = vec![self.condition(rule.0, &indices.value)?];
        if rule.1 {
            let are_chosen = primed.heaps.iter().all(|it| chosen.iter().any(|c| c.text == it.text));
            tests.push(self.differs(are_chosen.then_some(&indices), &states)?);
        }
        let allowed = self.connect_all(AND, tests)?;
        let mut moves = self.result(rule.0, &states)?.when(allowed);
        for (&state, hidden) in states.iter().zip(hidden).rev() {
            moves = moves.exist(&self.coordinate(state, true).text, hidden);
        }
        let name = |&heap: &usize| format!("let {}' := heaps'⟦{heap}⟧; ", self.stage.fields[heap]);
        let names: String = named.iter().map(name).collect();
        let text = format!("Resized p.heaps {} fun heaps' =>\n  {names}", indices.atom());
        let shape = format!(".resized {} fun _ => ", self.chooser(self.stage.codes[0])?);
        Ok(moves.behind(&text, &shape, |inner| inner.hiding(&sizes)))
    }

    fn condition(&mut self, rule: &MoveRule, resized: &[Number]) -> Result<Said<Truth>> {
        let Choice::Several { name, .. } = &rule.choice else { return self.test(&rule.condition) };
        let after = Expr::new(ExprKind::Name { name: name.text.clone(), primed: true });
        let changes = after.compare(Comparison::Unequal, Expr::name(&*name.text));
        let (mut text, mut each) = (String::new(), Vec::new());
        for index in resized {
            let test = self.bound(name, Binding::Heap(index.clone()), &|this| {
                let (changes, holds) = (this.test(&changes)?, this.test(&rule.condition)?);
                this.connect(AND, &changes, &holds)
            })?;
            text = format!("chosen.all fun {} => {}", identifier(&name.text), test.text);
            each.push(test.value);
        }
        Ok(Said::new(Level::Open, text, self.steps.all(&each)?))
    }

    /// That the move changes something. If only some heaps may change, `indices` lists each once.
    fn differs(
        &mut self,
        indices: Option<&Said<Vec<Number>>>,
        states: &[usize],
    ) -> Result<Said<Truth>> {
        let [mut before, mut after] = [false, true].map(|primed| self.heaps(primed));
        let reorders = self.stage.game.is_interchangeable();
        for list in [&mut before, &mut after].into_iter().filter(|_| reorders) {
            if let Some(indices) = indices {
                let each = indices.value.iter().map(|it| self.steps.item(&list.value, it));
                list.value = each.collect::<Result<_>>()?;
                list.text = format!("({}.map (item {}))", indices.atom(), list.text);
            }
            list.value = self.steps.sorted(&list.value)?;
        }
        let text = match reorders {
            true => format!("!alike {} {}", before.text, after.text),
            false => "p.heaps != heaps'".into(),
        };
        self.some_change(text, [&before.value, &after.value], states)
    }

    /// That two lists of heaps differ, as `text` says, or that one of these states changes.
    pub fn some_change(
        &mut self,
        text: String,
        [before, after]: [&[Number]; 2],
        states: &[usize],
    ) -> Result<Said<Truth>> {
        let same = self.steps.are_equal(before, after)?;
        let mut tests = vec![Said::new(Level::Comparison, text, self.steps.not(&same)?)];
        for &state in states {
            let (before, after) = (self.coordinate(state, false), self.coordinate(state, true));
            tests.push(self.compare(&before, Comparison::Unequal, &after)?);
        }
        self.connect_all(OR, tests)
    }

    /// The states and token counts after a move, in which the players have changed places.
    pub fn extras_after(&mut self, rule: &MoveRule, states: &[usize]) -> Result<Vec<Said<Number>>> {
        let (setup, heaps) = (&self.stage.game.setup, self.stage.heaps);
        let each = heaps..heaps + setup.rules.states.len();
        let mut next = Vec::from_iter(each.map(|it| self.coordinate(it, states.contains(&it))));
        let spend = rule.spend.as_ref().and_then(|token| setup.rules.token(&token.text));
        for (extra, is_spent) in setup.pass_turn(spend, |it| (it, false), |it| (it.0, true)) {
            let uses = self.coordinate(heaps + extra, false);
            let subtract = bouton_rules::rules::syntax::Operator::Sub;
            next.push(if is_spent {
                self.operate(subtract, &uses, &Said::literal(1))?
            } else {
                uses
            });
        }
        Ok(next)
    }

    /// `q = …`
    fn result(&mut self, rule: &MoveRule, states: &[usize]) -> Result<Moves> {
        let each = (0..self.stage.heaps).map(|heap| self.heap(&Said::literal(heap), true));
        let next = [each.collect::<Result<_>>()?, self.extras_after(rule, states)?].concat();
        let field = |(at, it): (usize, &Said<Number>)| match self.stage.codes[at] {
            Code::Natural => format!("p.{}", self.stage.fields[at]),
            _ => it.text.clone(),
        };
        let text =
            format!("q = ⟨{}⟩", Vec::from_iter(next.iter().enumerate().map(field)).join(", "));
        let options = Options::Only(next.into_iter().map(|it| it.value).collect());
        Ok(Moves { text, shape: ".only".into(), options })
    }
}
