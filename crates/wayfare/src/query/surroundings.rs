//! Queries about the ground round a point: the nearest wall, and random points.

use glam::{Vec2, Vec3};

use super::location::{Endpoint, Location};
use super::query_object::{MAX_DISTANCE, Query};
use crate::error::{Error, check_range};
use crate::math::geometry::{Rect, closest_on_segment, cyclic_pairs, exact_orientation, from_xz};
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
        self.explore(start, radius, |poly_ref, [a, b], at| {
            nearest = Some((poly_ref, at, (b - a).perp().normalize_or_zero()));
            at.distance(start.at())
        });
        let mesh = &self.mesh.0;
        Ok(nearest.map(|(poly_ref, at, normal)| Wall {
            distance: at.distance(start.at()),
            position: mesh.on_ground(poly_ref, at),
            normal: from_xz(normal, 0.0),
        }))
    }

    /// A point anywhere on the ground that the filter allows, every square metre as likely as any other.
    /// The same seed gives the same point. Its cost grows with the number of tiles.
    pub fn random_point(&mut self, filter: &Filter, seed: u64) -> Option<Location> {
        self.use_filter(filter);
        let (mesh, rules, mut random) = (&self.mesh.0, &self.rules, Random(seed));
        let polygons = |linked: &'_ LinkedTile, index: u32| {
            if rules.rate_of(linked.polygon(index)).is_finite() {
                linked.tile().polygons.area_of(index as usize)
            } else {
                0.0
            }
        };
        let size = |linked: &LinkedTile| match rules.allows_all && linked.content.locks.is_empty() {
            true => linked.tile().region_areas.iter().map(|&area| f64::from(area)).sum(),
            false => (0..linked.tile().len() as u32).map(|index| polygons(linked, index)).sum(),
        };
        let (slot, linked) =
            random.pick(mesh.linked_tiles.iter().map(|(slot, linked)| ((slot, linked), size(linked))))?;
        let poly_ref = PolyRef {
            slot,
            index: random.pick((0..linked.tile().len() as u32).map(|index| (index, polygons(linked, index))))?,
        };
        let position = mesh.on_ground(poly_ref, point_in(mesh.edges(poly_ref), &mut random)?);
        Some(Location::new(mesh, MeshPoint { poly_ref, position }))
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
        let boxes = self.nearby.iter().map(|&poly_ref| {
            let bounds = Rect::around(mesh.edges(poly_ref).iter().map(|edge| edge.at));
            let (min, max) = (bounds.min.max(square.min), bounds.max.min(square.max));
            ((poly_ref, min, max - min), f64::from((max - min).max(Vec2::ZERO).element_product()))
        });
        let found = (0..MAX_DRAWS).find_map(|_| {
            let (poly_ref, min, size) = random.pick(boxes.clone())?;
            let at = min + size * Vec2::new(random.unit() as f32, random.unit() as f32);
            let is_inside = cyclic_pairs(mesh.edges(poly_ref)).all(|(a, b)| exact_orientation(a.at, b.at, at) >= 0.0);
            (is_inside && at.distance(start.at()) <= radius)
                .then(|| MeshPoint { poly_ref, position: mesh.on_ground(poly_ref, at) })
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
        let mut enter = |poly_ref: PolyRef, nearby: &mut Vec<PolyRef>| {
            let index = self.visited.first(poly_ref.slot, mesh.linked_tile(poly_ref.slot).tile().len(), false)
                + poly_ref.index as usize;
            if !std::mem::replace(&mut self.visited.values[index], true) {
                nearby.push(poly_ref);
            }
        };
        enter(start.poly_ref, &mut self.nearby);
        let mut next = 0;
        while let Some(&poly_ref) = self.nearby.get(next) {
            for (a, b) in cyclic_pairs(mesh.edges(poly_ref)) {
                let closest = closest_on_segment(start.at(), a.at, b.at);
                match closest.distance(start.at()) <= radius {
                    true if mesh.rate(a.to, &self.rules).is_finite() => enter(a.to, &mut self.nearby),
                    true => radius = wall(poly_ref, [a.at, b.at], closest),
                    false => {}
                }
            }
            next += 1;
        }
    }
}

fn point_in(edges: &[Edge], random: &mut Random) -> Option<Vec2> {
    let a = edges[0].at;
    let [b, c] = random.pick(
        edges[1..].windows(2).map(|pair| ([pair[0].at, pair[1].at], exact_orientation(a, pair[0].at, pair[1].at))),
    )?;
    let (u, v) = (random.unit() as f32, random.unit() as f32);
    let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
    Some(a + (b - a) * u + (c - a) * v)
}
