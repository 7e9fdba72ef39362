//! Baked shards, and joining them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::label::ShardLabel;
use crate::bake::pipeline::{AssembledMesh, assemble};
use crate::bake::report::Stopwatch;
use crate::error::Error;
use crate::file::{FileReader, FileWriter, Tag, read_tile, require, write_tile};
use crate::limits::MAX_TILES;
use crate::mesh::Tile;
use crate::tasks::Workers;

const SHARD: Tag = *b"SHRD";

/// How many missing shards an error names, so that the message stays short.
const LISTED: usize = 8;

/// The baked tiles of one [`ShardJob`](crate::ShardJob), for [`World::merge`](crate::World::merge).
#[derive(Clone)]
pub struct Shard {
    pub(super) label: ShardLabel,
    /// The tiles of each agent.
    pub(super) tiles: Vec<Vec<Arc<Tile>>>,
    pub(super) attachments: BTreeMap<String, Vec<u8>>,
}

impl std::fmt::Debug for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Shard({}, {} tiles)", self.label.name(), self.tile_count())
    }
}

impl Shard {
    /// The shard's number, counted from 0. Error messages count from 1.
    pub fn index(&self) -> usize {
        self.label.index
    }

    /// The hash of the level that the shard was baked from.
    pub(crate) fn level_hash(&self) -> u64 {
        self.label.geometry
    }

    /// How many shards the whole bake has.
    pub fn count(&self) -> usize {
        self.label.count
    }

    /// How many of its tiles have ground for the first agent.
    pub fn tile_count(&self) -> usize {
        self.tiles[0].len()
    }

    /// Stores your own data under a name, replacing any that has that name. The data is saved with the shard.
    pub fn attach(&mut self, name: &str, bytes: Vec<u8>) {
        self.attachments.insert(name.to_owned(), bytes);
    }

    /// The data that was attached under a name.
    pub fn attachment(&self, name: &str) -> Option<&[u8]> {
        self.attachments.get(name).map(Vec::as_slice)
    }

    /// Checks that two shards belong to one bake. The error says whether the level, the settings, the areas or the
    /// number of shards differ. [`World::merge`](crate::World::merge) makes this check itself.
    pub fn check_matches(&self, other: &Self) -> Result<(), Error> {
        let refuse = |how| Err(Error::InvalidFile(format!("{} {how} than {}", self.label.name(), other.label.name())));
        self.label.mismatch(&other.label).map_or(Ok(()), refuse)
    }

    /// The shard as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = FileWriter::new();
        file.section(SHARD, |out| {
            self.label.write(out);
            self.tiles.iter().for_each(|tiles| out.list(tiles, |out, tile| write_tile(out, tile)));
            out.list(&Vec::from_iter(&self.attachments), |out, (name, bytes)| {
                out.text(name);
                out.blob(bytes);
            });
        });
        file.finish()
    }

    /// Reads a file from [`to_bytes`](Self::to_bytes). A damaged file is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = FileReader::open(bytes)?;
        let mut input = file.only_section(SHARD, "a shard")?;
        let label = ShardLabel::read(&mut input)?;
        let tiles =
            label.headers.iter().map(|header| input.list(|input| read_tile(input, header.tile_size).map(Arc::new)));
        let tiles = tiles.collect::<Result<_, _>>()?;
        let attachments = input.list(|input| Ok((input.text()?.to_owned(), input.blob()?.to_vec())))?;
        Ok(Self { label, tiles, attachments: attachments.into_iter().collect() })
    }
}

/// Joins all shards of a bake into a mesh for each agent.
pub fn merge_shards(shards: &[Shard], workers: Workers) -> Result<Vec<AssembledMesh>, Error> {
    let shards = in_order(shards)?;
    let merge = |(agent, header): (usize, _)| {
        let tiles: Vec<Arc<Tile>> = shards.iter().flat_map(|shard| &shard.tiles[agent]).cloned().collect();
        require(
            tiles.len() <= MAX_TILES && tiles.is_sorted_by(|a, b| a.coord < b.coord),
            "its tiles are out of order",
        )?;
        let cause = "no shard has any ground; a bake in one piece gives the likely cause";
        assemble(header, tiles, workers, &mut Stopwatch::start())?.ok_or_else(|| Error::NothingWalkable(cause.into()))
    };
    shards[0].label.headers.iter().cloned().enumerate().map(merge).collect()
}

/// The shards sorted by index. It is an error if any is missing, repeated or from another bake.
fn in_order(shards: &[Shard]) -> Result<Vec<&Shard>, Error> {
    let first = shards.first().ok_or_else(|| Error::value("shards", "must not be empty"))?;
    let mut places = vec![None; first.count()];
    for shard in shards {
        shard.check_matches(first)?;
        if places[shard.index()].replace(shard).is_some() {
            return Err(Error::InvalidFile(format!("{} is given twice", shard.label.name())));
        }
    }
    let missing: Vec<usize> = (1..=places.len()).filter(|number| places[number - 1].is_none()).collect();
    let names: Vec<String> = missing.iter().take(LISTED).map(|number| format!("{number}/{}", places.len())).collect();
    let cause = match missing.len() {
        0 => return Ok(places.into_iter().flatten().collect()),
        1 => format!("shard {} is missing", names[0]),
        2..=LISTED => format!("shards {} are missing", names.join(", ")),
        all => format!("shards {} and {} more are missing", names.join(", "), all - LISTED),
    };
    Err(Error::InvalidFile(cause))
}
