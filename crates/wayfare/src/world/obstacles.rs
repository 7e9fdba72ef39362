//! Adding and moving obstacles, and when they carve.

use glam::{Quat, Vec3};

use super::items::{Obstacle, ObstacleId};
use super::state::{Tracked, World};
use crate::carve::{Body, Effect};
use crate::error::{Error, check_range};

impl Tracked {
    /// A stationary obstacle.
    pub fn new(obstacle: Obstacle) -> Result<(Self, Body), Error> {
        check_range("move_threshold", obstacle.move_threshold, 0.0, 1e6)?;
        check_range("time_to_stationary", obstacle.time_to_stationary, 0.0, 1e6)?;
        let body = Body::new(&obstacle.shape, obstacle.position, obstacle.rotation)?;
        let extent = (body.bounds.0 - obstacle.position).abs().max((body.bounds.1 - obstacle.position).abs()).length();
        Ok((Self { anchor: (obstacle.position, obstacle.rotation), wait: 0.0, extent, obstacle }, body))
    }

    pub fn is_carving(&self) -> bool {
        self.obstacle.enabled && self.obstacle.carves && self.wait == 0.0
    }

    /// The furthest that any part of it can be from where it was at its anchor.
    fn drift(&self) -> f32 {
        let cos = self.anchor.1.as_dquat().normalize().dot(self.obstacle.rotation.as_dquat().normalize());
        self.anchor.0.distance(self.obstacle.position)
            + 2.0 * self.extent * (1.0 - cos * cos - 1e-12).max(0.0).sqrt() as f32
    }
}

impl World {
    /// Adds an obstacle. It counts as stationary, so it carves at the next publish.
    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<ObstacleId, Error> {
        let (tracked, body) = Tracked::new(obstacle)?;
        let id = self.new_id();
        self.place_obstacle(id, tracked, body);
        Ok(ObstacleId(id))
    }

    /// Replaces an obstacle, to change its shape or its switches. It then counts as stationary.
    pub fn set_obstacle(&mut self, id: ObstacleId, obstacle: Obstacle) -> Result<(), Error> {
        if *self.obstacle(id)? != obstacle {
            let (tracked, body) = Tracked::new(obstacle)?;
            self.place_obstacle(id.0, tracked, body);
        }
        Ok(())
    }

    /// Moves an obstacle; call it as often as the game moves it. Its threshold and its switches decide when the mesh
    /// follows, and [`advance`](Self::advance) counts the time that it has been still.
    pub fn move_obstacle(&mut self, id: ObstacleId, position: impl Into<Vec3>, rotation: Quat) -> Result<(), Error> {
        let (tracked, position) = (self.obstacles.get_mut(&id.0).ok_or(Error::StaleId)?, position.into());
        Body::check_pose(position, rotation)?;
        (tracked.obstacle.position, tracked.obstacle.rotation) = (position, rotation);
        if tracked.drift() > tracked.obstacle.move_threshold {
            tracked.wait =
                if tracked.obstacle.carve_only_when_stationary { tracked.obstacle.time_to_stationary } else { 0.0 };
            if tracked.wait > 0.0 {
                self.moving.insert(id.0);
            }
            self.anchor_obstacle(id.0)?;
        }
        Ok(())
    }

    /// Lets time pass for moving obstacles: those that have been still for long enough carve at the next publish.
    pub fn advance(&mut self, seconds: f32) -> Result<(), Error> {
        check_range("seconds", seconds, 0.0, 1e6)?;
        let mut next = 0;
        while let Some(&id) = self.moving.range(next..).next() {
            next = id + 1;
            let Some(tracked) = self.obstacles.get_mut(&id) else { continue };
            // A sum of ticks falls a rounding short of the time that it stands for.
            tracked.wait = Some(tracked.wait - seconds).filter(|&wait| wait > 1e-5).unwrap_or(0.0);
            if tracked.wait == 0.0 {
                self.moving.remove(&id);
                self.anchor_obstacle(id)?;
            }
        }
        Ok(())
    }

    /// Removes an obstacle. Its tiles become exactly what they would be had it never been there.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<Obstacle, Error> {
        let tracked = self.obstacles.remove(&id.0).ok_or(Error::StaleId)?;
        self.moving.remove(&id.0);
        self.loose.remove(&id.0);
        self.set_cutter(id.0, None);
        Ok(tracked.obstacle)
    }

    /// An obstacle, as last edited.
    pub fn obstacle(&self, id: ObstacleId) -> Result<&Obstacle, Error> {
        self.obstacles.get(&id.0).map(|tracked| &tracked.obstacle).ok_or(Error::StaleId)
    }

    /// Every obstacle, in the order of adding.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.obstacles.iter().map(|(&id, tracked)| (ObstacleId(id), &tracked.obstacle))
    }

    /// Whether an obstacle cuts the mesh, or will at the next publish.
    pub fn is_carving(&self, id: ObstacleId) -> Result<bool, Error> {
        self.obstacles.get(&id.0).map(Tracked::is_carving).ok_or(Error::StaleId)
    }

    pub(super) fn place_obstacle(&mut self, id: u64, tracked: Tracked, body: Body) {
        self.set_cutter(id, tracked.is_carving().then_some((body, Effect::Remove)));
        if tracked.wait > 0.0 {
            self.moving.insert(id)
        } else {
            self.moving.remove(&id)
        };
        self.obstacles.insert(id, tracked);
        self.note_looseness(id);
    }

    fn note_looseness(&mut self, id: u64) {
        let is_loose =
            |tracked: &Tracked| tracked.obstacle.enabled && tracked.obstacle.avoided && !tracked.is_carving();
        if self.obstacles.get(&id).is_some_and(is_loose) {
            self.loose.insert(id)
        } else {
            self.loose.remove(&id)
        };
    }

    /// The obstacles that agents steer round, in order.
    pub(crate) fn loose_obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.loose.iter().filter_map(|&id| Some((ObstacleId(id), &self.obstacles.get(&id)?.obstacle)))
    }

    /// Anchors an obstacle where it is, and carves there if it should.
    fn anchor_obstacle(&mut self, id: u64) -> Result<(), Error> {
        let tracked = self.obstacles.get_mut(&id).ok_or(Error::StaleId)?;
        let Obstacle { ref shape, position, rotation, .. } = tracked.obstacle;
        tracked.anchor = (position, rotation);
        let body = tracked.is_carving().then(|| Body::new(shape, position, rotation)).transpose()?;
        self.set_cutter(id, body.map(|body| (body, Effect::Remove)));
        self.note_looseness(id);
        Ok(())
    }
}
