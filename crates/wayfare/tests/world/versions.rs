//! Tests publishing in the foreground and the background, while other threads read.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use wayfare_testkit::prelude::*;

/// Twice a polygon's area. Its vertices can change with its neighbours, but this cannot.
fn size(polygon: &Polygon) -> f32 {
    let points: Vec<Vec2> = polygon.vertices().map(xz).collect();
    points.windows(2).map(|pair| (pair[1] - points[0]).perp_dot(pair[0] - points[0])).sum()
}

/// Each publish shuts one of two gaps and opens the other. Readers see exactly one open, and an id from an older
/// version is either refused or still names the same polygon.
#[test]
fn readers_see_whole_versions() -> TestResult {
    let (mut world, filter) = (flat_world(24.0, 24.0), Filter::default());
    world.add_obstacle(box_obstacle(12.0, 12.0, 1.0, 16.0))?;
    let plug = |k: usize| box_obstacle(12.0, [2.0, 22.0][k % 2], 1.0, 4.0);
    let id = world.add_obstacle(plug(0))?;
    world.publish()?;
    let (reader, is_done, refused) = (world.reader(), AtomicBool::new(false), AtomicUsize::new(0));
    let read = || {
        let mut query = reader.mesh().query();
        while !is_done.load(Relaxed) {
            let (old, mesh) = (query.mesh().clone(), reader.mesh());
            query.set_mesh(&mesh);
            let open =
                [2.0, 22.0].map(|z| !query.raycast(vec3(4.0, 0.0, z), vec3(20.0, 0.0, z), &filter).unwrap().blocked);
            let found = query.path(vec3(4.0, 0.0, 12.0), vec3(20.0, 0.0, 12.0), &filter).unwrap();
            assert!(
                open[0] != open[1] && found.status() == PathStatus::Complete && (found.points()[1].z < 12.0) == open[0]
            );
            for polygon in old.polygons() {
                match mesh.polygon(polygon.id()) {
                    Ok(same) => assert!((size(&same) - size(&polygon)).abs() < 0.001),
                    Err(_) => drop(refused.fetch_add(1, Relaxed)),
                }
            }
            std::thread::yield_now();
        }
    };
    std::thread::scope(|scope| {
        let readers = [(); 3].map(|()| scope.spawn(read));
        let outcome = (1..)
            .take_while(|&k| (k < 200 || refused.load(Relaxed) < 100) && !readers.iter().any(|r| r.is_finished()))
            .try_for_each(|k| world.set_obstacle(id, plug(k)).and_then(|()| world.publish()).map(drop));
        is_done.store(true, Relaxed);
        outcome
    })
}

/// A mesh that is held outlives the unloading of its tiles and the world itself; the new one refuses its ids.
#[test]
fn a_held_mesh_stays() -> TestResult {
    let (mut world, from, to) = (flat_world(24.0, 8.0), vec3(2.0, 0.0, 4.0), vec3(22.0, 0.0, 4.0));
    let held = world.mesh().clone();
    let [kept, carved, unloaded] =
        [from, vec3(10.0, 0.0, 4.0), to].map(|at| held.query().nearest(at, &Filter::default()).unwrap().unwrap());
    world.add_obstacle(box_obstacle(13.0, 4.0, 1.0, 1.0))?;
    world.unload_tile(held.tile_at(to).unwrap());
    assert!(reaches(world.mesh(), from, to));
    world.publish()?;
    let mut query = world.mesh().query();
    let errors = [kept, carved, unloaded].map(|start| query.path(start, from, &Filter::default()).err());
    assert_eq!(errors, [None, Some(Error::StaleId), Some(Error::StaleId)]);
    assert_eq!(RouteIndex::new().set(0, world.mesh(), &find_path(&held, from, to)), Err(Error::StaleId));
    drop(world);
    assert!(reaches(&held, from, to));
    Ok(())
}

/// A background publish shows nothing until it is finished, leaves later edits for the next, and loses none if it
/// is cancelled.
#[test]
fn background_publishing() -> TestResult {
    let mut world = flat_world(24.0, 8.0);
    let holes = |world: &World| [4.0, 12.0, 20.0].map(|x| !is_walkable(&world.reader().mesh(), vec3(x, 0.0, 4.0)));
    assert_eq!(world.finish_publish()?, None);
    world.add_obstacle(box_obstacle(4.0, 4.0, 1.0, 1.0))?;
    let progress = world.publish_in_background()?;
    world.add_obstacle(box_obstacle(12.0, 4.0, 1.0, 1.0))?;
    assert_eq!((world.publish(), world.to_bytes()), (Err(Error::Unfinished), Err(Error::Unfinished)));
    assert_eq!(holes(&world), [false; 3]);
    assert_eq!(world.finish_publish()?.map(|changes| changes.version), Some(1));
    assert_eq!((holes(&world), progress.fraction(), world.is_busy()), ([true, false, false], 1.0, false));
    world.publish_in_background()?.cancel();
    world.add_obstacle(box_obstacle(20.0, 4.0, 1.0, 1.0))?;
    assert_eq!((world.finish_publish(), holes(&world)), (Err(Error::Cancelled), [true, false, false]));
    assert_eq!((world.publish()?.version, holes(&world)), (2, [true; 3]));
    Ok(())
}

/// A volume too vast to be filed by tile also marks the tiles of a type that is being built when it is added.
#[test]
fn vast_edits_during_a_publish() -> TestResult {
    let mut polygons = 0;
    let mut world = flat_world(16.0, 16.0);
    let snow = world.areas_mut().define("snow")?;
    let (mesh, transform) = block([40.0, -1.0, 0.0], [48.0, 0.0, 8.0]);
    world.add_geometry(&mesh, transform)?;
    world.add_agent_radius(AgentType::default(), 0.8)?;
    world.publish_in_background()?;
    world.add_area_volume(AreaVolume::new(Shape::cuboid([30_000.0; 3]), Vec3::ZERO, snow))?;
    world.finish_publish()?;
    world.publish()?;
    for agent in world.agent_types() {
        polygons += world.mesh_for(agent)?.polygon_count();
        assert!(world.mesh_for(agent)?.polygons().all(|polygon| polygon.area() == snow));
    }
    assert_at_least(polygons, 10, "polygons");
    Ok(())
}

/// The same edits give the same file on any number of threads.
#[test]
fn threads_change_nothing() -> TestResult {
    let file = |threads| {
        let (mut world, mut random) = (flat_world(48.0, 48.0), Random::for_test(0));
        world.set_threads(threads)?;
        for _ in 0..60 {
            let at = random.point([0.0; 3], [48.0, 1.0, 48.0]);
            world.add_obstacle(AnalyticShape::random(&mut random, at, 3.0).obstacle())?;
        }
        world.publish()?;
        world.to_bytes()
    };
    assert!(file(1)? == file(3)?);
    Ok(())
}
