//! Messy geometry is normal input.

use wayfare_testkit::prelude::*;

/// Slivers, duplicates, faces without area and shared corners, some on a coarse lattice so that much coincides.
fn soup(random: &mut Random) -> Vec<Vec3> {
    let (lattice, relief) = (random.pick(&[1e-4, 0.25, 1.0, 4.0]), random.pick(&[0.0, 0.3, 2.0, 8.0]));
    let mut corners: Vec<Vec3> = Vec::new();
    for _ in 0..1 + random.below(80) {
        let (centre, size) = (random.point_xz(9.0), random.pick(&[0.001, 1.0, 6.0, 6.0, 20.0]));
        for _ in 0..3 {
            let fresh = ((centre + random.point_xz(size)) / lattice).round() * lattice;
            let fresh = fresh.with_y((random.range(0.0, relief) * 5.0).round() / 5.0);
            corners.push(if !corners.is_empty() && random.chance(0.3) { random.pick(&corners) } else { fresh });
        }
    }
    corners
}

fn settings(random: &mut Random) -> BakeSettings {
    let mut settings = BakeSettings::for_agent(random.pick(&[0.15, 0.5, 0.5, 1.0]), random.pick(&[0.5, 2.0, 2.0]));
    settings.climb = settings.height * random.pick(&[0.0, 0.2, 0.2, 0.5]);
    (settings.slope, settings.tile_size) = (random.pick(&[0.0, 45.0, 45.0, 60.0]), random.pick(&[4.0, 9.0, 16.0]));
    settings.threads = 1;
    settings
}

#[test]
fn any_soup_bakes_to_a_sound_mesh() {
    // Random triangles never panic or hang a bake, and what comes out is sound, loads again and answers queries.
    let have_ground = for_each_seed(80, |random| {
        let mut level = level_of_meshes(&[triangle_soup(soup(random)), square_floor(random.pick(&[0.1, 12.0]))]);
        let mud = level.areas_mut().define("mud").unwrap();
        level.add(&triangle_soup(soup(random)[..3].to_vec()).with_area(mud), yaw_transform(Vec3::ZERO, 0.0)).unwrap();
        let mesh = match NavMesh::bake(&level, &settings(random)) {
            Err(Error::NothingWalkable(_)) => return false,
            result => result.unwrap(),
        };
        assert_valid_mesh(&mesh);
        let mut query = NavMesh::from_bytes(&mesh.to_bytes()).unwrap().query();
        for _ in 0..20 {
            let [from, to] = [0; 2].map(|_| query.random_point(&Filter::default(), random.bits()).unwrap());
            let [first, last] = [from, to].map(|end| mesh.polygon(end.polygon).unwrap().island());
            for mut path in [
                query.path(from, to, &Filter::default()).unwrap(),
                query.exact_path(from, to, &Filter::default()).unwrap(),
            ] {
                assert_eq!(path.status() == PathStatus::Complete, first == last);
                query.follow_ground(&mut path).unwrap();
                assert!(path.length().is_finite() && path.cost().is_finite(), "{path:?}");
            }
        }
        true
    });
    // About half of the soups lie on a floor.
    assert_at_least(have_ground.into_iter().filter(|&has_ground| has_ground).count(), 30, "soups with ground");
}
