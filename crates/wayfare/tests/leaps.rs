//! Generated links join what can be dropped to or jumped to, and a body that takes one touches nothing.
//! The oracle knows only the boxes that a level is made of.

use wayfare::*;
use wayfare_testkit::random::Random;

/// A box turned about Y.
#[derive(Clone, Copy)]
struct Block {
    min: Vec3,
    max: Vec3,
    turn: Quat,
}

impl Block {
    fn new(min: [f32; 3], max: [f32; 3]) -> Self {
        Self { min: min.into(), max: max.into(), turn: Quat::IDENTITY }
    }

    /// From the axis of an agent whose feet are here, if the block is between its knees and its head.
    fn distance(&self, feet: Vec3) -> f32 {
        let local = self.turn.inverse() * feet;
        let is_level = self.max.y > feet.y + 0.45 && self.min.y < feet.y + 1.85;
        if is_level { (local - local.clamp(self.min, self.max)).with_y(0.0).length() } else { f32::INFINITY }
    }
}

fn level(blocks: &[Block]) -> Level {
    let mut level = Level::new();
    for block in blocks {
        let place = Affine3A::from_rotation_translation(block.turn, block.turn * (block.min + block.max) / 2.0);
        level.add(&TriMesh::cuboid(block.max - block.min).unwrap(), place).unwrap();
    }
    level
}

fn generate(level: &Level, settings: &LeapSettings) -> (World, Vec<Link>) {
    let mut world = World::bake(level, &[BakeSettings::default()]).unwrap();
    let links = world.mesh().generate_links(level, settings).unwrap();
    for link in &links {
        world.add_link(link.clone()).unwrap();
    }
    world.publish().unwrap();
    assert_eq!(world.dangling_ends(), []);
    (world, links)
}

/// Whether one can get from a platform at height 0 to another, and back.
fn ways(gap: f32, height: f32, extra: &[Block], turn: Quat, settings: &LeapSettings) -> [bool; 2] {
    let banks =
        [Block::new([-6.0, -9.0, -3.0], [0.0, 0.0, 3.0]), Block::new([gap, -9.0, -3.0], [gap + 6.0, height, 3.0])];
    let blocks: Vec<Block> = banks.iter().chain(extra).map(|&block| Block { turn, ..block }).collect();
    let mut query = generate(&level(&blocks), settings).0.mesh().query();
    let (here, there) = (turn * Vec3::new(-3.0, 0.0, 0.0), turn * Vec3::new(gap + 3.0, height, 0.0));
    [(here, there), (there, here)].map(|(from, to)| query.is_reachable(from, to, &Filter::default()).unwrap())
}

#[test]
fn sizes_count_from_ledge_to_ledge() {
    let (mut random, settings) = (Random::new(1), LeapSettings::new(3.0, 2.0));
    for (gap, height, wanted) in [
        (0.1, 0.0, [true, true]),
        (2.0, 0.0, [true, true]),
        (2.0, 0.3, [true, true]),
        (2.1, 0.0, [false, false]),
        (0.0, -0.6, [true, false]),
        (0.0, -3.0, [true, false]),
        (0.0, -3.1, [false, false]),
        (1.9, 2.0, [false, true]),
        (2.1, 2.9, [false, false]),
    ] {
        for turn in [0.0, random.range(0.0, 6.0), random.range(0.0, 6.0)].map(Quat::from_rotation_y) {
            assert_eq!(ways(gap, height, &[], turn, &settings), wanted, "gap {gap}, height {height}, {turn}");
        }
    }
}

#[test]
fn each_setting_allows_only_its_own_kind() {
    let mut high_jumps = LeapSettings::new(0.0, 2.0);
    assert_eq!(ways(1.0, -1.0, &[], Quat::IDENTITY, &high_jumps), [false, false]);
    high_jumps.jump_height = Some(1.0);
    assert_eq!(ways(1.0, -1.0, &[], Quat::IDENTITY, &high_jumps), [true, true]);
    assert_eq!(ways(1.0, 0.0, &[], Quat::IDENTITY, &LeapSettings::new(3.0, 0.0)), [false, false]);
    assert_eq!(ways(1.0, -2.0, &[], Quat::IDENTITY, &LeapSettings::new(3.0, 0.0)), [false, false]);
    let level = level(&[Block::new([0.0; 3], [5.0; 3])]);
    let mesh = NavMesh::bake(&level, &BakeSettings::default()).unwrap();
    let error = mesh.generate_links(&level, &LeapSettings::new(f32::NAN, 0.0)).unwrap_err();
    assert!(error.to_string().contains("drop_height"), "{error}");
}

#[test]
fn the_whole_body_must_fit() {
    let wall = |y: [f32; 2], z: [f32; 2]| Block::new([0.7, y[0], z[0]], [0.75, y[1], z[1]]);
    let slit = |half: f32| vec![wall([-9.0, 5.0], [-9.0, -half]), wall([-9.0, 5.0], [half, 9.0])];
    for (name, blocks, wanted) in [
        ("a rail", vec![wall([0.6, 0.65], [-9.0, 9.0])], false),
        ("a low beam", vec![wall([1.7, 1.8], [-9.0, 9.0])], false),
        ("a high beam", vec![wall([2.1, 2.2], [-9.0, 9.0])], true),
        ("a slit", slit(0.4), false),
        ("a window", slit(0.8), true),
    ] {
        assert_eq!(ways(1.5, 0.0, &blocks, Quat::IDENTITY, &LeapSettings::new(3.0, 2.0)), [wanted; 2], "{name}");
    }
}

#[test]
fn a_gap_is_linked_once_at_the_spacing() {
    let banks = [Block::new([-4.0, -1.0, 0.0], [0.0, 0.0, 41.0]), Block::new([1.5, -1.0, 0.0], [5.5, 0.0, 41.0])];
    let (_, links) = generate(&level(&banks), &LeapSettings::new(3.0, 2.0));
    assert!(links.iter().all(|link| link.kind == LinkKind::Jump && link.two_way));
    let mut places: Vec<f32> = links.iter().map(|link| link.from.z).collect();
    places.sort_by(f32::total_cmp);
    assert!(
        places.len() >= 12 && places.windows(2).all(|pair| (1.8..4.1).contains(&(pair[1] - pair[0]))),
        "{places:?}"
    );
}

#[test]
fn a_cliff_is_dropped_down_and_a_wall_is_not_jumped() {
    let mut level =
        level(&[Block::new([-9.0, -1.0, -3.0], [0.0, 3.0, 3.0]), Block::new([0.0, -1.0, -3.0], [9.0, 0.0, 3.0])]);
    let face = [[0.0, 3.0, -3.0], [0.0, 3.0, 3.0], [2.0, 0.0, 3.0], [2.0, 0.0, -3.0]];
    level.add(&TriMesh::new(face, [[0, 1, 2], [0, 2, 3]]).unwrap(), Affine3A::IDENTITY).unwrap();
    level.add(&TriMesh::cuboid([0.1, 1.2, 6.0]).unwrap(), Affine3A::from_translation(Vec3::X * 6.0)).unwrap();
    let (_, links) = generate(&level, &LeapSettings::new(3.0, 2.0));
    assert!(!links.is_empty());
    assert!(links.iter().all(|link| link.kind == LinkKind::Drop && link.from.x < 0.0 && link.to.x < 3.5), "{links:?}");
}

#[test]
fn among_random_blocks_every_link_is_clear_useful_and_the_same_on_any_threads() {
    let mut count = [0; 2];
    for seed in 0..6 {
        let (mut random, mut blocks) = (Random::new(seed), vec![Block::new([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0])]);
        for _ in 0..45 {
            let (x, z, top) =
                (random.range(-16.0, 12.0), random.range(-16.0, 12.0), random.range(1.0, 5.0).round() * 0.9);
            let bottom = if random.range(0.0, 1.0) < 0.3 { top - 0.2 } else { -0.5 };
            let block = Block::new([x, bottom, z], [x + random.range(0.1, 6.0), top, z + random.range(0.1, 6.0)]);
            blocks.push(Block { turn: Quat::from_rotation_y(random.range(0.0, 6.0)), ..block });
        }
        let (level, mut settings) = (level(&blocks), LeapSettings::new(3.0, 2.0));
        let mesh = NavMesh::bake(&level, &BakeSettings::default()).unwrap();
        let (links, mut query) = (generate(&level, &settings).1, mesh.query());
        settings.threads = 1;
        assert_eq!(mesh.generate_links(&level, &settings).unwrap(), links);
        for &Link { from, to, kind, two_way, .. } in &links {
            count[usize::from(two_way)] += 1;
            let (turn, fall) = (to.with_y(from.y), from.y - to.y);
            assert!(if kind == LinkKind::Jump { two_way && fall < 0.45 } else { !two_way && fall < 3.05 });
            for feet in (0..=100).flat_map(|k| [from.lerp(turn, k as f32 / 100.0), turn.lerp(to, k as f32 / 100.0)]) {
                assert!(blocks.iter().all(|block| block.distance(feet) >= 0.47), "{from} to {to} hits at {feet}");
            }
            let walk = query.exact_path(from, to, &Filter::default()).unwrap();
            assert!(walk.points()[0].distance(from) < 0.01, "{from} is off the mesh");
            assert!(walk.status() == PathStatus::Partial || walk.length() > 1.5 * from.distance(to), "{from} to {to}");
        }
    }
    assert!(count[0] > 200 && count[1] > 10, "{count:?}");
}

#[test]
fn a_shape_s_mesh_encloses_its_volume() {
    let volume = |shape: Shape| {
        let mesh = shape.to_mesh().unwrap();
        let corners = mesh.triangles().iter().map(|triangle| triangle.map(|k| mesh.vertices()[k as usize]));
        corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f32>()
    };
    let lattice = (0..27).map(|k| [k % 3, k / 3 % 3, k / 9].map(|n| n as f32));
    let ell = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]];
    for (shape, wanted) in [
        (Shape::cuboid([1.0, 2.0, 3.0]), 6.0),
        (Shape::convex(lattice.clone()), 8.0),
        (Shape::convex(lattice.take(9)), 0.0),
        (Shape::convex([[1.0; 3]]), 0.0),
        (Shape::prism(ell, 2.0), 6.0),
        (Shape::prism(ell.into_iter().rev(), 2.0), 6.0),
    ] {
        assert!((volume(shape.clone()) - wanted).abs() < 0.01, "{shape:?}");
    }
}
