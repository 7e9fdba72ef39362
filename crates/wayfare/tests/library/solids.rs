//! An outward-facing shell that is closed, or open only into the ground, has no mesh inside.

use wayfare_testkit::prelude::*;

fn shapes() -> [TriMesh; 4] {
    [TriMesh::cuboid([8.0; 3]), TriMesh::sphere(4.0), TriMesh::capsule(4.0, 11.0), TriMesh::cylinder(4.0, 8.0)]
        .map(Result::unwrap)
}

#[test]
fn every_primitive_is_solid() {
    // No primitive has mesh inside, however it is turned or mirrored, and with its vertices matched by position.
    for_each_seed(6, |random| {
        for shape in shapes() {
            let (centre, scale) =
                (random.point_xz(8.0), random.pick(&[Vec3::ONE, vec3(-1.0, 1.0, 1.0), vec3(1.0, -1.2, 1.0)]));
            let turn =
                Quat::from_rotation_y(random.range(0.0, 6.0)) * Quat::from_rotation_x(random.pick(&[0.0, 0.3, 1.5]));
            let (mut level, shape) =
                (level_of_meshes(&[square_floor(20.0)]), if random.chance(0.5) { merged(&[shape]) } else { shape });
            level.add(&shape, Affine3A::from_scale_rotation_translation(scale, turn, centre)).unwrap();
            let mesh = NavMesh::bake(&level, &settings_with_tile_size(random.pick(&[4.0, 16.0]))).unwrap();
            assert_eq!(mesh.query().nearest_in_box(centre, [2.8, 1.0, 2.8], &Filter::default()).unwrap(), None);
            assert!(connects(&mesh, [-18.0, 0.0, -18.0], [18.0, 0.0, 18.0]));
        }
    });
}

#[test]
fn a_solid_larger_than_a_tile_has_only_its_roof() {
    // A solid is known as one in tiles that see none of its walls, standing on the floor or sunk into it.
    for base in [0.0, -1.0] {
        let parts = [square_floor(30.0), box_mesh([-20.0, base, -20.0], [20.0, 5.0, 20.0])];
        for mesh in [bake_mesh_tiled(&parts, 8.0), bake_mesh_tiled(&[merged(&parts)], 8.0)] {
            assert_eq!(mesh.query().nearest_in_box([0.0; 3], [20.0, 2.0, 20.0], &Filter::default()).unwrap(), None);
            assert!(covers(&mesh, [0.0, 5.0, 0.0]));
            assert_eq!(mesh.island_count(), 2);
        }
    }
}

#[test]
fn a_solid_welded_to_the_floor_is_solid() {
    // A shell stays closed when the floor, or another solid, shares its vertices and edges.
    let paving = terrain(12.0, 4.0, |_, _| 0.0);
    let houses = [box_mesh([0.0, 0.0, 0.0], [4.0, 5.0, 4.0]), box_mesh([4.0, 0.0, 0.0], [8.0, 5.0, 4.0])];
    let mesh = bake_mesh(&[merged(&[&houses[..], &[paving, box_mesh([-4.0, 0.0, -4.0], [0.0, 5.0, 0.0])]].concat())]);
    for (x, z) in [(2.0, 2.0), (6.0, 2.0), (-2.0, -2.0)] {
        assert!(!covers(&mesh, [x, 0.0, z]) && covers(&mesh, [x, 5.0, z]), "at {x}, {z}");
    }
    assert!(connects(&mesh, [-8.0, 0.0, -8.0], [10.0, 0.0, 8.0]));
}

#[test]
fn an_inward_shell_is_a_room() {
    // An inward-facing shell is walked in, alone or as the hollow of a solid, and a solid within it is solid again.
    let (room, outer) =
        (flipped(&box_mesh([-8.0, 0.0, -8.0], [8.0, 4.0, 8.0])), box_mesh([-9.0, -1.0, -9.0], [9.0, 5.0, 9.0]));
    let pillar = box_mesh([2.0, 0.0, 2.0], [6.0, 3.5, 6.0]);
    for parts in [vec![room.clone()], vec![merged(&[room, outer])]] {
        let mesh = bake_mesh(&[parts, vec![pillar.clone()]].concat());
        assert!(connects(&mesh, [-7.0, 0.0, -7.0], [7.0, 0.0, 7.0]));
        assert!(!covers(&mesh, [4.0, 0.0, 4.0]));
    }
}

/// The top and the sides of a box.
fn without_bottom(min: [f32; 3], max: [f32; 3]) -> TriMesh {
    let shape = box_mesh(min, max);
    let is_raised = |triangle: &[u32; 3]| triangle.iter().any(|&k| shape.vertices()[k as usize].y > min[1] + 0.01);
    TriMesh::new(shape.vertices().to_vec(), shape.triangles().iter().copied().filter(is_raised)).unwrap()
}

#[test]
fn a_shell_that_is_open_only_into_the_ground_is_solid() {
    // It hides the floor that it stands on or is sunk into, in any tiling, and not the storey below.
    for_each_seed(8, |random| {
        let (place, foot) =
            (yaw_transform(random.point_xz(5.0), random.range(0.0, 360.0)), random.pick(&[0.0, 0.01, -0.5]));
        let prop = transformed(&without_bottom([-6.0, foot, -6.0], [6.0, 3.0, 6.0]), place);
        let parts = [square_floor(16.0), horizontal_quad([-16.0; 2], [16.0; 2], -3.0), prop];
        let (middle, tile) = (place.transform_point3(Vec3::ZERO), random.pick(&[4.0, 16.0]));
        for mesh in [bake_mesh_tiled(&parts, tile), bake_mesh_tiled(&[merged(&parts)], tile)] {
            assert_eq!([-3.0, 0.0, 3.0].map(|y| covers(&mesh, middle.with_y(y))), [true, false, true]);
        }
    });
}

#[test]
fn a_shell_round_the_whole_level_is_a_sky() {
    let (prop, cube) = (box_mesh([-2.0, 0.0, -2.0], [2.0, 3.0, 2.0]), box_mesh([-30.0; 3], [30.0; 3]));
    let ball = TriMesh::sphere(40.0).unwrap();
    for sky in [without_bottom([-12.0, -1.0, -12.0], [12.0, 9.0, 12.0]), cube, ball] {
        let parts = [sky, square_floor(10.0), prop.clone()];
        for mesh in [bake_mesh(&parts), bake_mesh(&[merged(&parts)])] {
            assert!(covers(&mesh, [6.0, 0.0, 6.0]) && !covers(&mesh, [0.0; 3]));
        }
        // It is found whichever comes first, and fliers are not shut out by it.
        for first in [0, 1] {
            let mut world = World::bake(&level_of_meshes(&parts[first..=first]), &[BakeSettings::default()]).unwrap();
            world.add_geometry(&parts[1 - first], Affine3A::IDENTITY).unwrap();
            world.publish().unwrap();
            assert!(covers(world.mesh(), [6.0, 0.0, 6.0]));
        }
        let volume =
            Volume::bake(&level_of_meshes(&parts), &VolumeSettings::new([0.0, 4.0, 0.0], [16.0, 8.0, 16.0])).unwrap();
        assert_eq!(volume.query().nearest([6.0, 4.0, 6.0], 0.5).unwrap(), Some(vec3(6.0, 4.0, 6.0)));
    }
}

#[test]
fn a_ring_of_walls_round_the_level_is_no_sky() {
    let outline = [[-9, -9], [9, -9], [9, 9], [-9, 9], [-9, 1], [-3, 1], [-3, 3], [3, 3], [3, -3], [-9, -3]];
    let ring = Shape::prism(outline.map(|at| at.map(|k| k as f32)), 8.0).to_mesh().unwrap();
    let mesh = bake_mesh(&[square_floor(8.0), ring]);
    assert!(covers(&mesh, [0.0; 3]) && !covers(&mesh, [6.0, 0.0, 6.0]));
}

#[test]
fn two_sided_faces_are_ground_from_above() {
    let rewound = |parts: &[TriMesh]| {
        let mesh = merged(parts);
        let two_sided = vec![true; mesh.triangles().len()];
        bake_mesh(&[mesh.rewound(&two_sided).unwrap()])
    };
    // A block that is inside out is a solid, and a room that holds the level stays a room.
    let (tower, hall) = (box_mesh([-3.0, 0.0, -3.0], [3.0, 4.0, 3.0]), box_mesh([-9.0, 0.0, -9.0], [9.0, 8.0, 9.0]));
    for ground in [flipped(&square_floor(9.0)), flipped(&hall), flipped(&box_mesh([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]))]
    {
        let mesh = rewound(&[ground, flipped(&tower)]);
        assert_eq!(
            [vec3(6.0, 0.0, 6.0), vec3(0.0, 4.0, 0.0), Vec3::ZERO].map(|at| covers(&mesh, at)),
            [true, true, false]
        );
    }
    let hut = rewound(&[square_floor(9.0), flipped(&without_bottom([-3.0, 0.0, -3.0], [3.0, 4.0, 3.0]))]);
    assert!(covers(&hut, [0.0; 3]) && covers(&hut, [0.0, 4.0, 0.0]));
    assert_error_contains(square_floor(1.0).rewound(&[true]), "two_sided");
}

#[test]
fn a_shell_that_is_open_to_the_air_is_not_solid() {
    // A lone floor overhead is a storey, and a hood that hangs in the air has room for a loft inside.
    let hood = without_bottom([-4.0, 3.0, -4.0], [4.0, 7.0, 4.0]);
    let mesh = bake_mesh(&[square_floor(10.0), hood, horizontal_quad([-2.0; 2], [2.0; 2], 3.5)]);
    assert!([0.0, 3.5, 7.0].into_iter().all(|y| covers(&mesh, [0.0, y, 0.0])));
    let mesh = bake_mesh(&[square_floor(10.0), horizontal_quad([-4.0; 2], [4.0; 2], 3.0)]);
    assert!(covers(&mesh, [0.0; 3]) && covers(&mesh, [0.0, 3.0, 0.0]));
}

#[test]
fn overlapping_solids_hide_each_other() {
    // The top of one solid is no floor where it lies inside another.
    let parts = [box_mesh([-9.0, 0.0, -4.0], [3.0, 1.0, 4.0]), box_mesh([-3.0, -2.0, -6.0], [9.0, 6.0, 6.0])];
    for mesh in [bake_mesh(&parts), bake_mesh(&[merged(&parts)])] {
        assert!(covers(&mesh, [-6.0, 1.0, 0.0]) && !covers(&mesh, [0.0, 1.0, 0.0]));
        assert_near(mesh.walkable_area(), 5.0 * 7.0 + 11.0 * 11.0, 0.1);
    }
}
