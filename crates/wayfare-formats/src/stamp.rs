//! Tells the files that Wayfare wrote, and that nobody has changed, from all others.
//!
//! Each such file ends in a stamp: the CRC-32 of all bytes before it, in a form that readers of the format pass over.
//! The stamp is in the file, so it needs no side file and survives copying.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crc32fast::Hasher;

use crate::error::ReadError;

/// The length of `wayfare:` and eight hexadecimal digits.
const LABEL_BYTES: usize = 16;

/// A GLB file's stamp is the label and four zeros, which set it apart from a CSV file that has lost its last line end.
pub(crate) const GLB_BYTES: usize = LABEL_BYTES + 4;

/// No stamp is longer than this, in bytes, so only that much of a file's end is compared.
const MAX_STAMP_BYTES: u64 = 64;

/// The first bytes of navmesh and shard files. Those files end in a bare CRC-32, which serves as their stamp.
const NAV_MAGIC: &[u8] = b"\x89WAYF";

/// The `IEND` chunk, which must stay the last of a PNG file.
const PNG_END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

/// The form that a stamp takes, which depends on where the format has room for it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stamp {
    /// A comment line of OBJ or TOML.
    Comment,
    /// A comment after the root element.
    Svg,
    /// A text chunk.
    Png,
    /// A comment extension.
    Gif,
    /// The last bytes of the buffer, which no view uses.
    Glb,
    /// The last cell, which the writer leaves empty.
    Csv,
    /// One more key in the last line.
    JsonLines,
}

impl Stamp {
    const ALL: [Self; 7] = [Self::Comment, Self::Svg, Self::Png, Self::Gif, Self::Glb, Self::Csv, Self::JsonLines];

    /// How many of a file's last bytes the stamp takes the place of.
    fn replaced_bytes(self) -> usize {
        match self {
            Self::Comment | Self::Svg => 0,
            Self::Png => PNG_END.len(),
            Self::Gif | Self::Csv => 1,
            Self::Glb => GLB_BYTES,
            Self::JsonLines => "}\n".len(),
        }
    }

    /// Returns the last bytes of a file whose earlier bytes have this checksum.
    fn bytes(self, checksum: u32) -> Vec<u8> {
        let label = format!("wayfare:{checksum:08x}");
        match self {
            Self::Comment => format!("# {label}\n").into(),
            Self::Svg => format!("<!-- {label} -->\n").into(),
            Self::Png => [&png_chunk(format!("tEXtComment\0{label}").as_bytes()), PNG_END].concat(),
            Self::Gif => [&[0x21, 0xfe, LABEL_BYTES as u8], label.as_bytes(), b"\0;"].concat(),
            Self::Glb => [label.as_bytes(), &[0; 4]].concat(),
            Self::Csv => format!("{label}\n").into(),
            Self::JsonLines => format!(",\"checksum\":\"{label}\"}}\n").into(),
        }
    }

    /// Stamps a whole file. An empty one stays empty.
    pub(crate) fn apply(self, mut file: &File) -> io::Result<()> {
        let Some(kept) = file.metadata()?.len().checked_sub(self.replaced_bytes() as u64) else { return Ok(()) };
        let checksum = hash_start(file, kept)?.finalize();
        file.seek(SeekFrom::Start(kept))?;
        file.write_all(&self.bytes(checksum))
    }
}

/// Frames a PNG chunk with its length and checksum. `body` is the chunk's type and then its data.
fn png_chunk(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 - 4).to_be_bytes(), body, &crc32fast::hash(body).to_be_bytes()].concat()
}

/// Whether writing to this path loses nobody's work. That is so if there is nothing, an empty file, a device or a pipe,
/// or a file that Wayfare wrote and nobody has changed since.
///
/// Navmeshes and shards count as Wayfare's, and so does what [`Export::save`](crate::Export::save),
/// [`write_scene`](crate::write_scene) and a [`Recorder`](crate::Recorder) write. Those replace any file, so a tool
/// that takes the path from its user asks this first.
pub fn is_replaceable(path: impl AsRef<Path>) -> Result<bool, ReadError> {
    let path = path.as_ref();
    match fs::metadata(path) {
        Ok(old) if old.is_file() && old.len() > 0 => File::open(path).and_then(|file| is_stamped(&file, old.len())),
        Ok(old) => Ok(!old.is_dir()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
        Err(error) => Err(error),
    }
    .map_err(|error| ReadError::Io { path: path.to_owned(), error })
}

fn is_stamped(mut file: &File, length: u64) -> io::Result<bool> {
    let (mut magic, mut tail) = (Vec::new(), Vec::new());
    file.take(NAV_MAGIC.len() as u64).read_to_end(&mut magic)?;
    let start = hash_start(file, length.saturating_sub(MAX_STAMP_BYTES))?;
    file.seek(SeekFrom::Start(length.saturating_sub(MAX_STAMP_BYTES)))?;
    file.take(MAX_STAMP_BYTES).read_to_end(&mut tail)?;
    let ends_in = |stamp: &dyn Fn(u32) -> Vec<u8>| {
        let (before, found) = tail.split_at(tail.len().saturating_sub(stamp(0).len()));
        let mut hasher = start.clone();
        hasher.update(before);
        found == stamp(hasher.finalize())
    };
    let is_nav = magic == NAV_MAGIC && ends_in(&|checksum| checksum.to_le_bytes().into());
    Ok(is_nav || Stamp::ALL.iter().any(|stamp| ends_in(&|checksum| stamp.bytes(checksum))))
}

/// Hashes a file's first `length` bytes, a part at a time, since a trace may be larger than the memory.
fn hash_start(mut file: &File, length: u64) -> io::Result<Hasher> {
    file.rewind()?;
    let (mut reader, mut hasher) = (BufReader::with_capacity(1 << 16, file.take(length)), Hasher::new());
    while !reader.fill_buf()?.is_empty() {
        hasher.update(reader.buffer());
        reader.consume(reader.buffer().len());
    }
    Ok(hasher)
}
