//! Adds, moves and removes obstacles, and gives each a cutter for as long as it carves.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};

use super::shaped::{Obstacle, ObstacleId};
use super::store::ItemStore;
use super::tracked_obstacle::TrackedObstacle;
use crate::carve::{Effect, PlacedShape};
use crate::error::{Error, check_range};
use crate::world::edits::EditRecorder;

/// A wait of at most this many seconds is over. Rounding can leave a sum of time steps just short of the full time.
const WAIT_TOLERANCE: f32 = 1e-5;

impl ItemStore {
    pub fn add_obstacle(&mut self, obstacle: Obstacle, edits: &mut EditRecorder) -> Result<ObstacleId, Error> {
        let (tracked, body) = TrackedObstacle::new(obstacle)?;
        let id = self.take_id();
        self.put_obstacle(id, tracked, body, edits);
        Ok(ObstacleId(id))
    }

    pub fn set_obstacle(&mut self, id: ObstacleId, obstacle: Obstacle, edits: &mut EditRecorder) -> Result<(), Error> {
        if *self.obstacle(id)? != obstacle {
            let (tracked, body) = TrackedObstacle::new(obstacle)?;
            self.put_obstacle(id.0, tracked, body, edits);
        }
        Ok(())
    }

    pub fn move_obstacle(
        &mut self,
        id: ObstacleId,
        position: Vec3,
        rotation: Quat,
        edits: &mut EditRecorder,
    ) -> Result<(), Error> {
        let tracked = self.obstacles.get_mut(&id.0).ok_or(Error::StaleId)?;
        PlacedShape::check_pose(position, rotation)?;
        (tracked.obstacle.position, tracked.obstacle.rotation) = (position, rotation);
        if tracked.drift() > tracked.obstacle.move_threshold {
            tracked.wait = tracked.wait_after_move();
            if tracked.wait > 0.0 {
                self.moving.insert(id.0);
            }
            self.anchor_obstacle(id.0, edits)?;
        }
        Ok(())
    }

    /// Counts down the moving obstacles' waits, and anchors those that become stationary.
    pub fn advance(&mut self, seconds: f32, edits: &mut EditRecorder) -> Result<(), Error> {
        check_range("seconds", seconds, 0.0, 1e6)?;
        // The loop removes ids from the set, so it looks up each next one instead of holding an iterator.
        let mut next = 0;
        while let Some(&id) = self.moving.range(next..).next() {
            next = id + 1;
            let tracked = self.obstacles.get_mut(&id).expect("a moving obstacle exists");
            tracked.wait = Some(tracked.wait - seconds).filter(|&wait| wait > WAIT_TOLERANCE).unwrap_or(0.0);
            if tracked.wait == 0.0 {
                self.moving.remove(&id);
                self.anchor_obstacle(id, edits)?;
            }
        }
        Ok(())
    }

    pub fn remove_obstacle(&mut self, id: ObstacleId, edits: &mut EditRecorder) -> Result<Obstacle, Error> {
        self.obstacle(id)?;
        self.note_change(id.0, false, edits);
        let tracked = self.obstacles.remove(&id.0).ok_or(Error::StaleId)?;
        self.moving.remove(&id.0);
        self.avoided.remove(&id.0);
        self.set_cutter(id.0, None, edits);
        Ok(tracked.obstacle)
    }

    pub fn obstacle(&self, id: ObstacleId) -> Result<&Obstacle, Error> {
        self.obstacles.get(&id.0).map(|tracked| &tracked.obstacle).ok_or(Error::StaleId)
    }

    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.obstacles.iter().map(|(&id, tracked)| (ObstacleId(id), &tracked.obstacle))
    }

    pub fn is_carving(&self, id: ObstacleId) -> Result<bool, Error> {
        self.obstacles.get(&id.0).map(TrackedObstacle::is_carving).ok_or(Error::StaleId)
    }

    pub fn avoided_obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.avoided.iter().map(|&id| (ObstacleId(id), &self.obstacles[&id].obstacle))
    }

    /// Stores an obstacle under an id. `body` is its shape at its anchor.
    pub(super) fn put_obstacle(
        &mut self,
        id: u64,
        tracked: TrackedObstacle,
        body: PlacedShape,
        edits: &mut EditRecorder,
    ) {
        self.note_change(id, tracked.is_carving(), edits);
        self.set_cutter(id, tracked.is_carving().then_some((body, Effect::Remove)), edits);
        set_membership(&mut self.moving, id, tracked.wait > 0.0);
        set_membership(&mut self.avoided, id, tracked.is_avoided());
        self.obstacles.insert(id, tracked);
    }

    /// Anchors an obstacle where it is now, and carves there if it should.
    fn anchor_obstacle(&mut self, id: u64, edits: &mut EditRecorder) -> Result<(), Error> {
        self.note_change(id, self.is_carving(ObstacleId(id))?, edits);
        let tracked = self.obstacles.get_mut(&id).ok_or(Error::StaleId)?;
        let Obstacle { ref shape, position, rotation, .. } = tracked.obstacle;
        tracked.anchor = (position, rotation);
        let body = tracked.is_carving().then(|| PlacedShape::new(shape, position, rotation)).transpose()?;
        set_membership(&mut self.avoided, id, tracked.is_avoided());
        self.set_cutter(id, body.map(|body| (body, Effect::Remove)), edits);
        Ok(())
    }
}

fn set_membership(set: &mut BTreeSet<u64>, id: u64, is_member: bool) {
    if is_member {
        set.insert(id);
    } else {
        set.remove(&id);
    }
}
