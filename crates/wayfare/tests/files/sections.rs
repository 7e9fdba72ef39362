//! Changes a file's sections as another release might have, and makes its checksum right again.

/// The magic number and the version come before the first section.
pub const PREAMBLE: usize = 12;

pub fn sealed(mut body: Vec<u8>) -> Vec<u8> {
    body.extend(crc32fast::hash(&body).to_le_bytes());
    body
}

/// Each of these sections must be there, and `change` gives its new content or `None`.
fn changed(bytes: &[u8], tags: &[&[u8; 4]], change: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Vec<u8> {
    let (mut out, mut rest, mut seen) = (bytes[..PREAMBLE].to_vec(), &bytes[PREAMBLE..bytes.len() - 4], Vec::new());
    while let Some((tag, after)) = rest.split_first_chunk::<4>() {
        let (length, after) = after.split_first_chunk().unwrap();
        let (content, after) = after.split_at(u64::from_le_bytes(*length) as usize);
        if let Some(content) = if tags.contains(&tag) { change(content) } else { Some(content.to_vec()) } {
            out.extend([&tag[..], &(content.len() as u64).to_le_bytes(), &content].concat());
        }
        seen.push(tag);
        rest = after;
    }
    assert!(tags.iter().all(|tag| seen.contains(tag)), "a section is not in the file");
    sealed(out)
}

pub fn without(bytes: &[u8], tags: &[&[u8; 4]]) -> Vec<u8> {
    changed(bytes, tags, |_| None)
}

pub fn with_unknown_version(bytes: &[u8], tags: &[&[u8; 4]]) -> Vec<u8> {
    changed(bytes, tags, |_| Some([&999u32.to_le_bytes()[..], b"a layout of the future"].concat()))
}
