//! Stores the whole item store as bytes: the next id, and then each kind of item with its ids.

use std::collections::{BTreeMap, BTreeSet};

use super::item_bytes::{read_area_volume, read_door, read_link, read_obstacle};
use super::item_bytes::{write_area_volume, write_door, write_link, write_obstacle};
use super::store::ItemStore;
use super::tracked_obstacle::TrackedObstacle;
use crate::carve::PlacedShape;
use crate::error::Error;
use crate::file::{Reader, Writer, damaged, read_pose, require, write_pose};
use crate::world::edits::EditRecorder;

impl ItemStore {
    /// Writes the items, but not the areas.
    pub fn write(&self, out: &mut Writer) {
        out.u64(self.next_id);
        write_with_ids(out, &self.obstacles, |out, tracked| {
            write_obstacle(out, &tracked.obstacle);
            write_pose(out, tracked.anchor);
            out.floats(&[tracked.wait, tracked.extent]);
        });
        write_with_ids(out, &self.area_volumes, write_area_volume);
        write_with_ids(out, &self.doors, write_door);
        write_with_ids(out, &self.links, |out, link| write_link(out, link));
    }

    /// Reads items into an empty store. Each is checked as if a user had added it, and a bad one is a damaged file.
    pub fn read(&mut self, input: &mut Reader, edits: &mut EditRecorder) -> Result<(), Error> {
        debug_assert_eq!(self.next_id, 0, "the store is empty");
        let as_damage = |error| if matches!(error, Error::InvalidFile(_)) { error } else { damaged(error) };
        self.read_and_add(input, edits).map_err(as_damage)
    }

    fn read_and_add(&mut self, input: &mut Reader, edits: &mut EditRecorder) -> Result<(), Error> {
        self.next_id = input.u64()?;
        let (next_id, mut seen) = (self.next_id, BTreeSet::new());
        require(next_id < 1 << 62, "its ids are out of range")?;
        let mut read_id = |input: &mut Reader| {
            input.u64().and_then(|id| require(id < next_id && seen.insert(id), "an id is used twice").map(|()| id))
        };
        input.list(|input| {
            let id = read_id(input)?;
            let ((tracked, _), anchor) = (TrackedObstacle::new(read_obstacle(input)?)?, read_pose(input)?);
            let body = PlacedShape::new(&tracked.obstacle.shape, anchor.0, anchor.1)?;
            let tracked = TrackedObstacle { anchor, wait: input.f32()?.abs(), extent: input.f32()?, ..tracked };
            self.put_obstacle(id, tracked, body, edits);
            Ok(())
        })?;
        input.list(|input| self.put_area_volume(read_id(input)?, read_area_volume(input)?, edits))?;
        input.list(|input| self.put_door(read_id(input)?, read_door(input)?, edits))?;
        input.list(|input| self.put_link(read_id(input)?, read_link(input)?, edits)).map(drop)
    }
}

fn write_with_ids<T>(out: &mut Writer, items: &BTreeMap<u64, T>, write: impl Fn(&mut Writer, &T)) {
    out.list(&Vec::from_iter(items), |out, &(&id, item)| {
        out.u64(id);
        write(out, item);
    });
}
