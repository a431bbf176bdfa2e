//! The declarations of a proof: tables, the checks that relate them, and what each table decides.
//!
//! A [`Truth`] stands for a `Test` of `checker/Logic.lean`, said of some variables, and a [`Number`]
//! for a `Fun`. Lean accepts a file only if their values unfold to the text of the statement. So
//! nothing is simplified here that Lean would not find by evaluation: `false && x` is `false`, but
//! `x + 0` is not `x`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::detours::Hard;
use super::table::{self, Minimised, Table, too_long, tree};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;

/// What one declaration costs Lean, in transitions.
const WORK_PER_DECLARATION: u64 = 30;

pub(super) type Variable = usize;
/// The place of a declaration, which is also in its name.
pub(super) type Id = usize;

/// A test or a function, with the variable on each track that it reads.
#[derive(Clone, PartialEq)]
pub(super) struct Applied {
    pub fact: Id,
    pub table: Id,
    pub variables: Vec<Variable>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Truth {
    Constant(bool),
    Of(Applied),
}

#[derive(Clone, PartialEq)]
pub(super) enum Number {
    Constant(Int),
    Variable(Variable),
    Of(Applied),
    Hard(Rc<Hard>),
}

impl Applied {
    /// Its variables, as a list in Lean.
    pub fn arguments(&self) -> String {
        format!("[{}]", Vec::from_iter(self.variables.iter().map(|it| format!("v{it}"))).join(", "))
    }
}

/// The words of a text, and the single characters between them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |it: char| !it.is_alphanumeric() && it != '_';
    text.split_inclusive(is_gap)
        .flat_map(move |it| <[_; 2]>::from(it.split_at(it.trim_end_matches(is_gap).len())))
}

/// The number in a word like `v7` or `r12`.
fn numbered(word: &str, letter: char) -> Option<usize> {
    word.strip_prefix(letter)?.parse().ok()
}

fn mentioned(text: &str, letter: char) -> Vec<usize> {
    words(text).filter_map(|word| numbered(word, letter)).collect()
}

/// Whether a table decides a test, or is the graph of a function.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Test,
    Fun,
}

/// A function of two truths, as Lean writes it.
#[derive(Clone, Copy)]
pub(super) struct Connective(&'static str, fn(bool, bool) -> bool);

pub(super) const AND: Connective = Connective("and", |a, b| a && b);
pub(super) const OR: Connective = Connective("or", |a, b| a || b);
pub(super) const SAME: Connective = Connective("(· == ·)", |a, b| a == b);
const UNLESS: Connective = Connective("(!· && ·)", |a, b| !a && b);

impl Connective {
    pub fn is_and(self) -> bool {
        self.0 == AND.0
    }
}

/// The tracks on which a table is read, and how the checker's lemma writes them.
struct Tracks(Vec<usize>, String);

struct Declaration {
    text: String,
    needs: Vec<Id>,
    work: u64,
}

pub(super) struct Steps<'a> {
    pub budget: &'a Budget,
    /// What some numbers are written as multiples of.
    pub divisor: Option<Number>,
    /// Whether a declaration needs `checker/Detours.lean`.
    pub has_detours: bool,
    declarations: Vec<Declaration>,
    tables: FxHashMap<Id, Rc<Table>>,
    table_ids: FxHashMap<Rc<Table>, Id>,
    /// The size of each table's diagram.
    nodes: FxHashMap<Id, u64>,
    /// By its text, each declaration that is no table, with the table that it is about.
    known: FxHashMap<String, (Id, Id)>,
    /// What the theorems at the end of the file refer to.
    roots: Vec<Id>,
    variables: usize,
    work: u64,
    bytes: u64,
}

impl Tracks {
    fn of(wanted: &[Variable], among: &[Variable]) -> Self {
        let place = |it| among.iter().position(|other| other == it).expect("it has a track");
        let places = Vec::from_iter(wanted.iter().map(place));
        let text = format!("{places:?}");
        Self(places, text)
    }

    fn behind(self, count: usize) -> Self {
        Self(self.0.iter().map(|it| it + count).collect(), format!("(behind {count} {})", self.1))
    }

    /// For a function whose value is on the first of so many tracks in front.
    fn graph(self, count: usize) -> Self {
        let Self(places, text) = self.behind(count);
        Self([vec![0], places].concat(), format!("(0 :: {text})"))
    }

    fn around(self) -> Self {
        let places = self.0.iter().map(|&it| if it == 0 { 0 } else { it + 1 });
        Self([1].into_iter().chain(places).collect(), format!("(around {})", self.1))
    }

    /// All tracks of the result, and so many more.
    fn own(count: usize, more: usize) -> Self {
        Self((0..count + more).collect(), format!("({RESULT}.own {more})"))
    }
}

/// Stands for the name of a check's own table, which is not known beforehand.
const RESULT: &str = "RESULT";

/// Each once, in order of appearance. So the same step on other variables is the same text.
fn merged<'a>(lists: impl IntoIterator<Item = &'a Vec<Variable>>) -> Vec<Variable> {
    let all = Vec::from_iter(lists.into_iter().flatten().copied());
    all.iter().enumerate().filter(|&(at, it)| !all[..at].contains(it)).map(|it| *it.1).collect()
}

impl<'a> Steps<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let (declarations, tables, table_ids, nodes, known, roots) = Default::default();
        let (divisor, has_detours, variables, work, bytes) = Default::default();
        Self {
            budget,
            divisor,
            has_detours,
            declarations,
            tables,
            table_ids,
            nodes,
            known,
            roots,
            variables,
            work,
            bytes,
        }
    }

    pub fn variable(&mut self) -> Variable {
        self.variables += 1;
        self.variables
    }

    fn declare(&mut self, text: String, needs: &[Id], work: u64) -> Result<Id> {
        let work = work + WORK_PER_DECLARATION;
        self.work += work;
        self.bytes += text.len() as u64;
        self.budget.spend(1000 + 20 * text.len() as u64)?;
        self.budget.hold("a file for Lean", 3 * self.bytes)?;
        // Some of it will not be needed.
        if self.work > 2 * super::MAX_WORK {
            return Err(too_long());
        }
        self.declarations.push(Declaration { text, needs: needs.into(), work });
        Ok(self.declarations.len() - 1)
    }

    /// Declares a table as this term, with so many nodes.
    fn table_as(
        &mut self,
        table: Rc<Table>,
        (term, nodes): (String, u64),
        needs: &[Id],
    ) -> Result<Id> {
        let (id, states) = (self.declarations.len(), table.rows.len() as u64);
        self.bytes += states << table.tracks;
        self.tables.insert(id, table);
        self.nodes.insert(id, nodes);
        self.declare(format!("noncomputable def t{id} : Table := {term}"), needs, states)
    }

    pub fn table(&mut self, table: Table) -> Result<Id> {
        if let Some(&id) = self.table_ids.get(&table) {
            return Ok(id);
        }
        let table = Rc::new(table);
        let id = self.table_as(table.clone(), table.packed(), &[])?;
        self.table_ids.insert(table, id);
        Ok(id)
    }

    /// Declares that a new table satisfies `claim`, by this lemma and the labels.
    pub fn check(
        &mut self,
        (claim, lemma): (String, &str),
        needs: &[Id],
        machine: &dyn Fn(&Self) -> Result<Minimised>,
    ) -> Result<(Id, Id)> {
        self.budget.spend(1000)?;
        if let Some(&known) = self.known.get(&claim) {
            return Ok(known);
        }
        let Minimised { table, labels, work } = machine(self)?;
        let (table, id) = (self.table(table)?, self.declarations.len());
        let stated = format!("{claim} {RESULT}").replace(RESULT, &format!("t{table}"));
        let text = format!("theorem c{id} : {stated} := {lemma}\n  {}", tree(labels));
        let needs = [needs, &[table]].concat();
        let nodes: u64 = needs.iter().filter_map(|it| self.nodes.get(it)).sum();
        self.declare(text, &needs, work + nodes / 2)?;
        self.known.insert(claim, (id, table));
        Ok((id, table))
    }

    /// Declares the test or function that a term gives.
    pub fn fact(
        &mut self,
        kind: Kind,
        (term, needs): (String, &[Id]),
        table: Id,
        variables: Vec<Variable>,
    ) -> Result<Applied> {
        let kind = if kind == Kind::Test { "Test" } else { "Fun" };
        let (term, id) = (format!("{kind} t{table} := {term}"), self.declarations.len());
        if !self.known.contains_key(&term) {
            self.declare(
                format!("noncomputable def r{id} : {term}"),
                &[needs, &[table]].concat(),
                0,
            )?;
        }
        Ok(Applied { fact: self.known.entry(term).or_insert((id, table)).0, table, variables })
    }

    fn joins(
        &mut self,
        Connective(name, join): Connective,
        [(a, on_a), (b, on_b)]: [(Id, Tracks); 2],
        tracks: usize,
    ) -> Result<(Id, Id)> {
        let claim = format!("/- of {tracks} -/ Joins {name} t{a} {} t{b} {}", on_a.1, on_b.1);
        self.check((claim, "Joins.of"), &[a, b], &|this| {
            let operands = [(&*this.tables[&a], &on_a.0[..]), (&this.tables[&b], &on_b.0)];
            table::product(join, operands, tracks, this.budget)
        })
    }

    fn hides(&mut self, a: Id, on: &Tracks, tracks: usize) -> Result<(Id, Id)> {
        self.check((format!("Hides t{a} {}", on.1), "Hides.of"), &[a], &|this| {
            table::powerset((&this.tables[&a], &on.0), tracks, this.budget)
        })
    }

    /// A constant gets a table too.
    pub fn tested(&mut self, truth: &Truth) -> Result<Applied> {
        match truth {
            Truth::Of(applied) => Ok(applied.clone()),
            Truth::Constant(holds) => {
                let table = self.table(Table::constant(0, true))?;
                let all = self.fact(Kind::Test, (format!(".all t{table}"), &[]), table, vec![])?;
                if *holds { Ok(all) } else { self.complement(&all) }
            }
        }
    }

    fn complement(&mut self, &Applied { fact, table, ref variables }: &Applied) -> Result<Applied> {
        let term = format!("t{table}.not");
        if !self.known.contains_key(&term) {
            let (other, nodes) = (self.tables[&table].complement(), self.nodes[&table]);
            let id = self.table_as(other.into(), (term.clone(), nodes), &[table])?;
            self.known.insert(term.clone(), (id, id));
        }
        let table = self.known[&term].1;
        self.fact(Kind::Test, (format!("r{fact}.not"), &[fact]), table, variables.clone())
    }

    pub fn not(&mut self, truth: &Truth) -> Result<Truth> {
        Ok(match truth {
            Truth::Constant(holds) => Truth::Constant(!holds),
            Truth::Of(applied) => Truth::Of(self.complement(applied)?),
        })
    }

    pub fn join(&mut self, connective: Connective, a: &Truth, b: &Truth) -> Result<Truth> {
        let Connective(name, join) = connective;
        match (a, b) {
            (Truth::Constant(a), Truth::Constant(b)) => return Ok(Truth::Constant(join(*a, *b))),
            (&Truth::Constant(a), _) if name != SAME.0 => {
                let is_settled = join(a, false) == join(a, true);
                return Ok(if is_settled { Truth::Constant(a) } else { b.clone() });
            }
            (Truth::Of(a), &Truth::Constant(b)) if join(true, b) && !join(false, b) => {
                let term = format!("r{}.same fun x => {name} x {b}", a.fact);
                let same = self.fact(Kind::Test, (term, &[a.fact]), a.table, a.variables.clone());
                return same.map(Truth::Of);
            }
            _ => {}
        }
        let (a, b) = (self.tested(a)?, self.tested(b)?);
        let all = merged([&a.variables, &b.variables]);
        let operands = [&a, &b].map(|it| (it.table, Tracks::of(&it.variables, &all)));
        let (check, table) = self.joins(connective, operands, all.len())?;
        let term = format!("r{}.join r{} c{check}", a.fact, b.fact);
        self.fact(Kind::Test, (term, &[a.fact, b.fact, check]), table, all).map(Truth::Of)
    }

    /// The same test, with these of its variables negated twice.
    pub fn twice(&mut self, test: &Applied, marked: &[Variable]) -> Result<Applied> {
        let marks = Vec::from_iter(test.variables.iter().map(|it| marked.contains(it)));
        if !marks.contains(&true) {
            return Ok(test.clone());
        }
        let term = format!("r{}.twice {marks:?}", test.fact);
        self.fact(Kind::Test, (term, &[test.fact]), test.table, test.variables.clone())
    }

    pub fn exist(&mut self, hidden: Variable, body: &Truth) -> Result<Truth> {
        let body = self.tested(body)?;
        let all = merged([&vec![hidden], &body.variables]);
        let on = Tracks::of(&body.variables, &all);
        let (check, table) = self.hides(body.table, &on, all.len() - 1)?;
        let term = format!("r{}.exist c{check}", body.fact);
        self.fact(Kind::Test, (term, &[body.fact, check]), table, all[1..].into()).map(Truth::Of)
    }

    /// `bif test then yes else no`
    pub fn choice(&mut self, kind: Kind, test: &Applied, cases: [Applied; 2]) -> Result<Applied> {
        let [yes, no] = &cases;
        let all = merged([&test.variables, &yes.variables, &no.variables]);
        let (tracks, on) = (all.len() + usize::from(kind == Kind::Fun), |it: &Applied| {
            Tracks::of(&it.variables, &all)
        });
        let mut when = |connective, case: &Applied| {
            let (on_test, on_case) = match kind {
                Kind::Test => (on(test), on(case)),
                Kind::Fun => (on(test).behind(1), on(case).graph(1)),
            };
            self.joins(connective, [(test.table, on_test), (case.table, on_case)], tracks)
        };
        let (first, second) = (when(AND, yes)?, when(UNLESS, no)?);
        let both = [first.1, second.1].map(|table| (table, Tracks::own(tracks, 0)));
        let (third, table) = self.joins(OR, both, tracks)?;
        let needs @ [a, b, c, d, e, f] = [test.fact, yes.fact, no.fact, first.0, second.0, third];
        self.fact(kind, (format!(".choice r{a} r{b} r{c} c{d} c{e} c{f}"), &needs), table, all)
    }

    /// With the value of a function in place of a variable.
    pub fn substituted(
        &mut self,
        kind: Kind,
        outer: &Applied,
        (hidden, inner): (Variable, &Applied),
    ) -> Result<Applied> {
        let all = merged([&vec![hidden], &outer.variables, &inner.variables]);
        let on_outer = Tracks::of(&outer.variables, &all);
        let on_inner = Tracks::of(&inner.variables, &all[1..]);
        let (on_outer, on_inner, tracks) = match kind {
            Kind::Test => (on_outer, on_inner.graph(1), all.len() - 1),
            Kind::Fun => (on_outer.around(), on_inner.graph(2), all.len()),
        };
        let operands = [(outer.table, on_outer), (inner.table, on_inner)];
        let (join, both) = self.joins(AND, operands, tracks + 1)?;
        let (hide, table) = self.hides(both, &Tracks::own(tracks, 1), tracks)?;
        let needs @ [a, b, ..] = [outer.fact, inner.fact, join, hide];
        self.fact(
            kind,
            (format!("r{a}.subst r{b} c{join} c{hide}"), &needs),
            table,
            all[1..].into(),
        )
    }

    /// The test or function on the left of an equation whose right side unfolds to `value`.
    pub fn restated(&mut self, kind: Kind, value: &Applied, equation: &str) -> Result<Applied> {
        let all = merged([&value.variables, &mentioned(equation, 'v')]);
        let operands = [(); 2].map(|()| {
            let on = Tracks::of(&value.variables, &all);
            (value.table, if kind == Kind::Fun { on.graph(1) } else { on })
        });
        let (check, table) =
            self.joins(AND, operands, all.len() + usize::from(kind == Kind::Fun))?;
        let track = |word| all.iter().position(|&it| Some(it) == numbered(word, 'v'));
        let on_tracks =
            |word| track(word).map_or(String::from(word), |it| format!("(Checker.get e {it})"));
        let equation = String::from_iter(words(equation).map(on_tracks));
        let needs = [vec![value.fact, check], mentioned(&equation, 'r')].concat();
        let term = format!("r{}.restate c{check} fun e => {equation}", value.fact);
        self.has_detours = true;
        self.fact(kind, (term, &needs), table, all)
    }

    /// Notes the facts that a text for the end of the file refers to.
    pub fn citing(&mut self, text: String) -> String {
        self.roots.extend(mentioned(&text, 'r'));
        text
    }

    pub fn table_of(&self, test: &Applied) -> Table {
        Table::clone(&self.tables[&test.table])
    }

    pub fn is_always(&self, truth: &Truth, value: bool) -> bool {
        match truth {
            Truth::Constant(holds) => *holds == value,
            Truth::Of(applied) => self.tables[&applied.table].is_constant(value),
        }
    }

    /// The name of a test that the end of the file refers to.
    pub fn cite(&mut self, test: &Applied) -> String {
        self.roots.push(test.fact);
        format!("r{}", test.fact)
    }

    /// The declarations that these need.
    fn needed(&self, roots: &[Id]) -> impl Iterator<Item = &Declaration> + use<'_> {
        let mut needed = vec![false; self.declarations.len()];
        roots.iter().for_each(|&root| needed[root] = true);
        for (id, declaration) in self.declarations.iter().enumerate().rev() {
            if needed[id] {
                declaration.needs.iter().for_each(|&other| needed[other] = true);
            }
        }
        self.declarations.iter().zip(needed).filter(|it| it.1).map(|it| it.0)
    }

    /// About how many transitions Lean follows for a test.
    pub fn work(&self, test: &Truth) -> u64 {
        let Truth::Of(test) = test else { return 0 };
        self.needed(&[test.fact]).map(|it| it.work).sum()
    }

    /// The declarations of the file, and the work for them.
    pub fn text(&self) -> (String, u64) {
        let kept = || self.needed(&self.roots);
        (kept().flat_map(|it| [&it.text, "\n"]).collect(), kept().map(|it| it.work).sum())
    }
}
