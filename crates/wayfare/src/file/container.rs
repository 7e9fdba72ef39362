//! The frame that all files share: a magic number, a version, tagged sections and a checksum.

use super::bytes::{Reader, Writer, damaged, require, u32_at};
use crate::error::Error;

/// The first bytes of every file. As in PNG, the high bit and the line ends reveal a file that was mangled as text.
const MAGIC: &[u8; 8] = b"\x89WAYF\r\n\x1a";

/// The format version that this release writes.
pub(super) const VERSION: u32 = 2;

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
