//! What it takes to compare two games: a map between them, and games made for the proof.

use std::mem::take;

use super::Game;
use crate::doubts::Role;
use crate::ground::{Derivation, Setup};
use crate::rules::syntax::{
    Comparison, Definition, Expr, ExprKind, Heaps, Items, Name, Operator, Rules, Source, Stated,
    Unary,
};
use crate::rules::{parse_expression, read_items};
use crate::term::{Term, Var};
use crate::{Error, Result};

impl Game {
    /// Reads a list or a generator about positions of so many heaps, as the sum of its items.
    #[doc(hidden)]
    pub fn read_map(&self, text: &str, heaps: usize) -> Result<Expr> {
        let map = read_items(text, &self.setup.rules, heaps)?;
        self.refuse_doubts(text, &map, Role::Number).map(|()| map)
    }

    /// Each item of such a map: whether it is there, and its value.
    #[doc(hidden)]
    pub fn items_of(&self, map: &Expr, heaps: usize) -> Result<Vec<(Term, Term)>> {
        let items = map.kind.items().ok_or_else(|| Error::bad_input("a map is a list"))?;
        self.reading_at(&Term::coordinates(self.ground(heaps)?.width)).listed(items, "a map")
    }

    /// The game in which every position is over.
    #[doc(hidden)]
    pub fn without_moves(&self) -> Game {
        self.without_endings().derived(Derivation::WithoutMoves, |rules| rules.moves.clear())
    }

    /// For exactly so many heaps: the game with these parameters as its last states, which no move
    /// changes. As with [`with_open_params`](Self::with_open_params), only its terms mean anything.
    #[doc(hidden)]
    pub fn with_params_as_states(&self, params: &[usize], heaps: usize) -> Result<Game> {
        if params.is_empty() {
            return Ok(self.clone());
        }
        let first = self.setup.rules.states.len();
        let mut game = self.derived(Derivation::WithParamsAsStates, |rules| {
            for &param in params {
                let name = format!("the parameter {}", rules.params[param].rule.name.text);
                rules.states.push(new_state(&name));
            }
        });
        game.starts = [&self.starts[..first], &vec![None; params.len()], &self.starts[first..]]
            .concat()
            .into();
        let open = params.iter().zip(heaps + first..).map(|(&it, at)| (it, Var::Now(at).into()));
        game.with_open_params(&Vec::from_iter(open))
    }

    /// One game with the rules of this one while its last state is 0, and else those of `other`.
    /// No move changes that state. What both declare they share, so it must be declared alike,
    /// unless it is among the `open` parameters.
    #[doc(hidden)]
    pub fn either(&self, other: &Game, open: &[&str]) -> Result<Game> {
        let (mut rules, theirs) =
            (self.with_settled_values(open)?, other.with_settled_values(open)?);
        for game in [self, other] {
            // No list may follow from an open parameter.
            let indexes = open.iter().filter_map(|name| game.setup.rules.param(name));
            game.with_open_params(&Vec::from_iter(indexes.map(|it| (it, Var::Now(it).into()))))?;
        }
        let unlike = |what: &str| Error::not_applicable(format!("the two games differ in {what}"));
        if !matches!(
            (&rules.heaps.rule, &theirs.heaps.rule),
            (Heaps::Any, Heaps::Any) | (Heaps::Row, Heaps::Row)
        ) {
            return Err(unlike("whether their heaps have an order"));
        } else if self.is_misere() != other.is_misere() {
            return Err(unlike("misère play"));
        }
        let ours = declarations(self, open);
        let is_new = |name: &Name| !self.setup.rules.declares(&name.text);
        for declared in declarations(other, open) {
            if self.setup.rules.declares(&declared.0) && !ours.contains(&declared) {
                return Err(unlike(&format!("`{}`", declared.0)));
            }
        }
        rules.params.extend(theirs.params.into_iter().filter(|it| is_new(&it.rule.name)));
        rules.lists.extend(theirs.lists.into_iter().filter(|it| is_new(&it.rule.name)));
        rules.states.extend(theirs.states.into_iter().filter(|it| is_new(&it.rule.name)));
        rules.tokens.extend(theirs.tokens.into_iter().filter(|it| is_new(&it.rule.name)));
        // No text can spell this name, so nothing hides it.
        let name = "the game in play";
        rules.states.push(new_state(name));
        (rules.lets, rules.with_lets, rules.misere) = (vec![], None, self.is_misere());

        let sides = [
            (
                Comparison::Equal,
                take(&mut rules.requires),
                take(&mut rules.endings),
                take(&mut rules.moves),
            ),
            (Comparison::Unequal, theirs.requires, theirs.endings, theirs.moves),
        ];
        for (test, mut requires, mut endings, mut moves) in sides {
            let in_play = Expr::name(name).compare(test, Expr::number(0));
            for Stated { rule, .. } in &mut requires {
                *rule = in_play.clone().unary(Unary::Not).binary(Operator::Or, rule.clone());
            }
            let conditions = endings.iter_mut().map(|it| &mut it.rule.condition);
            for condition in conditions.chain(moves.iter_mut().map(|it| &mut it.rule.condition)) {
                *condition = in_play.clone().binary(Operator::And, condition.clone());
            }
            rules.requires.extend(requires);
            rules.endings.extend(endings);
            rules.moves.extend(moves);
        }
        let setup = Setup::new(&format!("{}\n{}", self.rules(), other.rules()), rules)?;
        let starts = vec![None; setup.extras()].into();
        let both = Game { setup: setup.into(), name: self.name.clone(), starts };
        let starts = [self, other].into_iter().flat_map(|game| {
            let each = both.places_of(game).into_iter().zip(game.starts.iter().cloned());
            each.filter_map(|(extra, start)| Some((extra, start?)))
        });
        Ok(both.starting_with(starts))
    }

    /// Where each state and token count of one of its games stands in [`either`](Self::either).
    #[doc(hidden)]
    pub fn places_of(&self, part: &Game) -> Vec<usize> {
        let states = part.setup.rules.states.iter();
        let states = states.filter_map(|it| self.setup.rules.state(&it.rule.name.text));
        let tokens = part.setup.tokens.iter().filter_map(|it| self.setup.token(&it.name).ok());
        states.chain(tokens.flat_map(|it| it.mine..=it.theirs)).collect()
    }

    /// The rules, with each parameter that does not depend on the `open` ones written as its value.
    fn with_settled_values(&self, open: &[&str]) -> Result<Rules> {
        let mut rules = Rules::clone(&self.setup.rules);
        for (name, value) in self.settled_params(open) {
            let value = parse_expression(&value).map_err(|_| {
                Error::not_applicable(format!("a proof cannot follow the parameter `{name}`"))
            })?;
            let own = rules.params.iter_mut().filter(|it| it.rule.name.text == name);
            own.for_each(|param| param.rule.value = value.clone());
        }
        for (list, table) in rules.lists.iter_mut().zip(&self.setup.lists) {
            let items = Source::List(table.items().iter().cloned().map(Expr::number).collect());
            // Numbers alone may stand above all that reads them.
            (list.line, list.rule.value) =
                (0, Expr::new(ExprKind::Length(Items::Plain(items).into())));
        }
        Ok(rules)
    }
}

fn new_state(name: &str) -> Stated<Definition> {
    let rule = Definition { name: Name::new(name), value: Expr::number(0) };
    Stated { line: 1, text: format!("state {name} = 0"), rule }
}

/// Each parameter, state and token, with all that fixes its meaning and its start.
fn declarations(game: &Game, open: &[&str]) -> Vec<(String, String)> {
    let (rules, settled, starts) = (&game.setup.rules, game.settled_params(open), game.starts());
    let among = |values: &[(&str, String)], name: &str| {
        values.iter().find(|it| it.0 == name).map(|it| it.1.clone())
    };
    let params = rules.params.iter().map(|Stated { rule: Definition { name, value }, .. }| {
        let is_open = open.contains(&&*name.text);
        let unsettled = || if is_open { String::new() } else { value.to_string() };
        (
            name.text.clone(),
            format!("param {}", among(&settled, &name.text).unwrap_or_else(unsettled)),
        )
    });
    let states = rules.states.iter().map(|Stated { rule: Definition { name, value }, .. }| {
        (name.text.clone(), format!("state {value} {:?}", among(&starts, &name.text)))
    });
    let tokens = game.setup.tokens.iter().map(|it| {
        let start = among(&starts, &it.name);
        (it.name.to_string(), format!("token {} {} {start:?}", it.shared(), it.uses))
    });
    let lists = game.lists().into_iter().map(|(name, items)| (name.into(), format!("{items:?}")));
    params.chain(lists).chain(states).chain(tokens).collect()
}
