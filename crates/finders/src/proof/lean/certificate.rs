//! What the kernel has accepted about one game, as a `Certificate` of `checker/Induction.lean`.

use std::ops::Range;

use super::codes::Code;
use super::expressions::{Level, Said};
use super::game::Defined;
use super::moves::Goal;
use super::sets::{Frame, Set, plain};
use super::steps::{AND, Number, OR, SAME, Steps, Truth};
use bouton_kernel::induction::fixed::Classification;
use bouton_rules::Result;
use bouton_rules::ground::{Descent, USUAL_DESCENTS};
use bouton_rules::rules::parse_expression;
use bouton_rules::rules::syntax::{Comparison, Expr, Operator};

pub(super) struct Certificate<'a> {
    pub game: &'a Defined,
    /// Within the namespace of the game.
    name: String,
    pub region: Set<'a>,
    pub known: Set<'a>,
    pub lost: Set<'a>,
    /// That no token has too many uses. Beyond that its sign would not tell the cases apart.
    pub care: Said<Truth>,
    rank: Vec<Expr>,
    /// Whether not all of the region is known.
    is_narrow: bool,
}

impl<'a> Certificate<'a> {
    /// `label` tells it from other certificates for the game.
    pub fn new(
        game: &'a Defined,
        label: &str,
        of: &Classification,
        steps: &mut Steps,
    ) -> Result<Self> {
        let mut set =
            |set| Frame(vec![game]).set(&plain(&of.arena, set), &of.arena.tracks(), steps);
        let sets = [set(of.enclosure.region())?, set(&of.known)?, set(&of.lost)?];
        let mut own = Self::of(game, label, sets, steps)?;
        own.rank_by(
            &[by_turns(game, &[Descent::FromFirst]), of.enclosure.ranking.0.clone()],
            steps,
        )?;
        Ok(own)
    }

    /// That the claim is right in the region, for one of the usual reasons.
    pub fn stated(
        game: &'a Defined,
        region: &[Expr],
        claim: &Expr,
        steps: &mut Steps,
    ) -> Result<Self> {
        let lost = Set::Stated(game, [region, std::slice::from_ref(claim)].concat());
        let region = Set::Stated(game, region.into());
        let mut own = Self::of(game, "", [region.clone(), region, lost], steps)?;
        for of_heaps in [&[Descent::FromFirst][..]].into_iter().chain(USUAL_DESCENTS) {
            if own.rank_by(&[by_turns(game, of_heaps)], steps)? {
                break;
            }
        }
        Ok(own)
    }

    /// Takes the ranking that holds and costs Lean least. False if none holds.
    fn rank_by(&mut self, rankings: &[Vec<Descent>], steps: &mut Steps) -> Result<bool> {
        let (mut best, mut refusal) = (None::<(u64, Vec<Expr>)>, None);
        for ranking in rankings {
            self.rank = measures(self.game, ranking);
            match self.descends(steps) {
                Ok(test) if steps.is_always(&test, true) => {
                    let own = (steps.work(&test), self.rank.clone());
                    best = best.filter(|it| it.0 <= own.0).or(Some(own));
                }
                Ok(_) => {}
                Err(error) => refusal = Some(error),
            }
        }
        let Some((_, rank)) = best else { return refusal.map_or(Ok(false), Err) };
        self.rank = rank;
        Ok(true)
    }

    fn of(
        game: &'a Defined,
        label: &str,
        [region, known, lost]: [Set<'a>; 3],
        steps: &mut Steps,
    ) -> Result<Self> {
        let mut reader = game.stage.reader(steps, &game.position);
        let care = reader.token_bounds().and_then(|tests| reader.connect_all(AND, tests))?;
        let is_narrow = matches!((&region, &known), (Set::Table(_, a), Set::Table(_, b)) if a != b);
        Ok(Self {
            game,
            name: format!("certificate{label}"),
            region,
            known,
            lost,
            care,
            rank: vec![],
            is_narrow,
        })
    }

    pub fn term(&self) -> String {
        format!("{}{}", self.game.prefix, self.name)
    }

    /// The name of the theorem that it is right.
    pub fn theorem(&self) -> String {
        format!("{}_right", self.term())
    }

    fn definition(&self, steps: &mut Steps) -> Result<String> {
        let Self { game, name, region, known, lost, is_narrow, .. } = self;
        let mut reader = game.stage.reader(steps, &game.position);
        let each = self.rank.iter().map(|it| Ok(format!("fun p => {}", reader.number(it)?.text)));
        let rank = each.collect::<Result<Vec<_>>>()?.join(", ");
        let (region, known, lost) = (region.cited(steps)?, known.cited(steps)?, lost.cited(steps)?);
        Ok(format!(
            "noncomputable def {name} : Certificate Move loses where\n  \
             options p := {}\n  region p := {region}\n  known p := {known}\n  lost p := {lost}\n  \
             rank := [{rank}]\n  narrow := {is_narrow}\n  care p := {}\n",
            game.shape, self.care.text,
        ))
    }

    /// That a position of the set has no move that reaches the goal.
    fn never(&self, set: &Set, goal: Goal, steps: &mut Steps) -> Result<Truth> {
        let (inside, some) =
            (set.has(steps, &[&self.game.position])?, self.game.has_move(steps, goal)?);
        steps.join(AND, &inside, &some).and_then(|it| steps.not(&it))
    }

    fn descends(&self, steps: &mut Steps) -> Result<Truth> {
        let rises = |steps: &mut Steps, next: &[Number]| {
            lower(self.game, &self.rank, next, steps).and_then(|it| steps.not(&it))
        };
        self.never(&self.region, &rises, steps)
    }

    /// That the player to move has a move, or else loses.
    pub fn is_normal(&self, steps: &mut Steps) -> Result<Truth> {
        if self.game.loses == Truth::Constant(true) {
            return Ok(Truth::Constant(true));
        }
        let moves = self.game.has_move(steps, &|_, _| Ok(Truth::Constant(true)))?;
        steps.join(OR, &self.game.loses, &moves)
    }

    /// The certificate, and the theorem that it is right.
    pub fn outcomes(&self, steps: &mut Steps) -> Result<String> {
        let (game, here) = (self.game, &self.game.position);
        let (region, known) = (self.region.has(steps, &[here])?, self.known.has(steps, &[here])?);
        let lost = self.lost.has(steps, &[here])?;
        let outside = |steps: &mut Steps, set: &Set, next: &[Number]| {
            set.has(steps, &[next]).and_then(|it| steps.not(&it))
        };
        let from = |steps: &mut Steps, set: &Truth, goal: Truth| match self.is_narrow {
            true => steps.join(AND, set, &goal),
            false => Ok(goal),
        };
        let leaves = |steps: &mut Steps, next: &[Number]| outside(steps, &self.region, next);
        let (stays, descends) = (self.never(&self.region, &leaves, steps)?, self.descends(steps)?);
        let cared = steps.join(AND, &region, &self.care.value)?;
        let nested = [steps.implies(&lost, &known)?, steps.implies(&known, &cared)?];
        let nested = steps.join(AND, &nested[0], &nested[1])?;
        let unknown = |steps: &mut Steps, next: &[Number]| {
            outside(steps, &self.known, next).and_then(|it| from(steps, &lost, it))
        };
        let answers = self.never(&self.lost, &unknown, steps)?;

        let wins = game.has_move(steps, &|steps, next| {
            let lost = self.lost.has(steps, &[next])?;
            steps.join(AND, &self.care.value, &lost).and_then(|it| from(steps, &known, it))
        })?;
        let (helpless, normal) = (steps.not(&wins)?, self.is_normal(steps)?);
        let loses = steps.join(AND, &helpless, &normal)?;
        let same = steps.join(SAME, &lost, &loses)?;
        let judges = steps.implies(&known, &same)?;

        let (own, mut text, mut duties) = (&self.name, self.definition(steps)?, String::new());
        for (name, duty, about) in [
            ("stays", stays, "play stays in the region"),
            ("descends", descends, "every play ends"),
            ("nested", nested, "the sets of the certificate lie in each other"),
            ("answers", answers, "each move from a lost position has an answer"),
            ("judges", judges, "the outcomes follow from one move ahead"),
        ] {
            let proof = Frame(vec![game]).always(steps, &duty, about)?;
            text += &format!("theorem {own}_{name} : ∀ p, {own}.{name} p = true :=\n  {proof}\n");
            duties += &format!(" {own}_{name}");
        }
        text += &format!("theorem {own}_right : {own}.Right :=\n  {own}.outcomes{duties}\n");
        Ok(game.enclosed(&text))
    }
}

/// The tokens, then the heaps in this way, and then the states.
fn by_turns(game: &Defined, of_heaps: &[Descent]) -> Vec<Descent> {
    let states = (game.stage.heaps..).take(game.stage.game.setup.rules.states.len());
    let states = Vec::from_iter(states.map(|it| Descent::Sum(it..it + 1)));
    [&[Descent::Tokens], of_heaps, &states].concat()
}

/// The numbers of which one falls in each move, and none before it rises.
fn measures(game: &Defined, descents: &[Descent]) -> Vec<Expr> {
    let (stage, heaps) = (&game.stage, game.stage.heaps);
    let number = |index| match (stage.game.coordinate_expr(index, heaps), stage.codes[index]) {
        (own, Code::Places) => Expr::number(2).binary(Operator::Pow, own),
        (own, _) => own,
    };
    let sum = |range: Range<usize>| range.map(number).reduce(|a, b| a.binary(Operator::Add, b));
    let parsed = |text: &str| parse_expression(text).ok();
    let sorted = || (0..heaps).filter_map(|rank| parsed(&format!("sorted(heaps)[{rank}]")));
    let mut all = Vec::new();
    for descent in descents {
        match descent {
            Descent::Sum(range) => all.extend(sum(range.clone())),
            Descent::Stones => all.extend(sum(0..heaps)),
            Descent::Total => {
                all.extend(sum(0..heaps).into_iter().chain(parsed("count(h == 0 for h in heaps)")))
            }
            Descent::Tokens => {
                all.extend(sum(heaps + stage.game.setup.rules.states.len()..game.position.len()))
            }
            Descent::Room(index, most) => {
                all.push(Expr::number(most.clone()).binary(Operator::Sub, number(*index)))
            }
            Descent::Filled => all.extend(parsed("count(heaps)")),
            Descent::Smaller => all.extend(sorted().rev()),
            Descent::FromSmallest => all.extend(sorted()),
            Descent::FromFirst => all.extend((0..heaps).map(number)),
            Descent::FromLast => all.extend((0..heaps).rev().map(number)),
        }
    }
    all
}

/// That the rank of `next` is lower than the position's.
fn lower(game: &Defined, rank: &[Expr], next: &[Number], steps: &mut Steps) -> Result<Truth> {
    rank.iter().try_rfold(Truth::Constant(false), |later, measure| {
        let new = game.stage.reader(steps, next).number(measure)?;
        let mut reader = game.stage.reader(steps, &game.position);
        let old = reader.number(measure)?;
        let later = Said::new(Level::Atom, "", later);
        let keeps = match later.value {
            Truth::Constant(false) => later,
            _ => {
                let keeps = reader.compare(&new, Comparison::AtMost, &old)?;
                reader.connect(AND, &later, &keeps)?
            }
        };
        let falls = reader.compare(&new, Comparison::Less, &old)?;
        let positive = reader.compare(&Said::literal(0), Comparison::Less, &old)?;
        let falls = reader.connect(AND, &falls, &positive)?;
        Ok(reader.connect(OR, &keeps, &falls)?.value)
    })
}
