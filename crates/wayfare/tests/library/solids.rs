//! A closed, outward-facing shell has no mesh inside.

use wayfare::{Affine3A, NavMesh, Quat, TriMesh, Vec3};

use crate::support::*;

fn shapes() -> [TriMesh; 4] {
    [TriMesh::cuboid([8.0; 3]), TriMesh::sphere(4.0), TriMesh::capsule(4.0, 11.0), TriMesh::cylinder(4.0, 8.0)]
        .map(Result::unwrap)
}

#[test]
fn every_primitive_is_solid() {
    // No primitive has mesh inside, however it is turned or mirrored, and with its vertices matched by position.
    cases(6, |rng| {
        for shape in shapes() {
            let (centre, scale) = (rng.spot(8.0), rng.pick(&[Vec3::ONE, v(-1.0, 1.0, 1.0), v(1.0, -1.2, 1.0)]));
            let turn = Quat::from_rotation_y(rng.range(0.0, 6.0)) * Quat::from_rotation_x(rng.pick(&[0.0, 0.3, 1.5]));
            let (mut level, shape) = (level(&[floor(20.0)]), if rng.chance(0.5) { merged(&[shape]) } else { shape });
            level.add(&shape, Affine3A::from_scale_rotation_translation(scale, turn, centre)).unwrap();
            let mesh = NavMesh::bake(&level, &tiled(rng.pick(&[4.0, 16.0]))).unwrap();
            assert_eq!(mesh.query().nearest_in_box(centre, [2.8, 1.0, 2.8], &any()).unwrap(), None);
            assert!(connects(&mesh, [-18.0, 0.0, -18.0], [18.0, 0.0, 18.0]));
        }
    });
}

#[test]
fn a_solid_larger_than_a_tile_has_only_its_roof() {
    // A solid is known as one in tiles that see none of its walls, standing on the floor or sunk into it.
    for base in [0.0, -1.0] {
        let parts = [floor(30.0), block([-20.0, base, -20.0], [20.0, 5.0, 20.0])];
        for mesh in [bake_tiled(&parts, 8.0), bake_tiled(&[merged(&parts)], 8.0)] {
            assert_eq!(mesh.query().nearest_in_box([0.0; 3], [20.0, 2.0, 20.0], &any()).unwrap(), None);
            assert!(covers(&mesh, [0.0, 5.0, 0.0]));
            assert_eq!(mesh.island_count(), 2);
        }
    }
}

#[test]
fn a_solid_welded_to_the_floor_is_solid() {
    // A shell stays closed when the floor, or another solid, shares its vertices and edges.
    let paving = terrain(12.0, 4.0, |_, _| 0.0);
    let houses = [block([0.0, 0.0, 0.0], [4.0, 5.0, 4.0]), block([4.0, 0.0, 0.0], [8.0, 5.0, 4.0])];
    let mesh = bake(&[merged(&[&houses[..], &[paving, block([-4.0, 0.0, -4.0], [0.0, 5.0, 0.0])]].concat())]);
    for (x, z) in [(2.0, 2.0), (6.0, 2.0), (-2.0, -2.0)] {
        assert!(!covers(&mesh, [x, 0.0, z]) && covers(&mesh, [x, 5.0, z]), "at {x}, {z}");
    }
    assert!(connects(&mesh, [-8.0, 0.0, -8.0], [10.0, 0.0, 8.0]));
}

#[test]
fn an_inward_shell_is_a_room() {
    // An inward-facing shell is walked in, alone or as the hollow of a solid, and a solid within it is solid again.
    let (room, outer) =
        (flipped(&block([-8.0, 0.0, -8.0], [8.0, 4.0, 8.0])), block([-9.0, -1.0, -9.0], [9.0, 5.0, 9.0]));
    let pillar = block([2.0, 0.0, 2.0], [6.0, 3.5, 6.0]);
    for parts in [vec![room.clone()], vec![merged(&[room, outer])]] {
        let mesh = bake(&[parts, vec![pillar.clone()]].concat());
        assert!(connects(&mesh, [-7.0, 0.0, -7.0], [7.0, 0.0, 7.0]));
        assert!(!covers(&mesh, [4.0, 0.0, 4.0]));
    }
}

#[test]
fn an_open_shell_is_not_solid() {
    // A lone floor overhead is a storey, and a box without a bottom has ground inside.
    let shape = block([-4.0, 0.0, -4.0], [4.0, 3.0, 4.0]);
    let is_raised = |triangle: &[u32; 3]| triangle.iter().any(|&k| shape.vertices()[k as usize].y > 0.0);
    let lid = TriMesh::new(shape.vertices().to_vec(), shape.triangles().iter().copied().filter(is_raised)).unwrap();
    for cover in [lid, sheet([-4.0; 2], [4.0; 2], 3.0)] {
        let mesh = bake(&[floor(10.0), cover]);
        assert!(covers(&mesh, [0.0; 3]) && covers(&mesh, [0.0, 3.0, 0.0]));
    }
}

#[test]
fn overlapping_solids_hide_each_other() {
    // The top of one solid is no floor where it lies inside another.
    let parts = [block([-9.0, 0.0, -4.0], [3.0, 1.0, 4.0]), block([-3.0, -2.0, -6.0], [9.0, 6.0, 6.0])];
    for mesh in [bake(&parts), bake(&[merged(&parts)])] {
        assert!(covers(&mesh, [-6.0, 1.0, 0.0]) && !covers(&mesh, [0.0, 1.0, 0.0]));
        assert_near(mesh.walkable_area(), 5.0 * 7.0 + 11.0 * 11.0, 0.1);
    }
}
