//! Optimal reciprocal collision avoidance (ORCA), for bodies that belong to no mesh or crowd.
//!
//! This file checks the input and indexes the walls, and `solver` finds the velocities.

mod linear_program_x4;
mod mover;
mod solver;

use glam::{Vec2, Vec3};

pub use self::mover::{Mover, OrcaSettings};
use self::solver::OrcaSolver;
use crate::avoidance::linear_program::{VelocityConstraint, VelocityConstraints};
use crate::avoidance::neighbours::{KNearest, MAX_NEIGHBOURS, SpatialGrid};
use crate::avoidance::vector::Vector;
use crate::error::{Error, check_range, check_threads};
use crate::level::check_point;
use crate::math::geometry::{closest_on_segment, greater, lerp_clamped, to_xz};
use crate::tasks::ForkJoin;

/// A wall is cut into pieces no longer than the reach, so that they suit the grid, but into no more than this many.
const MAX_PIECES: f32 = 256.0;

/// Optimal reciprocal collision avoidance, without a mesh. It gives each mover the velocity nearest to its preferred
/// one that keeps it clear of the others, or the least bad velocity where none does. The agents of a
/// [`Crowd`](crate::Crowd) already avoid each other, and do not need this.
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
    fork_join: ForkJoin,
    discs: OrcaSolver<Vec2>,
    balls: OrcaSolver<Vec3>,
    wall_grid: SpatialGrid<Vec2>,
    pieces: Vec<[Vec2; 2]>,
}

impl std::fmt::Debug for Orca {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Orca").field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl Orca {
    /// Makes a solver. A setting that is out of range is an error, which names it.
    pub fn new(settings: OrcaSettings) -> Result<Self, Error> {
        check_range("horizon", settings.horizon, 0.001, 1000.0)?;
        check_range("wall_horizon", settings.wall_horizon, 0.001, 1000.0)?;
        check_range("reach", settings.reach, 0.01, 10_000.0)?;
        check_range("neighbours", settings.neighbours as f32, 1.0, MAX_NEIGHBOURS as f32)?;
        check_threads(settings.threads)?;
        let (discs, balls, wall_grid, pieces) = Default::default();
        Ok(Self { fork_join: ForkJoin::new(settings.threads), settings, discs, balls, wall_grid, pieces })
    }

    /// Replaces each mover's velocity with a horizontal one that avoids the others and the walls. Heights are ignored.
    /// A wall is a segment that blocks from both sides.
    pub fn on_ground(&mut self, movers: &mut [Mover], walls: &[[Vec3; 2]]) -> Result<(), Error> {
        check(movers)?;
        self.cut_walls(walls)?;
        let (pieces, grid, horizon) = (&self.pieces, &self.wall_grid, self.settings.wall_horizon);
        let add_walls = |mover: &Mover, constraints: &mut VelocityConstraints<Vec2>| {
            let (at, reach, mut near) =
                (to_xz(mover.position), mover.radius + mover.speed * horizon, KNearest::new(12));
            let away = |piece: u32| at - closest_on_segment(at, pieces[piece as usize][0], pieces[piece as usize][1]);
            grid.find(at, reach, |piece, _| Some(away(piece).length()).filter(|&gap| gap < reach), &mut near);
            for (normal, distance) in
                near.items().iter().map(|&piece| away(piece).direction_and_length()).filter(|away| away.1 > 0.0)
            {
                constraints
                    .push(VelocityConstraint { normal, threshold: -greater(distance - mover.radius, 0.0) / horizon });
            }
        };
        self.discs.solve(&self.settings, &mut self.fork_join, movers, (!pieces.is_empty()).then_some(add_walls));
        Ok(())
    }

    /// Replaces each mover's velocity with one that avoids the others in three dimensions.
    pub fn in_air(&mut self, movers: &mut [Mover]) -> Result<(), Error> {
        check(movers)?;
        self.balls.solve(
            &self.settings,
            &mut self.fork_join,
            movers,
            None::<fn(&Mover, &mut VelocityConstraints<Vec3>)>,
        );
        Ok(())
    }

    fn cut_walls(&mut self, walls: &[[Vec3; 2]]) -> Result<(), Error> {
        self.pieces.clear();
        for (number, wall) in walls.iter().enumerate() {
            let refuse = |cause| Error::value("walls", format!("has an end of wall {number} that {cause}"));
            let [a, b] = [check_point(wall[0]).map_err(refuse)?, check_point(wall[1]).map_err(refuse)?].map(to_xz);
            let count = (a.distance(b) / self.settings.reach).ceil().clamp(1.0, MAX_PIECES);
            self.pieces.extend((0..count as u32).map(|k| [k, k + 1].map(|k| lerp_clamped(a, b, k as f32 / count))));
        }
        let circles = (0..).zip(&self.pieces).map(|(number, &[a, b])| (number, a.midpoint(b), a.distance(b) / 2.0));
        self.wall_grid.fill(circles, self.settings.reach);
        Ok(())
    }
}

fn check(movers: &[Mover]) -> Result<(), Error> {
    let Some(number) = movers.iter().position(|mover| !mover.is_valid()) else { return Ok(()) };
    Err(Error::value("movers", format!("has a value in mover {number} that is not finite or is out of range")))
}
