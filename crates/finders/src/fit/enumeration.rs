//! Builds the classes of expressions that `idioms.txt` describes, each from shorter ones, and keeps
//! one expression for each list of values.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::columns::{Column, Columns, Lists};
use super::quantity::Quantity;
use super::search::hash;
use bouton_rules::rules::parse_expression;
use bouton_rules::rules::syntax::{Aggregate, Expr, ExprKind, Items, Operator, Rules, Source};

/// The name of a function's argument, and those of loops. Each gives way to a name in the rules.
const ARGUMENT: &str = "_";
const OWN_NAMES: [&str; 7] = [ARGUMENT, "h", "i", "j", "n", "x", "y"];
/// Up to so many heaps, an xor is written out, unless each operand has more than so many characters.
const SPELT_OUT: usize = 4;
const LONG_TEXT: usize = 12;
/// What it takes to write one expression, as so many numbers worked out.
const WORK_PER_EXPRESSION: u64 = 1500;

/// Whether an expression with these values tells the results of all examples by itself.
type IsAnswer<'a> = Box<dyn Fn(&[i64]) -> bool + 'a>;

/// A member for each hole of a pattern.
type Choice<'t> = Vec<(&'t str, Quantity)>;

/// A function has only a hash for its values, and a part of a loop's body has none.
#[derive(Default)]
struct Class {
    members: Vec<Quantity>,
    places: FxHashMap<Column, usize>,
}

impl Class {
    fn add(&mut self, member: Quantity) {
        let end = self.members.len();
        let place = *self.places.entry(member.values.clone()).or_insert(end);
        if place == end || member.values.is_empty() {
            self.members.push(member);
        } else if member.cost < self.members[place].cost {
            self.members[place] = member;
        }
    }
}

pub(super) struct Enumeration<'a> {
    rules: &'a Rules,
    argument: String,
    pub columns: Columns,
    /// The heaps that vary, and whether those are all; nothing if their number varies.
    named: Option<(Vec<Expr>, bool)>,
    classes: FxHashMap<&'static str, Class>,
    is_answer: IsAnswer<'a>,
    /// Longer expressions are not built, since a formula of this length is in hand.
    max_cost: u32,
}

impl<'a> Enumeration<'a> {
    pub fn new(
        rules: &'a Rules,
        columns: Columns,
        named: Option<(Vec<Expr>, bool)>,
        is_answer: impl Fn(&[i64]) -> bool + 'a,
    ) -> Self {
        let (argument, classes) = (rules.unused_name(ARGUMENT), FxHashMap::default());
        let (is_answer, max_cost) = (Box::new(is_answer), u32::MAX);
        Self { rules, argument, columns, named, classes, is_answer, max_cost }
    }

    /// What a function's expression calls its argument.
    pub fn argument(&self) -> Expr {
        Expr::name(&self.argument)
    }

    pub fn add(&mut self, class: &'static str, cost: u32, expr: Expr) {
        self.columns.work += WORK_PER_EXPRESSION;
        let values = match expr.contains(&|part| part.is_name(&self.argument)) {
            true => self.on_heaps(&expr).map(|it| [hash(&it.numbers).cast_signed()].into()),
            false => self.columns.of(&expr),
        };
        self.insert(
            class,
            Quantity { expr: expr.into(), cost, values: values.unwrap_or_default() },
        );
    }

    fn insert(&mut self, class: &'static str, member: Quantity) {
        // Each xor is offered as the value, and with `== 0`.
        if class == "Xor" && member.varies() && (self.is_answer)(&member.values) {
            self.max_cost = self.max_cost.min(member.cost + 2);
        }
        self.classes.entry(class).or_default().add(member);
    }

    /// The function's value for each heap that varies.
    pub fn on_heaps(&mut self, function: &Expr) -> Option<Lists> {
        let source = match &self.named {
            Some((heaps, false)) => Source::List(heaps.clone()),
            _ => Source::Heaps { primed: false },
        };
        // Under this name, its values are remembered for the idioms.
        let name = self.rules.unused_name("h");
        let body = applied(function, &self.argument, &Expr::name(&name));
        self.columns.lists_of(&Items::generated(body, &name, source, None))
    }

    /// Shortest first.
    pub fn members(&self, class: &str) -> Vec<Quantity> {
        let mut members = self.classes.get(class).map_or(vec![], |it| it.members.clone());
        members.sort_by_key(|member| member.cost);
        members
    }

    pub fn follow(&mut self, idioms: &'static str) {
        let mut applies = true;
        for line in idioms.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (first, rest) = line.split_once(' ').expect("a line has several words");
            if first == "when" {
                applies = !self.choices(0, "0", rest).is_empty();
            } else if applies {
                let (cost, rest) = rest.split_once(" = ").expect("a class has patterns");
                let (patterns, condition) = rest.split_once(" where ").unwrap_or((rest, ""));
                for pattern in patterns.split("; ") {
                    self.extend(first, cost.parse().expect("a cost"), pattern, condition);
                }
            }
        }
    }

    fn extend(&mut self, class: &'static str, own: u32, text: &str, condition: &str) {
        let pattern = self.read(text);
        for (choice, cost) in self.choices(own, text, condition) {
            match choice.iter().find(|(hole, _)| pattern.is_name(hole)) {
                Some((_, member)) => self.insert(class, Quantity { cost, ..member.clone() }),
                None => self.add(class, cost, self.filled(&pattern, &choice)),
            }
        }
    }

    /// The ways to give a member to each hole, such that `condition`, if any, holds in all examples.
    /// Each comes with its cost: that of its members, plus the pattern's `own`.
    fn choices<'t>(
        &mut self,
        own: u32,
        pattern: &'t str,
        condition: &'t str,
    ) -> Vec<(Choice<'t>, u32)> {
        let words = [pattern, condition].into_iter().flat_map(|it| it.split(is_separator));
        let holes: BTreeSet<&str> = words.filter(|word| is_hole(word)).collect();
        // Each with the place after that of its last member.
        let mut choices = vec![(vec![], own, 0)];
        for hole in holes {
            let class = hole.trim_end_matches(char::is_numeric);
            let members = self.members(class);
            let longer = choices.iter().flat_map(|(choice, cost, after)| {
                let later = members.iter().zip(1..).skip(if class == hole { 0 } else { *after });
                let short = later.filter(|(member, _)| *cost + member.cost <= self.max_cost);
                short.map(|(member, after)| {
                    ([choice, &[(hole, member.clone())][..]].concat(), *cost + member.cost, after)
                })
            });
            choices = longer.collect();
        }
        let mut choices: Vec<_> =
            choices.into_iter().map(|(choice, cost, _)| (choice, cost)).collect();
        if !condition.is_empty() {
            let condition = self.read(condition);
            choices.retain(|(choice, _)| {
                let condition = self.filled(&condition, choice);
                self.columns.of(&condition).is_some_and(|holds| !holds.contains(&0))
            });
        }
        choices
    }

    /// The rule language has no functions of one's own, so `Mask(h)` is read as `Mask**(h)`.
    fn read(&self, text: &str) -> Expr {
        let pieces = text.split_inclusive(is_separator).map(|piece| {
            let (word, end) = piece.split_at(piece.find(is_separator).unwrap_or(piece.len()));
            match end {
                "(" if is_hole(word) => format!("{word}**("),
                _ if OWN_NAMES.contains(&word) => self.rules.unused_name(word) + end,
                _ => piece.into(),
            }
        });
        parse_expression(&pieces.collect::<String>()).expect("the idioms are expressions")
    }

    pub fn filled(&self, pattern: &Expr, choice: &[(&str, Quantity)]) -> Expr {
        let mut expr = pattern.clone();
        self.fill(&mut expr, choice);
        expr
    }

    fn fill(&self, expr: &mut Expr, choice: &[(&str, Quantity)]) {
        if let Some((_, member)) = choice.iter().find(|(hole, _)| expr.is_name(hole)) {
            return *expr = Rc::unwrap_or_clone(member.expr.clone());
        }
        expr.kind.children_mut().into_iter().for_each(|child| self.fill(child, choice));
        let replacement = match &expr.kind {
            ExprKind::Binary(Operator::Pow, function, of)
                if function.contains(&|it| it.is_name(&self.argument)) =>
            {
                Some(applied(function, &self.argument, of))
            }
            ExprKind::Aggregate(aggregate, items) => self.spelt_out(*aggregate, items),
            _ => None,
        };
        replacement.into_iter().for_each(|replacement| *expr = replacement);
    }

    /// `a ^ b` for `xor(heaps)`, where that is plainer, or where the other heaps are fixed.
    fn spelt_out(&self, aggregate: Aggregate, items: &Items) -> Option<Expr> {
        let (heaps, are_all) = self.named.as_ref()?;
        let body = match items {
            _ if !matches!(items.source(), Source::Heaps { .. }) => return None,
            Items::Plain(_) => None,
            Items::Generated(generator) => Some((&generator.body, &generator.names[0].text)),
        };
        let most = match aggregate {
            Aggregate::Xor if body.is_some_and(|it| it.0.to_string().len() > LONG_TEXT) => 1,
            Aggregate::Xor => SPELT_OUT,
            Aggregate::Count => 0,
            _ => 2,
        };
        let each =
            heaps.iter().map(|heap| body.map_or(heap.clone(), |(body, h)| applied(body, h, heap)));
        match aggregate {
            _ if *are_all && heaps.len() > most => None,
            Aggregate::Xor => Some(Expr::joined(Operator::Xor, each)),
            Aggregate::Sum => Some(Expr::joined(Operator::Add, each)),
            _ => Some(Expr::call(aggregate, each.collect())),
        }
    }
}

fn is_separator(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}

fn is_hole(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word != "True"
}

/// `function` with `argument` in the place of `name`.
pub(super) fn applied(function: &Expr, name: &str, argument: &Expr) -> Expr {
    replaced(function, &|part| part.is_name(name).then(|| argument.clone()))
}

pub(super) fn replaced(expr: &Expr, replacement: &impl Fn(&Expr) -> Option<Expr>) -> Expr {
    fn replace(expr: &mut Expr, replacement: &impl Fn(&Expr) -> Option<Expr>) {
        match replacement(expr) {
            Some(new) => *expr = new,
            None => expr.kind.children_mut().into_iter().for_each(|it| replace(it, replacement)),
        }
    }
    let mut expr = expr.clone();
    replace(&mut expr, replacement);
    expr
}
