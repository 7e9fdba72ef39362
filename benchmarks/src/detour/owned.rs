//! Ownership of C++ objects, and their status codes.

use std::ops::Deref;
use std::ptr::NonNull;

use anyhow::{Result, ensure};
use recastnavigation_sys::{DT_FAILURE, dtAlloc, dtAllocHint_DT_ALLOC_PERM, dtFree, dtStatus};

/// A C++ object that is freed on drop.
pub struct Owned<T> {
    object: NonNull<T>,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Owned<T> {
    /// # Safety
    /// `object` is null or a constructed object with no other owner, and `free` is the function that frees it.
    pub unsafe fn new(object: *mut T, free: unsafe extern "C" fn(*mut T)) -> Self {
        Self { object: NonNull::new(object).expect("the peer ran out of memory"), free }
    }

    /// Valid for as long as `self` lives.
    pub fn ptr(&self) -> *mut T {
        self.object.as_ptr()
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the object lives until `drop`, and no wrapper holds this reference over a call that changes it.
        unsafe { self.object.as_ref() }
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: by the contract of `new`, and this is the last use.
        unsafe { (self.free)(self.ptr()) }
    }
}

/// The data of one tile as Detour's builders wrote it, in memory from Detour's allocator.
pub struct TileData {
    data: *mut u8,
    size: i32,
}

impl TileData {
    /// # Safety
    /// `data` is a tile of `size` bytes from one of Detour's builders, with no other owner.
    pub unsafe fn new(data: *mut u8, size: i32) -> Self {
        Self { data, size }
    }

    /// # Safety
    /// `bytes` is what [`Self::bytes`] returned. Detour trusts every index in it.
    pub unsafe fn from_bytes(bytes: &[u8]) -> Self {
        // SAFETY: the new block is checked, is as long as `bytes`, and cannot overlap it.
        unsafe {
            let data = dtAlloc(bytes.len(), dtAllocHint_DT_ALLOC_PERM).cast::<u8>();
            assert!(!data.is_null(), "the peer ran out of memory");
            data.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            Self { data, size: bytes.len() as i32 }
        }
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: `self` owns these bytes, and the builders zero them before writing.
        unsafe { std::slice::from_raw_parts(self.data, self.size as usize) }
    }

    /// Hands the data and its size to `take`, which owns them if it succeeds.
    pub fn give(self, take: impl FnOnce(*mut u8, i32) -> dtStatus) -> Result<()> {
        check(take(self.data, self.size), "addTile")?;
        std::mem::forget(self);
        Ok(())
    }
}

impl Drop for TileData {
    fn drop(&mut self) {
        // SAFETY: the block came from `dtAlloc` and was not given away.
        unsafe { dtFree(self.data.cast()) }
    }
}

/// Turns a failure of Detour's `call` into an error.
pub fn check(status: dtStatus, call: &str) -> Result<dtStatus> {
    ensure!(status & DT_FAILURE == 0, "Detour's {call} failed with status {status:#x}");
    Ok(status)
}
