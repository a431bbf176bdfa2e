//! Looks up names, and suggests what an unknown one should have been.

use super::{Local, Reach, Scope};
use crate::rules::syntax::{
    Asked, Definition, Expr, ExprKind, Items, Line, Name, Rules, Span, Stated,
};
use crate::rules::{heap_of_letter, letter};
use crate::words::{counted, nearest, quoted};
use crate::{Error, Result};

/// How many heaps, parameters, states and tokens the rules may name.
const MAX_DECLARATIONS: usize = 256;

fn declared(rules: &Rules) -> impl Iterator<Item = (&Name, Line<'_>)> {
    let heaps = rules.heap_names().iter().map(|name| (name, rules.heaps.source_line()));
    let numbers = [&rules.params, &rules.lists, &rules.states, &rules.lets].into_iter().flatten();
    heaps
        .chain(numbers.map(|number| (&number.rule.name, number.source_line())))
        .chain(rules.tokens.iter().map(|token| (&token.rule.name, token.source_line())))
}

pub(super) fn declarations(rules: &Rules) -> Result<()> {
    for (index, (name, line)) in declared(rules).enumerate() {
        if index == MAX_DECLARATIONS {
            let message = format!("the rules declare more than {MAX_DECLARATIONS} names");
            return Err(line.error(name.span, message));
        }
        if let Some((_, other)) = declared(rules).take(index).find(|(n, _)| n.text == name.text) {
            let message = format!("`{}` is also declared on line {}", name.text, other.number);
            return Err(line.error(name.span, message));
        }
    }
    Ok(())
}

/// Where no generator has the name for its own use, it asks about the position itself.
pub(super) fn resolve(expr: &mut Expr, asked: Asked) {
    let is_hidden =
        expr.kind.generators().flat_map(|it| &it.names).any(|it| it.text == asked.name());
    if expr.is_name(asked.name()) {
        expr.kind = ExprKind::Outcome(asked, Items::heaps().into());
    } else if !is_hidden {
        expr.kind.children_mut().into_iter().for_each(|child| resolve(child, asked));
    }
}

impl Scope<'_> {
    pub(super) fn outside_a_claim(&self, name: &str, span: Span) -> Error {
        self.line.error(span, format!("only a claim to be proved can use `{name}`"))
    }

    /// Rules may declare the name of a function, which then means only what they say.
    pub(super) fn function(&self, name: &str, span: Span) -> Result<()> {
        let Some((_, line)) = declared(self.rules).find(|(other, _)| other.text == name) else {
            return Ok(());
        };
        let message = format!("line {} of the rules declares `{name}`", line.number);
        let error = self.line.error(span, message + ", which hides the function");
        Err(error.with_help("give it another name there"))
    }

    pub(super) fn name(&self, name: &str, primed: bool, span: Span) -> Result<()> {
        let error = |problem: &str| self.line.error(span, format!("`{name}` {problem}"));
        let fixed = || match primed {
            true => Err(error("does not change in a move, so it takes no prime")),
            false => Ok(()),
        };
        match self.local(name) {
            Some(Local::ChosenHeap) => return Ok(()),
            Some(Local::Number) => return fixed(),
            Some(Local::AnyIndex) => return Err(self.unordered(span)),
            None => {}
        }
        if let Some(index) = self.rules.param(name) {
            return match self.reach {
                Reach::Constants(line) if self.rules.params[index].line >= line => {
                    Err(error("has no value yet"))
                }
                _ => fixed(),
            };
        }
        if let Some(named) = self.rules.let_named(name) {
            return match self.reach {
                Reach::Let if named.line >= self.line.number => Err(error("has no value yet")),
                _ if primed => {
                    Err(error("speaks of the position before the move, so it takes no prime"))
                }
                _ => self.check_keeps_its_meaning(named, span),
            };
        }
        if let Some(index) = self.rules.state(name) {
            return match self.reach {
                Reach::Constants(_) | Reach::HeapCount => Err(error("is not a constant")),
                Reach::Start(known) if index >= known => Err(error("has no value yet")),
                _ if primed => self.may_prime(span),
                _ => Ok(()),
            };
        }
        if self.rules.token(name).is_some() {
            return Err(error("is a token, not a number")
                .with_help(format!("its uses left are `mine({name})` and `theirs({name})`")));
        }
        let lettered = heap_of_letter(name).is_some_and(|heap| heap < self.lettered_heaps());
        if lettered || self.rules.named_heap(name).is_some() {
            return self.heaps(primed, span);
        }
        let is_asked = [Asked::Lost, Asked::Grundy].iter().any(|it| it.name() == name);
        match is_asked && matches!(self.reach, Reach::Claim(_)) {
            true => Err(self.outside_a_claim(name, span)),
            false => Err(self.unknown(name, span)),
        }
    }

    /// A loop or a chosen heap may hide a number that is declared, but no list and no `let`.
    pub(super) fn check_hides_nothing(&self, name: &Name) -> Result<()> {
        let mut kept = self.rules.lists.iter().chain(&self.rules.lets);
        let Some(other) = kept.find(|it| it.rule.name.text == name.text) else { return Ok(()) };
        let message = format!("line {} of the rules declares `{}`", other.line, name.text);
        Err(self.line.error(name.span, message).with_help("choose another name here"))
    }

    /// The `let`s that this one reads are seen to in the same way.
    fn check_keeps_its_meaning(&self, named: &Stated<Definition>, span: Span) -> Result<()> {
        let mut read = vec![named];
        for earlier in self.rules.lets.iter().rev().filter(|it| it.line < named.line) {
            if read.iter().any(|it| reads(&it.rule.value, &earlier.rule.name.text)) {
                read.push(earlier);
            }
        }
        let name = &named.rule.name.text;
        let is_read = |local: &&str| read.iter().any(|it| reads(&it.rule.value, local));
        if let Some(hidden) = self.locals.iter().map(|it| it.0).find(is_read) {
            let message = format!("`{name}` reads `{hidden}`, which means something else here");
            return Err(self.line.error(span, message).with_help("choose another name here"));
        }
        let pairs = |expr: &Expr| expr.to_string().contains("pairs(heaps");
        if self.rules.interchangeable() && !self.symmetric() && pairs(&named.rule.value) {
            let message = format!("`{name}` reads `pairs`, which a claim gives in another order");
            return Err(self.line.error(span, message).with_help("write it out here"));
        }
        Ok(())
    }

    fn lettered_heaps(&self) -> usize {
        match self.reach {
            Reach::Claim(count) | Reach::Assertion(count) if self.rules.heap_names().is_empty() => {
                count
            }
            _ => 0,
        }
    }

    fn unknown(&self, name: &str, span: Span) -> Error {
        let letters: Vec<&str> = (0..self.lettered_heaps()).map_while(letter).collect();
        let mut known: Vec<&str> = self.locals.iter().map(|local| local.0).collect();
        known.extend(
            declared(self.rules).map(|(name, _)| name.text.as_str()).chain(letters.clone()),
        );
        let help = match nearest(name, known.iter().copied().chain(["True", "False"])) {
            _ if name.len() == 1 && !letters.is_empty() => {
                format!(
                    "with {}, the names are {}",
                    counted(letters.len(), "heap"),
                    letters.join(", ")
                )
            }
            Some(known) => format!("did you mean `{known}`?"),
            None if known.is_empty() => format!("choose a heap first, as in `move any {name}: …`"),
            None => format!("the names here are {}", known.join(", ")),
        };
        self.line.error(span, format!("unknown name {}", quoted(name))).with_help(help)
    }

    pub(super) fn token(&self, name: &Name) -> Result<()> {
        if self.rules.token(&name.text).is_some() {
            return Ok(());
        }
        let tokens = self.rules.tokens.iter().map(|token| token.rule.name.text.as_str());
        let help = match nearest(&name.text, tokens) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("declare it, as in `token {} each`", name.text),
        };
        let message = format!("unknown token {}", quoted(&name.text));
        Err(self.line.error(name.span, message).with_help(help))
    }
}

/// Whether the name occurs outside the loops that bind it.
fn reads(expr: &Expr, name: &str) -> bool {
    let binding = expr.kind.generators().filter(|each| each.names.iter().any(|it| it.text == name));
    let bound = Vec::from_iter(binding.flat_map(|each| each.filter.iter().chain([&each.body])));
    let is_free = |child: &&Expr| !bound.iter().any(|it| std::ptr::eq(*it, *child));
    matches!(&expr.kind, ExprKind::Name { name: own, .. } if own == name)
        || expr.kind.children().into_iter().filter(is_free).any(|child| reads(child, name))
}
