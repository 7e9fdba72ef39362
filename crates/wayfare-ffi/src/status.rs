//! Status codes and their messages. No panic gets past `guard`.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use wayfare::Error;

/// How a call went. After anything but `Ok`, `wf_last_error` says why. Later versions may add codes.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok = 0,
    /// A pointer or a handle that is needed is null.
    Null = 1,
    /// A handle was destroyed or is of another type, or an id names nothing.
    Stale = 2,
    /// A value is not finite or is out of range.
    InvalidValue = 3,
    /// Vertices or triangles cannot be used.
    InvalidGeometry = 4,
    /// The input is past a limit.
    TooLarge = 5,
    /// The bake found nothing to walk on.
    NothingWalkable = 6,
    Cancelled = 7,
    /// The bytes are damaged, or are not the kind of file that is needed.
    InvalidFile = 8,
    /// A point is too far from the mesh.
    OffMesh = 9,
    /// Edits must be published first.
    Unfinished = 10,
    /// The buffer holds the first items, and the count says how many there are.
    BufferTooSmall = 11,
    /// Nothing has that name, or that tile is not loaded.
    NotFound = 12,
    /// A fault in Wayfare. The object that it happened in can only be destroyed.
    Internal = 13,
    /// A callback used a handle that is in use, and that would never become free.
    Deadlock = 14,
    /// The system could not read or write a file.
    #[cfg_attr(not(feature = "formats"), allow(dead_code))]
    Io = 15,
    /// The library was built without the Cargo feature that the call needs.
    #[cfg_attr(feature = "formats", allow(dead_code))]
    Unsupported = 16,
}

#[derive(Debug)]
pub struct CallError(pub Status, pub String);

pub type CallResult<T = ()> = Result<T, CallError>;

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::InvalidGeometry(_) => Status::InvalidGeometry,
            Error::TooLarge(_) => Status::TooLarge,
            Error::NothingWalkable(_) => Status::NothingWalkable,
            Error::Cancelled => Status::Cancelled,
            Error::InvalidFile(_) => Status::InvalidFile,
            Error::OffMesh | Error::TooFar { .. } => Status::OffMesh,
            Error::Unfinished => Status::Unfinished,
            Error::StaleId => Status::Stale,
            _ => Status::InvalidValue,
        };
        Self(status, error.to_string())
    }
}

pub fn invalid(message: impl Into<String>) -> CallError {
    CallError(Status::InvalidValue, message.into())
}

pub fn not_found(message: impl Into<String>) -> CallError {
    CallError(Status::NotFound, message.into())
}

/// Takes an item of a list by the caller's index.
pub fn nth<T>(name: &str, items: impl IntoIterator<Item = T>, index: usize) -> CallResult<T> {
    items.into_iter().nth(index).ok_or_else(|| not_found(format!("there is no {name} with the index {index}")))
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

pub fn guard(call: impl FnOnce() -> CallResult) -> Status {
    let CallError(status, message) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return Status::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            CallError(Status::Internal, format!("a fault in Wayfare: {}", text.unwrap_or("it gave no message")))
        }
    };
    // A call from a thread's own destructors has nowhere to leave its message.
    _ = MESSAGE.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    status
}

/// Returns why this thread's last failed call failed, in UTF-8. The text stays valid until another of its calls fails.
#[unsafe(no_mangle)]
pub extern "C" fn wf_last_error() -> *const c_char {
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn wf_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("index {} of 2", 3)), Status::Internal);
        assert_eq!(MESSAGE.take(), c"a fault in Wayfare: index 3 of 2".to_owned());
    }
}
