//! Opens a file: it checks the frame, converts an older version, and refuses what this release cannot read.

use std::borrow::Cow;

use super::bytes::Reader;
use super::container::{Section, Tag, VERSION, check_frame, find_section, split_sections};
use super::v1;
use crate::error::Error;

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::container::{CacheSection, FileWriter};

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
