//! JSON objects, and the fields that many reports have in common.

use std::fmt;
use std::io::{self, Write};
use std::str::FromStr;

use dashu_int::ops::UnsignedAbs;
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use bouton_rules::{Game, Natural, Outcome, Position, Token};

/// An object that is put together field by field: `field("a", 1).with("b", "text")`.
///
/// The values keep their own types until they are written, so Python gets a [`Decimal`] as a number.
pub trait Object: Serialize + Sized {
    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error>;

    fn with<T: Serialize>(self, name: &'static str, value: T) -> Joined<Self, Field<T>> {
        self.with_some(name, Some(value))
    }

    /// Without a value, the field is left out and not `null`.
    fn with_some<T>(self, name: &'static str, value: Option<T>) -> Joined<Self, Field<T>> {
        Joined(Some(self), value.map(|value| field(name, value)))
    }

    fn and<More>(self, more: More) -> Joined<Self, More> {
        Joined(Some(self), Some(more))
    }
}

pub struct Field<T>(&'static str, T);

pub fn field<T>(name: &'static str, value: T) -> Field<T> {
    Field(name, value)
}

impl<T: Serialize> Object for Field<T> {
    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry(self.0, &self.1)
    }
}

impl<T: Serialize> Serialize for Field<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(self.0, &self.1)])
    }
}

/// The fields of up to two objects, in one.
pub struct Joined<A, B>(pub(crate) Option<A>, pub(crate) Option<B>);

impl<A: Object, B: Object> Object for Joined<A, B> {
    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        self.0.as_ref().map_or(Ok(()), |first| first.write(map))?;
        self.1.as_ref().map_or(Ok(()), |second| second.write(map))
    }
}

impl<A: Object, B: Object> Serialize for Joined<A, B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.write(&mut map)?;
        map.end()
    }
}

/// A heap size or a value. Those have no upper bound, so JSON holds them as strings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Decimal(pub Natural);

impl From<u64> for Decimal {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl FromStr for Decimal {
    type Err = bouton_rules::Error;

    fn from_str(text: &str) -> bouton_rules::Result<Self> {
        bouton_solver::input::number(text).map(Self)
    }
}

impl Decimal {
    /// From its bytes, lowest first.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(Natural(dashu_int::UBig::from_le_bytes(bytes).into()))
    }

    pub fn to_bytes(&self) -> Box<[u8]> {
        (&self.0.0).unsigned_abs().to_le_bytes()
    }
}

/// For a binary format, such as the way to Python, it stays a number: beyond 64 bits, as its bytes.
impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (serializer.is_human_readable(), self.0.to_u64()) {
            (true, Some(small)) => serializer.serialize_str(itoa::Buffer::new().format(small)),
            (true, None) => serializer.collect_str(&self.0),
            (false, Some(small)) => serializer.serialize_u64(small),
            (false, None) => serializer.serialize_bytes(&self.to_bytes()),
        }
    }
}

impl<'de> Deserialize<'de> for Decimal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberOrText;

        impl de::Visitor<'_> for NumberOrText {
            type Value = Decimal;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a whole number from 0 up")
            }

            fn visit_u64<E>(self, number: u64) -> Result<Decimal, E> {
                Ok(number.into())
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Decimal, E> {
                text.parse().map_err(E::custom)
            }
        }

        deserializer.deserialize_any(NumberOrText)
    }
}

pub(super) fn decimals(numbers: impl IntoIterator<Item = Natural>) -> Vec<Decimal> {
    numbers.into_iter().map(Decimal).collect()
}

/// An object whose keys are the rules' own names, in their order.
pub struct Named<T>(pub Vec<(String, T)>);

impl<K: Into<String>, T> FromIterator<(K, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Param {
    Number(String),
    List(Vec<String>),
}

/// All but the `open` parameters, and those that follow from them.
pub(super) fn params(game: &Game, open: &[&str]) -> Named<Param> {
    let numbers = game.settled_params(open).into_iter().map(|(name, it)| (name, Param::Number(it)));
    numbers.chain(game.lists().into_iter().map(|(name, it)| (name, Param::List(it)))).collect()
}

/// The fields that open each line, and say which game it is about. The `open` parameters take every
/// value, and are left out.
pub fn about<'a>(game: &'a Game, open: &[&str]) -> impl Object + use<'a> {
    field("game", game.name())
        .with("misere", game.is_misere())
        .with("params", params(game, open))
        .with("starts", Named::from_iter(game.starts()))
}

/// What is needed to cite a result, and to repeat it.
pub(super) fn citation(game: &Game) -> impl Object {
    field("version", env!("CARGO_PKG_VERSION")).with("rules", game.rules())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Outcome"))]
#[serde(rename_all = "lowercase")]
pub enum OutcomeName {
    Win,
    Loss,
}

impl From<Outcome> for OutcomeName {
    fn from(outcome: Outcome) -> Self {
        if outcome == Outcome::Win { Self::Win } else { Self::Loss }
    }
}

/// The mover's and then the opponent's, or one number for a shared token.
pub(super) fn uses(token: &Token) -> Vec<u64> {
    if token.shared { vec![token.mine] } else { vec![token.mine, token.theirs] }
}

/// The values that `--token` takes.
pub(super) fn tokens(position: &Position) -> Named<String> {
    let written = |token: Token| {
        let uses: Vec<String> = uses(&token).iter().map(u64::to_string).collect();
        (token.name, uses.join(","))
    };
    position.tokens().into_iter().map(written).collect()
}

pub(super) fn token_uses(position: &Position) -> Named<Vec<u64>> {
    position.tokens().iter().map(|token| (&token.name, uses(token))).collect()
}

pub(super) fn heaps(position: &Position) -> Vec<Decimal> {
    decimals(position.heaps())
}

pub(super) fn state(position: &Position) -> Named<Decimal> {
    position.state().into_iter().map(|(name, value)| (name, Decimal(value))).collect()
}

/// Writes an object on one line.
pub fn write_line(out: &mut impl Write, fields: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, fields)?;
    out.write_all(b"\n")
}
