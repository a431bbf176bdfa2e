//! The theorem that one game is another, as `checker/Matching.lean` proves it.

use super::arithmetic::uncovered;
use super::certificate::Certificate;
use super::expressions::{Level, Said};
use super::game::{Defined, comment};
use super::sets::{Frame, Set, stage_of};
use super::steps::{AND, Number, OR, SAME, Steps, Truth};
use bouton_kernel::comparison::{Comparison, Matching, paired};
use bouton_rules::budget::Budget;
use bouton_rules::rules::read_items;
use bouton_rules::rules::syntax::{self, Items};
use bouton_rules::{Error, Result};

/// The positions at which the map's filter keeps the same items, and what it gives there.
struct Case<'a> {
    of: &'a Matching,
    /// Nothing if there is no filter.
    test: Option<Said<Truth>>,
    heaps: Said<Vec<Number>>,
}

/// There is a matching for each case of the map.
pub(in crate::proof) fn write(
    stated: &Comparison,
    each: &[&Matching],
    budget: &Budget,
) -> Result<String> {
    let steps = &mut Steps::new(budget);
    let pairing = &each.first().ok_or_else(|| uncovered("a map without cases"))?.pairing;
    let game = Defined::new(stage_of(&pairing.stated)?, "", steps)?;
    let (given, within) = game.given_in(&pairing.case.scope, steps)?;
    let (mapped, cases) = cases(&game, &stated.map, each, steps)?;
    let mut statement = format!("{}{given}{mapped}", game.text());
    let (mut proof, mut others) = (game.everywhere(steps), Vec::<Defined>::new());
    let (mut parts, mut theorems, mut tests) = (Vec::new(), Vec::new(), Vec::new());
    for (number, case) in (1..).zip(&cases) {
        let count = case.heaps.value.len();
        if others.iter().all(|it| it.stage.heaps != count) {
            let prefix =
                if case.test.is_some() { format!("Other{count}.") } else { "Other.".into() };
            // The place of a refusal would be looked up in the first game's rules.
            let other = Defined::new(stage_of(&case.of.pairing.arenas[1])?, &prefix, steps);
            let other = other.map_err(|error| match error.place() {
                Some(_) => Error::not_applicable(error.message()),
                None => error,
            })?;
            let Start { text, arguments, .. } = start(&game, &other, &case.heaps.value, steps)?;
            statement += &format!("\n{}", other.enclosed(&(other.text() + &text)));
            statement += &format!(
                "def Same{} (p : Position) (heaps : List Int) : Prop :=\n  \
                 let q := {prefix}start heaps{arguments}\n  \
                 {prefix}legal q ∧ Ends Move p ∧ Ends {prefix}Move q ∧\n  \
                 (Lost Move loses p ↔ Lost {prefix}Move {prefix}loses q)\n",
                suffix(&other),
            );
            proof += &other.everywhere(steps);
            others.push(other);
        }
        let other = others.iter().find(|it| it.stage.heaps == count).expect("it was just added");
        let (mut condition, mut within) = (String::new(), within.clone());
        if let Some(test) = &case.test {
            condition = format!(" && {}", test.atom());
            within = steps.join(AND, &within, &test.value)?;
            tests.push(test.clone());
        }
        let same = format!("Same{} p {}", suffix(other), case.heaps.atom());
        parts.push(format!("∀ p, legal p && given p{condition} → {same}"));
        let (text, theorem) = case.proof([&game, other], &number.to_string(), &within, steps)?;
        proof += &text;
        theorems.push(theorem);
    }
    if !tests.is_empty() {
        let some = game.stage.reader(steps, &game.position).connect_all(OR, tests)?;
        parts.push(format!("∀ p, legal p && given p → {}", some.text));
        let covered = steps.implies(&within, &some.value)?;
        let covered = Frame(vec![&game]).always(steps, &covered, "the cases are all there are")?;
        theorems.push(format!("all_follow <| {covered}"));
    }
    let (parts, theorems) = match &parts[..] {
        [only] => (only.clone(), theorems.concat()),
        _ => (format!("({})", parts.join(") ∧\n  (")), format!("⟨{}⟩", theorems.join(",\n  "))),
    };
    statement += &format!("def Statement : Prop := {parts}\n");
    proof += &format!("theorem claim : Statement :=\n  {theorems}\n");
    super::file(&statement, include_str!("checker/Matching.lean"), steps, &proof)
}

/// The number of heaps, if the name of the game has it.
fn suffix(other: &Defined) -> &str {
    other.prefix.trim_matches(|it: char| !it.is_numeric())
}

/// The definitions of the map, and those of its cases that have positions.
fn cases<'a>(
    game: &Defined,
    map: &str,
    each: &[&'a Matching],
    steps: &mut Steps,
) -> Result<(String, Vec<Case<'a>>)> {
    let items = read_items(map, &game.stage.game.setup.rules, game.stage.heaps)?;
    let mut items = items.kind.items().ok_or_else(|| uncovered("this map"))?.clone();
    let (mut reader, mut flags) = (game.stage.reader(steps, &game.position), None);
    let mut text = comment(&format!("map: {map}"));
    if let Items::Generated(generator) = &mut items
        && let Some(filter) = generator.filter.take()
    {
        let body = std::mem::replace(&mut generator.body, filter);
        let kept = reader.unfiltered(&Items::Generated(generator.clone()), "")?;
        text += &format!("def keeps (p : Position) : List Int := {}\n", kept.text);
        (generator.body, flags) = (body, Some(kept.value));
    }
    let heaps = reader.unfiltered(&items, "")?;
    text += &format!("def image (p : Position) : List Int := {}\n", heaps.text);
    let Some(flags) = flags else {
        let heaps = Said::new(Level::Call, "image p", heaps.value);
        return Ok((text, vec![Case { of: each[0], test: None, heaps }]));
    };
    let mut cases = Vec::new();
    for &of in each {
        let (stated, here) = (&of.pairing.stated, [&game.position[..]]);
        let inside =
            Frame(vec![game]).set(&stated.given, &stated.tracks(), steps)?.has(steps, &here)?;
        if steps.is_always(&inside, false) {
            continue;
        }
        let (mut reader, mut tests, mut kept) = (game.stage.reader(steps, here[0]), vec![], vec![]);
        for (at, flag) in flags.iter().enumerate() {
            let flag = Said::new(Level::Atom, format!("(keeps p)⟦{at}⟧"), flag.clone());
            let test = reader.compare(&flag, syntax::Comparison::Unequal, &Said::literal(0))?;
            let keeps = reader.steps.implies(&inside, &test.value)?;
            if reader.steps.is_always(&keeps, true) {
                kept.push((format!("(image p)⟦{at}⟧"), heaps.value[at].clone()));
                tests.push(test);
            } else {
                tests.push(reader.compare(&flag, syntax::Comparison::Equal, &Said::literal(0))?);
            }
        }
        let (texts, values): (Vec<_>, _) = kept.into_iter().unzip();
        let heaps = Said::new(Level::Atom, format!("[{}]", texts.join(", ")), values);
        cases.push(Case { of, test: Some(reader.connect_all(AND, tests)?), heaps });
    }
    Ok((text, cases))
}

/// The other game's start: its definition, its arguments after the heaps, and its coordinates.
struct Start {
    text: String,
    arguments: String,
    image: Vec<Number>,
}

fn start(game: &Defined, other: &Defined, heaps: &[Number], steps: &mut Steps) -> Result<Start> {
    let (ours, theirs, mut image) = (&game.stage, &other.stage, heaps.to_vec());
    image.resize(theirs.fields.len(), Number::of(0));
    let field = |at| if at < theirs.heaps { format!("heaps⟦{at}⟧") } else { "0".into() };
    let fields = Vec::from_iter((0..image.len()).map(field)).join(", ");
    let mut body = format!("  let p : Position := ⟨{fields}⟩\n");
    let (mut parameters, mut arguments) = (String::new(), String::new());
    // The open parameters and the Nim heap are ours. Each other state starts from those, from the
    // heaps, and from the states before it.
    let mut extras = Vec::from_iter(theirs.game.extras_as_written().into_iter().enumerate());
    let shared = |extra: usize| {
        let name = &theirs.game.setup.rules.states.get(extra)?.rule.name.text;
        let is_shared = theirs.game.nim_heap() == Some(extra) || name.contains(' ');
        ours.game.setup.rules.state(name).filter(|_| is_shared).map(|it| ours.heaps + it)
    };
    extras.sort_by_key(|it| shared(it.0).is_none());
    for (extra, (_, own)) in extras {
        let field = &theirs.fields[theirs.heaps + extra];
        let own = match shared(extra) {
            Some(at) => {
                parameters += &format!(" ({field} : Int)");
                arguments += &format!(" p.{}", ours.fields[at]);
                Said::new(Level::Atom, field, game.position[at].clone())
            }
            None => theirs.reader(steps, &image).number(&own)?,
        };
        body += &format!("  let p := {{ p with {field} := {} }}\n", own.text);
        image[theirs.heaps + extra] = own.value;
    }
    let text = format!("def start (heaps : List Int){parameters} : Position :=\n{body}  p\n");
    Ok(Start { text, arguments, image })
}

impl Case<'_> {
    /// The declarations for this case, and the proof of its part of the statement.
    fn proof(
        &self,
        [game, other]: [&Defined; 2],
        label: &str,
        within: &Truth,
        steps: &mut Steps,
    ) -> Result<(String, String)> {
        let (of, image) = (self.of, start(game, other, &self.heaps.value, steps)?.image);
        let first = Certificate::new(game, label, of.sides[0].known(), steps)?;
        let second = Certificate::new(other, label, of.sides[1].known(), steps)?;
        let mut text = first.outcomes(steps)? + &second.outcomes(steps)?;
        let tracks = |side: usize| {
            of.pairing.arenas[side].tracks().into_iter().map(move |it| paired(side, it))
        };
        let tracks = Vec::from_iter(tracks(0).chain(tracks(1)));
        let shadow = Frame(vec![game, other]).set(&of.shadows, &tracks, steps)?;
        let name = format!("matching{label}");
        text += &outcomes(&name, [&first, &second], &shadow, steps)?;

        let (legal, is_shadow) =
            (other.is_legal(steps, &image)?, shadow.has(steps, &[&game.position, &image])?);
        let right = steps.join(AND, &legal, &is_shadow)?;
        let confirms = steps.implies(within, &right)?;
        let confirms = Frame(vec![game]).always(steps, &confirms, "each image is a shadow")?;
        Ok((text, format!("{name}.proves {name}_right <| {confirms}")))
    }
}

/// The matching, and the theorem that shadows have the same outcome.
fn outcomes(
    own: &str,
    sides: [&Certificate; 2],
    shadow: &Set,
    steps: &mut Steps,
) -> Result<String> {
    let (frame, here) =
        (Frame(sides.map(|it| it.game).into()), sides.map(|it| &it.game.position[..]));
    // That a set has the pair, after one side has gone to `next`.
    let after = |steps: &mut Steps, set: &Set, side: usize, next: &[Number]| {
        set.has(steps, &if side == 0 { [next, here[1]] } else { [here[0], next] })
    };
    let both = |steps: &mut Steps, how, each: &dyn Fn(&mut Steps, usize) -> Result<Truth>| {
        let (first, second) = (each(steps, 0)?, each(steps, 1)?);
        steps.join(how, &first, &second)
    };
    let is_shadow = shadow.has(steps, &here)?;
    // The shadows whose positions are in these two sets.
    let within = |steps: &mut Steps, sets: [&Set; 2]| {
        (0..2).try_fold(is_shadow.clone(), |all, at| {
            sets[at].has(steps, &[here[at]]).and_then(|it| steps.join(AND, &all, &it))
        })
    };
    let [a, b] = sides;
    let inside = within(steps, [&a.region, &b.region])?;
    let inside = steps.implies(&is_shadow, &inside)?;
    let known = within(steps, [&a.known, &b.known])?;
    let unsettled = steps.without(&is_shadow, &known)?;
    let lost = [within(steps, [&a.lost, &b.known])?, within(steps, [&a.known, &b.lost])?];
    let same = steps.join(SAME, &lost[0], &lost[1])?;
    let normal = both(steps, AND, &|steps, at| sides[at].is_normal(steps))?;
    let agrees = steps.without(&unsettled, &normal).and_then(|it| steps.without(&same, &it))?;

    let is_near = |steps: &mut Steps| {
        both(steps, OR, &|steps, at| {
            sides[at].game.has_move(steps, &|steps, next| {
                after(steps, shadow, at, next)
                    .and_then(|it| steps.join(AND, &sides[at].care.value, &it))
            })
        })
    };
    // Where all outcomes are known, no move needs a copy.
    let is_near = (!steps.is_always(&unsettled, false)).then(|| is_near(steps)).transpose()?;
    let near = is_near.as_ref().map(|it| frame.sealed(it, steps)).transpose()?;
    let returns = match near.as_ref().zip(is_near) {
        Some((near, is_near)) => {
            near.has(steps, &here).and_then(|it| steps.implies(&it, &is_near))?
        }
        None => Truth::Constant(true),
    };
    let [first, second] = [0, 1].map(|at| {
        let Certificate { game, known, lost, .. } = sides[at];
        let unmatched = game.has_move(steps, &|steps, next| {
            let near = near
                .as_ref()
                .map_or(Ok(Truth::Constant(false)), |it| after(steps, it, at, next))?;
            let far = steps.without(&unsettled, &near)?;
            let (known, lost) = (known.has(steps, &[next])?, lost.has(steps, &[next])?);
            steps.without(&known, &lost).and_then(|won| steps.without(&far, &won))
        })?;
        steps.not(&unmatched)
    });
    let duties = [
        ("inside", inside),
        ("agrees", agrees),
        ("returns", returns),
        ("first", first?),
        ("second", second?),
    ];

    let mut text = format!(
        "noncomputable def {own} : Matching {} {} where\n  shadow p q := {}\n  near p q := {}\n",
        a.term(),
        b.term(),
        shadow.cited(steps)?,
        near.map_or(Ok("false".into()), |it| it.cited(steps))?,
    );
    let mut theorems = format!("{} {}", a.theorem(), b.theorem());
    for (name, duty) in duties {
        let proof = frame.always(steps, &duty, "the moves match")?;
        text += &format!("theorem {own}_{name} : ∀ p q, {own}.{name} p q = true :=\n  {proof}\n");
        theorems += &format!(" {own}_{name}");
    }
    Ok(text + &format!("theorem {own}_right : {own}.Right :=\n  {own}.outcomes {theorems}\n"))
}
