//! An `Option` for plain numbers that takes no room for its tag. An agent has dozens, and the tags would add a tenth to
//! its size.

use glam::Vec3;

use crate::mesh::LinkId;

/// A type with a value that is never used, and so can stand for `None`.
pub trait Sentinel: Copy {
    const NONE: Self;

    fn is_sentinel(self) -> bool;
}

macro_rules! sentinels {
    ($($name:ty: $none:expr, |$value:ident| $test:expr;)*) => {$(
        impl Sentinel for $name {
            const NONE: Self = $none;

            #[inline(always)]
            fn is_sentinel(self) -> bool {
                let $value = self;
                $test
            }
        }
    )*};
}

sentinels! {
    u32: u32::MAX, |value| value == Self::NONE;
    u64: u64::MAX, |value| value == Self::NONE;
    LinkId: LinkId(u64::MAX), |value| value == Self::NONE;
    f32: f32::NAN, |value| value.is_nan();
    f64: f64::NAN, |value| value.is_nan();
    Vec3: Vec3::NAN, |value| value.x.is_nan();
}

#[derive(Clone, Copy)]
pub struct Compact<T>(T);

impl<T: Sentinel> Compact<T> {
    pub const NONE: Self = Self(T::NONE);

    #[inline(always)]
    pub fn get(self) -> Option<T> {
        self.is_some().then_some(self.0)
    }

    #[inline(always)]
    pub fn set(&mut self, value: impl Into<Option<T>>) {
        let value = value.into();
        debug_assert!(!value.is_some_and(T::is_sentinel), "the value that stands for none is never used");
        *self = value.into();
    }

    #[inline(always)]
    pub fn take(&mut self) -> Option<T> {
        std::mem::take(self).get()
    }

    #[inline(always)]
    pub fn is_some(self) -> bool {
        !self.0.is_sentinel()
    }

    #[inline(always)]
    pub fn is_none(self) -> bool {
        self.0.is_sentinel()
    }
}

impl<T: Sentinel> Default for Compact<T> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<T: Sentinel> From<Option<T>> for Compact<T> {
    #[inline(always)]
    fn from(value: Option<T>) -> Self {
        Self(value.unwrap_or(T::NONE))
    }
}

impl<T: Sentinel + PartialEq> PartialEq for Compact<T> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<T: Sentinel + std::fmt::Debug> std::fmt::Debug for Compact<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(f)
    }
}
