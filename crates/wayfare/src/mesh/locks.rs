//! The locks of the shut doors that one stretch of ground is behind. There are several where doors overlap.

use super::filter::{BOLTED, UNLOCKED, set_bits};

/// It is packed because every polygon has one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(Rust, packed)]
pub struct LockSet {
    /// A bit for each key that is needed.
    keys: u32,
    is_bolted: bool,
}

impl LockSet {
    /// Adds a key's number, or [`BOLTED`]. Adding [`UNLOCKED`] changes nothing.
    pub fn with(self, lock: u8) -> Self {
        debug_assert!(lock <= BOLTED);
        Self {
            keys: self.keys | 1u32.checked_shl(lock.into()).unwrap_or(0),
            is_bolted: self.is_bolted || lock == BOLTED,
        }
    }

    /// A bit for each of its locks, numbered as the keys of filter rules are.
    #[inline]
    pub fn bits(self) -> u64 {
        u64::from(self.keys) | u64::from(self.is_bolted) << BOLTED
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.bits() == 0
    }

    /// Whether every lock has its bit in `keys`.
    #[inline]
    pub fn opens_with(self, keys: u64) -> bool {
        self.bits() & !keys == 0
    }

    /// Its locks in order. An empty set gives [`UNLOCKED`].
    pub fn locks(self) -> impl Iterator<Item = u8> {
        let keys = set_bits(self.keys).map(|key| key as u8);
        keys.chain(self.is_bolted.then_some(BOLTED)).chain(self.is_empty().then_some(UNLOCKED))
    }
}
