//! Lists, generators and aggregates, in the manner of `expressions`.

use super::arithmetic::uncovered;
use super::expressions::{Binding, Level, Reader, Said, is_untyped};
use super::game::identifier;
use super::steps::{AND, Number, OR, Truth};
use bouton_rules::Result;
use bouton_rules::number::{ceil_div, is_negative};
use bouton_rules::rules::syntax::{
    Aggregate, Comparison, Expr, Generator, Items, Name, Sorted, Source,
};

/// The most numbers in a range that is written out.
const MAX_RANGE: usize = 200;

/// Reads the body of a generator, given its filter.
type Body<'a, R, T> = &'a dyn Fn(&mut R, Option<Said<Truth>>, &Expr) -> Result<Said<T>>;

fn is_filtered(items: &Items) -> bool {
    matches!(items, Items::Generated(it) if it.filter.is_some())
}

impl Reader<'_, '_> {
    /// The start, the stop and the step, and whether it ascends.
    pub fn range(&mut self, arguments: &[Expr]) -> Result<([Said<Number>; 3], bool)> {
        let mut all = [Said::literal(0), Said::literal(0), Said::literal(1)];
        for (place, argument) in (usize::from(arguments.len() == 1)..).zip(arguments) {
            all[place] = self.number(argument)?;
        }
        let step = all[2].value.constant("a step that is not constant")?;
        let ascends = !is_negative(step);
        if step.is_zero() { Err(uncovered("a step of 0")) } else { Ok((all, ascends)) }
    }

    pub fn list(&mut self, source: &Source) -> Result<Said<Vec<Number>>> {
        match source {
            Source::Heaps { primed } | Source::Pairs { primed } => Ok(self.heaps(*primed)),
            Source::Sorted(list) => self.sorted(list),
            Source::Factored(..) => Err(uncovered("`divisors` and `factors`")),
            Source::Param(name) => match self.stage.game.setup.list(&name.text)?.items() {
                items if items.len() > MAX_RANGE => Err(uncovered("so long a list")),
                items => {
                    let items = items.iter().cloned().map(Number::Constant).collect();
                    Ok(Said::new(Level::Atom, identifier(&name.text), items))
                }
            },
            Source::List(items) => {
                let items = items.iter().map(|it| self.number(it)).collect::<Result<Vec<_>>>()?;
                let text = Vec::from_iter(items.iter().map(|it| &*it.text)).join(", ");
                let text = match is_untyped(&text) {
                    true => format!("([{text}] : List Int)"),
                    false => format!("[{text}]"),
                };
                Ok(Said::new(Level::Atom, text, items.into_iter().map(|it| it.value).collect()))
            }
            Source::Range(arguments) => {
                let ([start, stop, step], _) = self.range(arguments)?;
                let text = format!("range {} {} {}", start.atom(), stop.atom(), step.atom());
                let what = "a range that is very long or depends on the position";
                let (start, step) = (start.value.constant(what)?, step.value.constant(what)?);
                let count = ceil_div(&(stop.value.constant(what)? - start), step).max(0.into());
                let count = usize::try_from(count).ok().filter(|&count| count <= MAX_RANGE);
                let numbers =
                    (0..count.ok_or_else(|| uncovered(what))?).map(|it| start + step * it);
                Ok(Said::new(Level::Call, text, numbers.map(Number::Constant).collect()))
            }
        }
    }

    /// Calls a method of the source, such as `map`, with a function that has this body.
    pub fn each<T>(
        &mut self,
        items: &Items,
        method: &str,
        body: Body<Self, T>,
    ) -> Result<Said<Vec<T>>> {
        let plain;
        let Generator { names, source, filter, body: expr } = match items {
            Items::Generated(generator) => &**generator,
            Items::Plain(source) => {
                let (body, names) = (Expr::name("n"), vec![Name::new("n")]);
                plain = Generator { body, names, source: source.clone(), filter: None };
                &plain
            }
        };
        let list = self.list(source)?;
        let (mut over, mut tuples) = (list.atom(), Vec::new());
        let mut pattern = Vec::from_iter(names.iter().map(|it| identifier(&it.text))).join(", ");
        for (at, first) in list.value.iter().enumerate() {
            if names.len() == 1 {
                tuples.push(vec![first.clone()]);
                continue;
            }
            for second in &list.value[at + 1..] {
                let mut pair = vec![first.clone(), second.clone()];
                for (at, item) in pair.iter_mut().enumerate().filter(|_| self.sorts_pairs) {
                    *item = self.steps.extreme(at == 1, first, second)?;
                }
                tuples.push(pair);
            }
        }
        if names.len() == 2 {
            (over, pattern) = (format!("(pairs {over})"), format!("({pattern})"));
            over = if self.sorts_pairs { format!("(ascending {over})") } else { over };
        }
        // The body has a text even where there is no item.
        let (count, outer) = (tuples.len(), self.bindings.len());
        tuples.resize(count.max(1), vec![Number::of(1); names.len()]);
        let (mut text, mut values) = (String::new(), Vec::new());
        for tuple in tuples {
            let bound = names.iter().zip(tuple);
            self.bindings.extend(bound.map(|(name, it)| (name.text.clone(), Binding::Value(it))));
            let filter = filter.as_ref().map(|it| self.test(it)).transpose()?;
            let item = body(self, filter, expr)?;
            self.bindings.truncate(outer);
            text = item.text;
            values.push(item.value);
        }
        values.truncate(count);
        Ok(Said::new(Level::Open, format!("{over}.{method} fun {pattern} => {text}"), values))
    }

    /// The items, with 0 for each that the filter drops.
    fn padded(&mut self, items: &Items) -> Result<Said<Vec<Number>>> {
        if let Items::Plain(source) = items {
            return self.list(source);
        }
        self.each(items, "map", &|this, filter, body| match (filter, this.number(body)?) {
            (Some(filter), item) => this.choose(&filter, &item, &Said::literal(0)),
            (None, item) => Ok(item),
        })
    }

    pub fn unfiltered(&mut self, items: &Items, construct: &str) -> Result<Said<Vec<Number>>> {
        match is_filtered(items) {
            true => Err(uncovered(&format!("{construct} with a filter"))),
            false => self.padded(items),
        }
    }

    /// Each item, with whether the filter keeps it.
    fn marked(&mut self, items: &Items) -> Result<Said<Vec<(Truth, Number)>>> {
        self.each(items, "map", &|this, filter, body| {
            let (kept, item) =
                (this.connect_all(AND, filter.into_iter().collect())?, this.number(body)?);
            let text = format!("(({} : Bool), ({} : Int))", kept.text, item.text);
            Ok(Said::new(Level::Atom, text, (kept.value, item.value)))
        })
    }

    fn first_of(&mut self, marked: &[(Truth, Number)], otherwise: Number) -> Result<Number> {
        marked.iter().try_rfold(otherwise, |later, (kept, it)| self.steps.choose(kept, it, &later))
    }

    pub fn first(&mut self, items: &Items, default: Option<&Expr>) -> Result<Said<Number>> {
        let marked = self.marked(items)?;
        let default = default.map_or(Ok(Said::literal(0)), |it| self.number(it))?;
        let text = format!("first {} {}", marked.atom(), default.atom());
        Ok(Said::new(Level::Call, text, self.first_of(&marked.value, default.value)?))
    }

    /// The items, with one that the filter keeps in place of each that it drops.
    fn kept(&mut self, items: &Items) -> Result<Said<Vec<Number>>> {
        if !is_filtered(items) {
            return self.padded(items);
        }
        let marked = self.marked(items)?;
        let first = self.first_of(&marked.value, Number::of(0))?;
        let each = marked.value.iter().map(|(kept, item)| self.steps.choose(kept, item, &first));
        Ok(Said::new(Level::Call, format!("kept {}", marked.atom()), each.collect::<Result<_>>()?))
    }

    pub fn aggregate(&mut self, aggregate: Aggregate, items: &Items) -> Result<Said<Number>> {
        let (name, list) = match aggregate {
            Aggregate::Sum => ("total", self.padded(items)?),
            Aggregate::Xor => ("joined (· ^^^ ·)", self.padded(items)?),
            Aggregate::Gcd => match self.padded(items)? {
                list if list.value.len() == 1 => return Err(uncovered("`gcd` of one number")),
                list => ("joined gcd", list),
            },
            Aggregate::Min => ("joined lesser", self.kept(items)?),
            Aggregate::Max => ("joined greater", self.kept(items)?),
            Aggregate::Count => (
                "total",
                self.each(items, "map", &|this, filter, body| {
                    let tests = filter.into_iter().chain([this.test(body)?]).collect();
                    this.connect_all(AND, tests).and_then(|counts| this.as_number(&counts))
                })?,
            ),
            _ => return Err(uncovered(&format!("`{}`", aggregate.name()))),
        };
        let value = match (name, list.value.split_first()) {
            ("total", _) | (_, None) => self.steps.total(&list.value)?,
            (_, Some((first, rest))) => {
                rest.iter().try_fold(first.clone(), |all, it| match aggregate {
                    Aggregate::Xor => self.steps.xor(&all, it),
                    Aggregate::Gcd => self.steps.gcd(&all, it),
                    _ => self.steps.extreme(aggregate == Aggregate::Max, &all, it),
                })?
            }
        };
        Ok(Said::new(Level::Call, format!("{name} {}", list.atom()), value))
    }

    /// `all`, `any` or `distinct`.
    pub fn quantified(&mut self, aggregate: Aggregate, items: &Items) -> Result<Said<Truth>> {
        if aggregate == Aggregate::Distinct {
            let (name, text, marked) = if is_filtered(items) {
                self.marked(items).map(|it| ("distinctKept", it.atom(), it.value))?
            } else {
                let all = |it| (Truth::Constant(true), it);
                let list = self.padded(items)?;
                ("distinct", list.atom(), list.value.into_iter().map(all).collect())
            };
            let value = self.steps.distinct(&marked)?;
            return Ok(Said::new(Level::Call, format!("{name} {text}"), value));
        }
        let all = aggregate == Aggregate::All;
        let each = self.each(items, aggregate.name(), &|this, filter, body| match (
            filter,
            this.test(body)?,
        ) {
            (None, test) => Ok(test),
            (Some(filter), test) if all => {
                this.not(&filter).and_then(|it| this.connect(OR, &it, &test))
            }
            (Some(filter), test) => this.connect(AND, &filter, &test),
        })?;
        let value = if all { self.steps.all(&each.value) } else { self.steps.any(&each.value) };
        Ok(Said::new(Level::Open, each.text, value?))
    }

    pub fn xor_mod(&mut self, modulus: &Expr, items: &Items) -> Result<Said<Number>> {
        let (modulus, list) = (self.number(modulus)?, self.padded(items)?);
        let value = self.steps.xor_mod(&modulus.value, &Vec::from_iter(&list.value))?;
        Ok(Said::new(Level::Call, format!("xorMod {} {}", modulus.atom(), list.atom()), value))
    }

    pub fn sorted(&mut self, Sorted { items, reverse }: &Sorted) -> Result<Said<Vec<Number>>> {
        let list = self.unfiltered(items, "`sorted`")?;
        let (text, mut value) =
            (format!("sorted {}", list.atom()), self.steps.sorted(&list.value)?);
        if !reverse {
            return Ok(Said::new(Level::Call, text, value));
        }
        value.reverse();
        Ok(Said::new(Level::Atom, format!("({text}).reverse"), value))
    }

    pub fn ranked(&mut self, list: &Said<Vec<Number>>, index: &Expr) -> Result<Said<Number>> {
        let index = self.number(index)?;
        let from_end = self.steps.compare(&index.value, Comparison::Less, &Number::of(0))?;
        let wrapped = self.steps.add(&index.value, &Number::of(list.value.len()))?;
        let place = self.steps.choose(&from_end, &wrapped, &index.value)?;
        let text = format!("ranked {} {}", list.atom(), index.atom());
        Ok(Said::new(Level::Call, text, self.steps.item(&list.value, &place)?))
    }
}
