//! Plain data as bytes, field by field. The macros name every field, so one that is added cannot be forgotten.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};

use super::bytes::{Reader, Writer, damaged, require};
use crate::error::Error;
use crate::level::area::Area;
use crate::math::geometry::Rect;
use crate::math::random::Random;
use crate::mesh::filter::Filter;
use crate::mesh::{DoorId, LinkId, MeshPoint, PolyRef, TileCoord};

/// A value that can be written to a file and read back.
pub trait Stored: Sized {
    fn put(&self, out: &mut Writer);
    fn get(input: &mut Reader) -> Result<Self, Error>;
}

impl Writer {
    pub fn put(&mut self, value: &impl Stored) {
        value.put(self);
    }

    /// Writes a length, then bytes that are read on their own.
    pub fn blob(&mut self, bytes: &[u8]) {
        self.u64(bytes.len() as u64);
        self.bytes(bytes);
    }

    fn each<'a, T: Stored + 'a>(&mut self, items: impl ExactSizeIterator<Item = &'a T>) {
        self.u32(items.len() as u32);
        items.for_each(|item| item.put(self));
    }
}

impl<'a> Reader<'a> {
    pub fn get<T: Stored>(&mut self) -> Result<T, Error> {
        T::get(self)
    }

    pub fn blob(&mut self) -> Result<&'a [u8], Error> {
        self.get().and_then(|length| self.take(length))
    }
}

/// Stores structs as these fields, in this order.
/// The fields after `without` are stored elsewhere, and are read as their defaults.
macro_rules! stored {
    ($($name:ident $({ $($field:ident),* $(,)? } $(without { $($other:ident),* })?)? $(( $inner:ident ))?;)*) => {$(
        impl $crate::file::Stored for $name {
            fn put(&self, out: &mut $crate::file::Writer) {
                let Self $({ $($field,)* $($($other: _),*)? })? $(($inner))? = self;
                $($(out.put($field);)*)? $(out.put($inner);)?
            }

            fn get(input: &mut $crate::file::Reader) -> Result<Self, $crate::error::Error> {
                $($(let $field = input.get()?;)*)? $(let $inner = input.get()?;)?
                Ok(Self $({ $($field,)* $($($other: Default::default()),*)? })? $(($inner))?)
            }
        }
    )*};
}

/// Stores enums as a byte, then the variant's fields.
macro_rules! stored_variants {
    ($($name:ident { $($tag:literal $variant:ident $({ $($field:ident),* })? $(( $inner:ident ))?),* $(,)? })*) => {$(
        impl $crate::file::Stored for $name {
            fn put(&self, out: &mut $crate::file::Writer) {
                match self {$(
                    Self::$variant $({ $($field),* })? $(($inner))? => {
                        out.u8($tag);
                        $($(out.put($field);)*)? $(out.put($inner);)?
                    }
                )*}
            }

            fn get(input: &mut $crate::file::Reader) -> Result<Self, $crate::error::Error> {
                match input.u8()? {
                    $($tag => {
                        $($(let $field = input.get()?;)*)? $(let $inner = input.get()?;)?
                        Ok(Self::$variant $({ $($field),* })? $(($inner))?)
                    })*
                    _ => Err($crate::file::damaged(concat!("a value of ", stringify!($name), " is unknown"))),
                }
            }
        }
    )*};
}

/// Stores types by two expressions each: one that writes the value, and one that reads it.
macro_rules! stored_as {
    ($($(for<$($param:ident),*>)? [$name:ty]: |$value:ident, $out:ident| $put:expr, |$input:ident| $get:expr;)*) => {$(
        impl$(<$($param: $crate::file::Stored),*>)? $crate::file::Stored for $name {
            fn put(&self, $out: &mut $crate::file::Writer) {
                let $value = self;
                $put
            }

            fn get($input: &mut $crate::file::Reader) -> Result<Self, $crate::error::Error> {
                $get
            }
        }
    )*};
}

pub(crate) use {stored, stored_as, stored_variants};

/// Refuses a counter so large that counting on could overflow. Reading a `u64` does not check this, since hashes and
/// random states use every bit.
pub fn check_count(count: u64) -> Result<(), Error> {
    require(count < 1 << 62, "a count is out of range")
}

/// Refuses NaN, and a finite number so large that arithmetic on it could overflow. Infinity stands for "never".
fn check_number(value: f64) -> Result<f64, Error> {
    require(value.is_infinite() || value.abs() < 1e15, "a number is out of range").map(|()| value)
}

stored_as! {
    [bool]: |value, out| out.u8((*value).into()), |input| input.bool();
    [u8]: |value, out| out.u8(*value), |input| input.u8();
    [u32]: |value, out| out.u32(*value), |input| input.u32();
    [u64]: |value, out| out.u64(*value), |input| input.u64();
    [usize]: |value, out| out.u64(*value as u64), |input| Ok(usize::try_from(input.u64()?).unwrap_or(usize::MAX));
    [f32]: |value, out| out.u32(value.to_bits()),
        |input| check_number(f32::from_bits(input.u32()?).into()).map(|v| v as f32);
    [f64]: |value, out| out.u64(value.to_bits()), |input| check_number(f64::from_bits(input.u64()?));
    [Vec2]: |value, out| out.floats(&value.to_array()), |input| input.get::<[f32; 2]>().map(Vec2::from);
    [Vec3]: |value, out| out.points(&[*value]), |input| {
        let vector = Vec3::from(input.get::<[f32; 3]>()?);
        require(vector.is_finite(), "a point is not finite").map(|()| vector)
    };
    [Quat]: |value, out| out.floats(&value.to_array()), |input| input.get().map(Quat::from_array);
    [TileCoord]: |value, out| super::write_coord(out, *value), |input| super::read_coord(input, 1.0);
    [Area]: |value, out| out.u8(value.0), |input| super::header::read_area(input);
    [Filter]: |value, out| super::header::write_filter(out, value), |input| super::header::read_filter(input);
    for<T> [Option<T>]: |value, out| out.option(value.as_ref(), |out, item| out.put(item)),
        |input| input.option(T::get);
    for<T> [Arc<T>]: |value, out| out.put(&**value), |input| input.get().map(Arc::new);
    for<T> [Vec<T>]: |value, out| out.each(value.iter()), |input| input.list(T::get);
    for<T> [Arc<[T]>]: |value, out| out.each(value.iter()), |input| input.list(T::get).map(Into::into);
    for<T> [VecDeque<T>]: |value, out| out.each(value.iter()), |input| input.list(T::get).map(Into::into);
    for<A, B> [(A, B)]: |value, out| { out.put(&value.0); out.put(&value.1) }, |input| Ok((input.get()?, input.get()?));
    for<A, B, C> [(A, B, C)]: |value, out| { out.put(&value.0); out.put(&value.1); out.put(&value.2) },
        |input| Ok((input.get()?, input.get()?, input.get()?));
}

impl<T: Stored + Default, const N: usize> Stored for [T; N] {
    fn put(&self, out: &mut Writer) {
        self.iter().for_each(|item| item.put(out));
    }

    fn get(input: &mut Reader) -> Result<Self, Error> {
        let mut items = std::array::from_fn(|_| T::default());
        items.iter_mut().try_for_each(|item| input.get().map(|value| *item = value)).map(|()| items)
    }
}

impl<T: Stored + Ord> Stored for BTreeSet<T> {
    fn put(&self, out: &mut Writer) {
        out.each(self.iter());
    }

    fn get(input: &mut Reader) -> Result<Self, Error> {
        input.list(T::get).map(Self::from_iter)
    }
}

impl<K: Stored + Ord, T: Stored> Stored for BTreeMap<K, T> {
    fn put(&self, out: &mut Writer) {
        out.u32(self.len() as u32);
        for (key, value) in self {
            key.put(out);
            value.put(out);
        }
    }

    fn get(input: &mut Reader) -> Result<Self, Error> {
        let entries: Vec<(K, T)> = input.get()?;
        entries
            .is_sorted_by(|a, b| a.0 < b.0)
            .then(|| Self::from_iter(entries))
            .ok_or_else(|| damaged("a table is out of order"))
    }
}

stored! {
    Rect { min, max };
    PolyRef { slot, index };
    MeshPoint { poly_ref, position };
    LinkId(id);
    DoorId(id);
    Random(state);
}
