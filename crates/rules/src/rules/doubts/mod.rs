//! Expressions that are legal, but probably mean something other than their writer thinks.
//!
//! Each check looks at the text as well as the tree: brackets show that the writer meant it.

mod conditions;
mod powers;
mod sets;

use super::syntax::{Choice, Expr, ExprKind, Items, Line, Rules, Source, Span, Stated};
use crate::Warning;
use crate::words::printable;

/// More would hide the answer, and each holds a copy of its line.
pub const MAX_WARNINGS: usize = 20;
/// The most characters of an expression that a warning quotes.
const MAX_QUOTED: usize = 120;

/// One line, while it is looked through.
struct Reader<'a> {
    line: Line<'a>,
    text: Vec<char>,
    /// Parameters, and the names in loops over anything but heaps.
    counters: Vec<&'a str>,
    /// How many of those, from the first, are parameters.
    params: usize,
    /// Whether a prime may be what is missing.
    has_primes: bool,
    found: &'a mut Vec<Warning>,
}

pub fn of_rules(rules: &Rules) -> Vec<Warning> {
    let mut found = Vec::new();
    let mut read = |line, expr| Reader::new(line, rules, &mut found).walk(expr, None);
    for stated in rules.params.iter().chain(&rules.states) {
        read(stated.source_line(), &stated.rule.value);
    }
    for stated in &rules.tokens {
        stated.rule.uses.iter().for_each(|uses| read(stated.source_line(), uses));
    }
    rules.requires.iter().for_each(|stated| read(stated.source_line(), &stated.rule));
    rules.endings.iter().for_each(|stated| read(stated.source_line(), &stated.rule.condition));
    for stated @ Stated { rule, .. } in &rules.moves {
        let mut reader = Reader::new(stated.source_line(), rules, &mut found);
        reader.counters.extend(rule.loops.iter().map(|(name, _)| name.text.as_str()));
        reader.has_primes = rule.condition.contains(&is_primed);
        let switched_off = matches!(&rule.condition.kind, ExprKind::Number(n) if n.is_zero());
        let idle = matches!(rule.choice, Choice::Each(_)) && rule.spend.is_none();
        if idle && !reader.has_primes && !switched_off {
            let warning =
                Warning::new("this move never applies: it has no prime, so nothing changes")
                    .with_help("write a heap after the move with a prime, as in `x - x' in {1, 3}`")
                    .with_reading(format!("line {} was read as no move at all", stated.line));
            reader.report(rule.condition.span, warning);
        }
        rule.expressions().for_each(|expr| reader.walk(expr, None));
    }
    found
}

pub(super) fn of_claim(claim: &Expr, line: Line, rules: &Rules) -> Vec<Warning> {
    let mut found = Vec::new();
    Reader::new(line, rules, &mut found).walk(claim, None);
    found
}

fn is_primed(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Name { primed: true, .. } | ExprKind::Heap { primed: true, .. })
        || expr.kind.source().and_then(Source::heaps) == Some(true)
}

impl<'a> Reader<'a> {
    fn new<'b: 'a>(line: Line<'b>, rules: &'b Rules, found: &'a mut Vec<Warning>) -> Self {
        let counters = rules.params.iter().map(|param| param.rule.name.text.as_str()).collect();
        let (text, params) = (line.text.chars().collect(), rules.params.len());
        Self { line, text, counters, params, has_primes: false, found }
    }

    fn walk(&mut self, expr: &'a Expr, parent: Option<&Expr>) {
        let outer = self.counters.len();
        if let Some(Items::Generated(generator)) = expr.kind.items()
            && generator.source.heaps().is_none()
        {
            self.counters.push(&generator.names[0].text);
        }
        self.xor_for_power(expr, parent);
        self.bits_for_logic(expr);
        self.incomplete_comparison(expr);
        self.choice_of_numbers(expr);
        self.missing_prime(expr);
        self.repeated_members(expr);
        expr.kind.children().into_iter().for_each(|child| self.walk(child, Some(expr)));
        self.counters.truncate(outer);
    }

    fn report(&mut self, span: Span, warning: Warning) {
        if self.found.len() < MAX_WARNINGS {
            self.found.push(warning.at(self.line.place(span)));
            self.found.sort_by_key(|it| it.place().map(|place| (place.line, place.column)));
        }
    }

    /// The places of the characters before and after a span, apart from spaces.
    fn neighbours(&self, span: Span) -> (Option<usize>, Option<usize>) {
        let visible = |at: &usize| !self.text[*at].is_whitespace();
        ((0..span.start).rfind(visible), (span.end..self.text.len()).find(visible))
    }

    /// The span of an expression with the brackets around it, if there are any.
    fn with_brackets(&self, expr: &Expr) -> Span {
        match self.neighbours(expr.span) {
            (Some(open), Some(close)) if (self.text[open], self.text[close]) == ('(', ')') => {
                Span { start: open, end: close + 1 }
            }
            _ => expr.span,
        }
    }

    fn is_bare(&self, expr: &Expr) -> bool {
        self.with_brackets(expr).start == expr.span.start
    }

    fn typed(&self, span: Span) -> String {
        self.text[span.start..span.end].iter().collect()
    }

    /// The value of a number that is written in plain decimal digits, without brackets.
    fn decimal(&self, expr: &Expr) -> Option<u64> {
        let is_number = matches!(expr.kind, ExprKind::Number(_)) && self.is_bare(expr);
        is_number.then(|| self.typed(expr.span).parse().ok())?
    }

    /// "`a < b & b < c` was read as `a < (b & b) < c`"
    fn read_as(&self, expr: &Expr, meaning: &str) -> String {
        format!("{} was read as {meaning}", code(self.typed(expr.span)))
    }
}

/// In backquotes, and not too long.
fn code(text: impl ToString) -> String {
    let text = text.to_string();
    let shown: String = printable(&text).take(MAX_QUOTED).collect();
    format!("`{shown}{}`", if text.chars().nth(MAX_QUOTED).is_some() { "…" } else { "" })
}

/// Whether the value depends on anything but the digits written.
fn has_names(expr: &Expr) -> bool {
    !expr.is_local()
        || expr.contains(&|part| matches!(part.kind, ExprKind::Name { .. } | ExprKind::Uses { .. }))
}
