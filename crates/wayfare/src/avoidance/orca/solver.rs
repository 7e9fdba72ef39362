//! Runs one step of ORCA for all movers: finds their neighbours, and solves their linear programs four at a time.

use glam::Vec3;
use wide::f32x4;

use super::linear_program_x4::{ConstraintX4, LinearProgramX4, SolutionX4, dot};
use super::mover::{Mover, OrcaSettings};
use crate::avoidance::linear_program::{UNUSED, Vec3x4, VelocityConstraints};
use crate::avoidance::neighbours::{NeighbourLists, NeighbourQuery, NeighbourSearch, QueryScope};
use crate::avoidance::vector::Vector;
use crate::avoidance::velocity_obstacle::PairX4;
use crate::math::geometry::lesser;
use crate::tasks::{CHUNK, ForkJoin};

/// If no velocity keeps a mover clear of all others, its time horizon is multiplied by this and it tries again. It thus
/// gives up on the collisions that are furthest off, and keeps clear of the movers that it touches.
const SHORTENING: f32 = 0.35;
/// How often the horizon is shortened, which takes it down to 4%. After that the least bad velocity is taken.
const SHORTENINGS: usize = 3;

/// The solver's memory, which is filled anew in each call and kept only to save allocation.
#[derive(Default)]
pub struct OrcaSolver<V> {
    queries: Vec<NeighbourQuery<V>>,
    neighbours: NeighbourSearch<V>,
    near: NeighbourLists,
    /// Each mover's position with its radius, and its velocity with its priority.
    states: Vec<[f32x4; 2]>,
}

/// Four movers that are solved together.
struct MoverX4 {
    indices: [usize; 4],
    /// Their entries of `states`, transposed so that each mover has a SIMD lane.
    states: [[f32x4; 4]; 2],
}

/// One mover's share of a batch that has been solved.
#[derive(Clone, Copy)]
struct SolvedLane<'a> {
    batch: &'a LinearProgramX4,
    solution: &'a SolutionX4,
    lane: usize,
}

impl<V: Vector> OrcaSolver<V> {
    /// Replaces each mover's velocity. `walls` adds the constraints that walls put on a mover, if there are any walls.
    pub fn solve(
        &mut self,
        settings: &OrcaSettings,
        fork_join: &mut ForkJoin,
        movers: &mut [Mover],
        walls: Option<impl Fn(&Mover, &mut VelocityConstraints<V>) + Sync>,
    ) {
        self.queries.clear();
        self.queries.extend(movers.iter().map(|mover| query(mover, settings)));
        self.neighbours.find(fork_join, &self.queries, |k| scope(&movers[k], settings), settings.reach, &mut self.near);
        self.states.clear();
        self.states
            .extend(movers.iter().map(|m| [pack::<V>(m.position, m.radius), pack::<V>(m.velocity, m.priority.into())]));
        fork_join.each(movers.chunks_mut(CHUNK), |first, movers| {
            let (mut batch, mut constraints) = (LinearProgramX4::default(), VelocityConstraints::default());
            // `open[..count]` lists the movers of this chunk that have no velocity yet.
            let (mut open, mut count): ([usize; CHUNK], _) = (std::array::from_fn(|k| k), movers.len());
            for (round, horizon) in
                (0..=SHORTENINGS).zip(std::iter::successors(Some(settings.horizon), |it| Some(it * SHORTENING)))
            {
                let (total, is_last) = (std::mem::take(&mut count), round == SHORTENINGS);
                for start in (0..total).step_by(4) {
                    let four: [usize; 4] = std::array::from_fn(|lane| open[(start + lane).min(total - 1)]);
                    self.fill_batch(four.map(|k| first + k), horizon, &mut batch);
                    let [x, y, z, speeds] =
                        f32x4::transpose(four.map(|k| pack::<V>(movers[k].preferred, movers[k].speed)));
                    let found = batch.solve::<V>([x, y, z], speeds);
                    for (lane, &k) in four.iter().enumerate().take(total - start) {
                        constraints.clear();
                        walls.iter().for_each(|walls| walls(&movers[k], &mut constraints));
                        let solved = SolvedLane { batch: &batch, solution: &found, lane };
                        match final_velocity(solved, &movers[k], &constraints, is_last) {
                            Some(velocity) => movers[k].velocity = velocity.to_world(),
                            None => (open[count], count) = (k, count + 1),
                        }
                    }
                }
            }
        });
    }

    /// Fills a batch with the constraints that four movers get from their neighbours.
    #[inline(always)]
    fn fill_batch(&self, movers: [usize; 4], horizon: f32, batch: &mut LinearProgramX4) {
        let lists = movers.map(|mover| self.near.of(mover));
        let counts = f32x4::from(lists.map(|list| list.len() as i32 as f32));
        batch.count = lists.iter().fold(0, |most, list| most.max(list.len()));
        let own = MoverX4 { indices: movers, states: self.gather(movers) };
        for (k, constraint) in batch.constraints[..batch.count].iter_mut().enumerate() {
            // A mover whose list has ended stands in for its own neighbour, and that constraint is dropped.
            let others = std::array::from_fn(|lane| lists[lane].get(k).map_or(movers[lane], |&other| other as usize));
            let is_used = counts.simd_gt(f32x4::splat(k as i32 as f32));
            let ConstraintX4 { normals, thresholds } = self.constraints_from(&own, others, is_used, horizon);
            *constraint = ConstraintX4 { normals, thresholds: is_used.bitselect(thresholds, UNUSED.into()) };
        }
    }

    /// Returns the states of four movers, transposed so that each has a SIMD lane.
    #[inline(always)]
    fn gather(&self, movers: [usize; 4]) -> [[f32x4; 4]; 2] {
        let [a, b, c, d] =
            [&self.states[movers[0]], &self.states[movers[1]], &self.states[movers[2]], &self.states[movers[3]]];
        [f32x4::transpose([a[0], b[0], c[0], d[0]]), f32x4::transpose([a[1], b[1], c[1], d[1]])]
    }

    /// Returns the constraint that each of four movers gets from one neighbour.
    #[inline(always)]
    fn constraints_from(&self, movers: &MoverX4, others: [usize; 4], is_used: f32x4, horizon: f32) -> ConstraintX4 {
        let (own, [places, motions]) = (&movers.states, self.gather(others));
        let mut offsets: Vec3x4 = std::array::from_fn(|k| places[k] - own[0][k]);
        let coincide = (dot::<V>(offsets, offsets).simd_le(f32x4::splat(1e-10)) & is_used).to_bitmask();
        if coincide != 0 {
            for lane in (0..4).filter(|lane| coincide >> lane & 1 == 1) {
                let offset = V::between(movers.indices[lane] as u32, others[lane] as u32) * 1e-3;
                (0..V::AXES).for_each(|k| offsets[k].as_mut_array()[lane] = offset[k]);
            }
        }
        let shares = motions[3].simd_eq(own[1][3]).select(f32x4::HALF, f32x4::ONE);
        let closings = std::array::from_fn(|k| own[1][k] - motions[k]);
        let pairs = PairX4 { offsets, closings, radii: places[3] + own[0][3], shares };
        let (normals, thresholds) = pairs.constraints::<V>([own[1][0], own[1][1], own[1][2]], horizon);
        ConstraintX4 { normals, thresholds }
    }
}

/// Returns the velocity that the batch found for one mover, solved again with the walls if they forbid it. If no
/// velocity is allowed, the result is `None`, or in the last round the least bad velocity.
#[inline(always)]
fn final_velocity<V: Vector>(
    solved: SolvedLane,
    mover: &Mover,
    walls: &VelocityConstraints<V>,
    is_last: bool,
) -> Option<V> {
    let SolvedLane { batch, solution: (best, is_found), lane } = solved;
    let (velocity, is_found) =
        (V::from_axes(|axis| best[axis].as_array()[lane]), is_found.to_bitmask() >> lane & 1 == 1);
    if is_found && (walls.len() == 0 || walls.allow(velocity)) {
        return Some(velocity);
    }
    (is_found || is_last).then(|| solve_alone(&batch.constraints[..batch.count], lane, mover, walls, is_last))?
}

/// Solves one mover's program with its walls. This is the rare case, so it is kept out of the hot loop.
#[inline(never)]
fn solve_alone<V: Vector>(
    batch: &[ConstraintX4],
    lane: usize,
    mover: &Mover,
    walls: &VelocityConstraints<V>,
    is_last: bool,
) -> Option<V> {
    let (mut constraints, wanted) = (VelocityConstraints::default(), V::from_world(mover.preferred));
    batch
        .iter()
        .map(|four| four.lane(lane))
        .filter(|constraint| constraint.threshold > UNUSED)
        .for_each(|constraint| constraints.push(constraint));
    let soft = constraints.len();
    walls.iter().for_each(|wall| constraints.push(wall));
    if is_last {
        Some(constraints.solve(soft, wanted, mover.speed))
    } else {
        constraints.solve_exactly(wanted, mover.speed)
    }
}

/// Packs a vector's axes into the first three lanes, and `last` into the fourth.
#[inline(always)]
fn pack<V: Vector>(vector: Vec3, last: f32) -> f32x4 {
    let vector = V::from_world(vector);
    f32x4::from([vector[0], vector[1], if V::AXES == 3 { vector[V::AXES - 1] } else { 0.0 }, last])
}

/// Makes the query for a mover's neighbours, in which priority takes the place of height.
fn query<V: Vector>(mover: &Mover, settings: &OrcaSettings) -> NeighbourQuery<V> {
    NeighbourQuery {
        position: V::from_world(mover.position),
        radius: mover.radius,
        wanted: settings.neighbours as u32,
        layers: 1,
        extent: [mover.priority.into(); 2],
    }
}

/// A mover finds only those with its own priority number or a lower one.
fn scope(mover: &Mover, settings: &OrcaSettings) -> QueryScope {
    let reach = mover.radius + settings.reach;
    QueryScope {
        reach: [lesser(reach, 2.0 * mover.radius + 0.25 * mover.speed), reach],
        avoids: 1,
        view: [-1.0, f32::from(mover.priority) + 0.5],
    }
}
