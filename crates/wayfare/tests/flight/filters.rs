//! Tests flights with keys, areas and bands of altitude.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wayfare_testkit::prelude::*;

fn empty(size: f32) -> World {
    World::from_volume(Volume::bake(&Level::new(), &cube_volume_settings(size)).unwrap())
}

fn fly(world: &World, filter: &Filter, from: [f32; 3], to: [f32; 3]) -> FlightPath {
    with(world.volume().unwrap().query(), |query| query.set_filter(filter)).path(from, to, 0.5).unwrap()
}

#[test]
fn a_key_opens_a_door_whatever_is_edited_meanwhile() -> TestResult {
    let (mut world, mut random) = (empty(24.0), Random::for_test(1));
    let door =
        with(Door::new(Shape::cuboid([30.0, 30.0, 0.1]), [12.0; 3]), |door| (door.open, door.key) = (false, Some(3)));
    let (door, rock) = (world.add_door(door)?, Obstacle::new(Shape::cuboid([5.0; 3]), [12.0; 3]));
    let rock = world.add_obstacle(with(rock, |rock| rock.carve_only_when_stationary = false))?;
    for _ in 0..6 {
        world
            .move_obstacle(rock, random.point([10.0; 3], [14.0; 3]), random.rotation())
            .and_then(|()| world.publish())?;
        let loaded = World::from_bytes(&world.to_bytes()?)?;
        let [none, wrong, right] = [Filter::default(), filter_with_key(2), filter_with_key(3)].map(|filter| {
            let path = fly(&world, &filter, [12.0, 12.0, 2.0], [12.0, 12.0, 22.0]);
            assert_eq!(path, fly(&loaded, &filter, [12.0, 12.0, 2.0], [12.0, 12.0, 22.0]));
            path
        });
        assert_eq!(
            [&none, &wrong, &right].map(FlightPath::status),
            [PathStatus::Partial, PathStatus::Partial, PathStatus::Complete]
        );
        assert_eq!((none.doors(), right.doors()), (&[][..], &[door][..]));
    }
    Ok(())
}

#[test]
fn an_excluded_area_is_a_solid_and_a_later_one_cuts_a_way_through_it() -> TestResult {
    let (mut world, [from, to]) = (empty(24.0), [[3.0, 3.0, 2.0], [3.0, 3.0, 22.0]]);
    let [zone, lane] = ["zone", "lane"].map(|name| world.areas_mut().define(name).unwrap());
    world
        .add_area_volume(AreaVolume::new(Shape::cuboid([30.0, 30.0, 4.0]), [12.0; 3], zone))
        .and_then(|_| world.publish())?;
    let (anywhere, barred) = (Filter::default(), with(Filter::default(), |filter| filter.set_included(zone, false)));
    assert_eq!(
        (fly(&world, &anywhere, from, to).length(), fly(&world, &barred, from, to).status()),
        (20.0, PathStatus::Partial)
    );

    let id = world.add_area_volume(AreaVolume::new(Shape::cuboid([3.0, 3.0, 8.0]), [18.0, 18.0, 12.0], lane))?;
    world.areas_mut().set_included(zone, false);
    world.publish()?;
    let path = fly(&world, &anywhere, from, to);
    let is_allowed = |point: Vec3| (point.z - 12.0).abs() > 2.0 || (point.truncate() - 18.0).abs().max_element() < 1.5;
    assert!(path.status() == PathStatus::Complete && points_along(path.points(), 0.1).all(is_allowed));
    assert_eq!(fly(&world, &with(anywhere.clone(), |filter| filter.set_included(zone, true)), from, to).length(), 20.0);
    world.remove_area_volume(id).and_then(|_| world.publish())?;
    assert_eq!(fly(&world, &anywhere, from, to).status(), PathStatus::Partial);
    Ok(())
}

/// The least cost between two points of a grid of 25 by 25 by 25, by steps to the 26 round each.
fn grid_cost([from, to]: [Vec3; 2], rate: impl Fn(Vec3) -> f32) -> f32 {
    let number = |point: Vec3| point.dot(vec3(1.0, 25.0, 625.0)) as usize;
    let (mut is_done, mut open) = (vec![false; 25 * 25 * 25], BinaryHeap::from([Reverse((0, number(from)))]));
    loop {
        let Reverse((cost, index)) = open.pop().unwrap();
        let (cost, at) = (f32::from_bits(cost), Vec3::from([1, 25, 625].map(|stride| (index / stride % 25) as f32)));
        if at == to {
            return cost;
        }
        let steps = (0..27).map(|k| Vec3::from([1, 3, 9].map(|stride| (k / stride % 3 - 1) as f32)));
        let is_new = !std::mem::replace(&mut is_done[index], true);
        for step in steps.filter(|&step| is_new && (at + step - 12.0).abs().max_element() <= 12.0) {
            let mean = [0.1, 0.5, 0.9].map(|share| rate(at + step * share)).iter().sum::<f32>() / 3.0;
            open.push(Reverse(((cost + mean * step.length()).to_bits(), number(at + step))));
        }
    }
}

#[test]
fn flights_cost_about_as_little_as_the_cheapest_way_over_a_grid() -> TestResult {
    [2, 3].into_iter().try_for_each(check_costs_against_grid)
}

/// No flight through random zones costs 15% more than the cheapest way over a grid, and on average they cost less.
fn check_costs_against_grid(stream: u64) -> TestResult {
    let (mut random, mut ratios) = (Random::for_test(stream), Vec::new());
    for _ in 0..16 {
        let (mut world, mut zones) = (empty(24.0), Vec::new());
        for k in 0..4 {
            let (cost, middle, half) = (
                [8.0, 3.0, 0.3, 1.5][random.below(4)],
                random.point([6.0; 3], [18.0; 3]),
                random.point([2.0; 3], [8.0; 3]),
            );
            let shape = if k == 0 { Shape::capsule(half.x, 2.0 * half.x) } else { Shape::cuboid(2.0 * half) };
            let area = world.areas_mut().define_with_cost(&k.to_string(), cost)?;
            world.add_area_volume(AreaVolume::new(shape, middle, area))?;
            zones.push((k, cost, middle, half));
        }
        world.publish()?;
        let rate = |point: Vec3| {
            let holds = |&&(k, _, middle, half): &&(u32, f32, Vec3, Vec3)| {
                if k == 0 { point.distance(middle) < half.x } else { (point - middle).abs().cmplt(half).all() }
            };
            zones.iter().rev().find(holds).map_or(1.0, |zone| zone.1)
        };
        let ends = [random.point([4.0, 4.0, 0.0], [20.0, 20.0, 4.0]), random.point([4.0; 3], [20.0, 20.0, 24.0])]
            .map(Vec3::round);
        let path = fly(&world, &Filter::default(), ends[0].into(), ends[1].into());
        let points = Vec::from_iter(points_along(path.points(), 0.002));
        let cost: f32 = points.windows(2).map(|leg| leg[0].distance(leg[1]) * rate(leg[0].midpoint(leg[1]))).sum();
        assert!((path.cost() - cost).abs() < 0.02 * cost, "{} for {cost}", path.cost());
        ratios.push(cost / grid_cost(ends, rate));
    }
    assert!(ratios.iter().all(|&ratio| ratio < 1.15) && ratios.iter().sum::<f32>() < 16.0, "{ratios:?}");
    Ok(())
}

#[test]
fn a_flight_keeps_to_its_band_over_hills_and_ducks_under_a_roof() -> TestResult {
    let height = |x: f32| 6.0 + 4.0 * (1.0 - ((x - 48.0) / 12.0).abs()).max(0.0);
    let hill = TriMesh::heightmap(&Vec::from_iter((0..2 * 97).map(|k| height((k % 97) as f32))), 97, 1.0)?;
    let level =
        level_of(&[(hill, Affine3A::from_scale(vec3(1.0, 1.0, 96.0))), block([70.0, 8.0, -9.0], [74.0, 99.0, 99.0])]);
    let mut query = Volume::bake(&level, &cube_volume_settings(96.0))?.query();
    query.set_altitude(Some([3.0, 5.0]))?;
    for start in [7.0, 20.0] {
        let path = query.path([2.0, start, 48.0], [94.0, 7.0, 48.0], 0.5)?;
        assert!(path.status() == PathStatus::Complete && path.corners().len() < 20, "{path:?}");
        for point in points_along(path.points(), 0.2) {
            let is_free_to = (16.0..62.0).contains(&point.x) || (82.0..88.0).contains(&point.x);
            assert!(
                !is_free_to || (2.9..5.6).contains(&(point.y - height(point.x))),
                "{point} on {:?}",
                path.corners()
            );
            assert!(query.is_free(point, 0.5)?);
        }
    }
    assert!(query.set_altitude(Some([3.0, 2.0])).is_err_and(|error| error.to_string().contains("altitude")));
    Ok(())
}
