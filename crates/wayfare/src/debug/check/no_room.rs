//! Says why a flier has no room at a point.

use glam::Vec3;

use super::faces::{Column, Face, instances};
use super::finding::{Finding, FindingKind, noun_with_name};
use crate::error::Error;
use crate::level::check_named_point;
use crate::math::geometry::to_xz;
use crate::math::triangle::closest_to_origin;
use crate::world::World;

/// The diagonal of a cell, in cells. A solid cell reaches at most this far from the surface that crosses it.
const CELL_DIAGONAL: f32 = 1.74;

impl World {
    /// Says why a flier of this radius has no room at a point of the volume, and names the object that is the cause;
    /// `None` if it has room. This is [`why_no_mesh`](Self::why_no_mesh) for fliers.
    pub fn why_no_room(&self, point: impl Into<Vec3>, radius: f32) -> Result<Option<Finding>, Error> {
        let point = check_named_point("point", point.into())?;
        let volume = self.volume().ok_or_else(|| Error::value("fly", "needs a world that has a volume"))?;
        if self.has_edits() || self.is_publishing() {
            return Err(Error::Unfinished);
        }
        if volume.query().is_free(point, radius)? {
            return Ok(None);
        }
        let finding = |kind, cause: String| {
            Finding::new(kind, volume.origin(), point, |at| format!("there is no room at {at}: {cause}"))
        };
        let ((min, max), reach) = (volume.bounds(), radius + CELL_DIAGONAL * volume.settings().cell);
        if point.cmplt(min).any() || point.cmpgt(max).any() {
            return Ok(Some(finding(FindingKind::OutOfBounds, "it is outside the volume's box".into())));
        }
        if volume.0.is_unbaked_near(point, radius) {
            return Ok(Some(finding(FindingKind::NotBaked, "the air there is not baked yet".into())));
        }
        if volume.0.is_dropped(point) {
            let cause = "the space there cannot be reached from the points to keep from";
            return Ok(Some(finding(FindingKind::NotKept, cause.into())));
        }
        let column = Column::new(self.faces_in(point, point.with_y(f32::MAX)).into_iter(), to_xz(point));
        if let Some(top) = column.closed_solid_over(point.y) {
            let cause = format!("it is inside {}", top.face.called("a solid"));
            return Ok(Some(top.face.blamed_for(finding(FindingKind::InsideSolid, cause))));
        }
        let face = self.nearest_face(point, reach);
        // An item is to blame if it is nearer than the level is.
        let item = self.blocking_item_near(point, face.map_or(reach, |(_, distance)| distance));
        Ok(Some(match (item.and_then(|id| self.item_kind(id)), face) {
            (Some((kind, noun, name)), _) => {
                let cause = format!("{} is in the way", noun_with_name(noun, name));
                Finding { object: (!name.is_empty()).then(|| name.to_owned()), ..finding(kind, cause) }
            }
            (None, Some((face, distance))) => {
                let what = face.called("a surface");
                let cause =
                    format!("it is {distance:.2} m from {what}; this flier keeps {radius:.2} from the cells round it");
                face.blamed_for(finding(FindingKind::NearWall { distance }, cause))
            }
            (None, None) => {
                finding(FindingKind::SolidCell, "a solid or excluded cell of the volume is in the way".into())
            }
        }))
    }

    /// The kind of finding for an obstacle or a door, what a message calls it, and its name.
    fn item_kind(&self, id: u64) -> Option<(FindingKind, &'static str, &str)> {
        let obstacle = self.obstacles().find(|(own, _)| own.0 == id);
        let obstacle = obstacle.map(|(id, obstacle)| (FindingKind::Obstacle(id), "obstacle", &*obstacle.name));
        let door = || self.doors().find(|(own, _)| own.0 == id);
        obstacle.or_else(|| door().map(|(id, door)| (FindingKind::ShutDoor(id), "door", &*door.name)))
    }

    /// The faces whose bounding boxes reach into a box.
    fn faces_in(&self, min: Vec3, max: Vec3) -> Vec<Face<'_>> {
        Face::in_box(self.tiled_level().into_iter().flat_map(instances), (min, max))
    }

    /// The nearest face within `reach` of a point, with its distance.
    fn nearest_face(&self, point: Vec3, reach: f32) -> Option<(Face<'_>, f32)> {
        let faces = self.faces_in(point - reach, point + reach).into_iter();
        let measured =
            faces.map(|face| (face, closest_to_origin(face.corners().map(|corner| corner - point)).length()));
        measured.filter(|near| near.1 <= reach).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
