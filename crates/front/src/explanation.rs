//! The parts of an explanation, for the page and for notebooks to lay out.

use serde::Serialize;

use bouton_solver::explain;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Part {
    Text { text: String },
    Mirror(Mirror),
    Binary(Binary),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mirror {
    before: [Vec<String>; 2],
    after: Option<[Vec<String>; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Binary {
    powers: Vec<usize>,
    cut_left: bool,
    rows: Vec<BinaryRow>,
    total: BinaryRow,
    deciding: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct BinaryRow {
    label: String,
    number: String,
    digits: Vec<bool>,
    moved: bool,
}

impl From<explain::BinaryRow> for BinaryRow {
    fn from(explain::BinaryRow { label, number, digits, moved, .. }: explain::BinaryRow) -> Self {
        Self { label, number, digits, moved }
    }
}

impl From<explain::Part> for Part {
    fn from(part: explain::Part) -> Self {
        match part {
            explain::Part::Text(text) => Self::Text { text },
            explain::Part::Mirror(it) => {
                Self::Mirror(Mirror { before: it.before, after: it.after })
            }
            explain::Part::Binary(table) => Self::Binary(Binary {
                powers: table.powers,
                cut_left: table.cut_left,
                rows: table.rows.into_iter().map(Into::into).collect(),
                total: table.total.into(),
                deciding: table.deciding,
            }),
        }
    }
}

impl Part {
    pub fn all_of(explanation: &explain::Explanation) -> Vec<Self> {
        explanation.parts().iter().cloned().map(Into::into).collect()
    }
}
