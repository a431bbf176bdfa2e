//! An argument, written out for the independent prover MONA.
//!
//! The file holds definitions and duties, and no automaton of ours. How many rounds the possible
//! profiles take, and in which order moves descend, are our choices; the duties check both.

use std::sync::Arc;

use super::Question;
use super::argument::Argument;
use super::sentence::{Definition, Sentence, variable};
use super::symbol::{Part, STRIDE, Symbol};
use crate::proof::export::heading;
use crate::proof::mona::{self, PRELUDE, comments};
use crate::proof::scope::Scope;
use bouton_kernel::automata::Track;
use bouton_rules::term::Term;

fn name(track: Track) -> String {
    let letters = match Symbol::numbered(variable(track)) {
        Symbol::Now(at) => format!("X{at}"),
        Symbol::Next(at) => format!("Y{at}"),
        Symbol::Counter(at) => format!("C{at}"),
        Symbol::Index(at) | Symbol::ItemIndex(at) => format!("I{at}"),
        Symbol::Heap(at) | Symbol::Item(at) => format!("H{at}"),
        Symbol::Left(at) => format!("L{at}"),
        Symbol::Mark => "M".into(),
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

fn names<'a>(tracks: impl IntoIterator<Item = &'a Track>) -> String {
    tracks.into_iter().copied().map(name).collect::<Vec<_>>().join(", ")
}

#[derive(Default)]
struct Writer {
    written: Vec<Arc<Definition>>,
    text: String,
}

impl Writer {
    /// Writes any definitions that it needs first.
    fn sentence(&mut self, sentence: &Sentence) -> String {
        match sentence {
            Sentence::Atom(formula, _) => mona::Writer::new(&name).formula(formula),
            Sentence::Use(definition, tracks) => {
                format!("{}({})", self.define(definition), names(tracks))
            }
            Sentence::Not(inner) => format!("~{}", self.sentence(inner)),
            Sentence::All(parts) => {
                let parts: Vec<String> = parts.iter().map(|part| self.sentence(part)).collect();
                format!("({})", parts.join("\n  & "))
            }
            Sentence::Exists(hidden, body) => {
                format!("(ex2 {}: {})", names(hidden), self.sentence(body))
            }
        }
    }

    fn define(&mut self, definition: &Arc<Definition>) -> String {
        if let Some(number) = self.written.iter().position(|it| Arc::ptr_eq(it, definition)) {
            return format!("{}{number}", definition.name);
        }
        let body = self.sentence(&definition.body);
        let title = format!("{}{}", definition.name, self.written.len());
        let kind = if definition.tracks.is_empty() { "" } else { "var2 " };
        self.text += &comments(std::slice::from_ref(&definition.about));
        self.text += &format!("pred {title}({kind}{}) =\n  {body};\n\n", names(&definition.tracks));
        self.written.push(definition.clone());
        title
    }
}

impl Argument {
    pub fn to_mona(&self, question: &Question) -> String {
        let mut writer = Writer::default();
        let duties = self.duties.iter().map(|duty| {
            let about = comments(&[format!("It never happens that {}.", duty.about)]);
            format!("{about}~{};\n\n", writer.sentence(&duty.breach))
        });
        let duties: String = duties.collect();
        let tracks = self.duties.iter().flat_map(|duty| duty.breach.tracks());
        let free = match names(&tracks.collect::<std::collections::BTreeSet<_>>()) {
            none if none.is_empty() => none,
            free => format!("# For all values:\nvar2 {free};\n\n"),
        };
        let legend = comments(&self.legend(question));
        format!("{legend}ws1s;\n\n{PRELUDE}\n{}{free}{duties}true;\n", writer.text)
    }

    fn legend(&self, question: &Question) -> Vec<String> {
        let Question { game, heaps, .. } = question;
        let given = question.given.as_ref().map(ToString::to_string);
        let open: Vec<&str> = question.param_names();
        let mut lines = heading(game, &open, given.as_deref(), &question.claim.to_string());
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
                "P of all heaps, A of all after the move, R of those not touched, S of some."
                    .into(),
            );
        }
        for field in &self.frame.model.profile.fields {
            let columns: Vec<String> = field.columns.clone().map(|at| format!("P{at}")).collect();
            lines.push(format!(
                "{} for {}: {}",
                columns.join(", "),
                field.text,
                field.kind.wording()
            ));
        }
        lines.extend(self.frame.division.divisors().map(|(depth, divisor)| {
            let divisor = written(divisor);
            format!("Where there is a Vq{depth}, it is V // ({divisor}), and V keeps the remainder")
        }));
        lines
    }
}

/// A divisor, which is a sum of multiples of parameters.
fn written(divisor: &Term) -> String {
    let (constant, parts) = divisor.clone().into_sum();
    let parts = parts.iter().filter_map(|(factor, part)| match part {
        Term::Var(bouton_rules::term::Var::Now(it)) => {
            Some(format!("{factor} * {}", name(bouton_kernel::logic::now(*it))))
        }
        _ => None,
    });
    parts.chain([constant.to_string()]).collect::<Vec<_>>().join(" + ")
}
