//! A game on a list of heaps and a claim about it, as Lean definitions.

use super::super::STATEMENT;
use super::super::arithmetic::uncovered;
use super::super::expressions::{Binding, Level, Reader, Said};
use super::super::game::{Stage, comment, identifier, quoted};
use super::super::steps::{AND, Number, OR, Steps, Truth};
use super::profile::Profile;
use super::variables;
use bouton_kernel::induction::general::{Extension, GeneralClaim};
use bouton_rules::Result;
use bouton_rules::rules::syntax::Comparison::{Less, Unequal};
use bouton_rules::rules::syntax::{Choice, Expr, ExprKind, MoveRule, Name, Source};
use bouton_rules::words::counted;

const MAX_CHOSEN: usize = 4;

/// Its tests read `profile.numbers` and `extras`.
pub(super) struct Statement<'a> {
    pub stage: &'a Stage,
    pub text: String,
    pub profile: Profile,
    /// Variables for the states and token counts, and for the profile after a move.
    pub extras: Vec<Number>,
    pub after: Vec<Number>,
    pub kinds: Vec<Kind>,
    pub legal: Truth,
    pub over: Truth,
    pub loses: Truth,
    pub given: Truth,
    pub said: Truth,
    /// The positions that the proof speaks of, and those that it calls lost.
    pub region: Truth,
    pub lost: Truth,
}

/// The twin of `Kind` in `checker/Profiles.lean`.
pub(super) struct Kind {
    /// Variables for the chosen heaps, and for the numbers that the move chooses.
    pub old: Vec<Number>,
    pub unknowns: Vec<Number>,
    pub turns: bool,
    /// The heaps in place of the old ones, and the extras after the move.
    pub new: Vec<Number>,
    pub extras: Vec<Number>,
    pub allows: Truth,
}

/// The names that a statement binds: its loops, its heaps, and the parts of those that it splits.
fn names(rule: &MoveRule) -> Vec<&str> {
    let loops = rule.loops.iter().map(|it| &it.0);
    let own: Vec<&Name> = match &rule.choice {
        Choice::Each(names) => names.iter().collect(),
        Choice::Several { name, .. } => vec![name],
        Choice::Split { heaps, parts } => {
            heaps.iter().chain(parts.iter().flat_map(|it| &it.names)).collect()
        }
    };
    loops.chain(own).map(|it| it.text.as_str()).collect()
}

fn listed<T>(items: &[Said<T>]) -> String {
    format!("[{}]", Vec::from_iter(items.iter().map(|it| &*it.text)).join(", "))
}

fn values(items: &[Said<Number>]) -> Vec<Number> {
    items.iter().map(|it| it.value.clone()).collect()
}

impl<'a> Statement<'a> {
    /// With `needs_heap`, it leaves out the empty list even if no aggregate asks for that.
    pub fn new(
        stage: &'a Stage,
        claim: &GeneralClaim,
        extension: Option<&Extension>,
        needs_heap: bool,
        steps: &mut Steps,
    ) -> Result<Self> {
        let (rules, extras) = (&stage.game.setup.rules, variables(stage.fields.len(), steps));
        let given = stage.scope(&claim.free, claim.given.as_ref());
        let lemmas = extension.map_or(&[][..], |it| &it.lemmas);

        let (mut profile, mut reader) = (Profile::new(steps), stage.reader(steps, &extras));
        let requires = rules.requires.iter().map(|it| &it.rule);
        let endings = rules.endings.iter().map(|it| &it.rule.condition);
        for expr in requires.chain(endings).chain(&given).chain(lemmas).chain([&claim.claim]) {
            profile.read(expr, &[], &mut reader)?;
        }
        for rule in rules.moves.iter().map(|it| &it.rule) {
            for expr in rule.loops.iter().flat_map(|it| it.1.arguments()).chain([&rule.condition]) {
                profile.read(expr, &names(rule), &mut reader)?;
            }
        }
        if needs_heap {
            profile.filled(reader.steps)?;
        }
        let after = variables(profile.numbers.len(), reader.steps);
        reader.known = profile.known(&after);
        profile.finish(&mut reader)?;

        let legal = profile.has_heap(reader.steps)?.into_iter().chain([reader.legal()?]);
        let (legal, [over, loses]) = (reader.connect_all(AND, legal.collect())?, reader.endings()?);
        let fields: String = stage.fields.iter().map(|it| format!(" ({it} : Int)")).collect();
        let mut text = stage.constants();
        text += &format!("structure Position where (heaps : List Int){fields}\n");
        text.extend(rules.requires.iter().map(quoted));
        let natural = "p.heaps.all (0 ≤ ·)";
        text += &format!("def legal (p : Position) : Bool := {natural} && {}\n", legal.atom());
        text += &stage.endings_text(Some(&over), &loses);
        let (mut kinds, mut any_rule) = (Vec::new(), String::new());
        for stated in &rules.moves {
            text += &quoted(stated);
            for count in reader.counts(&stated.rule).map_err(|it| it.at(stated.place()))? {
                let (body, kind) =
                    reader.kind(&stated.rule, count).map_err(|it| it.at(stated.place()))?;
                kinds.push(kind);
                text += &format!("def Rule{} (p q : Position) : Prop := {body}\n", kinds.len());
                any_rule += &format!("Rule{} p q ∨ ", kinds.len());
            }
        }
        text += &format!(
            "def Move (p q : Position) : Prop := (!over p) ∧ ({any_rule}False) ∧ legal q\n"
        );

        let given = given.iter().map(|it| reader.test(it)).collect::<Result<_>>()?;
        let (given, said) = (reader.connect_all(AND, given)?, reader.test(&claim.claim)?);
        text.extend(claim.given.iter().map(|it| comment(&format!("given: {it}"))));
        text += &format!(
            "def given (p : Position) : Bool := {}\n{}def said (p : Position) : Bool := {}\n\
             {STATEMENT}",
            given.text,
            comment(&claim.claim.to_string()),
            said.text,
        );
        let [legal, over, loses, given, said] =
            [legal, over, loses, given, said].map(|it| it.value);
        let (region, lost) = match extension {
            Some(extension) => reader.extended(extension, &given, &said)?,
            None => (given.clone(), said.clone()),
        };
        Ok(Self {
            stage,
            text,
            profile,
            extras,
            after,
            kinds,
            legal,
            over,
            loses,
            given,
            said,
            region,
            lost,
        })
    }
}

impl Reader<'_, '_> {
    /// The region and its lost positions, where play leaves those of the claim.
    fn extended(&mut self, by: &Extension, given: &Truth, said: &Truth) -> Result<(Truth, Truth)> {
        let tokens = &self.now[self.stage.game.setup.rules.states.len()..];
        let (mut region, mut elsewhere) = (Truth::Constant(false), Truth::Constant(false));
        for (at, uses) in by.tokens.iter().enumerate() {
            let uses = Vec::from_iter(uses.iter().copied().map(Number::of));
            let holds = self.steps.are_equal(tokens, &uses)?;
            region = self.steps.join(OR, &region, &holds)?;
            if let Some(lemma) = by.lemmas.get(at) {
                let lost = self.test(lemma)?.value;
                elsewhere = self.steps.choose_test(&holds, &lost, &elsewhere)?;
            }
        }
        match by.lemmas.is_empty() {
            true => Ok((region, said.clone())),
            false => Ok((region, self.steps.choose_test(given, said, &elsewhere)?)),
        }
    }

    /// How many heaps a statement may choose.
    fn counts(&mut self, rule: &MoveRule) -> Result<std::ops::RangeInclusive<usize>> {
        let all = names(rule);
        let hides = |at: usize| {
            all[..at].contains(&all[at]) || self.stage.game.setup.rules.declares(all[at])
        };
        if (0..all.len()).any(hides) {
            return Err(uncovered("a name that hides another, on any number of heaps"));
        } else if rule.choice.has_equal_parts() {
            return Err(uncovered("splits into equal parts"));
        }
        let what = format!("a move that may change more than {}", counted(MAX_CHOSEN, "heap"));
        let mut count = |expr: &Expr| -> Result<usize> {
            let count = self.number(expr).map_err(|_| uncovered(&what))?.value;
            Ok(usize::try_from(count.constant(&what)?.max(&0.into())).unwrap_or(usize::MAX))
        };
        let counts = match &rule.choice {
            Choice::Each(heaps) | Choice::Split { heaps, .. } => heaps.len()..=heaps.len(),
            Choice::Several { least, most, .. } => count(least)?.max(1)..=count(most)?,
        };
        if *counts.end() > MAX_CHOSEN { Err(uncovered(&what)) } else { Ok(counts) }
    }

    /// The moves of a statement on so many heaps, with their text.
    fn kind(&mut self, rule: &MoveRule, count: usize) -> Result<(String, Kind)> {
        let (rules, outer) = (&self.stage.game.setup.rules, self.known.len());
        let primes = |name: &str| {
            rule.condition.contains(
                &|it| matches!(&it.kind, ExprKind::Name { name: own, primed: true } if own == name),
            )
        };
        let primes_all =
            rule.condition.contains(&|it| it.kind.source().and_then(Source::heaps) == Some(true));
        if primes_all && (count == 0 || matches!(rule.choice, Choice::Split { .. })) {
            return Err(uncovered("`heaps'` in this statement, on any number of heaps"));
        }
        let mut old = Vec::from_iter(
            variables(count, self.steps)
                .into_iter()
                .enumerate()
                .map(|(at, it)| Said::new(Level::Atom, format!("chosen⟦{at}⟧"), it)),
        );
        let (mut unknowns, mut tests, mut new) = (Vec::new(), Vec::new(), Vec::new());
        let mut unknown = |steps: &mut Steps, text: String| {
            let said = Said::new(Level::Atom, text, Number::Variable(steps.variable()));
            unknowns.push(said.clone());
            said
        };
        let bound =
            |name: &Name, to: &Said<Number>| (name.text.clone(), Binding::Value(to.value.clone()));
        for (name, source) in &rule.loops {
            if source.heaps().is_some() {
                return Err(uncovered("a loop over any number of heaps"));
            }
            let own = unknown(self.steps, identifier(&name.text));
            tests.push(self.member(&own, source)?);
            self.bindings.push(bound(name, &own));
        }
        let (heaps, parts) = match &rule.choice {
            Choice::Each(heaps) => (&heaps[..], &[][..]),
            Choice::Split { heaps, parts } => (&heaps[..], &parts[..]),
            Choice::Several { .. } => (&[][..], &[][..]),
        };
        let mut lets = String::new();
        for (at, (name, old)) in heaps.iter().zip(&mut old).enumerate() {
            let text = identifier(&name.text);
            lets += &format!("let {text} := {}; ", std::mem::replace(&mut old.text, text.clone()));
            self.bindings.push(bound(name, old));
            if let Some(parts) = parts.get(at) {
                for name in &parts.names {
                    let part = unknown(self.steps, identifier(&name.text));
                    tests.push(self.compare(&Said::literal(0), Less, &part)?);
                    self.bindings.push(bound(name, &part));
                    new.push(part);
                }
            } else if primes_all || primes(&name.text) {
                let size = unknown(self.steps, format!("{text}'"));
                self.known.push((format!("{}'", name.text), size.clone()));
                new.push(size);
            } else {
                new.push(old.clone());
            }
        }
        new.extend((heaps.len()..count).map(|at| unknown(self.steps, format!("size{at}"))));
        let states = (0..rules.states.len()).filter(|&it| primes(&rules.states[it].rule.name.text));
        let states = Vec::from_iter(states);
        self.next = self.now.into();
        for &state in &states {
            self.next[state] = unknown(self.steps, format!("{}'", self.stage.fields[state])).value;
        }

        tests.push(match &rule.choice {
            Choice::Several { name, .. } => self.for_each(name, &rule.condition, &old, &new)?,
            _ => self.test(&rule.condition)?,
        });
        let mut allows = self.connect_all(AND, tests)?;
        if rule.spend.is_none() && parts.is_empty() {
            allows = self.changing(allows, [&old, &new], &states)?;
        }
        let extras = self.extras_after(rule, &states)?;
        self.known.truncate(outer);
        self.bindings.clear();

        let exists: String = unknowns.iter().map(|it| format!("∃ {} : Int, ", it.text)).collect();
        let fields: String = extras.iter().map(|it| format!(", {}", it.text)).collect();
        let text = format!(
            "Chosen {count} p.heaps fun chosen others =>\n  \
             {lets}{exists}let heaps' : List Int := {} ++ others;\n  \
             ({} : Bool) ∧ q = ⟨heaps'{fields}⟩",
            listed(&new),
            allows.text,
        );
        let [old, unknowns, new, extras] = [old, unknowns, new, extras].map(|it| values(&it));
        let (turns, allows) = (heaps.len() > 1, allows.value);
        Ok((text, Kind { old, unknowns, turns, new, extras, allows }))
    }

    /// That each of several heaps changes, and passes the test.
    fn for_each(
        &mut self,
        name: &Name,
        condition: &Expr,
        old: &[Said<Number>],
        new: &[Said<Number>],
    ) -> Result<Said<Truth>> {
        let (own, mut text, mut each) = (identifier(&name.text), String::new(), Vec::new());
        for (old, new) in old.iter().zip(new) {
            let before = Said::new(Level::Atom, &own, old.value.clone());
            let after = Said::new(Level::Atom, format!("{own}'"), new.value.clone());
            let changes = self.compare(&after, Unequal, &before)?;
            self.bindings.push((name.text.clone(), Binding::Value(before.value)));
            self.known.push((format!("{}'", name.text), after));
            let holds = self.test(condition).and_then(|it| self.connect(AND, &changes, &it))?;
            text = holds.text;
            each.push(holds.value);
        }
        let (old, new) = (listed(old), listed(new));
        let text = format!("({old}.zip {new}).all fun ({own}, {own}') => {text}");
        Ok(Said::new(Level::Open, text, self.steps.all(&each)?))
    }

    /// A result that changes nothing is no move. As on a fixed number of heaps, that is said only
    /// where it does not follow.
    fn changing(
        &mut self,
        allows: Said<Truth>,
        [old, new]: [&[Said<Number>]; 2],
        states: &[usize],
    ) -> Result<Said<Truth>> {
        let (before, after) = (self.steps.sorted(&values(old))?, self.steps.sorted(&values(new))?);
        let text = format!("!alike {} {}", listed(old), listed(new));
        let changes = self.some_change(text, [&before, &after], states)?;
        let idle = self.not(&changes).and_then(|it| self.connect(AND, &allows, &it))?;
        match self.steps.is_always(&idle.value, false) {
            true => Ok(allows),
            false => self.connect(AND, &allows, &changes),
        }
    }
}
