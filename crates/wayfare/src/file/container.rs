//! The frame that all files share: a magic number, a version, tagged sections and a checksum.

use std::borrow::Cow;

use super::bytes::{Reader, Writer, damaged, require, u32_at};
use super::v1;
use crate::error::Error;

/// The first bytes of every file. As in PNG, the high bit and the line ends reveal a file that was mangled as text.
const MAGIC: &[u8; 8] = b"\x89WAYF\r\n\x1a";

/// The format version that this release writes.
const VERSION: u32 = 2;

/// A section whose tag starts with a capital must be understood; any other may be skipped.
pub type Tag = [u8; 4];

/// A section's tag and its content.
pub type Section<'a> = (Tag, Reader<'a>);

/// A kind of section that holds what can be worked out again. It starts with a version of its own, so its layout and
/// the code that fills it can change without a new format version.
#[derive(Clone, Copy)]
pub struct CacheSection {
    pub tag: Tag,
    pub version: u32,
}

impl CacheSection {
    /// The content of this section, unless it is missing or of another version. The caller then rebuilds it.
    pub fn find<'a>(self, sections: &[Section<'a>]) -> Result<Option<Reader<'a>>, Error> {
        let mut found = sections.iter().filter(|section| section.0 == self.tag);
        let Some(&(_, mut input)) = found.next() else { return Ok(None) };
        require(found.next().is_none(), "a section is there twice")?;
        Ok((input.u32()? == self.version).then_some(input))
    }
}

impl Writer {
    /// Writes a tag, a length and the content. The length is filled in once the content is written.
    pub(super) fn section<T>(&mut self, tag: Tag, write: impl FnOnce(&mut Self) -> T) -> T {
        self.0.extend(tag);
        self.u64(0);
        let start = self.0.len();
        let result = write(self);
        let length = (self.0.len() - start) as u64;
        self.0[start - 8..start].copy_from_slice(&length.to_le_bytes());
        result
    }
}

/// Builds a file from sections.
pub struct FileWriter(Writer);

impl FileWriter {
    pub fn new() -> Self {
        let mut out = Writer(MAGIC.to_vec());
        out.u32(VERSION);
        Self(out)
    }

    pub fn section(&mut self, tag: Tag, write: impl FnOnce(&mut Writer)) {
        self.0.section(tag, write);
    }

    pub fn cache(&mut self, cache: CacheSection, write: impl FnOnce(&mut Writer)) {
        debug_assert!(cache.tag[0].is_ascii_lowercase(), "a reader must be free to skip a cache");
        self.section(cache.tag, |out| {
            out.u32(cache.version);
            write(out);
        });
    }

    /// Appends the checksum, and returns the file's bytes.
    pub fn finish(mut self) -> Vec<u8> {
        self.0.u32(crc32fast::hash(&self.0.0));
        self.0.0
    }
}

/// Every kind of file, by the section that it must have, and what messages call it.
const FILE_KINDS: [(Tag, &str); 6] = [
    (*b"SNAP", "a snapshot"),
    (*b"MESH", "a mesh or a world"),
    (*b"PART", "a single tile"),
    (*b"LEVL", "a level"),
    (*b"SHRD", "a shard of a bake"),
    (*b"SJOB", "the job of baking a shard"),
];

/// The sections of a file whose checksum is right, in today's format.
pub struct FileReader<'a>(Cow<'a, [u8]>);

impl<'a> FileReader<'a> {
    /// Checks a file, and converts it if it is of an older version.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        match check_frame(bytes)? {
            (VERSION, body) => Ok(Self(body.0.into())),
            (1, body) => v1::convert(body).map(|body| Self(body.into())),
            (version, _) => Err(too_new(format!("format version {version}"))),
        }
    }

    /// Splits the file into its sections. A required section that is not among `known` is an error.
    pub fn sections(&self, known: &[Tag]) -> Result<Vec<Section<'_>>, Error> {
        let sections = split_sections(Reader(&self.0))?;
        let is_unknown = |tag: &Tag| tag[0].is_ascii_uppercase() && !known.contains(tag);
        let Some(tag) = sections.iter().map(|section| section.0).find(is_unknown) else { return Ok(sections) };
        Err(match FILE_KINDS.iter().find(|kind| kind.0 == tag) {
            Some((_, kind)) => Error::InvalidFile(format!("the file is {kind}, which is not what is needed here")),
            None => too_new(format!("a section \"{}\"", tag.escape_ascii())),
        })
    }

    /// Returns the content of a file's only required section. `what` names the kind of file for the error message.
    pub fn only_section(&self, tag: Tag, what: &str) -> Result<Reader<'_>, Error> {
        find_section(&self.sections(&[tag])?, tag).ok_or_else(|| Error::InvalidFile(format!("the file is not {what}")))
    }
}

fn too_new(what: String) -> Error {
    Error::InvalidFile(format!("the file has {what}, which needs a newer Wayfare"))
}

/// Checks a file's magic number and checksum, and returns its format version and the bytes of its sections.
pub(super) fn check_frame(bytes: &[u8]) -> Result<(u32, Reader<'_>), Error> {
    if !bytes.starts_with(MAGIC) {
        return Err(Error::InvalidFile("this is not a Wayfare navigation file, or its first bytes are damaged".into()));
    }
    require(bytes.len() >= MAGIC.len() + 8, "it is cut short")?;
    let (body, checksum) = bytes.split_at(bytes.len() - 4);
    require(crc32fast::hash(body) == u32_at(checksum, 0), "its checksum is wrong, so it was changed or cut short")?;
    let mut input = Reader(&body[MAGIC.len()..]);
    Ok((input.u32()?, input))
}

pub(super) fn split_sections(mut input: Reader<'_>) -> Result<Vec<Section<'_>>, Error> {
    let mut sections = Vec::new();
    while !input.0.is_empty() {
        let tag = input.u32()?.to_le_bytes();
        let length = usize::try_from(input.u64()?).map_err(|_| damaged("a section is too long"))?;
        sections.push((tag, Reader(input.take(length)?)));
    }
    Ok(sections)
}

/// The first section with this tag.
pub fn find_section<'a>(sections: &[Section<'a>], tag: Tag) -> Option<Reader<'a>> {
    sections.iter().find(|section| section.0 == tag).map(|section| section.1)
}

/// Each section with this tag, together with those that follow it up to the next.
pub fn section_groups<'a, 'b>(sections: &'b [Section<'a>], tag: Tag) -> impl Iterator<Item = &'b [Section<'a>]> {
    sections.chunk_by(move |_, next| next.0 != tag).filter(move |group| group[0].0 == tag)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CACHE: CacheSection = CacheSection { tag: *b"memo", version: 3 };

    fn sample() -> Vec<u8> {
        let mut file = FileWriter::new();
        file.section(*b"MAIN", |out| out.u8(7));
        file.cache(CACHE, |out| out.u8(9));
        file.finish()
    }

    #[test]
    fn only_required_sections_must_be_known_and_a_cache_must_match_its_version() {
        let bytes = sample();
        let file = FileReader::open(&bytes).unwrap();
        assert!(file.sections(&[]).is_err());
        let sections = file.sections(&[*b"MAIN"]).unwrap();
        assert_eq!(find_section(&sections, *b"MAIN").unwrap().0, [7]);
        assert_eq!(CACHE.find(&sections).unwrap().unwrap().0, [9]);
        assert!(CacheSection { version: 4, ..CACHE }.find(&sections).unwrap().is_none());
    }

    #[test]
    fn any_changed_or_missing_byte_is_an_error() {
        for at in 0..sample().len() {
            let mut bytes = sample();
            assert!(FileReader::open(&bytes[..at]).is_err());
            bytes[at] ^= 1;
            assert!(FileReader::open(&bytes).is_err());
        }
    }
}
