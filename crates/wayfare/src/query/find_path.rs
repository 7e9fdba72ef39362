//! The path queries: they snap the two ends, run the planner, and have its result written out.

use glam::Vec3;

use super::location::Endpoint;
use super::path_result::{InvalidReason, Path, PathStatus};
use super::query_object::Query;
use crate::error::Error;
use crate::math::geometry::lesser;
use crate::mesh::filter::Filter;
use crate::mesh::{MeshPoint, TileState};

impl Query {
    /// Finds a path from one point to another. Its cost is on average within 1% of the least possible, and seldom more
    /// than 10% over.
    ///
    /// A goal that cannot be reached is not an error: check the path's [`status`](Path::status). The only errors are a
    /// point that is not finite and a stale [`Location`](crate::Location).
    pub fn path(&mut self, from: impl Into<Endpoint>, to: impl Into<Endpoint>, filter: &Filter) -> Result<Path, Error> {
        let mut path = Path::default();
        self.path_into(from, to, filter, &mut path).map(|()| path)
    }

    /// As [`path`](Self::path), reusing the memory of `path`.
    pub fn path_into(
        &mut self,
        from: impl Into<Endpoint>,
        to: impl Into<Endpoint>,
        filter: &Filter,
        path: &mut Path,
    ) -> Result<(), Error> {
        self.solve(from.into(), to.into(), filter, false, path)
    }

    /// Finds the true shortest path, seen from above. This takes many times longer than [`path`](Self::path).
    ///
    /// It keeps to the ground that the filter allows, but treats all of that as costing 1: where costs differ, the
    /// result is the shortest way and not the cheapest. A link counts as long as its own cost.
    pub fn exact_path(
        &mut self,
        from: impl Into<Endpoint>,
        to: impl Into<Endpoint>,
        filter: &Filter,
    ) -> Result<Path, Error> {
        let mut path = Path::default();
        self.exact_path_into(from, to, filter, &mut path).map(|()| path)
    }

    /// As [`exact_path`](Self::exact_path), reusing the memory of `path`.
    pub fn exact_path_into(
        &mut self,
        from: impl Into<Endpoint>,
        to: impl Into<Endpoint>,
        filter: &Filter,
        path: &mut Path,
    ) -> Result<(), Error> {
        self.solve(from.into(), to.into(), filter, true, path)
    }

    /// Whether a complete path exists. Where no filter, door or one-way link is in play, this takes no search.
    pub fn is_reachable(
        &mut self,
        from: impl Into<Endpoint>,
        to: impl Into<Endpoint>,
        filter: &Filter,
    ) -> Result<bool, Error> {
        let Some((start, goal)) = self.on_one_island(from.into(), to.into(), filter)? else { return Ok(false) };
        Ok(self.is_connected(start, goal))
    }

    pub(super) fn is_connected(&mut self, start: MeshPoint, goal: MeshPoint) -> bool {
        let mesh = &self.mesh.0;
        mesh.island(start.poly_ref) == mesh.island(goal.poly_ref)
            && ((mesh.blockers == 0 && self.rules.allows_all) || self.reaches(start, goal))
    }

    /// What a complete [`path`](Self::path) would cost, seen from above; `None` if there is none. On plain ground that
    /// is its length.
    pub fn path_cost(
        &mut self,
        from: impl Into<Endpoint>,
        to: impl Into<Endpoint>,
        filter: &Filter,
    ) -> Result<Option<f32>, Error> {
        let ends = self.on_one_island(from.into(), to.into(), filter)?;
        Ok(ends.is_some_and(|(start, goal)| self.reaches(start, goal)).then(|| self.pulled_cost()))
    }

    /// The cost of a finished search's path. The search's own figure is a few percent too high.
    fn pulled_cost(&mut self) -> f32 {
        self.planner.corridor(&self.mesh.0, &mut self.steps);
        let mut path = std::mem::take(&mut self.spare_path);
        path.reset(self.status());
        let searched = if self.steps.is_empty() { f32::INFINITY } else { self.write_corridor(&mut path) };
        self.spare_path = path;
        self.planner.line().map_or(searched, |(_, cost)| lesser(cost, searched))
    }

    /// Finds the goal that is cheapest to reach, and puts the way there in `path`. Returns the goal's index.
    ///
    /// If none can be reached, it returns `None`, and the path is partial towards the nearest, or invalid.
    pub fn path_to_nearest(
        &mut self,
        from: impl Into<Endpoint>,
        goals: &[Vec3],
        filter: &Filter,
        path: &mut Path,
    ) -> Result<Option<usize>, Error> {
        self.use_filter(filter);
        let Some(start) = self.place("from", from.into())? else {
            path.reset(PathStatus::Invalid(InvalidReason::StartOffMesh));
            return Ok(None);
        };
        self.rank_goals(start, goals)?;
        let mut best = (f32::INFINITY, None);
        let mut other = std::mem::take(&mut self.spare_path);
        for k in 0..self.goals.len() {
            let (least, index, goal) = self.goals[k];
            if least < best.0
                && self.mesh.0.island(goal.poly_ref) == self.mesh.0.island(start.poly_ref)
                && self.reaches(start, goal)
            {
                self.write_path(&mut other);
                if other.cost < best.0 {
                    best = (other.cost, Some(index));
                    std::mem::swap(path, &mut other);
                }
            }
        }
        self.spare_path = other;
        match (best.1, self.goals.first()) {
            (Some(_), _) => {}
            (None, Some(&(_, _, goal))) => {
                self.reaches(start, goal);
                self.write_path(path);
            }
            (None, None) => path.reset(PathStatus::Invalid(InvalidReason::GoalOffMesh)),
        }
        Ok(best.1)
    }

    /// Orders the goals that are on the mesh by the least that the way to them can cost.
    fn rank_goals(&mut self, start: MeshPoint, goals: &[Vec3]) -> Result<(), Error> {
        self.goals.clear();
        for (index, &goal) in goals.iter().enumerate() {
            if let Some(goal) = self.place("goals", goal.into())? {
                let by_shortcuts = self.mesh.0.shortcuts.iter().map(|way| way.cost + way.to.distance(goal.at()));
                let least = by_shortcuts.fold(start.at().distance(goal.at()), lesser);
                self.goals.push((least * self.rules.min_rate, index, goal));
            }
        }
        self.goals.sort_unstable_by_key(|&(least, index, _)| (least.to_bits(), index));
        Ok(())
    }

    /// How many polygons and nodes the last search expanded: a measure of work that is the same on every machine.
    pub fn expansions(&self) -> u64 {
        self.planner.expansions
    }

    fn on_one_island(
        &mut self,
        from: Endpoint,
        to: Endpoint,
        filter: &Filter,
    ) -> Result<Option<(MeshPoint, MeshPoint)>, Error> {
        self.use_filter(filter);
        self.planner.expansions = 0;
        let ends = self.place("from", from)?.zip(self.place("to", to)?);
        Ok(ends.filter(|(start, goal)| self.mesh.0.island(start.poly_ref) == self.mesh.0.island(goal.poly_ref)))
    }

    fn reaches(&mut self, start: MeshPoint, goal: MeshPoint) -> bool {
        self.planner.start(&self.mesh.0, &self.rules, start, goal, false);
        self.planner.run(&self.mesh.0, u64::MAX);
        !self.planner.is_partial
    }

    /// Snaps the ends and starts the planner, or says why there can be no path.
    pub(super) fn begin(
        &mut self,
        from: Endpoint,
        to: Endpoint,
        filter: &Filter,
        is_exact: bool,
    ) -> Result<Option<InvalidReason>, Error> {
        self.use_filter(filter);
        self.planner.expansions = 0;
        let is_unloaded = |end: Endpoint| self.mesh.tile_state(self.mesh.coord_at(end.point)) == TileState::Unloaded;
        Ok(match (self.place("from", from)?, self.place("to", to)?) {
            (None, _) if is_unloaded(from) => Some(InvalidReason::StartUnloaded),
            (None, _) => Some(InvalidReason::StartOffMesh),
            (_, None) if is_unloaded(to) => Some(InvalidReason::GoalUnloaded),
            (_, None) => Some(InvalidReason::GoalOffMesh),
            (Some(start), Some(goal)) => {
                self.planner.start(&self.mesh.0, &self.rules, start, goal, is_exact);
                None
            }
        })
    }

    pub(super) fn solve(
        &mut self,
        from: Endpoint,
        to: Endpoint,
        filter: &Filter,
        is_exact: bool,
        path: &mut Path,
    ) -> Result<(), Error> {
        match self.begin(from, to, filter, is_exact)? {
            Some(reason) => path.reset(PathStatus::Invalid(reason)),
            None => {
                self.planner.run(&self.mesh.0, u64::MAX);
                self.write_path(path);
            }
        }
        Ok(())
    }

    pub(super) fn status(&self) -> PathStatus {
        if self.planner.is_partial { PathStatus::Partial } else { PathStatus::Complete }
    }
}
