//! A game on a fixed number of heaps, as Lean definitions.

use super::arithmetic::literal;
use super::codes::Code;
use super::expressions::{Level, Reader, Said};
use super::moves::{Goal, Options, Rule};
use super::steps::{AND, Number, OR, Steps, Truth, Variable};
use bouton_kernel::Scope;
use bouton_rules::rules::read_claim;
use bouton_rules::rules::syntax::{Comparison, Expr, MoveRule, Stated};
use bouton_rules::words::printable;
use bouton_rules::{Game, Result};

/// A name of the rules, as one that means nothing else in a file. No word of Lean or of ours is one
/// letter or ends in `_`, but for the positions `p` and `q`.
pub(super) fn identifier(name: &str) -> String {
    if matches!(name.as_bytes(), [b'a'..=b'o' | b'r'..=b'z' | b'A'..=b'Z']) {
        return name.into();
    }
    let plain = |it: char| match it {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => it.to_string(),
        _ => format!("u'{:x}'", u32::from(it)),
    };
    name.chars().map(plain).chain(["_".into()]).collect()
}

/// Only a line break ends such a comment, and the text has none left.
pub(super) fn comment(text: &str) -> String {
    let shown =
        printable(text).map(|it| if it.is_ascii() || it.is_alphanumeric() { it } else { '?' });
    format!("-- {}\n", String::from_iter(shown).trim_end())
}

pub(super) fn quoted<T>(stated: &Stated<T>) -> String {
    let lines = (stated.line..).zip(stated.text.lines());
    lines.map(|(number, line)| comment(&format!("line {number}: {}", line.trim()))).collect()
}

/// A game, and what Lean calls the coordinates of its positions.
#[derive(Clone)]
pub(super) struct Stage {
    pub game: Game,
    pub heaps: usize,
    pub fields: Vec<String>,
    /// All heaps have the same code, and so has the counter of a loop.
    pub codes: Vec<Code>,
    pub divisor: Option<Expr>,
}

/// The definitions of a game, and what they say of one position.
pub(super) struct Defined {
    pub stage: Stage,
    /// The definitions up to `legal`, and those after it.
    pub positions: String,
    pub moves: String,
    /// The term for the checker's `Options (Move p)`.
    pub shape: String,
    /// What the names of its definitions begin with.
    pub prefix: String,
    /// The coordinates, and for each the variables that it reads.
    pub position: Vec<Number>,
    pub unknowns: Vec<Vec<Variable>>,
    /// The first of each of those.
    pub variables: Vec<Number>,
    /// Of `variables`, as if they were the coordinates. Nothing if some of these are hard.
    legal: Option<Truth>,
    pub loses: Truth,
    playing: Truth,
    rules: Vec<Options>,
}

impl Stage {
    /// A stage without heaps serves for any number of them.
    pub fn new(game: &Game, heaps: usize) -> Self {
        let field = |heap| match game.heap_name(heap) {
            name if name.ends_with(']') => format!("heap{heap}"),
            name => identifier(&name),
        };
        let mut fields = Vec::from_iter((0..heaps).map(field));
        let states = game.setup.rules.states.iter().map(|it| &it.rule.name.text);
        fields.extend(states.map(|it| identifier(it.trim_start_matches("the parameter "))));
        let mut codes = vec![Code::Plain; fields.len()];
        for token in &game.setup.tokens {
            let name = identifier(&token.name);
            let owners = if token.shared() { &["uses"][..] } else { &["mine", "theirs"] };
            let joint = if name.ends_with('_') { "" } else { "_" };
            fields.extend(owners.iter().map(|owner| format!("{name}{joint}{owner}")));
        }
        codes.resize(fields.len(), Code::Negated);
        Self { game: game.clone(), heaps, fields, codes, divisor: None }
    }

    /// For a claim, which sees the heaps in their order.
    pub fn reader<'a, 'b>(&'a self, steps: &'a mut Steps<'b>, now: &'a [Number]) -> Reader<'a, 'b> {
        let (bindings, known, sorts_pairs, queries) = Default::default();
        Reader { steps, stage: self, now, next: now.into(), bindings, known, sorts_pairs, queries }
    }

    pub fn read(&self, text: &str) -> Result<Expr> {
        read_claim(text, &self.game.setup.rules, self.heaps)
    }

    /// The conditions on the positions that are spoken of. Only `free` extras leave their start.
    pub fn scope(&self, free: &[bool], given: Option<&Expr>) -> Vec<Expr> {
        let starts = self.game.extras_as_written().into_iter().zip(free).filter(|it| !it.1);
        let starts = starts.map(|((name, start), _)| name.compare(Comparison::Equal, start));
        starts.chain(given.cloned()).collect()
    }

    /// The coordinates of a position, as a list.
    pub fn listed(&self, position: &str) -> String {
        let each = self.fields.iter().map(|field| format!("{position}.{field}"));
        format!("[{}]", Vec::from_iter(each).join(", "))
    }

    /// The parameters, and the lines that say what a position is.
    pub fn constants(&self) -> String {
        let (setup, mut text) = (&self.game.setup, String::new());
        if self.game.nim_heap().is_some() {
            text += "-- The game is played beside a Nim heap of `grundy` stones. An ending stops \
                only the game.\n\
                -- The sum is lost exactly when `grundy` is the game's Grundy value.\n";
        }
        for (param, stated) in setup.rules.params.iter().enumerate() {
            let name = identifier(&stated.rule.name.text);
            text += &quoted(stated);
            text += &match setup.param(param).constant() {
                Some(value) => format!("def {name} : Int := {}\n", literal(value)),
                None if self.fields.contains(&name) => {
                    "-- It takes every value here, as a field of the position.\n".into()
                }
                None => String::new(),
            };
        }
        for (stated, list) in setup.rules.lists.iter().zip(&setup.lists) {
            let name = identifier(&stated.rule.name.text);
            let items = Vec::from_iter(list.items().iter().map(literal)).join(", ");
            text += &format!("{}def {name} : List Int := [{items}]\n", quoted(stated));
        }
        text.extend(setup.rules.lets.iter().map(quoted));
        text += &quoted(&setup.rules.heaps);
        let states = setup.rules.states.iter();
        text.extend(states.filter(|it| !it.rule.name.text.contains(' ')).map(quoted));
        text.extend(setup.rules.tokens.iter().map(quoted));
        text
    }

    pub fn endings_text(&self, over: Option<&Said<Truth>>, loses: &Said<Truth>) -> String {
        let play = if self.game.is_misere() { "misère" } else { "normal" };
        let mut text = String::from_iter(self.game.setup.rules.endings.iter().map(quoted));
        text.extend(over.map(|it| format!("def over (p : Position) : Bool := {}\n", it.text)));
        let (loses, about) = (&loses.text, "where there is no move");
        text + &format!("def loses (p : Position) : Bool := {loses} -- {about}, in {play} play\n")
    }

    fn declarations(&self) -> String {
        let mut text = self.constants();
        let heaps = self.fields[..self.heaps].iter().map(|field| format!("p.{field}"));
        text += &format!("def indices : List Int := {:?}\n", Vec::from_iter(0..self.heaps));
        text += "structure Position where";
        let types = self.codes.iter().map(|it| if *it == Code::Natural { "Nat" } else { "Int" });
        for alike in Vec::from_iter(self.fields.iter().zip(types)).chunk_by(|a, b| a.1 == b.1) {
            let names = String::from_iter(alike.iter().map(|it| format!("{} ", it.0)));
            text += &format!(" ({names}: {})", alike[0].1);
        }
        let heaps = Vec::from_iter(heaps).join(", ");
        text + &format!("\ndef Position.heaps (p : Position) := [{heaps}]\n")
    }

    /// Any position, and the variables of each coordinate.
    fn unknown(&self, steps: &mut Steps) -> Result<(Vec<Number>, Vec<Vec<Variable>>)> {
        let mut all = vec![(Number::of(0), Vec::new()); self.codes.len()];
        // The divisor reads only the parameters, and the other codes may read the divisor.
        for is_divided in [false, true] {
            if let (true, Some(divisor)) = (is_divided, &self.divisor) {
                let now = Vec::from_iter(all.iter().map(|it| it.0.clone()));
                steps.divisor = Some(self.reader(steps, &now).number(divisor)?.value);
            }
            for (own, code) in all.iter_mut().zip(&self.codes) {
                if (*code == Code::Divided) == is_divided {
                    *own = code.unknown(steps)?;
                }
            }
        }
        Ok(all.into_iter().unzip())
    }
}

impl Reader<'_, '_> {
    pub fn token_bounds(&mut self) -> Result<Vec<Said<Truth>>> {
        let mut tests = Vec::new();
        for token in &self.stage.game.setup.tokens {
            for extra in token.mine..=token.theirs {
                let own = self.coordinate(self.stage.heaps + extra, false);
                tests.push(self.compare(&own, Comparison::AtMost, &Said::literal(token.uses))?);
            }
        }
        Ok(tests)
    }

    /// For the rules, which cannot tell interchangeable heaps apart.
    fn of_rules(mut self) -> Self {
        self.sorts_pairs = self.stage.game.setup.rules.interchangeable();
        self
    }

    pub fn legal(&mut self) -> Result<Said<Truth>> {
        let (setup, mut tests) = (&self.stage.game.setup, Vec::new());
        for index in 0..self.now.len() {
            let own = self.coordinate(index, false);
            tests.push(self.compare(&Said::literal(0), Comparison::AtMost, &own)?);
        }
        tests.extend(self.token_bounds()?);
        for stated in &setup.rules.requires {
            tests.push(self.test(&stated.rule).map_err(|error| error.at(stated.place()))?);
        }
        self.connect_all(AND, tests)
    }

    /// That an ending holds, and that the player to move loses where there is no move.
    pub fn endings(&mut self) -> Result<[Said<Truth>; 2]> {
        let constant = |it: bool| Said::new(Level::Atom, it.to_string(), Truth::Constant(it));
        let (mut each, mut loses) = (Vec::new(), constant(!self.stage.game.is_misere()));
        for stated in self.stage.game.setup.rules.endings.iter().rev() {
            let holds = self.test(&stated.rule.condition).map_err(|it| it.at(stated.place()))?;
            loses = self.choose_test(&holds, &constant(stated.rule.lost), &loses)?;
            each.insert(0, holds);
        }
        Ok([self.connect_all(OR, each)?, loses])
    }

    /// A result that changes nothing is no move. That goes without saying where each result
    /// changes the total or a state. Were it left out wrongly, play would not end.
    fn rule(&mut self, rule: &MoveRule) -> Result<super::moves::Moves> {
        let (moves, now) = (self.moves(Rule(rule, false), 0)?, self.now);
        if rule.spend.is_some() {
            return Ok(moves);
        }
        let (heaps, states) = (self.stage.heaps, self.stage.game.setup.rules.states.len());
        let idle = moves.options.some(self.steps, &|steps, next| {
            let changed = Vec::from_iter((0..heaps).filter(|&heap| now[heap] != next[heap]));
            let [before, after] = [now, next].map(|all| {
                let total = steps.total(&Vec::from_iter(changed.iter().map(|&it| all[it].clone())));
                total.map(|total| [&all[heaps..heaps + states], &[total]].concat())
            });
            steps.are_equal(&before?, &after?)
        })?;
        if self.steps.is_always(&idle, false) { Ok(moves) } else { self.moves(Rule(rule, true), 0) }
    }
}

impl Defined {
    pub fn new(stage: Stage, prefix: &str, steps: &mut Steps) -> Result<Self> {
        let (rules, (position, unknowns)) = (&stage.game.setup.rules, stage.unknown(steps)?);
        let variables = Vec::from_iter(unknowns.iter().map(|it| Number::Variable(it[0])));
        let is_plain = !position.iter().any(Number::is_hard);
        let mut reader =
            stage.reader(steps, if is_plain { &variables } else { &position }).of_rules();
        let legal = reader.legal()?;
        reader.now = &position;
        let [over, loses] = reader.endings()?;

        let mut positions = stage.declarations();
        positions.extend(rules.requires.iter().map(quoted));
        positions += &format!("def legal (p : Position) : Bool := {}\n", legal.text);
        let has_endings = !rules.endings.is_empty();
        let mut moves = stage.endings_text(has_endings.then_some(&over), &loses);
        let (mut names, mut shapes, mut options) = (Vec::new(), Vec::new(), Vec::new());
        for (number, stated) in (1..).zip(&rules.moves) {
            let rule = reader.rule(&stated.rule).map_err(|error| error.at(stated.place()))?;
            moves += &quoted(stated);
            moves += &format!("def Rule{number} (p q : Position) : Prop := {}\n", rule.text);
            names.push(format!("Rule{number} p q"));
            shapes.push(rule.shape);
            options.push(rule.options);
        }
        let some = if names.is_empty() { "False".into() } else { names.join(" ∨ ") };
        let shapes =
            shapes.into_iter().rev().reduce(|later, it| format!(".or ({it}) <|\n    {later}"));
        let (playing, when) = if has_endings { ("(!over p) ∧ ", ".when <| ") } else { ("", "") };
        moves += &format!("def Move (p q : Position) : Prop := {playing}({some}) ∧ legal q\n");
        Ok(Self {
            positions,
            moves,
            shape: format!("{when}.filter <|\n    {}", shapes.unwrap_or(".none".into())),
            prefix: prefix.into(),
            position,
            unknowns,
            variables,
            legal: is_plain.then_some(legal.value),
            loses: loses.value,
            playing: steps.not(&over.value)?,
            rules: options,
            stage,
        })
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.positions, self.moves)
    }

    /// Declarations, in the namespace of the game.
    pub fn enclosed(&self, text: &str) -> String {
        match self.prefix.strip_suffix('.') {
            Some(name) => format!("namespace {name}\n{text}end {name}\n"),
            None => text.into(),
        }
    }

    /// That the position has a move to one that passes the test.
    pub fn has_move(&self, steps: &mut Steps, goal: Goal) -> Result<Truth> {
        let lands = |steps: &mut Steps, next: &[Number]| {
            let (legal, goal) = (self.is_legal(steps, next)?, goal(steps, next)?);
            steps.join(AND, &legal, &goal)
        };
        let mut some = None;
        for rule in self.rules.iter().rev() {
            let own = rule.some(steps, &lands)?;
            some = Some(some.map_or(Ok(own.clone()), |later| steps.join(OR, &own, &later))?);
        }
        steps.join(AND, &self.playing, &some.unwrap_or(Truth::Constant(false)))
    }

    pub fn is_legal(&self, steps: &mut Steps, position: &[Number]) -> Result<Truth> {
        match &self.legal {
            Some(legal) => steps.said_of(legal, &self.variables, position),
            None => Ok(self.stage.reader(steps, position).of_rules().legal()?.value),
        }
    }

    /// The definition of the positions that are spoken of, and the test that one is also legal.
    pub fn given(
        &self,
        free: &[bool],
        given: Option<&Expr>,
        steps: &mut Steps,
    ) -> Result<(String, Truth)> {
        let mut reader = self.stage.reader(steps, &self.position);
        let tests = self
            .stage
            .scope(free, given)
            .iter()
            .map(|it| reader.test(it))
            .collect::<Result<_>>()?;
        let all = reader.connect_all(AND, tests)?;
        let mut text = given.map(|it| comment(&format!("given: {it}"))).unwrap_or_default();
        text += &format!("def given (p : Position) : Bool := {}\n", all.text);
        let legal = self.is_legal(steps, &self.position)?;
        Ok((text, steps.join(AND, &legal, &all.value)?))
    }

    pub fn given_in(&self, scope: &Scope, steps: &mut Steps) -> Result<(String, Truth)> {
        let given = scope.given_text.as_ref().map(|it| self.stage.read(it)).transpose()?;
        self.given(&scope.free, given.as_ref(), steps)
    }

    /// The definition of a claim that the user wrote as `text`, and its test.
    pub fn said(&self, claim: &Expr, text: &str, steps: &mut Steps) -> Result<(String, Truth)> {
        let said = self.stage.reader(steps, &self.position).test(claim)?;
        let definition = format!("def said (p : Position) : Bool := {}\n", said.text);
        Ok((comment(&format!("claim: {text}")) + &definition, said.value))
    }
}
