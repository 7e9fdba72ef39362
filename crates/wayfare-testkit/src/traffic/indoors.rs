//! Puts walls and a roof round a floor plan, and makes some of its people fliers.

use wayfare::*;

use super::person::{Goal, Person};
use super::scenario::FloorPlan;
use crate::random::Random;

/// The height of a room, in metres, which lets a flier pass over a walker.
const CEILING: f32 = 4.0;
/// A floor that is narrower than this many metres is a corridor. Generated rooms are at least 7 m wide.
const MIN_ROOM_WIDTH: f32 = 6.0;

/// Walls are this thick round the whole plan, in metres.
const OUTER_WALL: f32 = 2.0;

/// The air in a plan whose corridors are this high, moved by `transform`, for fliers of these radii.
pub(super) fn volume(plan: &FloorPlan, corridor: f32, transform: Affine3A, radii: &[f32]) -> Result<Volume, Error> {
    let [xs, zs] = [0, 2].map(|k| {
        let mut ends = Vec::from_iter(plan.floors.iter().flat_map(|floor| [floor[k], floor[k + 1]]));
        ends.sort_by(f32::total_cmp);
        ends.dedup_by(|a, b| *a - *b < 1e-3);
        [&[ends[0] - OUTER_WALL], &ends[..], &[ends[ends.len() - 1] + OUTER_WALL]].concat()
    });
    let height = |x: f32, z: f32| {
        let under =
            plan.floors.iter().filter(|floor| (floor[0]..floor[1]).contains(&x) && (floor[2]..floor[3]).contains(&z));
        let heights =
            under.map(
                |floor| {
                    if (floor[1] - floor[0]).min(floor[3] - floor[2]) > MIN_ROOM_WIDTH { CEILING } else { corridor }
                },
            );
        heights.fold(0.0, f32::max)
    };
    let mut level = Level::new();
    let mut add = |min: Vec3, max: Vec3| {
        level.add(&TriMesh::cuboid(max - min)?, transform * Affine3A::from_translation(min.midpoint(max)))
    };
    add(Vec3::new(xs[0], -1.0, zs[0]), Vec3::new(xs[xs.len() - 1], 0.0, zs[zs.len() - 1]))?;
    for x in xs.windows(2) {
        let strips = Vec::from_iter(zs.windows(2).map(|z| (z, height(x[0].midpoint(x[1]), z[0].midpoint(z[1])))));
        for run in strips.chunk_by(|a, b| a.1 == b.1) {
            add(Vec3::new(x[0], run[0].1, run[0].0[0]), Vec3::new(x[1], CEILING + 1.0, run[run.len() - 1].0[1]))?;
        }
    }
    let mut settings = VolumeSettings::around(&level, 0.0)?;
    (settings.cell, settings.max_radius, settings.radii, settings.threads) =
        (0.5, radii[radii.len() - 1], radii.to_vec(), 1);
    Volume::bake(&level, &settings)
}

/// Makes a share of the people fliers, and lifts their starts and their own goals to where they have room.
pub(super) fn make_fliers(
    people: &mut [Person],
    share: f32,
    volume: &Volume,
    random: &mut Random,
) -> Result<(), Error> {
    let (query, shared) = (volume.query(), Vec::from_iter(people.iter().map(|person| person.goal)));
    for (index, Person { agent, goal }) in people.iter_mut().enumerate() {
        // The person who is chased stays where walkers can get to it.
        let is_chosen = random.chance(share) && (index != 1 || share == 1.0);
        let mut lift = |point: Vec3| {
            let mut heights = [random.range(0.6, CEILING), 1.0, 0.6].into_iter().map(|height| point.with_y(height));
            heights
                .find(|&point| query.is_free(point, agent.radius) == Ok(true))
                .map_or_else(|| query.nearest(point.with_y(0.6), agent.radius), |point| Ok(Some(point)))
        };
        let Some(start) = lift(agent.position)?.filter(|_| is_chosen) else { continue };
        if let Goal::Point(point) = *goal
            && shared.iter().filter(|other| *other == goal).count() == 1
        {
            *goal = Goal::Point(lift(point)?.unwrap_or(point));
        }
        *agent = agent.clone().fly(true).moved_to(start);
    }
    Ok(())
}
