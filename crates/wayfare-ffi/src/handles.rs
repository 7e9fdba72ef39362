//! Handles are numbers dressed as pointers. None is given out twice, so a stale one is found out, never followed.

use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use crate::pointers::{put, require};
use crate::status::{Failure, Outcome, Status, guard};

struct Table {
    last: usize,
    objects: BTreeMap<usize, Arc<dyn Any + Send + Sync>>,
}

static TABLE: RwLock<Table> = RwLock::new(Table { last: 0, objects: BTreeMap::new() });

/// Makes an object, and writes its handle to `out`; null if that fails.
pub unsafe fn create<T: Send + 'static>(out: *mut *mut T, make: impl FnOnce() -> Outcome<T>) -> Status {
    guard(|| {
        require("the place for the new handle", out)?;
        put(out, std::ptr::null_mut());
        let object = Arc::new(Mutex::new(make()?));
        let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
        let number = table.last.checked_add(1).ok_or(Failure(Status::TooLarge, "no handles are left".into()))?;
        table.last = number;
        table.objects.insert(number, object);
        put(out, std::ptr::without_provenance_mut(number));
        Ok(())
    })
}

/// Lends a handle's object. Calls on one object wait for each other.
pub fn lend<T: Send + 'static, R>(handle: *mut T, call: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
    let name = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    require(name, handle)?;
    let object = TABLE.read().unwrap_or_else(PoisonError::into_inner).objects.get(&handle.addr()).cloned();
    let stale = || Failure(Status::Stale, format!("the {name} was destroyed, or is a handle of another type"));
    let mutex = object.as_deref().and_then(|object| object.downcast_ref::<Mutex<T>>()).ok_or_else(stale)?;
    let mut object =
        mutex.lock().map_err(|_| Failure(Status::Internal, format!("an earlier fault broke the {name}")))?;
    call(&mut object)
}

/// A whole call on one object.
pub fn with<T: Send + 'static>(handle: *mut T, call: impl FnOnce(&mut T) -> Outcome) -> Status {
    guard(|| lend(handle, call))
}

/// Frees the object of any handle, once the calls that are using it have returned. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn wf_destroy(handle: *mut c_void) -> Status {
    guard(|| {
        let object = TABLE.write().unwrap_or_else(PoisonError::into_inner).objects.remove(&handle.addr());
        match object {
            None if !handle.is_null() => Err(Failure(Status::Stale, "the handle was destroyed already".into())),
            _ => Ok(()),
        }
    })
}

/// An id for C, where 0 is none.
pub fn id_out(bits: u64) -> u64 {
    bits.wrapping_add(1)
}

pub fn id_in<T>(id: u64, from_bits: fn(u64) -> T) -> T {
    from_bits(id.wrapping_sub(1))
}
