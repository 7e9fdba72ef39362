//! A reader drops a cache whose version it does not know, or that is missing, and gives the same answers without it.

use crate::fixture_scene;
use crate::fixtures::*;
use crate::meshes::{assert_mesh, assert_volume};
use crate::snapshots::{assert_edits_are_published, assert_moves_finish, resume};
use wayfare_testkit::prelude::*;
use wayfare_testkit::sections::{with_unknown_version, without_sections};

/// The file with these caches of a later version, and the file without them.
fn with_unusable_caches(bytes: &[u8], tags: &[&[u8; 4]]) -> [Vec<u8>; 2] {
    [with_unknown_version(bytes, tags), without_sections(bytes, tags)]
}

#[test]
fn coarse_graphs_are_built_again() -> TestResult {
    let mut mesh = NavMesh::bake(&fixture_scene::level(), &fixture_scene::agents()[0])?;
    mesh.register_filter(&fixture_scene::without_mud(mesh.areas()))?;
    for bytes in with_unusable_caches(&mesh.to_bytes(), &[b"grph"]) {
        let loaded = NavMesh::from_bytes(&bytes)?;
        assert_mesh(&loaded);
        assert!(loaded.to_bytes() == mesh.to_bytes());
    }
    Ok(())
}

/// The obstacle cuts the volume in two, and must not make a pocket of either side.
#[test]
fn pockets_are_found_again() -> TestResult {
    let volume = Volume::bake(&fixture_scene::level_with_room(), &fixture_scene::volume_settings())?;
    for bytes in with_unusable_caches(&volume.to_bytes(), &[b"pckt"]) {
        assert_volume(&Volume::from_bytes(&bytes)?)?;
    }
    let mut world = World::from_volume(volume);
    world.add_obstacle(Obstacle::new(Shape::cuboid([2.0, 20.0, 30.0]), [5.0, 4.0, 8.0]))?;
    let saved = world.publish().and_then(|_| world.to_bytes())?;
    for bytes in with_unusable_caches(&saved, &[b"pckt"]) {
        assert!(World::from_bytes(&bytes)?.to_bytes()? == saved);
    }
    Ok(())
}

#[test]
fn a_crowd_goes_on_from_its_content_alone() -> TestResult {
    let crowd = fixture_scene::crowd()?.crowd;
    for tags in [&[b"exct"][..], &[b"grph"], &[b"exct", b"grph", b"pckt"]] {
        for bytes in with_unusable_caches(&crowd.snapshot().to_bytes(), tags) {
            let sim = resume(&bytes)?;
            assert_alike(&describe_agents(&sim.crowd), &describe_agents(&crowd));
            assert_moves_finish(sim)?;
        }
    }
    Ok(())
}

#[test]
fn edits_are_published_from_their_content_alone() -> TestResult {
    let saved = fixture_scene::crowd_with_edits()?.snapshot().to_bytes();
    with_unusable_caches(&saved, &[b"exct"]).iter().try_for_each(|bytes| assert_edits_are_published(resume(bytes)?))
}

#[test]
fn moves_that_wait_for_the_cap_keep_their_order() -> TestResult {
    let mut sim = CrowdSim::with_settings(flat_world(16.0, 16.0), |settings| settings.max_active_moves = Some(1));
    let agents = [2.0, 6.0, 10.0, 14.0].map(|z| sim.spawn(Agent::at([2.0, 0.0, z])));
    let moves =
        [2, 3, 0, 1].map(|k| sim.crowd.start_move(agents[k], Move::to(sim.position(agents[k]) + 5.0 * Vec3::X)));
    sim.step();
    let mut sim = resume(&without_sections(&sim.crowd.snapshot().to_bytes(), &[b"exct"]))?;
    sim.assert_all_succeed(20.0);
    assert!(sim.finished_moves().map(|finished| Ok(finished.0)).eq(moves));
    Ok(())
}

#[test]
fn latecomers_gather_round_those_that_had_arrived() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(40.0, 16.0));
    for k in 0..12 {
        sim.spawn_walker(vec3(3.0 + 3.0 * k as f32, 0.0, 2.0), vec3(5.0, 0.0, 8.0));
    }
    sim.run_until(10.0, |sim| sim.finished_moves().count() >= 8);
    resume(&without_sections(&sim.crowd.snapshot().to_bytes(), &[b"exct"]))?.assert_all_succeed(12.0);
    Ok(())
}
