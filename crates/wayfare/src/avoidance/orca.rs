//! ORCA on its own, for bodies that no mesh or crowd knows of.

use glam::{Vec2, Vec3};
use wide::f32x4;

use super::grid::Grid;
use super::nearest::{MAX_NEAR, Nearest};
use super::neighbours::{NearLists, Neighbours, Seeker};
use super::planes::FourPairs;
use super::program::{Limit, Limits};
use super::vector::Vector;
use crate::error::{Error, check_range, check_threads};
use crate::geometry::{along, closest_on_segment, greater, lesser, plan};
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
    discs: Flock<Vec2>,
    balls: Flock<Vec3>,
    wall_grid: Grid<Vec2>,
    pieces: Vec<[Vec2; 2]>,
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
        let (discs, balls, wall_grid, pieces) = Default::default();
        Ok(Self { team: Team::new(settings.threads), settings, discs, balls, wall_grid, pieces })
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
            grid.find(at, reach, |piece, _| Some(away(piece).length()).filter(|&gap| gap < reach), &mut near);
            for (normal, distance) in near.items().iter().map(|&piece| away(piece).split()).filter(|away| away.1 > 0.0)
            {
                limits.push(Limit { normal, least: -greater(distance - mover.radius, 0.0) / horizon });
            }
        };
        self.discs.solve(&self.settings, &mut self.team, movers, add_walls);
        Ok(())
    }

    /// Replaces each mover's velocity, in three dimensions.
    pub fn in_air(&mut self, movers: &mut [Mover]) -> Result<(), Error> {
        check(movers)?;
        self.balls.solve(&self.settings, &mut self.team, movers, |_, _| {});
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

/// Memory that is filled anew in each call.
#[derive(Default)]
struct Flock<V> {
    seekers: Vec<Seeker<V>>,
    neighbours: Neighbours<V>,
    near: NearLists,
    /// Each mover's position with its radius, and its velocity with its priority.
    states: Vec<[f32x4; 2]>,
}

impl<V: Vector> Flock<V> {
    fn solve(
        &mut self,
        settings: &OrcaSettings,
        team: &mut Team,
        movers: &mut [Mover],
        add_walls: impl Fn(&Mover, &mut Limits<V>) + Sync,
    ) {
        self.seekers.clear();
        self.seekers.extend(movers.iter().map(|mover| seeker(mover, settings)));
        self.neighbours.find(team, &self.seekers, settings.reach, &mut self.near);
        let pack = |vector: Vec3, last: f32| {
            f32x4::from(std::array::from_fn(|k| if k < V::AXES { V::from_world(vector)[k] } else { last }))
        };
        self.states.clear();
        self.states.extend(movers.iter().map(|m| [pack(m.position, m.radius), pack(m.velocity, m.priority.into())]));
        team.each(movers.chunks_mut(CHUNK), |first, movers| {
            let mut limits = Limits::default();
            for (index, mover) in (first..).zip(movers) {
                limits.clear();
                for others in self.near.of(index).chunks(4) {
                    self.pairs(index, others).limit(
                        V::from_world(mover.velocity),
                        settings.horizon,
                        others.len(),
                        &mut limits,
                    );
                }
                let soft = limits.len();
                add_walls(mover, &mut limits);
                mover.velocity = limits.solve(soft, V::from_world(mover.preferred), mover.speed).to_world();
            }
        });
    }

    /// A mover with up to four others.
    #[inline(always)]
    fn pairs(&self, index: usize, others: &[u32]) -> FourPairs {
        let (me, other) = (&self.states[index], |lane: usize| others[lane.min(others.len() - 1)]);
        let states: [_; 4] = std::array::from_fn(|lane| &self.states[other(lane) as usize]);
        let less_mine = |part: usize| f32x4::transpose(std::array::from_fn(|lane| states[lane][part] - me[part]));
        let ([x, y, z, radii], [u, v, w, rank]) = (less_mine(0), less_mine(1));
        let mut offsets = [x, y, z];
        let coincide = (0..V::AXES)
            .fold(f32x4::ZERO, |sum, k| sum + offsets[k] * offsets[k])
            .simd_le(f32x4::splat(1e-10))
            .to_bitmask();
        if coincide != 0 {
            for lane in (0..4).filter(|lane| coincide >> lane & 1 == 1) {
                let offset = V::between(index as u32, other(lane)) * 1e-3;
                (0..V::AXES).for_each(|k| offsets[k].as_mut_array()[lane] = offset[k]);
            }
        }
        let shares = rank.simd_eq(f32x4::ZERO).select(f32x4::HALF, f32x4::ONE);
        FourPairs { offsets, closings: [-u, -v, -w], radii: radii + 2.0 * me[0].as_array()[3], shares }
    }
}

/// It avoids those of its own priority and of lower numbers.
fn seeker<V: Vector>(mover: &Mover, settings: &OrcaSettings) -> Seeker<V> {
    let (reach, rank) = (mover.radius + settings.reach, f32::from(mover.priority));
    Seeker {
        at: V::from_world(mover.position),
        radius: mover.radius,
        reach: [lesser(reach, 2.0 * mover.radius + 0.25 * mover.speed), reach],
        wanted: settings.neighbours as u32,
        layers: 1,
        avoids: 1,
        extent: [rank; 2],
        view: [-1.0, rank + 0.5],
    }
}
