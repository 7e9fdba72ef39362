//! Messy geometry is normal input.

use wayfare::{BakeSettings, Error, NavMesh, PathStatus, Vec3};

use crate::support::*;

/// Slivers, duplicates, faces without area and shared corners, some on a coarse lattice so that much coincides.
fn soup(rng: &mut Rng) -> Vec<Vec3> {
    let (lattice, relief) = (rng.pick(&[1e-4, 0.25, 1.0, 4.0]), rng.pick(&[0.0, 0.3, 2.0, 8.0]));
    let mut corners: Vec<Vec3> = Vec::new();
    for _ in 0..1 + rng.below(80) {
        let (centre, size) = (rng.spot(9.0), rng.pick(&[0.001, 1.0, 6.0, 6.0, 20.0]));
        for _ in 0..3 {
            let fresh = ((centre + rng.spot(size)) / lattice).round() * lattice;
            let fresh = fresh.with_y((rng.range(0.0, relief) * 5.0).round() / 5.0);
            corners.push(if !corners.is_empty() && rng.chance(0.3) { rng.pick(&corners) } else { fresh });
        }
    }
    corners
}

fn settings(rng: &mut Rng) -> BakeSettings {
    let mut settings = BakeSettings::for_agent(rng.pick(&[0.15, 0.5, 0.5, 1.0]), rng.pick(&[0.5, 2.0, 2.0]));
    settings.climb = settings.height * rng.pick(&[0.0, 0.2, 0.2, 0.5]);
    (settings.slope, settings.tile_size) = (rng.pick(&[0.0, 45.0, 45.0, 60.0]), rng.pick(&[4.0, 9.0, 16.0]));
    settings.threads = 1;
    settings
}

#[test]
fn any_soup_bakes_to_a_sound_mesh() {
    // Random triangles never panic or hang a bake, and what comes out is sound, loads again and answers queries.
    cases(80, |rng| {
        let mut level = level(&[loose(soup(rng)), floor(rng.pick(&[0.1, 12.0]))]);
        let mud = level.areas_mut().define("mud").unwrap();
        level.add(&loose(soup(rng)[..3].to_vec()).with_area(mud), placed(Vec3::ZERO, 0.0)).unwrap();
        let mesh = match NavMesh::bake(&level, &settings(rng)) {
            Err(Error::NothingWalkable(_)) => return,
            result => result.unwrap(),
        };
        assert_sound(&mesh);
        let mut query = NavMesh::from_bytes(&mesh.to_bytes()).unwrap().query();
        for _ in 0..20 {
            let [from, to] = [0; 2].map(|_| query.random_point(&any(), rng.bits().into()).unwrap());
            let [first, last] = [from, to].map(|end| mesh.polygon(end.polygon).unwrap().island());
            for mut path in [query.path(from, to, &any()).unwrap(), query.exact_path(from, to, &any()).unwrap()] {
                assert_eq!(path.status() == PathStatus::Complete, first == last);
                query.follow_ground(&mut path).unwrap();
                assert!(path.length().is_finite() && path.cost().is_finite(), "{path:?}");
            }
        }
    });
}
