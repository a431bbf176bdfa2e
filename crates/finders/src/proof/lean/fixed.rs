//! The theorem about the lost positions of a fixed number of heaps.

use super::certificate::Certificate;
use super::game::Defined;
use super::sets::{Frame, plain, stage_of, table_of};
use super::steps::{AND, Kind, SAME, Steps, Truth};
use super::table::Minimised;
use bouton_kernel::induction::fixed::Classification;
use bouton_rules::Result;
use bouton_rules::budget::Budget;

/// The file for what the kernel has accepted. Without a claim, the statement has the automaton.
pub(in crate::proof) fn write(
    of: &Classification,
    claim: Option<&str>,
    budget: &Budget,
) -> Result<String> {
    let attempt = |steps: &mut Steps| {
        let game = Defined::new(stage_of(&of.arena)?, "", steps)?;
        let given = game.given_in(&of.arena.scope, steps)?;
        let said = match claim {
            Some(claim) => game.said(&game.stage.read(claim)?, claim, steps)?,
            None => spelt_out(&game, of, steps)?,
        };
        file(&Certificate::new(&game, "", of, steps)?, given, said, steps)
    };
    attempt(&mut Steps::new(budget)).or_else(|refusal| {
        let more = claim.and_then(|it| super::any_heaps::instead(&of.arena.scope, it, budget));
        more.ok_or(refusal)
    })
}

/// Each of the two tests comes with its definition.
pub(super) fn file(
    certificate: &Certificate,
    (given, within): (String, Truth),
    (claimed, said): (String, Truth),
    steps: &mut Steps,
) -> Result<String> {
    let game = certificate.game;
    let statement = format!("{}{given}{claimed}{}", game.text(), super::STATEMENT);
    let mut proof = game.everywhere(steps) + &certificate.outcomes(steps)?;
    let [known, lost] =
        [&certificate.known, &certificate.lost].map(|it| it.has(steps, &[&game.position]));
    let same = steps.join(SAME, &lost?, &said)?;
    let right = steps.join(AND, &known?, &same)?;
    let confirms = steps.implies(&within, &right)?;
    let confirms = Frame(vec![game]).always(steps, &confirms, "the claim is what is shown")?;
    let right = certificate.theorem();
    proof += &format!("theorem claim : Statement := certificate.proves {right} <|\n  {confirms}\n");
    super::file(&statement, "", steps, &proof)
}

/// The definition of `said` by an automaton.
fn spelt_out(game: &Defined, of: &Classification, steps: &mut Steps) -> Result<(String, Truth)> {
    let lost = plain(&of.arena, &(of.lost.clone() & of.arena.given.clone()));
    let table = table_of(&lost, &of.arena.tracks(), steps.budget)?;
    let text = format!(
        "def automaton : List (Bool × List Nat) := [\n  {}]\n\
         def said (p : Position) : Bool := accepted automaton {}\n",
        table.listed(),
        game.stage.listed("p"),
    );
    let (check, id) = steps.check(("Spells automaton".into(), "Spells.of"), &[], &|_| {
        let states = table.rows.len();
        let labels = (1..states).map(|state| (state.into(), (state + 1).into())).collect();
        let work = (states as u64 * (4 + states as u64 / 16)) << table.tracks;
        Ok(Minimised { table: table.clone(), labels, work })
    })?;
    let said = steps.fact(Kind::Test, (format!(".automaton c{check}"), &[check]), id, vec![])?;
    Ok((text, Truth::Of(steps.applied(Kind::Test, said, &Vec::from_iter(&game.position))?)))
}
