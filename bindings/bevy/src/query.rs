//! Queries in the game's coordinates.

use wayfare::{Coordinates, Error, Filter, FlightQuery, Location, NavMesh, Path, PathStatus, Query, Ray, SphereHit};
use wayfare::{Vec3, Volume, Wall};

/// The library's [`Query`] and [`FlightQuery`] on one version of the world, with the game's positions in and out.
#[derive(Debug)]
pub struct NavQuery {
    ground: Query,
    air: Option<FlightQuery>,
    coordinates: Coordinates,
}

impl NavQuery {
    pub(crate) fn new(mesh: &NavMesh, volume: Option<&Volume>, coordinates: Coordinates) -> Self {
        Self { ground: mesh.query(), air: volume.map(Volume::query), coordinates }
    }

    /// Sets how far a point may lie from the mesh or from free space, in metres. Default: 2.
    pub fn set_snap(&mut self, distance: f32) -> Result<(), Error> {
        self.ground.set_snap(distance)?;
        self.air.as_mut().map_or(Ok(()), |air| air.set_snap(distance))
    }

    /// As [`Query::nearest`].
    pub fn nearest(&mut self, point: Vec3, filter: &Filter) -> Result<Option<Vec3>, Error> {
        Ok(self.ground.nearest(self.coordinates.to_local(point), filter)?.map(|found| self.position(found)))
    }

    /// As [`Query::path`].
    pub fn path(&mut self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Path, Error> {
        let [from, to] = self.local([from, to]);
        self.ground.path(from, to, filter).map(|path| self.coordinates.path_to_game(path))
    }

    /// As [`Query::exact_path`].
    pub fn exact_path(&mut self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Path, Error> {
        let [from, to] = self.local([from, to]);
        self.ground.exact_path(from, to, filter).map(|path| self.coordinates.path_to_game(path))
    }

    /// As [`Query::is_reachable`].
    pub fn is_reachable(&mut self, from: Vec3, to: Vec3, filter: &Filter) -> Result<bool, Error> {
        let [from, to] = self.local([from, to]);
        self.ground.is_reachable(from, to, filter)
    }

    /// As [`Query::raycast`].
    pub fn raycast(&mut self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Ray, Error> {
        let [from, to] = self.local([from, to]);
        let mut ray = self.ground.raycast(from, to, filter)?;
        ray.end.position = self.position(ray.end);
        Ok(ray)
    }

    /// As [`Query::slide`].
    pub fn slide(&mut self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Vec3, Error> {
        let [from, to] = self.local([from, to]);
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

    /// The status and the points of [`FlightQuery::path`]; `None` if the world has no volume.
    pub fn flight_path(&mut self, from: Vec3, to: Vec3, radius: f32) -> Result<Option<(PathStatus, Vec<Vec3>)>, Error> {
        let [from, to] = self.local([from, to]);
        let Some(air) = &mut self.air else { return Ok(None) };
        let path = air.path(from, to, radius)?;
        Ok(Some((path.status(), path.points().iter().map(|&point| self.coordinates.to_game(point)).collect())))
    }

    /// As [`FlightQuery::sphere_cast`]. Nothing is hit in a world that has no volume.
    pub fn sphere_cast(&self, from: Vec3, to: Vec3, radius: f32) -> Result<Option<SphereHit>, Error> {
        let [from, to] = self.local([from, to]);
        let mut hit = self.air.as_ref().map_or(Ok(None), |air| air.sphere_cast(from, to, radius))?;
        hit.iter_mut().for_each(|hit| hit.position = self.coordinates.to_game(hit.position));
        Ok(hit)
    }

    fn local(&self, ends: [Vec3; 2]) -> [Vec3; 2] {
        ends.map(|end| self.coordinates.to_local(end))
    }

    fn position(&self, location: Location) -> Vec3 {
        self.coordinates.to_game(location.position)
    }
}
