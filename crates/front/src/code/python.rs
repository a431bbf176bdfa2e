//! Python, which the rule language follows, so that its own printer writes the formulas.

use super::names::Body;
use super::{Automaton, Program, Recurrence, Rule, called_by, calls, table, with_commas};
use bouton_engines::sequence::Cycle;
use bouton_rules::rules::syntax::{Aggregate, Expr, ExprKind, Items, Source, Unary};

/// The functions of the rule language that Python lacks. Each comes after those that it calls.
#[rustfmt::skip]
const HELPERS: [(&str, &str); 14] = [
    ("xor", "def xor(items):
    result = 0
    for item in items:
        result ^= item
    return result"),
    ("count", "def count(items):
    return sum(1 for item in items if item)"),
    ("gcd", "def gcd(*items):
    return math.gcd(*(items if len(items) > 1 else items[0]))"),
    ("distinct", "def distinct(*items):
    items = list(items if len(items) > 1 else items[0])
    return len(set(items)) == len(items)"),
    ("pairs", "def pairs(items):
    return itertools.combinations(items, 2)"),
    ("xor_mod", "def xor_mod(modulus, items):
    items = list(items)
    width = max((item.bit_length() for item in items), default=0)
    odd = [sum(item >> at & 1 for item in items) % modulus != 0 for at in range(width + 1)]
    return sum(odd[at] << at for at in range(width)) - (odd[width] << width)"),
    ("is_square", "def is_square(n):
    return n >= 0 and math.isqrt(n) ** 2 == n"),
    ("is_prime", "def is_prime(n):
    # These bases make the Miller-Rabin test exact below 2**64.
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if n < 2 or any(n % base == 0 for base in bases):
        return n in bases
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd = (n - 1) >> twos
    return all(
        pow(base, odd, n) == 1 or any(pow(base, odd << at, n) == n - 1 for at in range(twos))
        for base in bases
    )"),
    ("factors", "def factors(n):
    if n < 2 or is_prime(n):
        return [n] if n > 1 else []
    part, shift = next((p for p in range(2, 200) if n % p == 0), n), 0
    while part == n:
        # Pollard's method.
        slow, fast, part, shift = 2, 2, 1, shift + 1
        while part == 1:
            slow, fast = (slow**2 + shift) % n, ((fast**2 + shift) ** 2 + shift) % n
            part = math.gcd(slow - fast, n)
    return sorted(factors(part) + factors(n // part))"),
    ("divisors", "def divisors(n):
    found = {1} if n else set()
    for prime in factors(n):
        found |= {prime * divisor for divisor in found}
    return sorted(found)"),
    ("bit_count", "def bit_count(n):
    return bin(n).count(\"1\")"),
    ("bit_length", "def bit_length(n):
    return n.bit_length()"),
    ("trailing_zeros", "def trailing_zeros(n):
    return (n & -n).bit_length() - 1 if n else 0"),
    ("zeck_low", "def zeck_low(n):
    part, above = 1, 2
    while above <= n:
        part, above = above, part + above
    while n > 0 and n != part:
        if part < n:
            n -= part
        part, above = above - part, part
    return n"),
];

/// The set of the heaps' sizes. The rule language has no named sets, so it is printed as the only
/// member of one, whose braces are then dropped.
const SIZES: &str = "sizes";

#[derive(Default)]
struct Writer {
    /// Whether the sorted heaps are read, which are then sorted once.
    sorts: bool,
    /// Whether a loop asks which sizes occur, which are then put in a set.
    looks_up: bool,
}

pub(super) fn write(program: &Program) -> String {
    let (mut body, mut writer) = (Body::of(program), Writer::default());
    let all = body.expressions.iter_mut().chain(body.definitions.iter_mut().map(|it| &mut it.1));
    all.for_each(|expr| writer.adapt(expr, false));

    let (name, arguments) = (if program.wants_values { "grundy" } else { "lost" }, &body.arguments);
    let all_arguments = with_commas(["heaps".to_owned()].iter().chain(arguments));
    let has_inner = program.adds_up || program.gives_values != program.wants_values;
    let mut function = match has_inner {
        _ if program.adds_up => format!("def value({}):\n", with_commas(arguments)),
        true => format!("def value({all_arguments}):\n"),
        false => format!("def {name}({all_arguments}):\n"),
    };
    if body.lists_its_heap {
        function += &format!("    heaps = [{}]\n", with_commas(arguments));
    }
    if writer.sorts {
        function += "    ascending = sorted(heaps)\n";
    }
    if writer.looks_up {
        function += &format!("    {SIZES} = set(heaps)\n");
    }
    function.extend(body.definitions.iter().map(|(name, value)| format!("    {name} = {value}\n")));
    let (tables, lines) = match &program.rule {
        Rule::Formula(_) => (String::new(), formula(&body.expressions[0], program.gives_values)),
        Rule::Period(values, cycle) => period(values, *cycle, &body.expressions[0]),
        Rule::Automaton(it) => automaton(it, &body.expressions, program.gives_values),
        Rule::Recurrence(it) => (String::new(), recurrence(it, &body.expressions[0])),
    };
    let is_zero = if program.wants_values { "" } else { " == 0" };
    function += &lines;
    if has_inner {
        let (taken, value) = match program.adds_up {
            true => ("heaps", "xor(value(heap) for heap in heaps)".into()),
            false => (&*all_arguments, format!("value({all_arguments})")),
        };
        function += &format!("\n\n\ndef {name}({taken}):\n    return {value}{is_zero}");
    }

    let helpers = called_by(&function, &HELPERS).join("\n\n\n");
    let imports = [
        helpers.contains("itertools.").then_some("import itertools"),
        helpers.contains("math.").then_some("import math"),
        calls(&function, "isqrt").then_some("from math import isqrt"),
    ];
    let imports = Vec::from_iter(imports.into_iter().flatten()).join("\n");
    // `math.gcd` takes several numbers from 3.9 on, and `math.isqrt` came with 3.8.
    let version = match imports.contains("math") {
        true if calls(&function, "gcd") => "3.9",
        true => "3.8",
        false => "3.4",
    };
    let mut blocks = vec![imports, tables, helpers, function];
    blocks.retain(|block| !block.is_empty());
    format!("# It needs Python {version} or later.\n\n{}\n", blocks.join("\n\n\n"))
        .replace(&format!("{{{SIZES}}}"), SIZES)
}

impl Writer {
    /// Rewrites the few forms that Python lacks, or would be slow at.
    fn adapt(&mut self, expr: &mut Expr, in_loop: bool) {
        let in_loop = in_loop || matches!(expr.kind.items(), Some(Items::Generated(_)));
        expr.kind.children_mut().into_iter().for_each(|child| self.adapt(child, in_loop));
        match &mut expr.kind {
            ExprKind::Aggregate(aggregate, items) => {
                let takes_several = matches!(
                    aggregate,
                    Aggregate::Min | Aggregate::Max | Aggregate::Gcd | Aggregate::Distinct
                );
                if !takes_several && matches!(**items, Items::Plain(Source::List(_))) {
                    as_generator(items);
                }
            }
            ExprKind::Next { items, .. } => as_generator(items),
            ExprKind::Ranked { list, index } => {
                if let Items::Plain(Source::Heaps { .. }) = list.items {
                    let index = (**index).clone();
                    let index = if list.reverse { index.unary(Unary::Invert) } else { index };
                    self.sorts = true;
                    *expr = Expr::name(format!("ascending[{index}]"));
                }
            }
            ExprKind::Compare { membership: Some(test), .. }
                if in_loop && matches!(test.source, Source::Heaps { .. }) =>
            {
                (test.source, self.looks_up) = (Source::List(vec![Expr::name(SIZES)]), true);
            }
            _ => {}
        }
    }
}

fn as_generator(items: &mut Items) {
    if let Items::Plain(source) = items {
        *items = Items::generated(Expr::name("item"), "item", source.clone(), None);
    }
}

fn formula(formula: &Expr, is_value: bool) -> String {
    let has_condition = formula.contains(&Expr::is_condition);
    match &formula.kind {
        _ if is_value && has_condition => format!("    return int({formula})"),
        _ if is_value => format!("    return {formula}"),
        ExprKind::Number(_) | ExprKind::Compare { .. } => {
            format!("    return {}", formula.condition_text())
        }
        _ if formula.is_condition() => format!("    return {formula}"),
        _ => format!("    return bool({formula})"),
    }
}

fn recurrence(Recurrence { steps, next }: &Recurrence, heap: &Expr) -> String {
    let steps: String = steps.iter().map(|(name, it)| format!("        {name} = {it}\n")).collect();
    format!(
        "    heap = {heap}
    while True:
{steps}        if place == 0:
            return most
        heap = {next}"
    )
}

fn period(
    values: &[u64],
    Cycle { start, length, step, .. }: Cycle,
    heap: &Expr,
) -> (String, String) {
    let rise = if step == 0 { String::new() } else { format!(" + {step} * periods") };
    let lines = format!(
        "    periods = max({heap} - {start}, 0) // {length}
    return VALUES[{heap} - {length} * periods]{rise}"
    );
    (format!("VALUES = {}", table(values, ['[', ']'], "")), lines)
}

fn automaton(automaton: &Automaton, numbers: &[Expr], gives_values: bool) -> (String, String) {
    let Automaton { radix, next, accepting, digits, places: [second, ..], .. } = automaton;
    let rows: String =
        next.iter().map(|row| format!("    {},\n", table(row, ['[', ']'], "    "))).collect();
    let tables = format!(
        "# For each state and each column of {digits} digits, the next state; -1 for none.
NEXT = [\n{rows}]
ACCEPTING = {}",
        table(accepting, ['[', ']'], "")
    );
    let next_place = automaton.next_place("places[-1]", "places[-2]");
    let reading = format!(
        "    numbers = [{}]
    places = [1, {second}]
    while places[-1] <= max(numbers):
        places.append({next_place})
    columns = [0] * len(places)
    for number in numbers:
        for at in reversed(range(len(places))):
            digit, number = divmod(number, places[at])
            columns[at] = {radix} * columns[at] + digit\n",
        with_commas(numbers)
    );
    let run = match gives_values {
        false => format!(
            "    state = 0
    for column in {}:
        state = NEXT[state][column]
        if state < 0:
            return False
    return state in ACCEPTING",
            if automaton.highest_first { "reversed(columns)" } else { "columns" }
        ),
        true => format!(
            "    # The value's digit comes last in a column. Try each, and keep a value for \
             each state.
    values = {{0: 0}}
    for at, column in enumerate(columns + [0] * len(NEXT)):
        places.append({next_place})
        values = {{
            NEXT[state][{radix} * column + digit]: so_far + digit * places[at]
            for state, so_far in values.items()
            for digit in range({radix})
        }}
        values.pop(-1, None)
        if at + 1 >= len(columns):
            for state in values.keys() & ACCEPTING:
                return values[state]
    raise ValueError(\"the proof does not cover this position\")"
        ),
    };
    (tables, reading + &run)
}
