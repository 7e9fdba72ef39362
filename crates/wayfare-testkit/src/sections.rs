//! Changes the bytes of a saved file, as damage or another release might, and makes its checksum right again.
//!
//! A file is a preamble, its sections and a checksum. A *body* here is a file without its checksum.

use crate::random::Random;

/// The bytes of the magic number and the version, which come before the first section.
pub const PREAMBLE: usize = 12;
/// The bytes of a section's tag and length, which come before its content.
const SECTION_HEADER: usize = 12;
/// The bytes of the CRC-32 that ends a file.
const CHECKSUM: usize = 4;

/// Returns the body of a file.
pub fn without_checksum(file: &[u8]) -> Vec<u8> {
    file[..file.len() - CHECKSUM].to_vec()
}

/// Makes a file of a body.
pub fn with_checksum(mut body: Vec<u8>) -> Vec<u8> {
    body.extend(crc32fast::hash(&body).to_le_bytes());
    body
}

/// Lists the offset at which each section of a body starts, and then that at which the last ends.
pub fn section_starts(body: &[u8]) -> Vec<usize> {
    let next =
        |&at: &usize| Some(at + SECTION_HEADER + u64::from_le_bytes(*body.get(at + 4..)?.first_chunk()?) as usize);
    std::iter::successors(Some(PREAMBLE), next).collect()
}

/// Returns a file without the sections of these tags, each of which it must have.
pub fn without_sections(file: &[u8], tags: &[&[u8; 4]]) -> Vec<u8> {
    replace_sections(file, tags, None)
}

/// Returns a file in which the sections of these tags, each of which it must have, are of a version yet to come.
pub fn with_unknown_version(file: &[u8], tags: &[&[u8; 4]]) -> Vec<u8> {
    replace_sections(file, tags, Some(&[&999u32.to_le_bytes()[..], b"a layout of the future"].concat()))
}

fn replace_sections(file: &[u8], tags: &[&[u8; 4]], content: Option<&[u8]>) -> Vec<u8> {
    let (mut body, mut seen) = (file[..PREAMBLE].to_vec(), Vec::new());
    for bounds in section_starts(&without_checksum(file)).windows(2) {
        let section = &file[bounds[0]..bounds[1]];
        let tag: &[u8; 4] = section.first_chunk().unwrap();
        if !tags.contains(&tag) {
            body.extend(section);
        } else if let Some(content) = content {
            body.extend([&tag[..], &(content.len() as u64).to_le_bytes(), content].concat());
        }
        seen.push(tag);
    }
    assert!(tags.iter().all(|tag| seen.contains(tag)), "a section is not in the file");
    with_checksum(body)
}

/// Changes the byte at an offset, or writes an awkward `f32` over the four bytes from there.
pub fn corrupt(body: &mut [u8], at: usize, random: &mut Random) {
    match random.below(4) {
        0 => body[at] ^= 1 << random.below(8),
        1 => body[at] = random.pick(&[0, 1, 2, 255]),
        2 => body[at] = body[at].wrapping_add(1),
        _ => body[at..at + 4].copy_from_slice(&random.pick(&[f32::NAN, 1e30, -1.0, 0.0, 9000.0]).to_le_bytes()),
    }
}
