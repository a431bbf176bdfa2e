//! A proved automaton as a diagram: for Graphviz, or as SVG with the states on a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;
use std::io::{self, Write};

use super::svg::escaped;
use crate::{Refusal, Result};
use bouton_solver::discover::Reading;

/// More states than this make a circle unreadable.
const MAX_DRAWN_STATES: usize = 40;
/// An arrow in SVG shows so many columns; its tooltip has all.
const MAX_LABELS: usize = 8;
const NODE_RADIUS: f64 = 18.0;
/// Room around the circle, for loops and their labels.
const BORDER: f64 = 170.0;
const HEADER: f64 = 90.0;

pub struct Diagram {
    title: String,
    key: [String; 2],
    /// Without the state after which no position is lost.
    states: BTreeSet<usize>,
    pub lost: Vec<usize>,
    /// The columns that lead from one state to another.
    pub arrows: BTreeMap<(usize, usize), Vec<String>>,
}

type Point = [f64; 2];

fn towards([x, y]: Point, angle: f64, distance: f64) -> Point {
    [x + distance * angle.cos(), y + distance * angle.sin()]
}

fn angle_between(from: Point, to: Point) -> f64 {
    (to[1] - from[1]).atan2(to[0] - from[0])
}

fn path(points: &[Point]) -> String {
    let places: Vec<String> = points.iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
    format!("M{} {}{}", places[0], ["L", "Q", "C"][points.len() - 2], places[1..].join(" "))
}

pub fn what_is_read(reading: &Reading) -> String {
    let (digits, mut names) = (reading.digits(), reading.names()[reading.gaps..].to_vec());
    if reading.gaps > 0 {
        names.insert(0, "the least heap, each gap between the sorted heaps".into());
    }
    let end = if reading.is_highest_first() { "highest" } else { "lowest" };
    let either = if digits.width() == 1 { "; * is either" } else { "" };
    format!("the {} digits of {}, {end} first{either}", digits.adjective(), names.join(", "))
}

impl Diagram {
    pub fn new(reading: &Reading, title: String) -> Result<Self> {
        let mut arrows: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for step in reading.transitions()? {
            arrows.entry((step.from, step.to)).or_default().push(step.digits);
        }
        arrows.values_mut().for_each(|columns| columns.sort());
        let key = [
            format!("Read {}.", what_is_read(reading)),
            "Lost: the reading ends in a double circle. Not lost: elsewhere, or no arrow fits."
                .into(),
        ];
        let states = arrows.keys().map(|&(_, to)| to).chain([0]).collect();
        Ok(Self { title, key, states, lost: reading.lost_states(), arrows })
    }

    pub fn write_dot(&self, out: &mut dyn Write) -> io::Result<()> {
        // Graphviz reads escapes and entities in labels.
        let quoted = |line: &String| escaped(line).replace('\\', "\\\\") + "\\l";
        let label: String = [&self.title].into_iter().chain(&self.key).map(quoted).collect();
        writeln!(out, "digraph lost {{\n  label=\"{label}\"; labelloc=t; rankdir=LR;")?;
        writeln!(out, "  node [shape=circle]; edge [fontname=monospace];")?;
        writeln!(out, "  start [shape=none]; start -> 0;")?;
        self.lost.iter().try_for_each(|state| writeln!(out, "  {state} [shape=doublecircle];"))?;
        for ((from, to), columns) in &self.arrows {
            writeln!(out, "  {from} -> {to} [label=\"{}\"];", lines(columns).join("\\n"))?;
        }
        writeln!(out, "}}")
    }

    pub fn write_svg(&self, out: &mut dyn Write) -> Result<()> {
        let count = self.states.len();
        if count > MAX_DRAWN_STATES {
            let refusal = Refusal::no_answer(format!("{count} states are too many to draw as SVG"));
            return Err(refusal.with_help("write a .dot file, and lay it out with Graphviz"));
        }
        let radius = if count == 1 { 0.0 } else { 90.0 + 28.0 * count as f64 };
        let key = 48.0 + 8.5 * self.key[0].chars().count() as f64;
        let (width, height) =
            ((2.0 * (radius + BORDER)).max(760.0).max(key), HEADER + 2.0 * (radius + BORDER));
        let centre = [width / 2.0, HEADER + BORDER + radius];
        // The start is on the left.
        let outwards =
            |state| TAU * (0.5 + self.states.range(..state).count() as f64 / count as f64);
        let place = |state: usize| towards(centre, outwards(state), radius);
        self.write_header(width, height, out)?;
        let mut labels = Vec::new();
        for (&(from, to), columns) in &self.arrows {
            let (curve, middle) = match from == to {
                true => self_loop(place(from), outwards(from) + 0.6),
                false => arc(place(from), place(to)),
            };
            let tip = columns.join(" ");
            writeln!(
                out,
                r#"<path class="arrow" d="{curve}"><title>{from} to {to}: {tip}</title></path>"#
            )?;
            labels.push((middle, columns));
        }
        labels.into_iter().try_for_each(|(middle, columns)| write_label(middle, columns, out))?;
        let entry = |distance| towards(place(0), outwards(0) - 0.7, NODE_RADIUS + distance);
        writeln!(out, r#"<path class="arrow" d="{}"/>"#, path(&[entry(40.0), entry(0.0)]))?;
        write_label(entry(60.0), &["start".into()], out)?;
        for &state in &self.states {
            let ([x, y], rings) = (place(state), 1 + usize::from(self.lost.contains(&state)));
            for radius in [NODE_RADIUS, NODE_RADIUS - 4.0].into_iter().take(rings) {
                writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}"/>"#)?;
            }
            writeln!(
                out,
                r#"<text x="{x:.1}" y="{:.1}" text-anchor="middle">{state}</text>"#,
                y + 5.0
            )?;
        }
        Ok(writeln!(out, "</svg>")?)
    }

    fn write_header(&self, width: f64, height: f64, out: &mut dyn Write) -> io::Result<()> {
        let (title, [first, second]) =
            (escaped(&self.title), self.key.each_ref().map(|it| escaped(it)));
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"
 viewBox="0 0 {width} {height}" role="img"
 font-family="'Noto Sans Mono', monospace" font-size="14">
<title>{title}</title>
<style>
circle {{ fill: #eef2fa; stroke: #183880; stroke-width: 1.5 }}
.arrow {{ fill: none; stroke: #7a8494; stroke-width: 1.3; marker-end: url(#head) }}
.label {{ text-anchor: middle; font-size: 12px;
  stroke: #fff; stroke-width: 4; paint-order: stroke }}
</style>
<marker id="head" markerWidth="9" markerHeight="8" refX="9" refY="4" orient="auto">
<path d="M0 0L9 4L0 8z" fill="#7a8494"/></marker>
<rect width="100%" height="100%" fill="#fff"/>
<text x="24" y="32" font-weight="bold">{title}</text>
<text x="24" y="56">{first}</text>
<text x="24" y="76">{second}</text>"##
        )
    }
}

/// A curve and the place of its label. It bends to one side, so the arrow back does not cover it.
fn arc(from: Point, to: Point) -> (String, Point) {
    let (angle, length) = (angle_between(from, to), (to[0] - from[0]).hypot(to[1] - from[1]));
    let bend = towards(towards(from, angle, length / 2.0), angle - TAU / 4.0, 56.0);
    let [start, end] = [from, to].map(|node| towards(node, angle_between(node, bend), NODE_RADIUS));
    // A third of the way along, since arrows cross most often in the middle.
    let label = [0, 1].map(|axis| (4.0 * start[axis] + 4.0 * bend[axis] + end[axis]) / 9.0);
    (path(&[start, bend, end]), label)
}

fn self_loop(node: Point, angle: f64) -> (String, Point) {
    let shape = [(-0.5, NODE_RADIUS), (-0.5, 85.0), (0.5, 85.0), (0.5, NODE_RADIUS)];
    let curve = shape.map(|(turn, distance)| towards(node, angle + turn, distance));
    (path(&curve), towards(node, angle, 105.0))
}

/// Columns in lines that make about a square.
fn lines(columns: &[String]) -> Vec<String> {
    columns.chunks((columns.len() / 2).isqrt().max(1)).map(|line| line.join(" ")).collect()
}

fn write_label([x, y]: Point, columns: &[String], out: &mut dyn Write) -> io::Result<()> {
    let mut lines = lines(&columns[..columns.len().min(MAX_LABELS)]);
    lines.extend((columns.len() > MAX_LABELS).then(|| format!("+{}", columns.len() - MAX_LABELS)));
    let top = y + 11.0 - 6.5 * lines.len() as f64;
    (0..).zip(&lines).try_for_each(|(row, line)| {
        let y = top + 13.0 * f64::from(row);
        writeln!(out, r#"<text class="label" x="{x:.1}" y="{y:.1}">{line}</text>"#)
    })
}
