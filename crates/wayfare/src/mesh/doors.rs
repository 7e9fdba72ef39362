//! Finds the doors that a line over the mesh passes through, by testing it against the doors' shapes.

use glam::Vec2;

use super::ids::{DoorId, PolyRef};
use super::linked_tile::DoorPart;
use super::navmesh::MeshData;
use crate::math::geometry::{clip_span, closest_on_segment, cyclic_pairs, orientation};
use crate::mesh::filter::FilterRules;

/// A walk passes through a door if it comes this near to the door's shape, in radii. One that only goes by keeps most
/// of a radius from it, even where the door juts out of its wall.
const MARGIN: f32 = 0.5;

/// The polygons of a door reach this many radii from its shape: one radius, and a tenth for rounded corners.
const GROWN: f32 = 1.1;

impl MeshData {
    /// Returns the doors that a polygon belongs to. Most polygons have none.
    #[inline]
    pub fn doors_at(&self, poly_ref: PolyRef) -> impl Iterator<Item = &DoorPart> {
        let content = &self.linked_tile(poly_ref.slot).content;
        let headroom = self.header.settings.as_ref().map_or(self.header.storey_gap, |agent| agent.height);
        content.doors.iter().filter(move |door| {
            let (polygons, [low, high]) = (&content.tile.polygons, door.prism.heights);
            let poly = &polygons.polys[poly_ref.index as usize];
            let middle = || polygons.points_of(poly_ref.index as usize).sum::<Vec2>() / poly.count as f32;
            let is_level = high > poly.heights[0] && low < poly.heights[1] + headroom;
            poly.attributes.door != 0 && is_level && self.enters(door, [middle(); 2], GROWN).is_some()
        })
    }

    /// The share of a line that lies before it comes within so many radii of a door, if it does.
    fn enters(&self, door: &DoorPart, [from, to]: [Vec2; 2], radii: f32) -> Option<f32> {
        let margin = radii * self.header.settings.as_ref().map_or(0.0, |agent| agent.radius);
        let mut span = [0.0, 1.0];
        for (a, b) in cyclic_pairs(&door.prism.outline) {
            let grown = margin * a.distance(b);
            clip_span(&mut span, orientation(a, b, from) + grown, orientation(a, b, to) + grown);
        }
        (span[0] <= span[1]).then_some(span[0])
    }

    /// The doors of a polygon that a line over it passes through, each with the share of the line that lies before it.
    #[inline]
    pub fn doors_crossed(&self, poly_ref: PolyRef, line: [Vec2; 2]) -> impl Iterator<Item = (&DoorPart, f32)> {
        self.doors_at(poly_ref).filter_map(move |door| Some((door, self.enters(door, line, MARGIN)?)))
    }

    /// Adds the doors of a polygon that a line over it passes through to a list, unless they are in it.
    #[inline]
    pub fn list_doors(&self, poly_ref: PolyRef, line: [Vec2; 2], doors: &mut Vec<DoorId>) {
        for (door, _) in self.doors_crossed(poly_ref, line) {
            doors.extend((!doors.contains(&door.id)).then_some(door.id));
        }
    }

    /// The door nearest to a point, of those that shut a polygon under some rules.
    pub fn door_shutting(&self, poly_ref: PolyRef, at: Vec2, rules: &FilterRules) -> Option<DoorId> {
        let gap = |door: &&DoorPart| {
            cyclic_pairs(&door.prism.outline).map(|(a, b)| closest_on_segment(at, a, b).distance(at).to_bits()).min()
        };
        let is_shut = !poly_ref.is_none() && !self.polygon(poly_ref).0.locks.opens_with(rules.keys);
        let shut = is_shut.then(|| self.doors_at(poly_ref))?.filter(|door| !rules.opens(door.prism.lock));
        shut.min_by_key(gap).map(|door| door.id)
    }
}
