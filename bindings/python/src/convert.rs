//! Numbers, requests and fields, between Python and Rust.

use bouton::Natural;
use bouton_front::json::Decimal;
use ciborium::Value as Field;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyList, PyString};
use pyo3::{IntoPyObjectExt, intern};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::errors::{Error, InputError};

/// Takes whatever Python takes as an index, such as NumPy's integers, and no float.
pub fn natural(number: &Bound<PyAny>) -> PyResult<Natural> {
    if let Ok(small) = number.extract::<u64>() {
        return Ok(small.into());
    }
    let number = number.py().import("operator")?.call_method1("index", (number,))?;
    if number.lt(0)? {
        return Err(InputError::new_err("a number is negative; sizes start at 0"));
    }
    // By bytes, since Python refuses to write long numbers in decimal.
    let length = number.call_method0("bit_length")?.extract::<usize>()?.div_ceil(8);
    let bytes = number.call_method1("to_bytes", (length, "little"))?;
    Ok(Decimal::from_bytes(bytes.extract()?).0)
}

pub fn naturals(numbers: &Bound<PyAny>) -> PyResult<Vec<Natural>> {
    numbers.try_iter()?.map(|number| natural(&number?)).collect()
}

/// Reads keywords as the fields of a request, so that a new flag needs no code here.
pub fn request<T: DeserializeOwned + Serialize>(keywords: &Bound<PyDict>) -> PyResult<T> {
    let (mut given, mut names) = (serde_json::Map::new(), Vec::new());
    for (name, value) in keywords {
        // `for` is a keyword of Python's, so it is written `for_`.
        let name = name.extract::<&str>()?.trim_end_matches('_').to_owned();
        if !value.is_none() {
            given.insert(name.clone(), json(&value)?);
        }
        names.push(name);
    }
    let request: T = serde_path_to_error::deserialize(Json::Object(given))
        .map_err(|error| InputError::new_err(error.to_string()))?;
    let known =
        serde_json::to_value(&request).map_err(|error| Error::new_err(error.to_string()))?;
    match names.iter().find(|name| known.get(name).is_none()) {
        Some(name) => Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'"))),
        None => Ok(request),
    }
}

fn json(value: &Bound<PyAny>) -> PyResult<Json> {
    Ok(if let Ok(flag) = value.extract::<bool>() {
        flag.into()
    } else if let Ok(text) = value.cast::<PyString>() {
        text.extract::<&str>()?.into()
    } else if let Ok(items) = value.try_iter() {
        items.map(|item| json(&item?)).collect::<PyResult<_>>()?
    } else {
        let number = natural(value)?;
        number.to_u64().map_or_else(|| number.to_string().into(), Json::from)
    })
}

/// What JSON would hold, but with integers where that has decimal strings.
pub fn fields<'py>(py: Python<'py>, fields: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    field(py, serialized(fields)?)
}

/// The first half of [`fields`], which needs no GIL.
pub fn serialized(fields: &impl Serialize) -> PyResult<Field> {
    Field::serialized(fields).map_err(|error| Error::new_err(error.to_string()))
}

pub fn field(py: Python, value: Field) -> PyResult<Bound<PyAny>> {
    match value {
        Field::Null => Ok(py.None().into_bound(py)),
        Field::Bool(flag) => flag.into_bound_py_any(py),
        Field::Text(text) => text.into_bound_py_any(py),
        Field::Float(number) => number.into_bound_py_any(py),
        Field::Integer(number) => match i64::try_from(number) {
            Ok(small) => small.into_bound_py_any(py),
            Err(_) => i128::from(number).into_bound_py_any(py),
        },
        // A `Decimal` beyond 64 bits.
        Field::Bytes(bytes) => py
            .get_type::<PyInt>()
            .call_method1(intern!(py, "from_bytes"), (PyBytes::new(py, &bytes), "little")),
        Field::Array(items) => {
            let items = items.into_iter().map(|item| field(py, item));
            Ok(PyList::new(py, items.collect::<PyResult<Vec<_>>>()?)?.into_any())
        }
        Field::Map(entries) => {
            let dict = PyDict::new(py);
            for (name, value) in entries {
                dict.set_item(field(py, name)?, field(py, value)?)?;
            }
            Ok(dict.into_any())
        }
        other => Err(Error::new_err(format!("no Python value stands for {other:?}"))),
    }
}
