//! A reader drops a cache whose version it does not know, or that is missing, and gives the same answers without it.

use crate::depot;
use crate::fixtures::*;
use crate::meshes::{assert_mesh, assert_volume};
use crate::play::*;
use crate::sections::{with_unknown_version, without};
use crate::snapshots::{assert_edits_are_published, assert_moves_finish, resume};

/// The file with these caches of a later version, and the file without them.
fn spoilt(bytes: &[u8], tags: &[&[u8; 4]]) -> [Vec<u8>; 2] {
    [with_unknown_version(bytes, tags), without(bytes, tags)]
}

#[test]
fn coarse_graphs_are_built_again() -> Outcome {
    let mut mesh = NavMesh::bake(&depot::level(), &depot::agents()[0])?;
    mesh.register_filter(&depot::without_mud(mesh.areas()))?;
    for bytes in spoilt(&mesh.to_bytes(), &[b"grph"]) {
        let loaded = NavMesh::from_bytes(&bytes)?;
        assert_mesh(&loaded);
        assert!(loaded.to_bytes() == mesh.to_bytes());
    }
    Ok(())
}

/// The obstacle cuts the volume in two, and must not make a pocket of either side.
#[test]
fn pockets_are_found_again() -> Outcome {
    let volume = Volume::bake(&depot::level_with_room(), &depot::volume_settings())?;
    for bytes in spoilt(&volume.to_bytes(), &[b"pckt"]) {
        assert_volume(&Volume::from_bytes(&bytes)?)?;
    }
    let mut world = World::from_volume(volume);
    world.add_obstacle(Obstacle::new(Shape::cuboid([2.0, 20.0, 30.0]), [5.0, 4.0, 8.0]))?;
    let saved = world.publish().and_then(|_| world.to_bytes())?;
    for bytes in spoilt(&saved, &[b"pckt"]) {
        assert!(World::from_bytes(&bytes)?.to_bytes()? == saved);
    }
    Ok(())
}

#[test]
fn a_crowd_goes_on_from_its_content_alone() -> Outcome {
    let crowd = depot::crowd()?.crowd;
    for tags in [&[b"exct"][..], &[b"grph"], &[b"exct", b"grph", b"pckt"]] {
        for bytes in spoilt(&crowd.snapshot().to_bytes(), tags) {
            let play = resume(&bytes)?;
            assert_alike(&describe_agents(&play.crowd), &describe_agents(&crowd));
            assert_moves_finish(play)?;
        }
    }
    Ok(())
}

#[test]
fn edits_are_published_from_their_content_alone() -> Outcome {
    let saved = depot::crowd_with_edits()?.snapshot().to_bytes();
    spoilt(&saved, &[b"exct"]).iter().try_for_each(|bytes| assert_edits_are_published(resume(bytes)?))
}

#[test]
fn moves_that_wait_for_the_cap_keep_their_order() -> Outcome {
    let mut play = Play::with(yard(16.0, 16.0), |settings| settings.max_active_moves = Some(1));
    let agents = [2.0, 6.0, 10.0, 14.0].map(|z| play.spawn(Agent::at([2.0, 0.0, z])));
    let moves = [2, 3, 0, 1].map(|k| play.crowd.start_move(agents[k], Move::to(play.at(agents[k]) + 5.0 * Vec3::X)));
    play.step();
    let mut play = resume(&without(&play.crowd.snapshot().to_bytes(), &[b"exct"]))?;
    play.succeed(20.0);
    assert!(play.endings().map(|ending| Ok(ending.0)).eq(moves));
    Ok(())
}

#[test]
fn latecomers_gather_round_those_that_had_arrived() -> Outcome {
    let mut play = Play::new(yard(40.0, 16.0));
    for k in 0..12 {
        play.go(v(3.0 + 3.0 * k as f32, 0.0, 2.0), v(5.0, 0.0, 8.0));
    }
    play.until(10.0, |play| play.endings().count() >= 8);
    resume(&without(&play.crowd.snapshot().to_bytes(), &[b"exct"]))?.succeed(12.0);
    Ok(())
}
