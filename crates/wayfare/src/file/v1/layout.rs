//! Describes stored values far enough to find where they end, so that they can be copied or skipped.

use crate::error::Error;
use crate::file::{Reader, Writer, damaged};

#[derive(Clone, Copy)]
pub enum Layout {
    Bytes(usize),
    /// A byte that says whether the value follows.
    Optional(&'static Layout),
    /// A count of 4 bytes, then the items. No item is empty, so a false count soon runs out of bytes.
    List(&'static Layout),
    Record(&'static [Layout]),
    /// A byte that says which of these follows.
    Variants(&'static [Layout]),
    /// A length of 8 bytes, then that many.
    Blob,
}

pub use Layout::{Blob, Bytes, List, Optional, Record, Variants};

pub const NOTHING: Layout = Bytes(0);
pub const U8: Layout = Bytes(1);
pub const U32: Layout = Bytes(4);
pub const U64: Layout = Bytes(8);
pub const F32: Layout = Bytes(4);
pub const VEC2: Layout = Bytes(8);
pub const VEC3: Layout = Bytes(12);
/// The lowest and the highest corner.
pub const BOX: Layout = Bytes(24);
pub const COORD: Layout = Bytes(8);
pub const TEXT: Layout = List(&U8);
/// 32 costs and three masks.
pub const FILTER: Layout = Bytes(140);
/// Each with its name, its cost and its include bit.
pub const AREAS: Layout = List(&Record(&[TEXT, F32, U8]));
pub const SHAPE: Layout = Variants(&[VEC3, Bytes(8), Bytes(8), List(&VEC3), Record(&[List(&VEC2), F32])]);

impl Layout {
    /// The bytes of the next value.
    pub fn take<'a>(self, input: &mut Reader<'a>) -> Result<&'a [u8], Error> {
        bytes_read_by(input, |input| self.skip(input))
    }

    pub fn copy(self, input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
        self.take(input).map(|bytes| out.bytes(bytes))
    }

    pub fn skip(self, input: &mut Reader) -> Result<(), Error> {
        match self {
            Bytes(count) => input.take(count).map(drop),
            Optional(value) => input.option(|input| value.skip(input)).map(drop),
            List(&Bytes(size)) => {
                input.u32().and_then(|count| input.take(size.saturating_mul(count as usize))).map(drop)
            }
            List(item) => (0..input.u32()?).try_for_each(|_| item.skip(input)),
            Record(fields) => fields.iter().try_for_each(|field| field.skip(input)),
            Variants(variants) => variants
                .get(usize::from(input.u8()?))
                .ok_or_else(|| damaged("a value is of no known kind"))?
                .skip(input),
            Blob => input.blob().map(drop),
        }
    }
}

/// The bytes that `read` passes over.
pub fn bytes_read_by<'a>(
    input: &mut Reader<'a>,
    read: impl FnOnce(&mut Reader<'a>) -> Result<(), Error>,
) -> Result<&'a [u8], Error> {
    let all = input.0;
    read(input).map(|()| &all[..all.len() - input.0.len()])
}

/// Copies a list's count, and converts each of its items.
pub fn convert_list<'a>(
    input: &mut Reader<'a>,
    out: &mut Writer,
    mut convert: impl FnMut(&mut Reader<'a>, &mut Writer) -> Result<(), Error>,
) -> Result<(), Error> {
    let count = input.u32()?;
    out.u32(count);
    (0..count).try_for_each(|_| convert(input, out))
}

/// Copies the byte that says whether a value follows, and converts the value.
pub fn convert_option<'a, T>(
    input: &mut Reader<'a>,
    out: &mut Writer,
    convert: impl FnOnce(&mut Reader<'a>, &mut Writer) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    let is_there = input.bool()?;
    out.u8(is_there.into());
    is_there.then(|| convert(input, out)).transpose()
}
