//! What the variables of a general argument are called in an export, and what they stand for.

use crate::proof::export::heading;
use crate::proof::mona;
use bouton_kernel::automata::Track;
use bouton_kernel::induction::general::{
    GeneralClaim, Generalisation, Kind, Part, STRIDE, Symbol, variable,
};
use bouton_kernel::logic::now;
use bouton_kernel::{Argument, Scope};
use bouton_rules::Result;
use bouton_rules::term::{Term, Var};

fn name(track: Track) -> String {
    let letters = match Symbol::numbered(variable(track)) {
        Symbol::Now(at) => format!("X{at}"),
        Symbol::Next(at) => format!("Y{at}"),
        Symbol::Counter(at) => format!("C{at}"),
        Symbol::Index(at) | Symbol::ItemIndex(at) => format!("I{at}"),
        Symbol::Heap(at) | Symbol::Item(at) => format!("H{at}"),
        Symbol::Left(at) | Symbol::ItemLeft(at) => format!("L{at}"),
        Symbol::Mark => "M".into(),
        Symbol::Tactic => "T".into(),
        Symbol::Column(at, Part::Whole) => format!("P{at}"),
        Symbol::Column(at, Part::After) => format!("A{at}"),
        Symbol::Column(at, Part::Rest) => format!("R{at}"),
        Symbol::Column(at, Part::Spare) => format!("S{at}"),
        Symbol::Length => "N".into(),
        Symbol::Param(at) => format!("K{at}"),
    };
    match variable(track) / STRIDE {
        0 => letters,
        depth => format!("{letters}q{depth}"),
    }
}

pub(in crate::proof) fn to_mona(argument: &Argument<Generalisation>) -> Result<String> {
    let profiling = &argument.profiling;
    let question @ GeneralClaim { game, heaps, .. } = profiling.stated();
    let given = question.given.as_ref().map(ToString::to_string);
    let open: Vec<&str> = question.param_names();
    let mut lines = heading(game, &open, given.as_deref(), Some(&question.claim.to_string()));
    lines.extend((0..).zip(&open).map(|(at, it)| format!("K{at} is {it}, any natural number")));
    let coordinates = (0..).zip(Scope::new(game, heaps.unwrap_or(0)).names());
    lines.extend(coordinates.map(|(at, it)| format!("X{at} is {it}; Y{at}, after a move")));
    if heaps.is_none() {
        lines.push(
            "There is any number of heaps, N. A move touches H0, H1, ... at the indexes".into(),
        );
        lines.push(
            "I0, I1, ... and leaves L0, L1, ... It sees the others through a profile:".into(),
        );
        lines.push(
            "P of all heaps, A of all after the move, R of those not touched, S of some.".into(),
        );
    }
    if profiling.model().kinds.iter().any(|kind| kind.sweep.is_some()) {
        lines.push("Where the others change too, A is their profile after the move, and".into());
        lines.push("T and M choose what they become in a winning move.".into());
    }
    for field in profiling.model().profile.all() {
        let columns: Vec<String> = field.columns.clone().map(|at| format!("P{at}")).collect();
        lines.push(format!("{} for {}: {}", columns.join(", "), field.text, wording(field.kind)));
    }
    lines.extend(profiling.division().divisors().map(|(depth, divisor)| {
        let divisor = written(divisor);
        format!("Where there is a Vq{depth}, it is V // ({divisor}), and V keeps the remainder")
    }));
    mona::write(argument, &lines, &name)
}

fn wording(kind: Kind) -> String {
    match kind {
        Kind::Xor => "an xor".into(),
        Kind::XorMod(modulus) => {
            format!("the binary digits of each place's count modulo {modulus}")
        }
        Kind::Sum => "a sum".into(),
        Kind::Max => "a maximum".into(),
        Kind::Min => "whether there is an item, and the least".into(),
        Kind::Ties { .. } => "whether there is an item, the extreme, and its ties".into(),
        Kind::Leaders { .. } => "how many follow, those in order, and the last one's ties".into(),
    }
}

/// A divisor, which is a sum of multiples of parameters.
fn written(divisor: &Term) -> String {
    let (constant, parts) = divisor.clone().into_sum();
    let parts = parts.iter().filter_map(|(factor, part)| match part {
        Term::Var(Var::Now(it)) => Some(format!("{factor} * {}", name(now(*it)))),
        _ => None,
    });
    parts.chain([constant.to_string()]).collect::<Vec<_>>().join(" + ")
}
