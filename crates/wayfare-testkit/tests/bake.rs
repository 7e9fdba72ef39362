//! The oracle gives known answers, the judge sees known faults, and the bake passes a sample of levels.

use glam::{Affine3A, Quat, Vec3, vec3};
use rayon::prelude::*;
use wayfare_testkit::assertions::assert_at_least;
use wayfare_testkit::bake::{FaultKind, Kit, Oracle, Piece, Scene, generate, judge, judge_mesh, shrink};
use wayfare_testkit::primitive::Primitive;

/// Both the strict and the lenient body get through.
const OPEN: [bool; 2] = [true, true];
/// Only the lenient body gets through.
const DOUBTFUL: [bool; 2] = [false, true];
/// Neither body gets through.
const SHUT: [bool; 2] = [false, false];

fn scene(primitives: impl IntoIterator<Item = Primitive>) -> Scene {
    Scene::new(primitives.into_iter().map(|primitive| Piece::new("shape", vec![primitive])).collect())
}

/// Floor that is 3 m wide, and runs along Z.
fn strip(near: f32, far: f32, y: f32) -> Primitive {
    Primitive::floor([-1.5, near], [1.5, far], y)
}

fn bar(near: f32, far: f32, bottom: f32, top: f32) -> Primitive {
    Primitive::block([-2.0, bottom, near], [2.0, top, far])
}

fn slope(near: f32, far: f32, rise: f32) -> Primitive {
    Primitive::face(&[vec3(-1.5, 0.0, near), vec3(-1.5, rise, far), vec3(1.5, rise, far), vec3(1.5, 0.0, near)])
}

fn door(width: f32) -> Vec<Primitive> {
    let panel = |a, b| Primitive::face(&[vec3(a, 0.0, 0.0), vec3(b, 0.0, 0.0), vec3(b, 3.0, 0.0), vec3(a, 3.0, 0.0)]);
    vec![strip(-3.0, 3.0, 0.0), panel(-2.0, -width / 2.0), panel(width / 2.0, 2.0)]
}

/// Checks the way from Z = -2 to Z = 2, which ends at some height, with the scene turned to several angles.
#[track_caller]
fn assert_way(primitives: &[Primitive], rise: f32, expected: [bool; 2]) {
    for degrees in [0.0f32, 17.0, 45.0] {
        let turn = Affine3A::from_quat(Quat::from_rotation_y(degrees.to_radians()));
        let oracle = Oracle::new(&scene(primitives.iter().map(|primitive| primitive.clone().moved(turn))));
        let [from, to] = [vec3(0.0, 0.0, -2.0), vec3(0.0, rise, 2.0)].map(|end| turn.transform_point3(end));
        assert!(oracle.strict.contains(from) && oracle.strict.contains(to), "an end is lost at {degrees} degrees");
        assert_eq!([oracle.strict.connects(from, to), oracle.lenient.connects(from, to)], expected, "at {degrees}");
    }
}

#[test]
fn a_floor_loses_the_radius_at_its_rim() {
    let oracle = Oracle::new(&scene([Primitive::floor([0.0, 0.0], [5.0, 5.0], 0.0)]));
    assert!((3.8..3.91).contains(&oracle.strict.area().sqrt()), "{}", oracle.strict.area());
    assert!((4.05..4.2).contains(&oracle.lenient.area().sqrt()), "{}", oracle.lenient.area());
}

#[test]
fn a_door_in_a_wall_without_thickness_is_judged_by_its_width() {
    for (width, expected) in [(0.88, SHUT), (0.97, DOUBTFUL), (1.08, DOUBTFUL), (1.15, OPEN)] {
        assert_way(&door(width), 0.0, expected);
    }
}

#[test]
fn only_what_is_between_the_climb_and_the_height_blocks() {
    let low = [(0.0, 0.33, OPEN), (0.2, 0.3, OPEN), (0.0, 0.4, DOUBTFUL), (0.0, 0.47, SHUT), (1.0, 1.01, SHUT)];
    for (bottom, top, expected) in low.into_iter().chain([(1.85, 3.0, SHUT), (2.0, 3.0, DOUBTFUL), (2.15, 3.0, OPEN)]) {
        assert_way(&[strip(-3.0, 3.0, 0.0), bar(0.0, 0.3, bottom, top)], 0.0, expected);
    }
}

#[test]
fn a_low_card_is_a_step_however_it_leans() {
    for lean in [-0.2, -0.02, 0.0, 0.02, 0.2] {
        assert_way(&[strip(-3.0, 3.0, 0.0), slope(0.0, lean, 0.3)], 0.0, OPEN);
        assert_way(&[strip(-3.0, 3.0, 0.0), slope(0.0, lean, 0.6)], 0.0, SHUT);
    }
}

#[test]
fn a_steep_slope_stops_the_body_if_it_rises_more_than_the_climb() {
    let cases = [(1.0, 0.85, OPEN), (1.0, 1.0, DOUBTFUL), (1.0, 1.2, SHUT), (0.1, 0.3, OPEN), (0.3, 0.55, SHUT)];
    for (run, rise, expected) in cases {
        for floor_end in [0.0, 3.0] {
            assert_way(&[strip(-3.0, floor_end, 0.0), slope(0.0, run, rise), strip(run, 3.0, rise)], rise, expected);
        }
    }
}

#[test]
fn stairs_may_be_steeper_than_the_slope_limit() {
    let treads = (0..5).map(|k| (0.22 * k as f32, 0.3 * (k + 1) as f32)).map(|(z, y)| bar(z, z + 0.22, y - 0.05, y));
    assert_way(&treads.chain([strip(-3.0, 3.0, 0.0), strip(1.1, 3.0, 1.5)]).collect::<Vec<_>>(), 1.5, OPEN);
}

#[test]
fn slots_up_to_the_gap_are_bridged() {
    for (slot, expected) in [(0.01, OPEN), (0.038, OPEN), (0.07, DOUBTFUL), (0.1, DOUBTFUL), (0.13, SHUT)] {
        let planks = (0..5).map(|k| k as f32 * 0.25).map(|z| strip(z - 1.0 + slot, z - 0.75, 0.0));
        let banks = [strip(-3.0, -1.0, 0.0), strip(0.25, 3.0, 0.0), strip(-3.0, 3.0, -1.0)];
        assert_way(&planks.chain(banks).collect::<Vec<_>>(), 0.0, expected);
    }
}

#[test]
fn storeys_neither_join_nor_erode_each_other() {
    let oracle = Oracle::new(&scene([strip(-3.0, 3.0, 0.0), strip(0.0, 3.0, 2.5)]));
    assert!(oracle.strict.connects([0.0, 0.0, -2.0], [0.0, 0.0, 2.0]) && oracle.strict.contains([0.0, 2.5, 2.0]));
    assert!(!oracle.lenient.connects([0.0, 0.0, 2.0], [0.0, 2.5, 2.0]));
}

#[test]
fn there_is_no_ground_inside_a_solid_or_on_the_back_of_a_face() {
    let pillar = Primitive::cylinder(1.4, 6, 0.0, 3.0).without_bottom();
    let oracle = Oracle::new(&scene([strip(-3.0, 3.0, 0.0), pillar]));
    assert!(!oracle.lenient.contains(Vec3::ZERO) && oracle.strict.contains([0.0, 3.0, 0.0]));
    let ceiling = strip(-3.0, 3.0, 0.0).moved(Affine3A::from_quat(Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)));
    assert_eq!(Oracle::new(&scene([ceiling])).lenient.area(), 0.0);
}

#[test]
fn the_lenient_body_goes_wherever_the_strict_one_does() {
    // Otherwise no mesh could pass. One of the two levels is turned, so that they do not share their cells.
    let turn = Affine3A::from_quat(Quat::from_rotation_y(0.1));
    let exception = |seed| {
        let level = generate(seed, Kit::Cluttered);
        let mut turned = level.clone();
        for primitive in turned.pieces.iter_mut().flat_map(|piece| &mut piece.primitives) {
            *primitive = primitive.clone().moved(turn);
        }
        let (strict, lenient) = (Oracle::new(&level).strict, Oracle::new(&turned).lenient);
        assert_at_least(strict.regions().map(|places| places.len()).sum(), 10_000, "cells of ground");
        let is_cut_off = |from, to| !lenient.connects(turn.transform_point3(from), turn.transform_point3(to));
        let place = strict.regions().find_map(|places| places.iter().copied().find(|&it| is_cut_off(places[0], it)));
        place.map(|place| format!("seed {seed} at {place}"))
    };
    assert_eq!((0..4).into_par_iter().filter_map(exception).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_mesh_of_another_scene_is_faulted() {
    use FaultKind::*;
    let kinds = |truth: Vec<Primitive>, baked: Vec<Primitive>| {
        let faults = judge_mesh(&Oracle::new(&scene(truth)), scene(baked).bake().unwrap().as_ref());
        let mut kinds: Vec<_> = faults.iter().map(|fault| fault.kind).filter(|&it| it != ImpassableLeg).collect();
        kinds.dedup();
        kinds
    };
    assert_eq!(kinds(door(1.3), door(1.3)), []);
    assert_eq!(kinds(door(1.3), door(0.8)), [LostConnection, LostGround]);
    assert_eq!(kinds(door(0.8), door(1.3)), [InventedConnection, InventedGround]);
    assert_eq!(kinds(vec![strip(0.0, 3.0, 0.0)], vec![strip(0.0, 3.0, 0.15)]), [WrongHeight]);
    assert_eq!(kinds(vec![strip(0.0, 3.0, 0.0)], vec![strip(0.0, 0.5, 0.0)]), [LostGround]);
}

#[test]
fn shrinking_keeps_only_what_matters() {
    let bars = [0.1, 0.2, 1.0, 0.3].map(|top| bar(0.0, 0.3, 0.0, top));
    let mut whole = scene([strip(-3.0, 3.0, 0.0)].into_iter().chain(bars));
    whole.pieces[0].is_floor = true;
    let is_shut = |candidate: &Scene| !Oracle::new(candidate).lenient.connects([0.0, 0.0, -2.0], [0.0, 0.0, 2.0]);
    let least = shrink(whole, is_shut);
    assert!(least.pieces.len() == 2 && is_shut(&least));
}

/// No level may have a severe fault, and only so many may have any.
fn assert_sample_passes(kit: Kit, levels: u64, most: usize) {
    let most_severe =
        |seed| judge(&generate(seed, kit)).first().map(|it| (it.kind.is_severe(), format!("seed {seed}: {it}")));
    let faults: Vec<_> = (0..levels).into_par_iter().filter_map(most_severe).collect();
    assert!(faults.len() <= most && faults.iter().all(|fault| !fault.0), "{faults:#?}");
}

fn assert_none_is_severe<const N: usize>(seeds: [u64; N]) {
    let severe = |seed| judge(&generate(seed, Kit::Cluttered)).into_iter().find(|fault| fault.kind.is_severe());
    let failures: Vec<_> = seeds.into_par_iter().filter_map(severe).collect();
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn the_bake_is_right_on_plain_levels() {
    assert_sample_passes(Kit::Plain, 6, 0);
}

#[test]
fn the_bake_is_right_on_cluttered_levels() {
    assert_sample_passes(Kit::Cluttered, 18, 3);
}

#[test]
fn steep_open_stairs_and_stacked_storeys_keep_their_connections() {
    // In these levels a floor's barriers, or its heights, lie within a radius of ground that passes over it.
    assert_none_is_severe([147, 207, 261, 574, 100_058]);
}

#[test]
fn a_ramp_gives_no_height_to_the_floor_under_it() {
    // In these levels a ramp ends at a low ceiling, and the floor goes on under the rest of it.
    assert_none_is_severe([702_476, 703_386]);
}

#[test]
fn a_floor_gives_no_height_to_the_ramp_or_the_platform_over_it() {
    // In these levels the floor is in the same layer, and the triangles over it are too far from a ledge to be binned.
    let faults: Vec<_> =
        [709_926, 709_207].into_par_iter().flat_map(|seed| judge(&generate(seed, Kit::Cluttered))).collect();
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn a_ledge_lies_on_the_nearer_of_two_edges_in_one_line() {
    // The triangles of this level's planks are joined into quads that have a straight corner.
    assert_none_is_severe([701_902]);
}

#[test]
fn a_steep_side_is_a_barrier_as_far_as_the_ground_at_its_foot_is_low() {
    // In these levels a rock lies against a steep side, so the barrier ends where no edge of that side does.
    assert_none_is_severe([100_400, 101_215]);
}

#[test]
fn a_steep_side_that_tapers_is_a_step_where_it_is_low() {
    // No floor goes on under the ramp, whose side is one face that rises from nothing to twice the climb.
    let (tip, foot, top) = (vec3(1.0, 0.0, 0.0), vec3(-2.0, 0.0, 0.0), vec3(-2.0, 0.8, 0.5));
    let primitives = [
        Primitive::floor([-2.0, -3.0], [3.0, 0.0], 0.0),
        Primitive::floor([1.0, 0.0], [3.0, 3.0], 0.0),
        Primitive::face(&[tip, foot, top]),
        Primitive::face(&[tip, top, top.with_z(3.0), tip.with_z(3.0)]),
    ];
    for degrees in [0.0f32, 17.0, 45.0, 100.0, 200.0] {
        let turn = Affine3A::from_quat(Quat::from_rotation_y(degrees.to_radians()));
        let faults = judge(&scene(primitives.iter().map(|primitive| primitive.clone().moved(turn))));
        assert!(faults.iter().all(|fault| fault.kind != FaultKind::LostGround), "{degrees}: {faults:?}");
    }
}

#[test]
fn no_connection_is_lost_in_levels_that_catch_fast_paths() {
    let severe = |seed| judge(&generate(seed, Kit::Cluttered)).into_iter().find(|fault| fault.kind.is_severe());
    let seeds = [100_348, 100_775, 101_342, 101_843, 101_895];
    let failures: Vec<_> = seeds.into_par_iter().filter_map(severe).collect();
    assert!(failures.is_empty(), "{failures:?}");
}
