//! The theorem for a claim that uses `lost` and `grundy` freely.
//!
//! These are any functions that are right wherever play ends. Each use is one more variable, of
//! which the certificates say what they know.

use std::sync::Arc;

use super::certificate::Certificate;
use super::expressions::{Level, Reader, Said};
use super::game::{Defined, Stage, comment};
use super::sets::stage_of;
use super::steps::{AND, Number, SAME, Steps, Truth};
use bouton_kernel::assertion::Queried;
use bouton_kernel::induction::fixed::Classification;
use bouton_rules::budget::Budget;
use bouton_rules::rules::syntax::{Asked, Comparison, Items};
use bouton_rules::{Error, Result};

#[derive(Default)]
pub(super) struct Queries {
    /// The numbers of heaps of which the values are known.
    valued: Vec<usize>,
    /// The function, the coordinates that it is asked about, and the variable for its answer.
    asked: Vec<(Asked, Vec<Number>, Number)>,
}

impl Reader<'_, '_> {
    /// The value, or for `lost` a number that is 0 unless the position is lost.
    fn answer(&mut self, asked: Asked, heaps: &Said<Vec<Number>>) -> Said<Number> {
        let extras = (self.stage.heaps..self.now.len()).map(|it| self.coordinate(it, false).text);
        let list = match Vec::from_iter(extras).join(", ") {
            extras if extras.is_empty() => heaps.atom(),
            extras => format!("({} ++ [{extras}])", heaps.atom()),
        };
        let point = [&heaps.value, &self.now[self.stage.heaps..]].concat();
        let known = self.queries.asked.iter().find(|it| it.0 == asked && it.1 == point);
        let answer = known.map(|it| it.2.clone()).unwrap_or_else(|| {
            let answer = Number::Variable(self.steps.variable());
            self.queries.asked.push((asked, point, answer.clone()));
            answer
        });
        Said::new(Level::Call, format!("{} {list}", asked.name()), answer)
    }

    pub fn grundy(&mut self, heaps: &Items) -> Result<Said<Number>> {
        self.unfiltered(heaps, "`grundy`").map(|heaps| self.answer(Asked::Grundy, &heaps))
    }

    pub fn lost(&mut self, heaps: &Items) -> Result<Said<Truth>> {
        let heaps = self.unfiltered(heaps, "`lost`")?;
        let (asked, how) = match self.queries.valued.contains(&heaps.value.len()) {
            true => (Asked::Grundy, Comparison::Equal),
            false => (Asked::Lost, Comparison::Unequal),
        };
        let answer = self.answer(asked, &heaps);
        self.compare(&answer, how, &Said::literal(0))
    }
}

fn nim_heap(game: &Defined) -> Option<usize> {
    game.stage.game.nim_heap().map(|extra| game.stage.heaps + extra)
}

fn function(game: &Defined) -> Asked {
    if nim_heap(game).is_some() { Asked::Grundy } else { Asked::Lost }
}

/// That the function of this game is right.
fn premise(game: &Defined) -> String {
    let mut fields = Vec::from_iter(game.stage.fields.iter().map(|it| format!("q.{it}")));
    let test = nim_heap(game).map_or("!= 0".into(), |at| format!("== {}", fields.remove(at)));
    let (name, fields, own) = (function(game).name(), fields.join(", "), &game.prefix);
    format!(
        "  (∀ q, {own}legal q → Ends {own}Move q →\n    \
         (({name} [{fields}] {test} : Bool) ↔ Lost {own}Move {own}loses q)) →\n"
    )
}

/// What a certificate knows of an answer, as `Right.rules` says it, and the position for that.
fn knowledge(
    Certificate { game, known, lost, .. }: &Certificate,
    (point, answer): (&[Number], &Number),
    steps: &mut Steps,
) -> Result<(Truth, String)> {
    let (hidden, mut point) = (steps.variable(), point.to_vec());
    let says_lost = match nim_heap(game) {
        Some(at) => {
            point.insert(at, Number::Variable(hidden));
            steps.compare(answer, Comparison::Equal, &point[at])?
        }
        None => steps.compare(answer, Comparison::Unequal, &Number::of(0))?,
    };
    let (legal, known) = (game.is_legal(steps, &point)?, known.has(steps, &[&point])?);
    let same = lost.has(steps, &[&point]).and_then(|it| steps.join(SAME, &it, &says_lost))?;
    let wrong = steps.join(AND, &legal, &known).and_then(|it| steps.without(&it, &same))?;
    let right = steps.exist(hidden, &wrong).and_then(|it| steps.not(&it))?;
    let terms = Vec::from_iter(point.iter().map(Number::term)).join(", ");
    Ok((right, format!("fun v{hidden} => ⟨{terms}⟩")))
}

/// `known` has the lost positions or the values, once for each number of heaps that is asked about.
pub(in crate::proof) fn write(
    reading: &Queried,
    known: &[Arc<Classification>],
    budget: &Budget,
) -> Result<String> {
    let (scope, steps) = (reading.scope(), &mut Steps::new(budget));
    let own = Defined::new(Stage::new(&scope.game, scope.heaps), "", steps)?;
    let mut others = Vec::new();
    for of in known {
        let (stage, heaps) = (stage_of(&of.arena)?, of.arena.heaps);
        let is_own = heaps == scope.heaps && stage.game.nim_heap().is_none();
        let prefix = format!("Heaps{heaps}.");
        others.push((!is_own).then(|| Defined::new(stage, &prefix, steps)).transpose()?);
    }
    let games = Vec::from_iter(others.iter().map(|it| it.as_ref().unwrap_or(&own)));
    let (given, within) = own.given_in(scope, steps)?;
    let mut reader = own.stage.reader(steps, &own.position);
    let valued = games.iter().filter(|it| nim_heap(it).is_some());
    reader.queries.valued = valued.map(|it| it.stage.heaps).collect();
    let (said, asked) = (reader.test(reading.claim())?, reader.queries.asked);

    let used =
        Vec::from_iter(asked.iter().map(|it| it.0).chain(games.iter().map(|it| function(it))));
    let is_used = |it: &Asked| used.contains(it);
    let names = [Asked::Lost, Asked::Grundy].into_iter().filter(is_used).map(Asked::name);
    let names = Vec::from_iter(names).join(" ");
    let mut statement = own.positions.clone();
    statement.extend(others.iter().any(Option::is_none).then_some(&*own.moves));
    statement.extend(others.iter().flatten().map(|it| it.enclosed(&it.text())));
    statement += &format!(
        "{given}{}def said ({names} : List Int → Int) (p : Position) : Bool := {}\n\
         -- Whatever answers there are, so long as they are right wherever play ends.\n\
         def Statement : Prop := ∀ {names} : List Int → Int,\n{}  \
         ∀ p, legal p && given p → said {names} p\n",
        comment(&format!("claim: {}", reading.claim())),
        said.text,
        String::from_iter(games.iter().map(|it| premise(it))),
    );

    let mut proof = own.everywhere(steps);
    proof.extend(others.iter().flatten().map(|it| it.everywhere(steps)));
    let (mut duty, mut facts) = (steps.implies(&within, &said.value)?, Vec::new());
    for (number, (game, of)) in games.iter().zip(known).enumerate() {
        let certificate = Certificate::new(game, "", of, steps)?;
        proof += &certificate.outcomes(steps)?;
        let width = game.position.len() - usize::from(nim_heap(game).is_some());
        for (_, point, answer) in
            asked.iter().filter(|it| (it.0, it.1.len()) == (function(game), width))
        {
            let (fact, position) = knowledge(&certificate, (point, answer), steps)?;
            duty = steps.implies(&fact, &duty)?;
            facts.push(format!("({}.rules right{number} {position})", certificate.theorem()));
        }
    }
    let unknown = "the checker for Lean could not confirm that the claim follows from the outcomes";
    let always = steps.proof(&duty).ok_or_else(|| Error::not_applicable(unknown))?;
    let follows = facts.iter().rfold(always, |all, fact| format!("(follows {all}\n    {fact})"));
    let rights: String = (0..games.len()).map(|it| format!(" right{it}")).collect();
    proof += &format!("theorem claim : Statement := fun {names}{rights} =>\n");
    proof += &format!("  everywhere fun {} inside =>\n", own.binders());
    for (function, point, answer) in &asked {
        let terms = Vec::from_iter(point.iter().map(Number::term)).join(", ");
        proof += &format!("  let {} := {} [{terms}]\n", answer.term(), function.name());
    }
    let proof = steps.citing(format!("{proof}  follows {follows} inside\n"));
    super::file(&statement, "", steps, &proof)
}
