//! The library's errors as exceptions.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    wayfare,
    WayfareError,
    PyValueError,
    "A call was refused. The message names the place and the cause."
);

/// Lets `?` take the errors of both sides.
pub struct Failure(pub PyErr);

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<wayfare::Error> for Failure {
    fn from(error: wayfare::Error) -> Self {
        refuse(error.to_string())
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

pub fn refuse(message: impl Into<String>) -> Failure {
    Failure(WayfareError::new_err(message.into()))
}
