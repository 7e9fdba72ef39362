//! Tests what a bake counts as walkable, and how it runs.

use wayfare_testkit::prelude::*;

/// Whether one can walk along X from -4 to 4, with the parts put anywhere and turned any way.
fn is_crossed(random: &mut Random, parts: &[TriMesh], far_height: f32) -> bool {
    let place = yaw_transform(
        random.point_xz(8.0) * random.pick(&[0.0, 1.0, 1.0]),
        random.range(0.0, 360.0) * random.pick(&[0.0, 1.0, 1.0]),
    );
    let mesh = bake_mesh(&parts.iter().map(|part| transformed(part, place)).collect::<Vec<_>>());
    connects(&mesh, place.transform_point3(vec3(-4.0, 0.0, 0.0)), place.transform_point3(vec3(4.0, far_height, 0.0)))
}

fn two_floors(gap: f32, rise: f32) -> Vec<TriMesh> {
    vec![horizontal_quad([-6.0, -2.0], [0.0, 2.0], 0.0), horizontal_quad([gap, -2.0], [6.0, 2.0], rise)]
}

#[test]
fn cracks_are_bridged_and_gaps_are_not() {
    // Slots up to 0.06 m are bridged, at any angle and at a step too.
    for_each_seed(20, |random| {
        let rise = random.pick(&[0.0, 0.0, 0.2]);
        for (gap, is_bridged) in [(0.0, true), (0.005, true), (0.0195, true), (0.06, true), (0.07, false), (0.3, false)]
        {
            assert_eq!(
                is_crossed(random, &two_floors(gap, rise), rise),
                is_bridged,
                "a gap of {gap} and a rise of {rise}"
            );
        }
    });
}

#[test]
fn steps_up_to_the_climb_are_walked() {
    // A face lower than the climb is a step, whether it is upright, steep or missing.
    for_each_seed(12, |random| {
        for (rise, is_step) in [(0.15, true), (0.39, true), (0.4, true), (0.43, false), (0.9, false)] {
            let run = rise * random.range(0.05, 0.9);
            let steep = [two_floors(run, rise), vec![sloped_quad([0.0, -2.0], [run, 2.0], [0.0, rise])]].concat();
            let upright =
                vec![horizontal_quad([-6.0, -2.0], [6.0, 2.0], 0.0), box_mesh([0.0, 0.0, -2.0], [6.0, rise, 2.0])];
            for (name, parts) in [("steep", steep), ("upright", upright), ("missing", two_floors(0.0, rise))] {
                assert_eq!(is_crossed(random, &parts, rise), is_step, "{name}, {rise} high over {run}");
            }
        }
    });
}

#[test]
fn a_steep_face_is_not_a_flight_of_steps() {
    // Ground up to the slope limit is walked and steeper ground is not, however finely it is divided.
    for_each_seed(8, |random| {
        for (degrees, is_walked) in [(30.0f32, true), (44.5, true), (46.0, false), (70.0, false)] {
            let (rise, strips) = (2.0 * libm::tanf(degrees.to_radians()), random.pick(&[1, 4, 25]));
            let strip = |k: usize| {
                let [a, b] = [k, k + 1].map(|k| k as f32 / strips as f32);
                sloped_quad([2.0 * a, -2.0], [2.0 * b, 2.0], [rise * a, rise * b])
            };
            let parts = [merged(&[two_floors(2.0, rise), (0..strips).map(strip).collect()].concat())];
            assert_eq!(is_crossed(random, &parts, rise), is_walked, "{degrees} degrees in {strips} strips");
        }
    });
}

#[test]
fn a_low_ceiling_blocks() {
    // The agent passes under anything as high as itself, and under nothing lower, solid or not.
    for_each_seed(8, |random| {
        for (y, fits) in [(2.3, true), (2.0, true), (1.97, false), (0.6, false)] {
            let lid = horizontal_quad([-1.0, -3.0], [1.0, 3.0], y);
            for roof in [flipped(&lid), lid, box_mesh([0.0, y, -3.0], [0.03, y + 0.03, 3.0])] {
                assert_eq!(
                    is_crossed(random, &[horizontal_quad([-6.0, -2.0], [6.0, 2.0], 0.0), roof], 0.0),
                    fits,
                    "at {y}"
                );
            }
        }
    });
}

#[test]
fn tiny_islands_are_dropped() {
    // An island is dropped by its whole area, also where tiles cut it into smaller parts.
    let top = |x: f32, half: f32| horizontal_quad([x - half, -half], [x + half, half], 3.0);
    let (parts, mut settings) =
        ([square_floor(20.0), top(0.0, 1.1), top(16.0, 0.9), top(8.0, 0.9)], settings_with_tile_size(16.0));
    let mesh = bake_mesh(&parts);
    assert_eq!(mesh.island_count(), 2);
    assert!(covers(&mesh, [0.0, 3.0, 0.0]) && !covers(&mesh, [16.0, 3.0, 0.0]) && !covers(&mesh, [8.0, 3.0, 0.0]));
    assert_valid_mesh(&mesh);
    settings.min_island_area = 0.0;
    assert_eq!(NavMesh::bake(&level_of_meshes(&parts), &settings).unwrap().island_count(), 4);
}

#[test]
fn a_far_level_is_as_precise() {
    // An origin 1,000 km away changes no vertex, and the edge holds its bounds 16 km from that origin.
    for_each_seed(6, |random| {
        let (origin, centre) =
            (DVec3::new(1e6, -2e3, -1e6), vec3(16_000.0, 3_000.0, -16_000.0) + random.point_xz(100.0));
        let place = yaw_transform(centre, random.range(0.0, 360.0));
        let parts =
            [square_floor(10.0), box_mesh([-2.0, 0.0, -0.25], [2.0, 3.0, 0.25])].map(|part| transformed(&part, place));
        let mut far = Level::with_origin(origin).unwrap();
        parts.iter().for_each(|part| _ = far.add(part, Affine3A::IDENTITY).unwrap());
        let mesh = NavMesh::bake(&far, &settings_with_tile_size(16.0)).unwrap();
        assert_eq!((mesh.origin(), mesh.island_count()), (origin, 1));
        assert_eq!(boundary_edges(&mesh), boundary_edges(&bake_mesh(&parts)));
        for point in boundary_edges(&mesh).into_iter().flat_map(|[a, b]| [a, a.midpoint(b)]) {
            let local = place.inverse().transform_vector3(point - centre).abs();
            let to_wall = (local - vec3(2.0, 3.0, 0.25)).max(Vec3::ZERO).length();
            assert_near(to_wall.min(10.0 - local.max_element()), 0.515, 0.035);
            assert_near(point.y, centre.y, 0.05);
        }
        let mut query = mesh.query();
        for _ in 0..50 {
            let [from, to] = [0; 2].map(|_| random_position(&mut query, &Filter::default(), random));
            let path = query.path(from, to, &Filter::default()).unwrap();
            assert_walkable(&mut query, &path, &Filter::default());
        }
    });
}

#[test]
fn threads_never_change_the_bytes() {
    // A bake gives the same file on any number of threads.
    for_each_seed(2, |random| {
        let level = level_of_meshes(&random_clutter(random, 30.0, 60));
        let files = [1, 2, 5, 0].map(|threads| {
            let mut settings = settings_with_tile_size(8.0);
            settings.threads = threads;
            NavMesh::bake(&level, &settings).unwrap().to_bytes()
        });
        assert!(files.iter().all(|file| *file == files[0]));
    });
}

#[test]
fn progress_ends_at_one_and_stages_are_timed() {
    // Progress runs from 0 to 1, and the report's stages fit in its total on one thread.
    let progress = Progress::new();
    assert_eq!(progress.fraction(), 0.0);
    let (_, report) =
        NavMesh::bake_with(&level_of_meshes(&deck_with_ramp()), &settings_with_tile_size(8.0), &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    let sum: std::time::Duration = report.stages.iter().map(|stage| stage.1).sum();
    assert!(!sum.is_zero() && sum <= report.total, "{report:?}");
}

#[test]
fn a_bake_can_be_cancelled_from_another_thread() {
    // A cancelled bake stops early and says so.
    let (level, progress) = (level_of_meshes(&[square_floor(4000.0)]), Progress::new());
    std::thread::scope(|scope| {
        let bake = scope.spawn(|| NavMesh::bake_with(&level, &settings_with_tile_size(32.0), &progress));
        while progress.fraction() == 0.0 && !bake.is_finished() {
            std::thread::yield_now();
        }
        progress.cancel();
        assert_eq!(bake.join().unwrap().err(), Some(Error::Cancelled));
    });
    assert!(progress.fraction() < 1.0);
}

#[test]
fn an_empty_bake_names_the_likely_cause() {
    // Faces wound downwards, Z up and a wrong unit are each told apart.
    let result = |parts: &[TriMesh]| NavMesh::bake(&level_of_meshes(parts), &settings_with_tile_size(16.0));
    assert!(matches!(result(&[]), Err(Error::NothingWalkable(_))));
    assert_error_contains(result(&[]), "no triangles");
    assert_error_contains(result(&[flipped(&square_floor(10.0))]), "downwards");
    assert_error_contains(
        result(&[transformed(&square_floor(10.0), Affine3A::from_quat(Quat::from_rotation_x(90f32.to_radians())))]),
        "Z up",
    );
    assert_error_contains(result(&[square_floor(0.1)]), "scale");
    assert_error_contains(result(&[sloped_quad([0.0, 0.0], [9.0, 9.0], [0.0, 20.0])]), "45 degrees");
    assert_error_contains(result(&[horizontal_quad([0.0, 0.0], [30.0, 0.8], 0.0)]), "radius 0.5");
}

#[test]
fn many_islands_in_one_tile_are_each_as_one_alone() -> Result<(), Error> {
    let area = |count: u16| {
        let (mut level, mut settings) = (Level::new(), BakeSettings::default());
        settings.tile_size = 128.0;
        for k in 0..count {
            let at = Vec3::new(f32::from(k % 15), 0.0, f32::from(k / 15)) * 8.0 + 4.0;
            level.add(&TriMesh::cuboid([6.0, 1.0, 6.0])?, Affine3A::from_translation(at))?;
            level.add(&TriMesh::cuboid([0.5, 4.0, 0.5])?, Affine3A::from_translation(at))?;
        }
        NavMesh::bake(&level, &settings).map(|mesh| (mesh.island_count(), mesh.walkable_area() / f64::from(count)))
    };
    let (one, many) = (area(1)?, area(225)?);
    assert!(many.0 == 225 && (many.1 - one.1).abs() < 0.01, "{one:?}, {many:?}");
    Ok(())
}
