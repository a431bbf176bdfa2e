//! C++17: the functions and tables around the formulas.

use super::bounds::{Bounds, LARGEST, MOST_HEAPS};
use super::cpp_expressions::{Piece, Writer};
use super::cpp_helpers::HELPERS;
use super::names::Body;
use super::{Automaton, Program, Recurrence, Rule, called_by, table, with_commas};
use bouton_engines::sequence::Cycle;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::{Error, Result};

const WIDE_INTEGERS: &str = "\
// It needs 128-bit integers, which Microsoft's compiler and those for 32 bits lack.
// Bounds in --given, such as max(heaps) <= 10**9, may do away with them.
";
/// Below this, the product of two numbers fits 64 bits.
const HALF_WORD: f64 = 4.2e9;

pub(super) fn write(program: &Program) -> Result<String> {
    let (body, bounds) = (Body::of(program), Bounds::of(&program.arguments));
    let mut writer = Writer::new(bounds.heap, bounds.heap_count);
    let sizes = program.arguments.further.iter().map(|it| bounds.on(it)).chain([bounds.heap]);
    let mut is_bounded = bounds.heap < LARGEST;
    for (name, size) in body.arguments.iter().zip(sizes) {
        writer.bind(name, &Piece::narrow(name, size));
        is_bounded |= size < LARGEST;
    }
    if body.lists_its_heap {
        let heap = with_commas(&body.arguments);
        writer.lines.push(format!("const std::vector<long long> heaps{{{heap}}};"));
    }
    for (name, value) in &body.definitions {
        let value = writer.value(value);
        // The writer has its own line for most aggregates of the heaps.
        if value.text != *name {
            writer.lines.push(format!("const Int {name} = {};", value.text));
        }
        writer.bind(name, &value.named(name));
    }
    let last = match &program.rule {
        Rule::Formula(_) => formula(&mut writer, &body.expressions[0], program.gives_values)?,
        Rule::Period(values, cycle) => period(&mut writer, values, *cycle, &body.expressions[0])?,
        Rule::Automaton(it) => automaton(&mut writer, it, &body.expressions, program.gives_values),
        Rule::Recurrence(it) => recurrence(&mut writer, it, &body.expressions[0]),
    };
    let statements: String = writer.lines.iter().map(|line| format!("    {line}\n")).collect();

    let (result, name) =
        if program.wants_values { ("long long", "grundy") } else { ("bool", "lost") };
    let is_zero = if program.wants_values { "" } else { " == 0" };
    let numbers = || body.arguments.iter().map(|name| format!("long long {name}"));
    let heaps = "const std::vector<long long>& heaps";
    let all = with_commas([heaps.to_owned()].into_iter().chain(numbers()));
    let functions = if program.adds_up {
        format!(
            "long long heap_value({}) {{\n{statements}{last}\n}}

{result} {name}({heaps}) {{
    long long total = 0;
    for (long long heap : heaps) total ^= heap_value(heap);
    return total{is_zero};\n}}\n",
            with_commas(numbers())
        )
    } else if program.gives_values != program.wants_values {
        let passed = with_commas(["heaps".to_owned()].iter().chain(&body.arguments));
        format!(
            "long long position_value({all}) {{\n{statements}{last}\n}}

{result} {name}({all}) {{\n    return position_value({passed}){is_zero};\n}}\n"
        )
    } else {
        format!("{result} {name}({all}) {{\n{statements}{last}\n}}\n")
    };
    let int = match writer.largest {
        size if size < 9.2e18 => "long long",
        size if size < 1.7e38 => "__int128_t",
        _ => return Err(overflow()),
    };
    let mut code = [called_by(&functions, &HELPERS), vec![&functions]].concat().join("\n\n");
    if writer.largest_prime < HALF_WORD {
        code = code.replace("__uint128_t", "unsigned long long");
    }
    let only_vectors = code.matches("std::").count() == code.matches("std::vector").count();
    let algorithm = if only_vectors { "" } else { "#include <algorithm>\n" };
    let alias =
        if code.contains("Int") { format!("using Int = {int};\n\n") } else { String::new() };
    let is_bounded =
        is_bounded || program.arguments.heaps.is_none() && bounds.heap_count < MOST_HEAPS;
    let within = if is_bounded { " that keep to that condition" } else { "" };
    let wide = if alias.contains("int128") || code.contains("int128") { WIDE_INTEGERS } else { "" };
    Ok(format!(
        "// Nothing overflows for numbers up to 10^18{within}.\n{wide}\n{algorithm}#include \
         <vector>\n\n{alias}{code}"
    ))
}

fn overflow() -> Error {
    Error::too_large("for heaps up to 10^18 its numbers might not fit C++'s integers")
        .with_help("Python has integers of any size")
}

fn formula(writer: &mut Writer, formula: &Expr, is_value: bool) -> Result<String> {
    let result = if is_value { writer.value(formula) } else { writer.condition(formula) };
    if is_value && result.size > 9.2e18 {
        return Err(overflow());
    }
    Ok(format!("    return {};", result.text))
}

fn period(writer: &mut Writer, values: &[u64], cycle: Cycle, heap: &Expr) -> Result<String> {
    let (Cycle { start, length, step, .. }, heap) = (cycle, writer.value(heap).text);
    if step / length >= 9 {
        return Err(overflow());
    }
    let rise = if step == 0 { String::new() } else { format!(" + {step} * periods") };
    Ok(format!(
        "    static const int values[] = {};
    const long long periods = {heap} < {start} ? 0 : ({heap} - {start}) / {length};
    return values[{heap} - {length} * periods]{rise};",
        table(values, ['{', '}'], "    ")
    ))
}

fn recurrence(writer: &mut Writer, Recurrence { steps, next }: &Recurrence, heap: &Expr) -> String {
    let mut lines = format!("    for (long long heap = {};;) {{\n", writer.value(heap).text);
    writer.bind("heap", &writer.heap("heap"));
    for (name, value) in steps {
        lines += &format!("        const long long {name} = {};\n", writer.value(value).text);
        writer.bind(name, &writer.heap(name));
    }
    let next = writer.value(next).text;
    format!("{lines}        if (place == 0) return most;\n        heap = {next};\n    }}")
}

fn automaton(
    writer: &mut Writer,
    automaton: &Automaton,
    numbers: &[Expr],
    gives_values: bool,
) -> String {
    let Automaton { radix, next, accepting, digits, places: [second, ..], .. } = automaton;
    let rows = next.iter().map(|row| format!("        {},\n", table(row, ['{', '}'], "        ")));
    let (states, width) = (next.len(), next[0].len());
    let accepts = (0..states).map(|state| u8::from(accepting.contains(&state)));
    let numbers = with_commas(numbers.iter().map(|number| writer.value(number).text));
    let next_place = automaton.next_place("places.back()", "places[places.size() - 2]");
    let reading = format!(
        "    // For each state and each column of {digits} digits, the next state; -1 for none.
    static const int next[{states}][{width}] = {{\n{}    }};
    static const bool accepting[{states}] = {};
    const std::vector<Int> numbers{{{numbers}}};
    std::vector<unsigned long long> places{{1, {second}}};
    for (unsigned long long number : numbers)
        while (places.back() <= number) places.push_back({next_place});
    const int length = places.size();
    std::vector<int> columns(length);
    for (unsigned long long number : numbers)
        for (int at = length - 1; at >= 0; at--) {{
            columns[at] = {radix} * columns[at] + number / places[at];
            number %= places[at];
        }}\n",
        rows.collect::<String>(),
        table(accepts, ['{', '}'], "    ")
    );
    let run = match gives_values {
        false => format!(
            "    int state = 0;
    for (int at = {})
        if ((state = next[state][columns[at]]) < 0) return false;
    return accepting[state];",
            if automaton.highest_first {
                "length - 1; at >= 0; at--"
            } else {
                "0; at < length; at++"
            }
        ),
        true => format!(
            "    // The value's digit comes last in a column. Try each, and keep a value for \
             each state.
    struct Path {{ int state; unsigned long long value; }};
    std::vector<Path> paths{{{{0, 0}}}}, longer;
    std::vector<int> reached({states}, -1);
    columns.resize(length + {states});
    for (int at = 0; at < length + {states}; at++) {{
        places.push_back({next_place});
        longer.clear();
        for (Path path : paths)
            for (int digit = 0; digit < {radix}; digit++) {{
                const int state = next[path.state][{radix} * columns[at] + digit];
                if (state < 0 || reached[state] == at) continue;
                reached[state] = at;
                longer.push_back({{state, path.value + digit * places[at]}});
                if (at + 1 >= length && accepting[state]) return longer.back().value;
            }}
        paths.swap(longer);
    }}
    return -1;  // The proof does not cover this position."
        ),
    };
    reading + &run
}
