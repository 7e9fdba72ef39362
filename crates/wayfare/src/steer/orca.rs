//! ORCA on its own, for bodies that no mesh or crowd knows of.

use glam::{Vec2, Vec3};

use super::grid::{Grid, MAX_NEAR, Nearest};
use super::planes::Pairs;
use super::program::{Limit, Limits};
use super::vector::Vector;
use crate::error::{Error, check_range, check_threads};
use crate::geometry::{along, closest_on_segment, greater, plan};
use crate::level::check_point;
use crate::team::{CHUNK, Team};

/// Walls are looked up in pieces, at most this many of each.
const MAX_PIECES: f32 = 256.0;

/// One body for [`Orca`]: a disc on the ground, or a ball in the air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// Its centre.
    pub position: Vec3,
    /// How it moves now, in metres a second. Default: at rest.
    pub velocity: Vec3,
    /// How it would move if it were alone. Default: not at all.
    pub preferred: Vec3,
    /// In metres.
    pub radius: f32,
    /// Its top speed, in metres a second.
    pub speed: f32,
    /// Of two movers, the one with the higher number does all of the avoiding, and equals do half each. Default: 50.
    pub priority: u8,
}

impl Mover {
    /// A mover at rest.
    pub fn new(position: impl Into<Vec3>, radius: f32, speed: f32) -> Self {
        Self { position: position.into(), velocity: Vec3::ZERO, preferred: Vec3::ZERO, radius, speed, priority: 50 }
    }

    fn is_sound(&self) -> bool {
        let is_within = |vector: Vec3, most: f32| vector.abs().cmple(Vec3::splat(most)).all();
        is_within(self.position, crate::limits::MAX_COORDINATE)
            & is_within(self.velocity, 1e6)
            & is_within(self.preferred, 1e6)
            & (0.0..=1000.0).contains(&self.radius)
            & (0.0..=1000.0).contains(&self.speed)
    }
}

/// Settings of an [`Orca`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OrcaSettings {
    /// For how many seconds a velocity must stay clear of other movers. Default: 2.
    pub horizon: f32,
    /// The same for walls. It must not be shorter than a step. Default: 0.5.
    pub wall_horizon: f32,
    /// How far a mover looks from its edge to those of others, in metres; in a crowd, less far. Default: 4.
    pub reach: f32,
    /// How many of the nearest it avoids, from 1 to 16. Default: 10.
    pub neighbours: usize,
    /// How many threads share a large crowd, up to 1024. It never changes a result. Default: 0, for all cores.
    pub threads: usize,
}

impl Default for OrcaSettings {
    fn default() -> Self {
        Self { horizon: 2.0, wall_horizon: 0.5, reach: 4.0, neighbours: 10, threads: 0 }
    }
}

/// Optimal reciprocal collision avoidance, without a mesh. It gives each mover the velocity nearest to its preferred
/// one that keeps it clear of the others, or the least bad one where none does. A [`Crowd`](crate::Crowd) does this
/// and more for its agents.
///
/// ```
/// # use wayfare::*;
/// let mut movers = [Mover::new([-2.0, 0.0, 0.0], 0.5, 2.0), Mover::new([2.0, 0.0, 0.0], 0.5, 2.0)];
/// (movers[0].preferred, movers[1].preferred) = (Vec3::X, -Vec3::X);
///
/// let mut orca = Orca::new(OrcaSettings::default())?;
/// for _ in 0..180 {
///     orca.on_ground(&mut movers, &[])?;
///     movers.iter_mut().for_each(|mover| mover.position += mover.velocity / 30.0);
///     assert!(movers[0].position.distance(movers[1].position) > 0.99);
/// }
/// assert!(movers[0].position.x > 2.0);
/// # Ok::<(), Error>(())
/// ```
pub struct Orca {
    settings: OrcaSettings,
    team: Team,
    discs: Grid<Vec2>,
    balls: Grid<Vec3>,
    wall_grid: Grid<Vec2>,
    pieces: Vec<[Vec2; 2]>,
    velocities: Vec<Vec3>,
}

impl std::fmt::Debug for Orca {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Orca").field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl Orca {
    /// A setting out of range is refused by name.
    pub fn new(settings: OrcaSettings) -> Result<Self, Error> {
        check_range("horizon", settings.horizon, 0.001, 1000.0)?;
        check_range("wall_horizon", settings.wall_horizon, 0.001, 1000.0)?;
        check_range("reach", settings.reach, 0.01, 10_000.0)?;
        check_range("neighbours", settings.neighbours as f32, 1.0, MAX_NEAR as f32)?;
        check_threads(settings.threads)?;
        let (discs, balls, wall_grid) = Default::default();
        let (pieces, velocities) = Default::default();
        Ok(Self { team: Team::new(settings.threads), settings, discs, balls, wall_grid, pieces, velocities })
    }

    /// Replaces each mover's velocity with a level one. Heights are ignored. A wall is a segment, solid from both sides.
    pub fn on_ground(&mut self, movers: &mut [Mover], walls: &[[Vec3; 2]]) -> Result<(), Error> {
        check(movers)?;
        self.cut_walls(walls)?;
        let (pieces, grid, horizon) = (&self.pieces, &self.wall_grid, self.settings.wall_horizon);
        let add_walls = |mover: &Mover, limits: &mut Limits<Vec2>| {
            if pieces.is_empty() {
                return;
            }
            let (at, reach, mut near) = (plan(mover.position), mover.radius + mover.speed * horizon, Nearest::new(12));
            let away = |piece: u32| at - closest_on_segment(at, pieces[piece as usize][0], pieces[piece as usize][1]);
            grid.find(at, [reach; 2], |piece, _| Some(away(piece).length()).filter(|&gap| gap < reach), &mut near);
            for (normal, distance) in near.items().iter().map(|&piece| away(piece).split()).filter(|away| away.1 > 0.0)
            {
                limits.push(Limit { normal, least: -greater(distance - mover.radius, 0.0) / horizon });
            }
        };
        solve(&self.settings, &mut self.team, &mut self.discs, movers, &mut self.velocities, add_walls);
        Ok(())
    }

    /// Replaces each mover's velocity, in three dimensions.
    pub fn in_air(&mut self, movers: &mut [Mover]) -> Result<(), Error> {
        check(movers)?;
        solve(&self.settings, &mut self.team, &mut self.balls, movers, &mut self.velocities, |_, _| {});
        Ok(())
    }

    fn cut_walls(&mut self, walls: &[[Vec3; 2]]) -> Result<(), Error> {
        self.pieces.clear();
        for (number, wall) in walls.iter().enumerate() {
            let refuse = |cause| Error::value("walls", format!("has an end of wall {number} that {cause}"));
            let [a, b] = [check_point(wall[0]).map_err(refuse)?, check_point(wall[1]).map_err(refuse)?].map(plan);
            let count = (a.distance(b) / self.settings.reach).ceil().clamp(1.0, MAX_PIECES);
            self.pieces.extend((0..count as u32).map(|k| [k, k + 1].map(|k| along(a, b, k as f32 / count))));
        }
        let circles = (0..).zip(&self.pieces).map(|(number, &[a, b])| (number, a.midpoint(b), a.distance(b) / 2.0));
        self.wall_grid.fill(circles, self.settings.reach);
        Ok(())
    }
}

fn check(movers: &[Mover]) -> Result<(), Error> {
    let Some(number) = movers.iter().position(|mover| !mover.is_sound()) else { return Ok(()) };
    Err(Error::value("movers", format!("has a value in mover {number} that is not finite or is out of range")))
}

fn solve<V: Vector>(
    settings: &OrcaSettings,
    team: &mut Team,
    grid: &mut Grid<V>,
    movers: &mut [Mover],
    velocities: &mut Vec<Vec3>,
    add_walls: impl Fn(&Mover, &mut Limits<V>) + Sync,
) {
    grid.fill(
        (0..).zip(&*movers).map(|(index, mover)| (index, V::from_world(mover.position), mover.radius)),
        settings.reach,
    );
    velocities.resize(movers.len(), Vec3::ZERO);
    team.each(velocities.chunks_mut(CHUNK), |first, chunk| {
        for (index, velocity) in (first..).zip(chunk) {
            let (mover, mut limits) = (&movers[index], Limits::new());
            neighbours(settings, grid, movers, index as u32).limit(
                V::from_world(mover.velocity),
                settings.horizon,
                &mut limits,
            );
            let soft = limits.len();
            add_walls(mover, &mut limits);
            *velocity = limits.solve(soft, V::from_world(mover.preferred), mover.speed).to_world();
        }
    });
    movers.iter_mut().zip(velocities).for_each(|(mover, velocity)| mover.velocity = *velocity);
}

#[inline]
fn neighbours<V: Vector>(settings: &OrcaSettings, grid: &Grid<V>, movers: &[Mover], index: u32) -> Pairs<V> {
    let (mover, mut near, mut pairs) = (&movers[index as usize], Nearest::new(settings.neighbours), Pairs::new());
    let (at, reach) = (V::from_world(mover.position), mover.radius + settings.reach);
    let gap = |number: u32, distance: f32| {
        let other = &movers[number as usize];
        let gap = distance - other.radius - mover.radius;
        ((number != index) & (other.priority <= mover.priority) & (gap <= settings.reach)).then_some(gap)
    };
    grid.find(at, [reach.min(2.0 * mover.radius + 0.25 * mover.speed), reach], gap, &mut near);
    for &number in near.items() {
        let other = &movers[number as usize];
        let offset = V::from_world(other.position) - at;
        let offset = if offset.squared() > 1e-10 { offset } else { V::between(index, number) * 1e-3 };
        let share = if other.priority == mover.priority { 0.5 } else { 1.0 };
        pairs.push(offset, V::from_world(mover.velocity - other.velocity), mover.radius + other.radius, share);
    }
    pairs
}
