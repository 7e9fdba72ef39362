//! Fuzzes the readers of Wayfare's own files, as they are and with their checksums repaired.

use wayfare::{Crowd, Level, NavMesh, Progress, Shard, ShardJob, Snapshot, TileData, Volume, World};

use crate::exercise;

/// The bytes of the magic number and the version, which come before the first section.
const HEAD: usize = 12;

pub fn nav(bytes: &[u8]) {
    _ = World::from_bytes(bytes);
    let mut bytes = bytes.to_vec();
    repair(&mut bytes);
    match World::from_bytes(&bytes) {
        Ok(world) => exercise::world(world),
        Err(_) => _ = NavMesh::from_bytes(&bytes).map(|mesh| exercise::mesh(&mesh)),
    }
    _ = Volume::from_bytes(&bytes).map(|volume| exercise::volume(&volume));
    _ = Level::from_bytes(&bytes).map(|level| level.bounds());
    _ = Shard::from_bytes(&bytes).and_then(|shard| World::merge(&[shard], 1)).map(exercise::world);
    _ = ShardJob::from_bytes(&bytes).and_then(|job| job.bake(1, &Progress::new()));
    if let Ok(tile) = TileData::from_bytes(&bytes)
        && let Ok(mut world) = World::from_bytes(include_bytes!("../../wayfare/tests/fixtures/world-1.nav"))
        && world.load_tile(tile).and_then(|()| world.publish()).is_ok()
    {
        exercise::world(world);
    }
}

pub fn snapshot(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    repair(&mut bytes);
    if let Ok(snapshot) = Snapshot::from_bytes(&bytes) {
        let mut crowd = Crowd::from_snapshot(&snapshot);
        exercise::steps(&mut crowd, 12);
        _ = crowd.snapshot().to_bytes();
    }
}

/// Makes a file's checksum right, and those of the files that its sections hold.
fn repair(file: &mut [u8]) {
    let Some((body, checksum)) = file.split_last_chunk_mut::<4>() else { return };
    let mut rest = body.get_mut(HEAD..).unwrap_or_default();
    while let Some((head, after)) = rest.split_first_chunk_mut::<12>()
        && let Some((section, after)) =
            after.split_at_mut_checked(u32::from_le_bytes([head[4], head[5], head[6], head[7]]) as usize)
    {
        if let Some(start) =
            section.windows(4).position(|bytes| bytes == b"\x89WAY").filter(|_| head.starts_with(b"VERS"))
        {
            repair(&mut section[start..]);
        }
        rest = after;
    }
    *checksum = crc32fast::hash(body).to_le_bytes();
}
