//! Damage is an error. With the checksum made right again a file may load, but then nothing panics.

use crate::fixtures::*;
use crate::play::*;
use crate::sections::{PREAMBLE, sealed, without};

type Opener = fn(&[u8]) -> Outcome;

const KINDS: [(&str, Opener); 9] = [
    ("level.bin", |bytes| Level::from_bytes(bytes).map(drop)),
    ("mesh.nav", |bytes| NavMesh::from_bytes(bytes).map(drop)),
    ("volume.nav", |bytes| Volume::from_bytes(bytes).map(drop)),
    ("world.nav", |bytes| World::from_bytes(bytes).map(drop)),
    ("tile-unloaded.nav", |bytes| TileData::from_bytes(bytes).map(drop)),
    ("shard.shard", |bytes| Shard::from_bytes(bytes).map(drop)),
    ("job.bin", |bytes| ShardJob::from_bytes(bytes).map(drop)),
    ("crowd.bin", play_on),
    ("edits.bin", play_on),
];

/// A step may refuse the edits.
fn play_on(bytes: &[u8]) -> Outcome {
    let mut crowd = Crowd::from_snapshot(&Snapshot::from_bytes(bytes)?);
    (0..5).for_each(|_| _ = crowd.step(0.1));
    Ok(())
}

/// Changes one place among the first `reach` bytes.
fn damaged(bytes: &[u8], reach: usize, random: &mut Random) -> Vec<u8> {
    let mut body = bytes[..bytes.len() - 4].to_vec();
    let at = PREAMBLE + random.below((body.len() - PREAMBLE - 4).min(reach));
    match random.below(4) {
        0 => body[at] ^= 1 << random.below(8),
        1 => body[at] = [0, 1, 2, 255][random.below(4)],
        2 => body[at] = body[at].wrapping_add(1),
        _ => body[at..at + 4].copy_from_slice(&[f32::NAN, 1e30, -1.0, 0.0, 9000.0][random.below(5)].to_le_bytes()),
    }
    sealed(body)
}

fn assert_survives(bytes: &[u8], open: Opener, reach: usize, rounds: usize) {
    let mut random = Random::new(bytes.len() as u64);
    let results = (0..rounds).map(|_| open(&damaged(bytes, reach, &mut random)));
    let refusals: Vec<Error> = results.filter_map(Result::err).collect();
    assert_eq!(refusals.iter().find(|error| !matches!(error, Error::InvalidFile(_))), None);
    assert!((1..rounds).contains(&refusals.len()), "{} of {rounds} were refused", refusals.len());
}

#[test]
fn a_changed_or_short_file_is_refused() -> Outcome {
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
fn damage_under_a_right_checksum_never_panics() -> Outcome {
    each_version(|version| {
        KINDS.into_iter().for_each(|(name, open)| assert_survives(&read(name, version), open, usize::MAX, 300));
        Ok(())
    })
}

/// A snapshot's world and crowd come first in its file.
#[test]
fn damage_to_the_content_of_a_snapshot_never_panics() -> Outcome {
    for (name, reach) in [("crowd.bin", 35_000), ("edits.bin", 4_000)] {
        let newest = Snapshot::from_bytes(&read(name, 1))?.to_bytes();
        assert_survives(&without(&newest, &[b"exct"]), play_on, reach, 1000);
    }
    Ok(())
}

#[test]
fn a_mesh_without_its_graphs_takes_damage_too() -> Outcome {
    let bytes = without(&NavMesh::from_bytes(&read("mesh.nav", 1))?.to_bytes(), &[b"grph"]);
    assert_survives(&bytes, KINDS[1].1, usize::MAX, 1000);
    Ok(())
}
