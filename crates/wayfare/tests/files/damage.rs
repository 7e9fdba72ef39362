//! Damage is an error. With the checksum made right again a file may load, but then nothing panics.

use crate::fixtures::*;
use wayfare_testkit::prelude::*;
use wayfare_testkit::sections::{PREAMBLE, corrupt, with_checksum, without_checksum, without_sections};

type Opener = fn(&[u8]) -> TestResult;

/// The name of a fixture of each kind, with the function that opens it.
const KINDS: [(&str, Opener); 9] = [
    ("level.bin", |bytes| Level::from_bytes(bytes).map(drop)),
    ("mesh.nav", |bytes| NavMesh::from_bytes(bytes).map(drop)),
    ("volume.nav", |bytes| Volume::from_bytes(bytes).map(drop)),
    ("world.nav", |bytes| World::from_bytes(bytes).map(drop)),
    ("tile-unloaded.nav", |bytes| TileData::from_bytes(bytes).map(drop)),
    ("shard.shard", |bytes| Shard::from_bytes(bytes).map(drop)),
    ("job.bin", |bytes| ShardJob::from_bytes(bytes).map(drop)),
    ("crowd.bin", step_snapshot),
    ("edits.bin", step_snapshot),
];

/// Opens a snapshot and steps it. A step may refuse damaged edits, which is no fault.
fn step_snapshot(bytes: &[u8]) -> TestResult {
    let mut crowd = Crowd::from_snapshot(&Snapshot::from_bytes(bytes)?);
    (0..5).for_each(|_| _ = crowd.step(0.1));
    Ok(())
}

/// Changes one place among the first `reach` bytes.
fn damaged(bytes: &[u8], reach: usize, random: &mut Random) -> Vec<u8> {
    let mut body = without_checksum(bytes);
    let at = PREAMBLE + random.below((body.len() - PREAMBLE - 4).min(reach));
    corrupt(&mut body, at, random);
    with_checksum(body)
}

fn assert_survives(bytes: &[u8], open: Opener, reach: usize, rounds: usize) {
    let mut random = Random::for_test(bytes.len() as u64);
    let results = (0..rounds).map(|_| open(&damaged(bytes, reach, &mut random)));
    let refusals: Vec<Error> = results.filter_map(Result::err).collect();
    assert_eq!(refusals.iter().find(|error| !matches!(error, Error::InvalidFile(_))), None);
    assert!((1..rounds).contains(&refusals.len()), "{} of {rounds} were refused", refusals.len());
}

#[test]
fn a_changed_or_short_file_is_refused() -> TestResult {
    each_version(|version| {
        for (name, open) in KINDS {
            let bytes = read(name, version);
            for at in (0..bytes.len()).step_by(bytes.len() / 40) {
                let changed = with(bytes.clone(), |bytes| bytes[at] ^= 1);
                assert!([open(&changed), open(&bytes[..at])].iter().all(|r| matches!(r, Err(Error::InvalidFile(_)))));
            }
        }
        Ok(())
    })
}

#[test]
fn damage_under_a_right_checksum_never_panics() -> TestResult {
    each_version(|version| {
        KINDS.into_iter().for_each(|(name, open)| assert_survives(&read(name, version), open, usize::MAX, 300));
        Ok(())
    })
}

/// A snapshot's world and crowd come first in its file.
#[test]
fn damage_to_the_content_of_a_snapshot_never_panics() -> TestResult {
    for (name, reach) in [("crowd.bin", 35_000), ("edits.bin", 4_000)] {
        let newest = Snapshot::from_bytes(&read(name, 1))?.to_bytes();
        assert_survives(&without_sections(&newest, &[b"exct"]), step_snapshot, reach, 1000);
    }
    Ok(())
}

#[test]
fn a_mesh_without_its_graphs_takes_damage_too() -> TestResult {
    let bytes = without_sections(&NavMesh::from_bytes(&read("mesh.nav", 1))?.to_bytes(), &[b"grph"]);
    assert_survives(&bytes, KINDS[1].1, usize::MAX, 1000);
    Ok(())
}
