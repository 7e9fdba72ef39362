//! Writes and reads little-endian values. Reading checks every length against the bytes that are left.

use glam::{Vec2, Vec3};

use crate::error::Error;
use crate::limits::MAX_COORDINATE;
use crate::math::random::Random;

/// Appends values to a buffer.
#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn u8(&mut self, value: u8) {
        self.0.push(value);
    }

    pub fn u16(&mut self, value: u16) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn u32(&mut self, value: u32) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn u64(&mut self, value: u64) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub fn floats(&mut self, values: &[f32]) {
        values.iter().for_each(|value| self.u32(value.to_bits()));
    }

    pub fn points(&mut self, points: &[Vec3]) {
        points.iter().for_each(|point| self.floats(&point.to_array()));
    }

    pub fn text(&mut self, text: &str) {
        self.list(text.as_bytes(), |out, &byte| out.u8(byte));
    }

    /// Writes a count, then the items.
    pub fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        debug_assert!(u32::try_from(items.len()).is_ok(), "a count has 32 bits");
        self.u32(items.len() as u32);
        items.iter().for_each(|item| write(self, item));
    }

    /// Returns a hash of what was written, which is the same on every target.
    pub fn digest(mut self) -> u64 {
        self.0.resize(self.0.len().next_multiple_of(8), 0);
        let words = self.0.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        Random(words.fold(0, |hash: u64, word| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
            .next()
    }

    /// Writes a byte that says whether there is an item, then the item.
    pub fn option<T>(&mut self, item: Option<&T>, write: impl FnOnce(&mut Self, &T)) {
        self.u8(item.is_some().into());
        if let Some(item) = item {
            write(self, item);
        }
    }
}

/// Takes values from the front of the bytes that are left.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

/// Makes the error for a damaged file. `what` says what is wrong with it.
#[cold]
pub fn damaged(what: impl std::fmt::Display) -> Error {
    Error::InvalidFile(format!("the file is damaged: {what}"))
}

/// Reports the file as damaged, in the words of `damage`, unless the condition holds.
#[inline]
pub fn require(condition: bool, damage: &str) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(damaged(damage)) }
}

/// Whether a coordinate is one that a mesh can hold. Triangles at the limit may be kept by the tile beyond it.
#[inline]
pub fn in_range(coordinate: f32) -> bool {
    coordinate.abs() <= 2.0 * MAX_COORDINATE
}

#[inline]
pub fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

#[inline]
pub fn u16_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

#[inline]
pub fn f32_at(bytes: &[u8], at: usize) -> f32 {
    f32::from_bits(u32_at(bytes, at))
}

#[inline]
pub fn vec3_at(bytes: &[u8], at: usize) -> Vec3 {
    Vec3::new(f32_at(bytes, at), f32_at(bytes, at + 4), f32_at(bytes, at + 8))
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..count).ok_or_else(|| damaged("a section ends too soon"))
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8, Error> {
        Ok(self.take(1)?[0])
    }

    pub fn bool(&mut self) -> Result<bool, Error> {
        Ok(self.u8()? != 0)
    }

    pub fn u16(&mut self) -> Result<u16, Error> {
        Ok(u16_at(self.take(2)?, 0))
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32, Error> {
        Ok(u32_at(self.take(4)?, 0))
    }

    pub fn u64(&mut self) -> Result<u64, Error> {
        Ok(u64::from(self.u32()?) | u64::from(self.u32()?) << 32)
    }

    /// Reads a number, which must be finite.
    #[inline]
    pub fn f32(&mut self) -> Result<f32, Error> {
        Some(f32::from_bits(self.u32()?))
            .filter(|value| value.is_finite())
            .ok_or_else(|| damaged("a number is not finite"))
    }

    pub fn vec2(&mut self) -> Result<Vec2, Error> {
        Ok(Vec2::new(self.f32()?, self.f32()?))
    }

    /// Reads a point, which must be within the range of a mesh.
    pub fn point(&mut self) -> Result<Vec3, Error> {
        let point = vec3_at(self.take(12)?, 0);
        require(point.to_array().into_iter().all(in_range), "a point is out of range").map(|()| point)
    }

    pub fn text(&mut self) -> Result<&'a str, Error> {
        let length = self.u32()? as usize;
        std::str::from_utf8(self.take(length)?).map_err(|_| damaged("a name is not UTF-8"))
    }

    /// Reads a count, then that many records of `N` bytes.
    pub fn records<const N: usize>(&mut self) -> Result<&'a [[u8; N]], Error> {
        let count = self.u32()? as usize;
        Ok(self.take(count.saturating_mul(N))?.as_chunks().0)
    }

    /// Reads a count, then that many items. Memory grows only as items are read, so a false count cannot exhaust it.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        let count = self.u32()? as usize;
        let mut items = Vec::with_capacity(count.min(256));
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }

    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<Option<T>, Error> {
        self.bool()?.then(|| read(self)).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_little_endian_and_every_truncation_is_an_error() {
        let mut out = Writer::default();
        out.u16(0x0102);
        out.text("hi");
        out.option(Some(&(1 << 40)), |out, &value| out.u64(value));
        assert_eq!(out.0, [2, 1, 2, 0, 0, 0, b'h', b'i', 1, 0, 0, 0, 0, 0, 1, 0, 0]);
        let read = |mut input: Reader| -> Result<_, Error> {
            Ok((input.u16()?, input.text()?.to_owned(), input.option(Reader::u64)?))
        };
        assert_eq!(read(Reader(&out.0)), Ok((0x0102, "hi".into(), Some(1 << 40))));
        assert!((0..out.0.len()).all(|length| read(Reader(&out.0[..length])).is_err()));
    }

    #[test]
    fn refuses_a_false_count_and_a_number_that_is_not_finite() {
        assert!(Reader(&[0xff; 8]).list(Reader::u8).is_err());
        assert!(Reader(&[0xff; 8]).records::<4>().is_err());
        assert!(Reader(&f32::INFINITY.to_le_bytes()).f32().is_err());
    }
}
