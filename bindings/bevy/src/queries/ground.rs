//! Queries for walkers.

use wayfare::{BatchSettings, Coordinates, DVec3, Error, Filter, Location, NavMesh, Path, PathCosts, Query};
use wayfare::{Ray, Reach, Vec3, Wall};

use super::reach::NavReach;

/// The library's [`Query`] on one version of a mesh, with the game's positions in and out.
#[derive(Debug)]
pub struct NavQuery {
    ground: Query,
    coordinates: Coordinates,
    /// The snapping distance, if the game has set one.
    snap: Option<f32>,
}

impl NavQuery {
    pub(super) fn new(mesh: &NavMesh) -> Self {
        Self { ground: mesh.query(), coordinates: Coordinates::new(DVec3::ZERO, mesh.origin()), snap: None }
    }

    pub(super) fn set_mesh(&mut self, mesh: &NavMesh) {
        self.ground.set_mesh(mesh);
        self.coordinates = Coordinates::new(DVec3::ZERO, mesh.origin());
    }

    /// The library's own query, for what has no method here, and the conversion to and from its positions.
    pub fn local(&mut self) -> (&mut Query, Coordinates) {
        (&mut self.ground, self.coordinates)
    }

    /// Sets how far a point may lie from the mesh, in metres. Default: 2. A [batch](Self::paths) has a setting of its own.
    pub fn set_snap(&mut self, distance: f32) -> Result<(), Error> {
        self.ground.set_snap(distance).map(|()| self.snap = Some(distance))
    }

    /// As [`Query::height_at`].
    pub fn height_at(&mut self, point: Vec3, filter: &Filter) -> Result<Option<f32>, Error> {
        let height = self.ground.height_at(self.coordinates.to_local(point), filter)?;
        Ok(height.map(|height| self.coordinates.to_game(Vec3::Y * height).y))
    }

    /// As [`Query::nearest_in_box`], for a box that reaches `half_size` from the point along each axis.
    pub fn nearest_in_box(&mut self, point: Vec3, half_size: Vec3, filter: &Filter) -> Result<Option<Vec3>, Error> {
        let found = self.ground.nearest_in_box(self.coordinates.to_local(point), half_size, filter)?;
        Ok(found.map(|found| self.position(found)))
    }

    /// As [`Query::nearest`].
    pub fn nearest(&mut self, point: Vec3, filter: &Filter) -> Result<Option<Vec3>, Error> {
        Ok(self.ground.nearest(self.coordinates.to_local(point), filter)?.map(|found| self.position(found)))
    }

    /// As [`Query::path`].
    pub fn path(&mut self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Path, Error> {
        let [from, to] = self.ends([from, to]);
        self.ground.path(from, to, filter).map(|path| self.coordinates.path_to_game(path))
    }

    /// As [`Query::exact_path`].
    pub fn exact_path(&mut self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Path, Error> {
        let [from, to] = self.ends([from, to]);
        self.ground.exact_path(from, to, filter).map(|path| self.coordinates.path_to_game(path))
    }

    /// As [`Query::is_reachable`].
    pub fn is_reachable(&mut self, from: Vec3, to: Vec3, filter: &Filter) -> Result<bool, Error> {
        let [from, to] = self.ends([from, to]);
        self.ground.is_reachable(from, to, filter)
    }

    /// As [`Query::raycast`].
    pub fn raycast(&mut self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Ray, Error> {
        let [from, to] = self.ends([from, to]);
        let mut ray = self.ground.raycast(from, to, filter)?;
        ray.end.position = self.position(ray.end);
        Ok(ray)
    }

    /// As [`Query::slide`].
    pub fn slide(&mut self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Vec3, Error> {
        let [from, to] = self.ends([from, to]);
        self.ground.slide(from, to, filter).map(|end| self.position(end))
    }

    /// As [`Query::nearest_wall`].
    pub fn nearest_wall(&mut self, from: Vec3, radius: f32, filter: &Filter) -> Result<Option<Wall>, Error> {
        let mut wall = self.ground.nearest_wall(self.coordinates.to_local(from), radius, filter)?;
        wall.iter_mut().for_each(|wall| wall.position = self.coordinates.to_game(wall.position));
        Ok(wall)
    }

    /// As [`Query::random_point`].
    pub fn random_point(&mut self, filter: &Filter, seed: u64) -> Option<Vec3> {
        self.ground.random_point(filter, seed).map(|found| self.position(found))
    }

    /// As [`Query::random_point_near`].
    pub fn random_point_near(&mut self, from: Vec3, radius: f32, filter: &Filter, seed: u64) -> Result<Vec3, Error> {
        let from = self.coordinates.to_local(from);
        self.ground.random_point_near(from, radius, filter, seed).map(|found| self.position(found))
    }

    /// As [`Query::path_cost`].
    pub fn path_cost(&mut self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Option<f32>, Error> {
        let [from, to] = self.ends([from, to]);
        self.ground.path_cost(from, to, filter)
    }

    /// As [`NavMesh::paths`], which searches on all cores, and can make its paths follow the ground.
    /// It snaps as far as its `settings` say.
    pub fn paths(&self, ends: &[(Vec3, Vec3)], filter: &Filter, settings: &BatchSettings) -> Result<Vec<Path>, Error> {
        let ends = Vec::from_iter(ends.iter().map(|&ends| self.ends(ends.into()).into()));
        let paths = self.ground.mesh().paths(&ends, filter, settings)?;
        Ok(paths.into_iter().map(|path| self.coordinates.path_to_game(path)).collect())
    }

    /// As [`Query::path_to_nearest`]. It returns the index of the goal that was chosen, and the path to it.
    pub fn path_to_nearest(
        &mut self,
        from: Vec3,
        goals: &[Vec3],
        filter: &Filter,
    ) -> Result<Option<(usize, Path)>, Error> {
        let (from, goals, mut path) = (self.coordinates.to_local(from), self.points(goals), Path::default());
        let goal = self.ground.path_to_nearest(from, &goals, filter, &mut path)?;
        Ok(goal.map(|goal| (goal, self.coordinates.path_to_game(path))))
    }

    /// As [`Query::path_with`].
    pub fn path_with(&mut self, from: Vec3, to: Vec3, filter: &Filter, costs: &PathCosts) -> Result<Path, Error> {
        let ([from, to], mut path) = (self.ends([from, to]), Path::default());
        let dangers = self.coordinates.dangers_to_local(costs);
        self.ground.path_with(from, to, filter, &costs.dangers(&dangers), &mut path)?;
        Ok(self.coordinates.path_to_game(path))
    }

    /// As [`Query::costs`].
    pub fn costs(&mut self, from: Vec3, points: &[Vec3], filter: &Filter) -> Result<Vec<Option<f32>>, Error> {
        let points = self.points(points);
        self.ground.costs(self.coordinates.to_local(from), &points, filter)
    }

    /// As [`Query::flee`]. It returns the path to the refuge.
    pub fn flee(&mut self, from: Vec3, threats: &[Vec3], within: f32, filter: &Filter) -> Result<Option<Path>, Error> {
        let (from, threats, mut path) = (self.coordinates.to_local(from), self.points(threats), Path::default());
        let refuge = self.ground.flee(from, &threats, within, filter, &mut path)?;
        Ok(refuge.map(|_| self.coordinates.path_to_game(path)))
    }

    /// Finds all the ground that can be walked to for some cost, to look for cover or another place in.
    pub fn reach(&self, from: Vec3, within: f32, filter: &Filter) -> Result<NavReach, Error> {
        let mut query = self.ground.mesh().query();
        self.snap.map_or(Ok(()), |snap| query.set_snap(snap))?;
        let mut reach = Reach::new(query);
        reach.build(self.coordinates.to_local(from), within, filter)?;
        Ok(NavReach { reach, coordinates: self.coordinates })
    }

    fn points(&self, points: &[Vec3]) -> Vec<Vec3> {
        points.iter().map(|&point| self.coordinates.to_local(point)).collect()
    }

    fn ends(&self, ends: [Vec3; 2]) -> [Vec3; 2] {
        ends.map(|end| self.coordinates.to_local(end))
    }

    fn position(&self, location: Location) -> Vec3 {
        self.coordinates.to_game(location.position)
    }
}
