//! Keeps Recast's tiles between runs, since baking the town takes far longer than timing queries on it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Context, Result};

use super::owned::TileData;

/// The tiles that `make` gave when last called with this `key`, which must cover all that they depend on.
pub fn load_or_make(key: impl Hash, make: impl FnOnce() -> Result<Vec<TileData>>) -> Result<Vec<TileData>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/recast-tiles");
    let path = folder.join(format!("{:016x}", hash((key, include_str!("../../Cargo.toml")))));
    if let Some(tiles) = fs::read(&path).ok().and_then(|bytes| decode(&bytes)) {
        return Ok(tiles);
    }
    let tiles = make()?;
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(&path, encode(&tiles)))
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok(tiles)
}

/// Each tile after its length, then a checksum of it all.
fn encode(tiles: &[TileData]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for tile in tiles {
        bytes.extend((tile.bytes().len() as u32).to_le_bytes());
        bytes.extend(tile.bytes());
    }
    bytes.extend(hash(bytes.as_slice()).to_le_bytes());
    bytes
}

fn decode(bytes: &[u8]) -> Option<Vec<TileData>> {
    let (mut rest, _) = bytes.split_last_chunk().filter(|(body, sum)| hash(body) == u64::from_le_bytes(**sum))?;
    let mut tiles = Vec::new();
    while let Some((length, tail)) = rest.split_first_chunk() {
        let tile;
        (tile, rest) = tail.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        // SAFETY: the file is among the build's own outputs, and its checksum shows it to be as `encode` wrote it.
        tiles.push(unsafe { TileData::from_bytes(tile) });
    }
    Some(tiles)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
