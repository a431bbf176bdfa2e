//! How the variables of a proof stand for the numbers of a position.
//!
//! Each code reaches every integer, so what holds for all variables holds for all positions.

use super::detours::Form;
use super::game::{Defined, Stage};
use super::steps::{AND, Number, OR, Steps, Variable};
use bouton_rules::Result;
use bouton_rules::rules::syntax::Comparison::{AtMost, Less};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Code {
    Plain,
    /// For the uses of a token, since an automaton then sees from the sign whether any is left.
    /// Otherwise it would follow all cases to the last digit.
    Negated,
    /// For a number that is compared with logarithms: it is the length of the variable.
    Places,
    /// A quotient and a remainder, by the divisor of the stage.
    Divided,
    /// For the parameters, where they divide. Their type is `Nat`.
    Natural,
}

impl Code {
    /// Any number, and the variables that it reads.
    pub fn unknown(self, steps: &mut Steps) -> Result<(Number, Vec<Variable>)> {
        let (first, second, zero) = (steps.variable(), steps.variable(), Number::of(0));
        let [own, rest] = [first, second].map(Number::Variable);
        let number = match self {
            Self::Plain => own,
            Self::Negated => steps.negate(&own)?,
            Self::Places => steps.hard(Form::Places(own))?,
            Self::Natural => {
                let natural = steps.extreme(true, &own, &zero)?;
                steps.same("", &natural, &format!("toNat_eq v{first}"))?
            }
            Self::Divided => {
                let divisor = steps.divisor.clone().expect("a stage that divides has a divisor");
                let above = steps.compare(&zero, AtMost, &rest)?;
                let below = steps.compare(&rest, Less, &divisor)?;
                let within = steps.join(AND, &above, &below)?;
                let fits = steps.compare(&divisor, AtMost, &zero)?;
                let fits = steps.join(OR, &fits, &within)?;
                let rest = steps.choose(&fits, &rest, &zero)?;
                let multiple = steps.hard(Form::Product(own, divisor))?;
                steps.add(&multiple, &rest)?
            }
        };
        let is_pair = number.is_hard();
        Ok((number, [first].into_iter().chain(is_pair.then_some(second)).collect()))
    }

    /// The lemma that it reaches every number.
    fn onto(self, divisor: &str) -> Option<String> {
        Some(match self {
            Self::Plain => return None,
            Self::Negated => "neg_onto".into(),
            Self::Places => "places_onto".into(),
            Self::Divided => format!("divided_onto {divisor}"),
            Self::Natural => "toNat_onto".into(),
        })
    }

    /// The checker's `Chooser` for a number that a move chooses.
    pub fn chooser(self, divisor: &str) -> String {
        self.onto(divisor).map_or("Options.plain".into(), |it| format!("(Options.coded ({it}))"))
    }

    /// What a table of the certificate reads for this number. It has `2**n` for a logarithm.
    pub fn track(self, number: &Number, steps: &mut Steps) -> Result<Number> {
        match self {
            Self::Negated => steps.negate(number),
            Self::Places => steps.unary(number).and_then(|it| steps.add(&it, &Number::of(1))),
            _ => Ok(number.clone()),
        }
    }
}

impl Stage {
    /// The same for a coordinate of a position in Lean.
    pub fn track(&self, position: &str, coordinate: usize) -> String {
        let field = format!("{position}.{}", self.fields[coordinate]);
        match self.codes[coordinate] {
            Code::Negated => format!("-{field}"),
            Code::Places => format!("unary {field} + 1"),
            _ => field,
        }
    }
}

impl Defined {
    /// `v1 v2 …`, for all variables of the position.
    pub fn binders(&self) -> String {
        Vec::from_iter(self.unknowns.concat().iter().map(|it| format!("v{it}"))).join(" ")
    }

    /// The theorem that leads from all variables to all positions.
    pub fn everywhere(&self, steps: &mut Steps) -> String {
        let divisor = steps.divisor.as_ref().map(Number::term).unwrap_or_default();
        let (mut fields, mut names, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        for ((code, number), own) in self.stage.codes.iter().zip(&self.position).zip(&self.unknowns)
        {
            let (first, all) = (own[0], String::from_iter(own.iter().map(|it| format!("v{it}, "))));
            fields.push(match code {
                Code::Negated => format!("-v{first}"),
                Code::Natural => format!("v{first}.toNat"),
                _ => number.term(),
            });
            let onto = code.onto(&divisor);
            names.push(format!("{}{first}", if onto.is_some() { 'x' } else { 'v' }));
            // The divisor reads the parameters, so those come first.
            let place = if *code == Code::Natural { 0 } else { parts.len() };
            let part = onto.map(|it| format!("  obtain ⟨{all}rfl⟩ := {it} x{first}\n"));
            parts.insert(place, part.unwrap_or_default());
        }
        let (binders, fields, names) = (self.binders(), fields.join(", "), names.join(", "));
        self.enclosed(&steps.citing(format!(
            "theorem everywhere {{P : Position → Prop}} (h : ∀ {binders} : Int, P ⟨{fields}⟩) : \
             ∀ p, P p := by\n  intro ⟨{names}⟩\n{}  with_unfolding_all exact h {binders}\n",
            parts.concat(),
        )))
    }
}
