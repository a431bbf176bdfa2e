use std::sync::{Arc, Mutex};

use super::*;
use bouton_rules::{Error, ErrorKind, Limits, Shortage};

/// The methods that are tried for a position, with their shares, and how it ends.
fn tried(
    reply: impl Fn(Solving, &Budget) -> Result<Option<()>>,
) -> (Vec<(Solving, u64)>, Result<()>) {
    let (budget, mut seen) = (Budget::new(&Limits::default()), Vec::new());
    let plan = Plan::for_position(PositionFacts { heaps: 2, ..PositionFacts::default() });
    let end = plan.run(&budget, |step, share| {
        seen.push((step.method, share.work_left()));
        reply(step.method, share)
    });
    (seen, end.and_then(|end| end.map_err(|stops| stops.most_useful(&[], &budget).1)))
}

#[test]
fn an_error_that_is_no_stop_ends_the_plan() {
    let (seen, end) = tried(|method, _| match method {
        Solving::Sequence => Err(Error::bad_input("a fault")),
        _ => Ok(None),
    });
    assert_eq!(seen.last().unwrap().0, Solving::Sequence);
    assert_eq!(end.unwrap_err().kind(), ErrorKind::BadInput);
}

#[test]
fn a_method_that_does_not_apply_or_fit_is_not_tried_again_with_more_work() {
    let tables = |reason: fn(&'static str) -> Error| {
        let (seen, _) =
            tried(|it, _| if it == Solving::Table { Err(reason("no")) } else { Ok(None) });
        seen.iter().filter(|(method, _)| *method == Solving::Table).count()
    };
    let outgrown = |text| Error::too_large(text).short_of(Shortage::Memory(None));
    assert_eq!((tables(Error::not_applicable), tables(outgrown)), (1, 1));
    assert!(tables(Error::too_large) > 1);
}

#[test]
fn an_estimate_of_much_work_spares_the_brief_tries_but_not_the_last() {
    let (seen, _) = tried(|method, _| match method {
        Solving::Search => Err(Budget::beyond_share().short_of(Shortage::Work(Some(1 << 36)))),
        _ => Ok(None),
    });
    let searches = Vec::from_iter(seen.iter().filter(|it| it.0 == Solving::Search).map(|it| it.1));
    assert!(matches!(searches[..], [_, Limits::DEFAULT_WORK]), "{searches:?}");
}

#[test]
fn what_a_share_lacked_is_no_reason_for_a_refusal() {
    let (_, end) = tried(|method, share| match method {
        Solving::Table => share.afford("a table", 1e12, 0.0).map(Some),
        Solving::Search => Err(Budget::beyond_share().short_of(Shortage::Work(Some(0)))),
        _ => Ok(None),
    });
    assert!(end.unwrap_err().message().starts_with("a table would need"));
}

#[test]
fn a_long_search_goes_before_a_longer_table_but_not_before_a_refusal() {
    let longest_search = |steps| {
        let (seen, _) = tried(|method, share| match method {
            Solving::Table => share.afford("a table", 0.0, steps).map(Some),
            _ => Ok(None),
        });
        seen.iter().filter(|it| it.0 == Solving::Search).map(|it| it.1).max().unwrap()
    };
    assert!((20_000_000_000..30_000_000_000).contains(&longest_search(1e11)));
    assert_eq!(longest_search(1e13), 2 * effort::EXTRA);
}

#[test]
fn a_formula_for_the_values_goes_before_a_long_list_of_them_but_not_before_a_short_one() {
    let answering = |steps, splits| {
        let facts = PositionFacts { heaps: 2, are_independent: true, splits, ..Default::default() };
        let budget = Budget::new(&Limits::default());
        let end = Plan::for_position(facts).run(&budget, |step, share| match step.method {
            Solving::Sequence => share.afford("values", 0.0, steps).map(|()| Some(step.method)),
            Solving::Values => share.afford("a formula", 0.0, 3e8).map(|()| Some(step.method)),
            _ => Ok(None),
        });
        end.unwrap().ok()
    };
    for splits in [false, true] {
        assert_eq!(answering(2e11, splits), Some(Solving::Values));
        assert_eq!(answering(3e9, splits), Some(Solving::Sequence));
    }
}

#[test]
fn a_refusal_by_estimate_cuts_the_search_short_and_the_least_raise_is_advised() {
    let (seen, end) = tried(|method, share| match method {
        Solving::Strip => share.afford("strips", 1e15, 0.0).map(Some),
        Solving::Table => share.afford("a table", 5e9, 0.0).map(Some),
        _ => Ok(None),
    });
    assert_eq!(seen.last(), Some(&(Solving::Search, 2 * effort::EXTRA)));
    assert_eq!(end.unwrap_err().shortage(), Some(Shortage::Memory(Some(5_000_000_000))));
}

#[test]
fn a_refusal_counts_the_work_that_is_already_spent() {
    let budget = Budget::new(&Limits::default().with_work(1_000_000_000));
    let refusal = |steps| budget.afford("this", 0.0, steps).unwrap_err().message().to_owned();
    assert!(refusal(1.01e9).contains("would need about 1.1e9"));
    budget.spend(600_000_000).unwrap();
    assert_eq!(refusal(9e8), "this would need about 1.5e9 steps of work; the limit is 1e9 steps");
    budget.spend(399_999_900).unwrap();
    assert_eq!(refusal(834.0), "the work limit of 1e9 steps ran out");
}

#[test]
fn the_log_shows_the_plan_and_how_each_step_ended() {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let heard = lines.clone();
    let limits =
        Limits::default().with_log(move |line| heard.lock().unwrap().push(line.to_owned()));
    let end = Plan::for_entry(false).run(&Budget::new(&limits), |step, share| {
        share.spend(7)?;
        Ok((step.method == Solving::Sequence).then_some(()))
    });
    assert!(matches!(end, Ok(Ok(()))));
    let expected = [
        "plan to fill in an entry: theorem, values of single heaps, search",
        "  theorem: nothing, 7 steps",
        "  values of single heaps: answered, 7 steps",
    ];
    assert_eq!(*lines.lock().unwrap(), expected);
}

#[test]
fn a_job_that_was_expected_to_fit_may_run_over() {
    let step = Budget::new(&Limits::default()).step(4000, 1000);
    assert_eq!(step.afford("this", 0.0, 1500.0).unwrap_err().stop(), Some(Stop::Share));
    step.afford("this", 0.0, 900.0).unwrap();
    step.spend(3000).unwrap();
    assert!(step.spend(3000).is_err());
}

#[test]
fn an_aside_keeps_to_its_amount_and_leaves_the_rest() {
    let budget = Budget::new(&Limits::default().with_work(1000));
    let left = |share: &Budget| Ok(share.work_left());
    assert_eq!(Aside::new("look", 800).or_one_part_in(2).run(&budget, left), Ok(500));
    let mut aside = Aside::new("look", 100);
    assert_eq!(aside.attempt(&budget, |share| share.spend(101)), Ok(None));
    aside.draw(&budget, |share| share.spend(30)).unwrap();
    budget.spend(500).unwrap();
    assert_eq!(aside.draw(&budget, left), Ok(70));
}

#[test]
fn more_work_is_not_advised_for_a_step_whose_share_is_fixed() {
    let budget = Budget::new(&Limits::default());
    let shortage = |share| {
        let step = Step::new(Solving::Table, Role::Attempt).within(share);
        let end = Plan::new("try", [(true, step)])
            .run(&budget, |_, share| share.afford("this", 0.0, 1e12).map(Some));
        end.unwrap().unwrap_err().last().shortage()
    };
    assert_eq!(shortage(ALL), Some(Shortage::Work(Some(1_000_000_000_000))));
    assert_eq!(shortage(effort::FULL), None);
}
