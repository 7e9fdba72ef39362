//! The frame of a `.nav` file: a magic number, a version, tagged sections and a checksum.

use super::bytes::{Reader, Writer, damaged, require, u32_at};
use crate::error::Error;

/// The high bit and the line ends show up a file that was sent as text.
const MAGIC: &[u8; 8] = b"\x89WAYF\r\n\x1a";
const VERSION: u32 = 1;

/// A section whose tag starts with a capital must be understood; any other may be skipped.
pub type Tag = [u8; 4];

pub struct FileWriter(Writer);

impl FileWriter {
    pub fn new() -> Self {
        let mut out = Writer(MAGIC.to_vec());
        out.u32(VERSION);
        Self(out)
    }

    pub fn section(&mut self, tag: Tag, write: impl FnOnce(&mut Writer)) {
        self.0.0.extend(tag);
        self.0.u64(0);
        let start = self.0.0.len();
        write(&mut self.0);
        let length = (self.0.0.len() - start) as u64;
        self.0.0[start - 8..start].copy_from_slice(&length.to_le_bytes());
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.0.u32(crc32fast::hash(&self.0.0));
        self.0.0
    }
}

/// Every kind of file, by the section that it must have, and what messages call it.
const KINDS: [(Tag, &str); 6] = [
    (*b"SNAP", "a snapshot"),
    (*b"MESH", "a mesh or a world"),
    (*b"PART", "a single tile"),
    (*b"LEVL", "a level"),
    (*b"SHRD", "a shard of a bake"),
    (*b"SJOB", "the job of baking a shard"),
];

/// The one section of a file that is `what`.
pub fn only_section<'a>(bytes: &'a [u8], tag: Tag, what: &str) -> Result<Reader<'a>, Error> {
    let found = sections(bytes, &[tag])?.into_iter().find(|section| section.0 == tag);
    found.map(|section| section.1).ok_or_else(|| Error::InvalidFile(format!("the file is not {what}")))
}

/// Checks a file and lists its sections. A required one that is not among `known` is an error.
pub fn sections<'a>(bytes: &'a [u8], known: &[Tag]) -> Result<Vec<(Tag, Reader<'a>)>, Error> {
    if !bytes.starts_with(MAGIC) {
        return Err(Error::InvalidFile("this is not a Wayfare navigation file, or its first bytes are damaged".into()));
    }
    require(bytes.len() >= MAGIC.len() + 8, "it is cut short")?;
    let (body, checksum) = bytes.split_at(bytes.len() - 4);
    require(crc32fast::hash(body) == u32_at(checksum, 0), "its checksum is wrong, so it was changed or cut short")?;
    let mut input = Reader(&body[MAGIC.len()..]);
    let too_new = |what: String| Error::InvalidFile(format!("the file has {what}, which needs a newer Wayfare"));
    let version = input.u32()?;
    if version != VERSION {
        return Err(too_new(format!("format version {version}")));
    }
    let mut sections = Vec::new();
    while !input.0.is_empty() {
        let tag = input.u32()?.to_le_bytes();
        let length = usize::try_from(input.u64()?).map_err(|_| damaged("a section is too long"))?;
        if tag[0].is_ascii_uppercase() && !known.contains(&tag) {
            return Err(match KINDS.iter().find(|kind| kind.0 == tag) {
                Some((_, kind)) => Error::InvalidFile(format!("the file is {kind}, which is not what is needed here")),
                None => too_new(format!("a section \"{}\"", tag.escape_ascii())),
            });
        }
        sections.push((tag, Reader(input.take(length)?)));
    }
    Ok(sections)
}
