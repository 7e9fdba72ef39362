//! Queries about the ground round a point: the nearest wall, and random points.

use glam::{Vec2, Vec3};

use super::object::{MAX_DISTANCE, Query};
use super::location::{Endpoint, Location};
use crate::error::{Error, check_range};
use crate::math::geometry::{Rect, closest_on_segment, exact_turn, lift, ring};
use crate::math::random::Random;
use crate::mesh::filter::Filter;
use crate::mesh::{Edge, LinkedTile, MeshPoint, PolyRef};

/// A random point within a radius is drawn at most this often before the centre stands in for it.
const MAX_DRAWS: usize = 256;

/// The nearest edge of the ground that a filter allows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// How far it is, seen from above, in metres. The level's own wall is one agent's radius further.
    pub distance: f32,
    /// Its nearest point.
    pub position: Vec3,
    /// Its level unit normal, pointing into the mesh.
    pub normal: Vec3,
}

impl Query {
    /// The nearest edge of the mesh, or of excluded ground, within `radius` of a point and on its storey.
    pub fn nearest_wall(
        &mut self,
        from: impl Into<Endpoint>,
        radius: f32,
        filter: &Filter,
    ) -> Result<Option<Wall>, Error> {
        let (mut nearest, start) = (None, self.centre(from.into(), radius, filter)?);
        self.explore(start, radius, |key, [a, b], at| {
            nearest = Some((key, at, (b - a).perp().normalize_or_zero()));
            at.distance(start.at())
        });
        let mesh = &self.mesh.0;
        Ok(nearest.map(|(key, at, normal)| Wall {
            distance: at.distance(start.at()),
            position: mesh.on_ground(key, at),
            normal: lift(normal, 0.0),
        }))
    }

    /// A point anywhere on the ground that the filter allows, every square metre as likely as any other.
    /// The same seed gives the same point. Its cost grows with the number of tiles.
    pub fn random_point(&mut self, filter: &Filter, seed: u64) -> Option<Location> {
        self.use_filter(filter);
        let (mesh, rules, mut random) = (&self.mesh.0, &self.rules, Random(seed));
        let polygons = |linked_tile: &'_ LinkedTile, index: u32| {
            if rules.rate_of(linked_tile.face(index)).is_finite() {
                linked_tile.tile().polygons.area_of(index as usize)
            } else {
                0.0
            }
        };
        let size = |linked_tile: &LinkedTile| match rules.allows_all && linked_tile.content.locks.is_empty() {
            true => linked_tile.tile().region_areas.iter().map(|&area| f64::from(area)).sum(),
            false => (0..linked_tile.tile().len() as u32).map(|index| polygons(linked_tile, index)).sum(),
        };
        let (slot, linked_tile) = random
            .pick(mesh.linked_tiles.iter().map(|(slot, linked_tile)| ((slot, linked_tile), size(linked_tile))))?;
        let key = PolyRef {
            slot,
            index: random
                .pick((0..linked_tile.tile().len() as u32).map(|index| (index, polygons(linked_tile, index))))?,
        };
        let position = mesh.on_ground(key, point_in(mesh.edges(key), &mut random)?);
        Some(Location::new(mesh, MeshPoint { key, position }))
    }

    /// A point within `radius` of another, seen from above, that can be walked to by way of ground within that
    /// circle. The same seed gives the same point.
    pub fn random_point_near(
        &mut self,
        from: impl Into<Endpoint>,
        radius: f32,
        filter: &Filter,
        seed: u64,
    ) -> Result<Location, Error> {
        let start = self.centre(from.into(), radius, filter)?;
        self.explore(start, radius, |_, _, _| radius);
        let (mesh, mut random) = (&self.mesh.0, Random(seed));
        let square = Rect { min: start.at(), max: start.at() }.grown(radius);
        // Points are drawn from each polygon's box within the square, which keeps them even and rarely misses.
        let boxes = self.nearby.iter().map(|&key| {
            let bounds = Rect::around(mesh.edges(key).iter().map(|edge| edge.at));
            let (min, max) = (bounds.min.max(square.min), bounds.max.min(square.max));
            ((key, min, max - min), f64::from((max - min).max(Vec2::ZERO).element_product()))
        });
        let found = (0..MAX_DRAWS).find_map(|_| {
            let (key, min, size) = random.pick(boxes.clone())?;
            let at = min + size * Vec2::new(random.unit() as f32, random.unit() as f32);
            let is_inside = ring(mesh.edges(key)).all(|(a, b)| exact_turn(a.at, b.at, at) >= 0.0);
            (is_inside && at.distance(start.at()) <= radius)
                .then(|| MeshPoint { key, position: mesh.on_ground(key, at) })
        });
        Ok(Location::new(mesh, found.unwrap_or(start)))
    }

    fn centre(&mut self, from: Endpoint, radius: f32, filter: &Filter) -> Result<MeshPoint, Error> {
        check_range("radius", radius, 0.0, MAX_DISTANCE)?;
        self.use_filter(filter);
        self.place("from", from)?.ok_or(Error::OffMesh)
    }

    /// Fills `nearby` with the polygons reached through portals within `radius`. `wall` gets each wall within it, with
    /// its polygon and its nearest point, and returns the radius from then on.
    fn explore(&mut self, start: MeshPoint, mut radius: f32, mut wall: impl FnMut(PolyRef, [Vec2; 2], Vec2) -> f32) {
        let mesh = &self.mesh.0;
        self.visited.clear(mesh.linked_tiles.slot_count());
        self.nearby.clear();
        let mut enter = |key: PolyRef, nearby: &mut Vec<PolyRef>| {
            let index =
                self.visited.first(key.slot, mesh.linked_tile(key.slot).tile().len(), false) + key.index as usize;
            if !std::mem::replace(&mut self.visited.values[index], true) {
                nearby.push(key);
            }
        };
        enter(start.key, &mut self.nearby);
        let mut next = 0;
        while let Some(&key) = self.nearby.get(next) {
            for (a, b) in ring(mesh.edges(key)) {
                let closest = closest_on_segment(start.at(), a.at, b.at);
                match closest.distance(start.at()) <= radius {
                    true if mesh.rate(a.to, &self.rules).is_finite() => enter(a.to, &mut self.nearby),
                    true => radius = wall(key, [a.at, b.at], closest),
                    false => {}
                }
            }
            next += 1;
        }
    }
}

fn point_in(edges: &[Edge], random: &mut Random) -> Option<Vec2> {
    let a = edges[0].at;
    let [b, c] = random
        .pick(edges[1..].windows(2).map(|pair| ([pair[0].at, pair[1].at], exact_turn(a, pair[0].at, pair[1].at))))?;
    let (u, v) = (random.unit() as f32, random.unit() as f32);
    let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
    Some(a + (b - a) * u + (c - a) * v)
}
