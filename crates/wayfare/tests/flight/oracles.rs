//! Tests random volumes against a dense grid, and against the triangles that they were baked from.

use std::collections::BTreeSet;

use wayfare_testkit::prelude::*;

/// The voxels that a start reaches through their faces.
fn flood(start: [u32; 3], size: [u32; 3], filled: &BTreeSet<[u32; 3]>) -> BTreeSet<[u32; 3]> {
    let (mut reached, mut open) = (BTreeSet::from([start]), vec![start]);
    while let Some(voxel) = open.pop() {
        let beside = (0..6).map(|k| with(voxel, |next| next[k / 2] = next[k / 2].wrapping_add_signed([-1, 1][k % 2])));
        let is_free = |next: &[u32; 3]| (0..3).all(|axis| next[axis] < size[axis]) && !filled.contains(next);
        open.extend(beside.filter(is_free).filter(|&next| reached.insert(next)));
    }
    reached
}

#[test]
fn reachability_is_that_of_a_dense_grid() -> TestResult {
    let (mut random, mut outcomes) = (Random::for_test(1), [0; 2]);
    for case in 0..24 {
        // Noise gives small leaves and pockets; hollows cut out of it give large ones beside them.
        let (size, density) = ([13, 18, 21], [55, 68, 75][case % 3]);
        let hollows = [(); 4].map(|()| random.point([0.0; 3], [13.0, 18.0, 21.0]));
        let centre = |voxel: [u32; 3]| Vec3::from(voxel.map(|coordinate| coordinate as f32 + 0.5));
        let all = (0..13 * 18 * 21).map(|k| [k % 13, k / 13 % 18, k / 13 / 18]);
        let is_hollow = |voxel| hollows.iter().any(|&hollow| (hollow - centre(voxel)).abs().max_element() < 4.5);
        let (filled, free): (BTreeSet<_>, BTreeSet<_>) =
            all.partition(|&voxel| !is_hollow(voxel) && random.below(100) < density);
        let (mut query, free) = (Volume::from_voxels(size, 1.0, filled.iter().copied())?.query(), Vec::from_iter(free));
        for _ in 0..4 {
            let start = free[random.below(free.len())];
            let reached = flood(start, size, &filled);
            for goal in [(); 12].map(|()| free[random.below(free.len())]) {
                let path = query.path(centre(start), centre(goal), 0.0)?;
                assert_eq!(path.status() == PathStatus::Complete, reached.contains(&goal), "{start:?} to {goal:?}");
                assert_eq!(query.is_reachable(centre(start), centre(goal), 0.0)?, reached.contains(&goal));
                let voxel = |point: Vec3| [0, 1, 2].map(|axis| (point[axis] as u32).min(size[axis] - 1));
                assert!(points_along(path.points(), 0.05).all(|point| reached.contains(&voxel(point))), "{path:?}");
                let nearest =
                    reached.iter().map(|&voxel| centre(voxel).distance(centre(goal))).fold(f32::MAX, f32::min);
                assert!(path.points().last().unwrap().distance(centre(goal)) <= nearest + 0.01, "{path:?} to {goal:?}");
                outcomes[usize::from(reached.contains(&goal))] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
    Ok(())
}

#[test]
fn flights_keep_their_radius_from_every_triangle() -> TestResult {
    let (mut random, mut bent) = (Random::for_test(2), 0);
    for _ in 0..8 {
        let level = level_of(&random_debris(&mut random, 24));
        let mut query = Volume::bake(&level, &cube_volume_settings(24.0))?.query();
        for k in 0..24 {
            let radius = [0.05, 0.3, 0.5, 1.0][k % 4];
            let [from, to] = [(); 2].map(|()| query.random_point(radius, random.bits()).unwrap().unwrap());
            let path = query.path(from, to, radius)?;
            assert!(path.points()[0].distance(from) < 0.001 && path.length() < 1.1 * 24.0 * 4.0);
            for point in points_along(path.points(), 0.1).chain(points_along(path.corners(), 0.1)) {
                assert!(clearance(&level, point) >= radius && query.is_free(point, radius)?, "{point} on {path:?}");
            }
            bent += usize::from(path.status() == PathStatus::Complete && path.corners().len() > 2);
        }
    }
    assert!(bent > 60, "{bent}");
    Ok(())
}

#[test]
fn cells_are_solid_only_near_triangles_and_inside_solids() -> TestResult {
    let mut snapped = 0;
    let mut random = Random::for_test(3);
    for _ in 0..6 {
        let pieces = random_debris(&mut random, 10);
        let (level, is_in_box) = (level_of(&pieces), |point: Vec3| {
            let mut boxes = pieces.iter().step_by(2);
            boxes.any(|(mesh, place)| {
                place.inverse().transform_point3(point).abs().cmplt(mesh.vertices()[0].abs()).all()
            })
        });
        let query = Volume::bake(&level, &cube_volume_settings(24.0))?.query();
        for _ in 0..2000 {
            let (point, radius) = (random.point([0.0; 3], [24.0; 3]), random.range(0.0, 1.0));
            let room = if is_in_box(point) { -1.0 } else { clearance(&level, point) - radius };
            let is_free = query.is_free(point, radius)?;
            assert!(if is_free { room > -0.001 } else { room < 0.87 }, "{point} has {room} m");
            let nearest = query.nearest(point, radius)?;
            snapped += usize::from(nearest.is_some());
            assert!(nearest.is_none_or(|at| !is_in_box(at) && clearance(&level, at) >= radius));
        }
    }
    assert_at_least(snapped, 10000, "snapped points");
    Ok(())
}

#[test]
fn a_sphere_cast_stops_where_the_sphere_stops_being_free() -> TestResult {
    let (mut random, mut hits) = (Random::for_test(4), 0);
    let query = Volume::bake(&level_of(&random_debris(&mut random, 14)), &cube_volume_settings(24.0))?.query();
    for seed in 0..400 {
        let radius = random.range(0.02, 0.9);
        let (from, mut to) = (query.random_point(radius, seed)?.unwrap(), random.point([0.0; 3], [24.0; 3]));
        (0..seed as usize % 3).for_each(|axis| to[axis] = from[axis]);
        let hit = query.sphere_cast(from, to, radius)?;
        let end = hit.map_or(to, |hit| hit.position);
        assert!(points_along(&[from, end], 0.03).all(|point| query.is_free(point, radius - 0.001).unwrap()));
        if let Some(hit) = hit {
            assert!(!query.is_free(end - hit.normal * 0.01, radius)? && hit.normal.dot(to - from) < 0.0);
            hits += 1;
        }
    }
    assert!(hits > 80, "{hits}");
    Ok(())
}
