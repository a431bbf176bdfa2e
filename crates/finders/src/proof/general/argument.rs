//! All that has to be shown for a general theorem, as a list of things that never happen.

use super::choice::{Clue, Stage};
use super::descent::Descent;
use super::frame::{Frame, touched_symbols};
use super::model::{Model, Step};
use super::sentence::{Sentence, translated, variable};
use super::symbol::{Part, Symbol};
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use bouton_rules::term::{Term, Var, implies};
use bouton_rules::{Error, Result};

#[derive(Debug)]
pub(super) struct Argument {
    pub frame: Frame,
    pub duties: Vec<Duty>,
    /// Over `Part::Whole`: the statement's positions, the proof's, and those called lost.
    pub scope: Sentence,
    pub region: Sentence,
    pub lost: Sentence,
    /// For each step, its moves to lost positions.
    pub wins: Vec<Sentence>,
    /// How to find one.
    pub stages: Vec<Stage>,
}

/// Something that must be impossible.
#[derive(Debug)]
pub(super) struct Duty {
    /// Reads like "a move leads from one lost position to another".
    pub about: String,
    pub breach: Sentence,
    /// Whether a proof about more positions might do without it.
    pub is_closure: bool,
}

/// A duty that the automata could not discharge. Profiles forget things, so the claim may yet hold.
pub(super) struct Doubt {
    pub reason: Error,
    pub is_closure: bool,
    /// Values of the parameters at which it arises.
    pub params: Vec<Int>,
}

/// The sentences about one position.
struct Builder {
    frame: Frame,
    duties: Vec<Duty>,
    legal: Sentence,
    region: Sentence,
    /// In the region, with no ending.
    playing: Sentence,
    lost: Sentence,
    /// For each step.
    moves: Vec<Sentence>,
}

impl Argument {
    /// Chooses the possible profiles and the descent; nothing is proved until [`Self::check`].
    pub fn new(model: Model, budget: &Budget) -> Result<Self> {
        let [legal, region, playing, lost] = [(); 4].map(|()| Sentence::constant(true));
        let frame = Frame::new(model, budget)?;
        let mut builder =
            Builder { frame, duties: vec![], legal, region, playing, lost, moves: vec![] };
        builder.profiles()?;
        let scope = builder.positions()?;
        builder.moves(budget)?;
        let (wins, stages) = builder.outcomes()?;
        let Builder { frame, duties, region, lost, .. } = builder;
        let region = region & frame.possible.clone();
        Ok(Self { frame, duties, scope, region, lost, wins, stages })
    }

    /// Nothing if the theorem is proved.
    pub fn check(&self, params: usize, budget: &Budget) -> Result<Option<Doubt>> {
        for (done, duty) in self.duties.iter().enumerate() {
            budget.report("proving", done as u64, Some(self.duties.len() as u64));
            let breaches = duty.breach.automaton(budget)?;
            if breaches.is_empty() {
                continue;
            }
            let mut tracks = Vec::from_iter(duty.breach.tracks());
            tracks.sort_by_key(|&it| !matches!(Symbol::numbered(variable(it)), Symbol::Param(_)));
            let least = breaches.least(&[], &tracks, budget)?.unwrap_or_default();
            let mut values = self.frame.division.slots();
            tracks
                .iter()
                .zip(least)
                .for_each(|(&track, value)| values.now[variable(track)] = value);
            let value = |param| self.frame.division.decode(Symbol::Param(param), &mut values);
            let reason = format!("the prover cannot rule out that {}", duty.about);
            let (reason, params) = (Error::nothing_found(reason), (0..params).map(value).collect());
            return Ok(Some(Doubt { reason, is_closure: duty.is_closure, params }));
        }
        Ok(None)
    }
}

impl Builder {
    fn forbid(&mut self, about: impl Into<String>, breach: Sentence) -> Result<()> {
        let breach = self.frame.somewhere(breach)?;
        if !breach.is_false() {
            self.duties.push(Duty { about: about.into(), breach, is_closure: false });
        }
        Ok(())
    }

    /// That profiles exist, that all are among the possible ones, and that signs are inherited.
    fn profiles(&mut self) -> Result<()> {
        for field in self.frame.model.profile.fields.clone() {
            let natural =
                Term::all(field.item_of(0).into_iter().map(|it| it.at_least(Term::FALSE)));
            let natural = self.frame.division.guarded(&natural, "an aggregate")?;
            let breach = (natural.fault | !natural.meaning) & self.frame.setting(1)?;
            self.forbid(format!("some heap gives `{}` no value", field.text), breach)?;
        }
        let frame = &self.frame;
        let missing = frame.one_more(&frame.possible)? & !frame.possible.clone();
        self.forbid("some heaps have a profile that is not listed", missing)?;
        for (at, sign) in self.frame.signs() {
            let (frame, clue) = (&self.frame, Clue::Field(at, sign));
            let field = &frame.model.profile.fields[at];
            let shows = |columns: Vec<Term>| frame.division.holds(&field.shows(sign, &columns));
            let owners = shows(field.terms(Part::Rest))?
                | frame.division.holds(&frame.points_to(clue, 0))?;
            let appears = frame.add() & shows(field.terms(Part::Whole))? & !owners;
            let breach = shows(vec![Term::FALSE; field.columns.len()])? | appears;
            self.forbid(format!("no single heap accounts for `{}`", field.text), breach)?;
        }
        Ok(())
    }

    /// The meaning of a condition, which must have a value wherever `within` holds.
    fn defined(&mut self, term: &Term, source: &str, within: &Sentence) -> Result<Sentence> {
        let guarded = self.frame.division.guarded(term, source)?;
        let breach = guarded.fault & within.clone() & self.frame.possible.clone();
        self.forbid(format!("{source} has no value at some position"), breach)?;
        Ok(guarded.meaning)
    }

    /// Returns the positions that the statement speaks of.
    fn positions(&mut self) -> Result<Sentence> {
        let model = &self.frame.model;
        let Model { require, ended, ended_lost, scope, claim, region, lost, .. } = model;
        let [require, ended, ended_lost, scope, claim, region, lost] =
            [require, ended, ended_lost, scope, claim, region, lost].map(Term::clone);
        let facts = self.frame.division.holds(&model.facts)?;
        let legal = self.defined(&require, "`require`", &facts)? & facts;
        let legal = legal.named("legal", "What every position satisfies.");
        let scope = self.defined(&scope, "the given condition", &legal)?;
        let scope = (scope & legal.clone()).named("given", "The positions spoken of.");
        let region = self.defined(&region, "the given condition", &legal)? & legal.clone();
        let region = region.named("region", "Play stays among these, as is checked below.");
        let claim = self.defined(&claim, "the claim", &scope)?;
        let claim = claim.named("claim", "Said to hold exactly when lost.");
        let lost = self.defined(&lost, "the claim", &region)? & legal.clone();
        let lost = lost.named("lost", "The lost positions of the region, as is checked below.");
        let ended = self.defined(&ended, "an ending", &region)?.named("ended", "An ending holds.");
        let ended_lost = self.frame.division.guarded(&ended_lost, "an ending")?.meaning;

        let possible = self.frame.possible.clone();
        let differs = |it: Sentence| (lost.clone() & !it.clone()) | (!lost.clone() & it);
        let scope = scope & possible.clone();
        let unsettled = scope.clone() & (!region.clone() | differs(claim));
        self.forbid("the claim differs from what is shown", unsettled)?;
        let misjudged =
            Sentence::all([ended.clone(), region.clone(), possible, differs(ended_lost)]);
        self.forbid("an ending contradicts the claim", misjudged)?;
        self.playing = (region.clone() & !ended).named("playing", "In the region, and not over.");
        (self.legal, self.region, self.lost) = (legal, region, lost);
        Ok(scope)
    }

    /// Holds where such a move may be about to be made.
    fn start_of(&self, step: &Step, position: &Sentence) -> Result<Sentence> {
        Ok(self.frame.before(position, step.touched)? & self.frame.setting(step.touched)?)
    }

    /// That moves are well defined, finitely many, stay in the region and cannot go on for ever.
    fn moves(&mut self, budget: &Budget) -> Result<()> {
        let (steps, mut starts) = (self.frame.model.steps.clone(), Vec::new());
        for step in &steps {
            let (frame, line) = (&self.frame, step.line);
            let start = self.start_of(step, &self.playing)?.named("start", "Before a move.");
            let guarded =
                frame.division.guarded(&step.condition, &format!("line {line} of the rules"))?;
            let made = frame.across(&guarded.meaning, step)?;
            let made = frame.division.exists(&step.counters, made)?;
            let made = made.named("move", format!("From line {line}."));
            let fault = frame.across(&guarded.fault, step)? & start.clone();
            let outside = frame.after(&(self.legal.clone() & !self.region.clone()), step)?;
            let endless = self.endless(step, &made)? & start.clone();
            self.forbid(format!("line {line} of the rules has no value at some position"), fault)?;
            let earlier = self.duties.len();
            let leaves = Sentence::all([outside, made.clone(), start.clone()]);
            self.forbid("play leaves the positions of the claim", leaves)?;
            self.duties[earlier..].iter_mut().for_each(|duty| duty.is_closure = true);
            self.forbid(format!("line {line} of the rules gives infinitely many moves"), endless)?;
            starts.push(start);
            self.moves.push(made);
        }
        let descents = Descent::all(&self.frame.model);
        for (tried, &descent) in descents.iter().enumerate() {
            let (earlier, mut holds) = (self.duties.len(), true);
            for ((step, start), made) in steps.iter().zip(&starts).zip(self.moves.clone()) {
                let lowers =
                    self.frame.division.holds(&descent.lowered(&self.frame.model, step))?;
                let lands = self.frame.after(&self.legal, step)?;
                let about =
                    format!("A move from line {} does not {}.", step.line, descent.wording());
                let breach =
                    Sentence::all([made, !lowers, start.clone(), lands]).named("stalls", about);
                self.forbid("some play never ends", breach)?;
            }
            for duty in &self.duties[earlier..] {
                holds = holds && duty.breach.automaton(budget)?.is_empty();
            }
            if holds || tried + 1 == descents.len() {
                break;
            }
            self.duties.truncate(earlier);
        }
        Ok(())
    }

    /// That a heap or state after the move can be any size. Such rules are bad input. This also
    /// catches a prime that only some parameters or numbers of heaps reach: for the others the heap
    /// stays, whereas here it would be free.
    fn endless(&self, step: &Step, made: &Sentence) -> Result<Sentence> {
        let (division, results) = (&self.frame.division, step.results());
        let sizes = step.shifts.iter().map(|shift| shift.from);
        let before = sizes.chain(step.changes.iter().copied().map(Symbol::Now));
        let all = Term::sum(before.map(Symbol::term));
        let is_small = |it: &&Symbol| {
            !step.condition.can_fail() && implies(&step.condition, &all.clone().at_least(it.term()))
        };
        let open = results.iter().filter(|it| !is_small(it)).flat_map(|&it| division.variables(it));
        let large = Term::any(open.map(|it| Symbol::Mark.term().less_than(Var::Now(it).into())));
        let exceeded =
            division.exists(&results, translated(&large, "a move")?.meaning & made.clone())?;
        Ok(!division.exists(&[Symbol::Mark], !exceeded)?)
    }

    /// For each step, its moves that end in `goal`, and that there is one.
    fn reaching(&self, goal: &Sentence, aim: &str) -> Result<(Vec<Sentence>, Vec<Sentence>)> {
        let each = self.frame.model.steps.iter().zip(&self.moves).map(|(step, made)| {
            let about = format!("From line {}, {aim}.", step.line);
            let moves = (self.frame.after(goal, step)? & made.clone()).named("reach", about);
            let exists = self.frame.division.exists(&step.results(), moves.clone())?;
            Ok((moves, exists.named("can", format!("There is {aim} from line {}.", step.line))))
        });
        each.collect()
    }

    /// That a position is called lost exactly when no move leads to one that is.
    fn outcomes(&mut self) -> Result<(Vec<Sentence>, Vec<Stage>)> {
        let (wins, can_win) = self.reaching(&self.lost, "a winning move")?;
        let [lost, won] =
            [self.lost.clone(), !self.lost.clone()].map(|it| self.playing.clone() & it);
        for (step, can_win) in self.frame.model.steps.clone().iter().zip(&can_win) {
            let about =
                format!("line {} leads from one position called lost to another", step.line);
            self.forbid(about, can_win.clone() & self.start_of(step, &lost)?)?;
        }
        let stages = self.frame.stages(&can_win, "a winning move")?;
        let [lost, won] =
            [lost, won].map(|it| Ok(self.frame.before(&it, 0)? & self.frame.setting(0)?));
        let mut helpless = won? & !stages[0].succeeds.clone();
        if self.frame.model.misere {
            let (_, can_move) = self.reaching(&self.legal, "a move")?;
            helpless = helpless & self.may_blunder(&can_move, &stages)?;
            let stuck = !self.frame.stages(&can_move, "a move")?.remove(0).succeeds;
            self.forbid("a position called lost has no move, and so is won", lost? & stuck)?;
        }
        self.forbid("a position called won has no move to one called lost", helpless)?;
        Ok((wins, stages))
    }

    /// False only if every move is on a single heap in which there is also a winning move. A misère
    /// position is then won, whether it has a move or not.
    fn may_blunder(&self, can_move: &[Sentence], stages: &[Stage]) -> Result<Sentence> {
        let each = stages.iter().enumerate().map(|(touched, stage)| {
            let mut moves = self.frame.on_chosen(can_move, touched);
            if touched == 1 {
                moves = moves & !stage.succeeds.clone();
            }
            (0..touched).rev().try_fold(moves, |later, heap| {
                let with_heap = self.frame.singled_out(heap, later)?;
                self.frame.division.exists(&touched_symbols(heap..heap + 1), with_heap)
            })
        });
        each.collect::<Result<Vec<_>>>().map(Sentence::any)
    }
}
