//! The library's errors as exceptions.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    wayfare,
    WayfareError,
    PyValueError,
    "A call was refused. The message names the place and the cause."
);

/// An error that both the library's errors and Python's convert to, so that `?` works on either.
pub struct CallError(pub PyErr);

pub type CallResult<T = ()> = Result<T, CallError>;

impl From<wayfare::Error> for CallError {
    fn from(error: wayfare::Error) -> Self {
        refuse(error.to_string())
    }
}

impl From<PyErr> for CallError {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<CallError> for PyErr {
    fn from(failure: CallError) -> Self {
        failure.0
    }
}

pub fn refuse(message: impl Into<String>) -> CallError {
    CallError(WayfareError::new_err(message.into()))
}
