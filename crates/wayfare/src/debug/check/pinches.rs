//! Finds pinch points, where two edges of a mesh face each other closely, and follows the ways through them.

use glam::{Vec2, Vec3};

use crate::math::geometry::{Rect, closest_on_segment, cyclic_pairs, from_xz, to_xz};
use crate::mesh::filter::Filter;
use crate::mesh::{MeshData, MeshPoint, NavMesh, PolyRef};
use crate::query::{Location, Query};

/// The longest corridor, stair or tunnel that is followed, in radii.
pub const MAX_WAY_RADII: f32 = 60.0;

/// The most polygons that are searched round one vertex, which bounds the work in a finely cut mesh.
const MAX_POLYGONS: usize = 64;

/// The cosine and sine of each turn that is tried when following a way, the gentlest first.
const TURNS: [[f32; 2]; 7] =
    [[1.0, 0.0], [0.866, 0.5], [0.866, -0.5], [0.5, 0.866], [0.5, -0.866], [0.0, 1.0], [0.0, -1.0]];

#[derive(Clone, Copy)]
pub struct Pinch {
    /// The two facing points on the mesh's edge.
    pub ends: [Vec2; 2],
    pub middle: Location,
}

impl Pinch {
    /// The width that is left for an agent's centre.
    pub fn room(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    /// The unit direction through the pinch.
    pub fn heading(&self) -> Vec2 {
        (self.ends[1] - self.ends[0]).perp().normalize_or(Vec2::X)
    }

    /// The width from wall to wall. It is measured between the level's own edges where those made the pinch, since the
    /// mesh rounds their corners.
    pub fn width(&self, mesh: &NavMesh) -> f32 {
        let (agent, y) = (mesh.settings().cloned().unwrap_or_default(), self.middle.position.y);
        let radius = mesh.settings().map_or(0.0, |agent| agent.radius);
        let linked_tiles = mesh.0.linked_tiles.within(Rect::around(self.ends).grown(2.0 * radius), mesh.tile_size());
        let barriers: Vec<_> = linked_tiles.flat_map(|(_, linked)| &linked.tile().geometry.barriers).collect();
        let wall = |side: usize| {
            let (end, outward) = (self.ends[side], (self.ends[side] - self.ends[1 - side]).normalize_or_zero());
            let near =
                barriers.iter().filter(|barrier| barrier.ends[0].y.min(barrier.ends[1].y) < y + agent.height / 2.0);
            let near = near.filter(|barrier| barrier.ends[0].y.max(barrier.ends[1].y) > y - agent.height / 2.0);
            let points = near.map(|barrier| {
                closest_on_segment(to_xz(self.middle.position), to_xz(barrier.ends[0]), to_xz(barrier.ends[1]))
            });
            let own = points.filter(|at| at.distance(end + outward * radius) < 0.25 * radius);
            own.min_by_key(|at| at.distance(end).to_bits()).unwrap_or(end + outward * radius)
        };
        wall(0).distance(wall(1))
    }

    /// Follows the way out of the pinch round its bends, until `arrival` returns something. `sign` is 1 or -1, and
    /// picks the side. It gives up where the way ends, or after [`MAX_WAY_RADII`] times the agent's radius.
    pub fn follow<T>(
        &self,
        query: &mut Query,
        sign: f32,
        radius: f32,
        mut arrival: impl FnMut(&mut Query, Location, Vec2) -> Option<T>,
    ) -> Option<T> {
        let (filter, stride, most) = (&Filter::default(), radius / 2.0, MAX_WAY_RADII * radius);
        let (mut at, mut heading) = (self.middle, self.heading() * sign);
        for _ in 0..(most / stride) as u32 {
            let gain = |end: Vec3| to_xz(end).distance(to_xz(at.position));
            let mut tries = TURNS.into_iter().filter_map(|turn| {
                let end = query
                    .slide(at, at.position + from_xz(Vec2::from(turn).rotate(heading) * stride, 0.0), filter)
                    .ok()?;
                Some(end).filter(|end| {
                    gain(end.position) > 0.6 * stride && to_xz(end.position - at.position).dot(heading) > -0.1 * stride
                })
            });
            let next = tries.next()?;
            (at, heading) = (next, to_xz(next.position - at.position).normalize_or(heading));
            if let Some(found) = arrival(query, at, heading) {
                return Some(found);
            }
        }
        None
    }
}

/// Finds the pinches with less than `most` metres of room, narrowest first.
pub fn pinches(mesh: &NavMesh, most: f32, filter: &Filter) -> Vec<Pinch> {
    let (mut query, mut found) = (mesh.query(), Vec::new());
    for poly_ref in mesh.polygons().map(|polygon| polygon.id().poly_ref) {
        for (a, _) in cyclic_pairs(mesh.0.edges(poly_ref)).filter(|(a, _)| a.to.is_none()) {
            let start = Location::new(&mesh.0, MeshPoint { poly_ref, position: mesh.0.on_ground(poly_ref, a.at) });
            let mut others = walls_near(&mesh.0, poly_ref, a.at, most);
            others.sort_by_key(|other| other.distance(a.at).to_bits());
            found.extend(others.into_iter().find_map(|other| {
                let middle = query.raycast(start, from_xz(a.at.midpoint(other), start.position.y), filter).ok()?.end;
                // Two edges face each other if the circle between them touches nothing else.
                let room = a.at.distance(other);
                let is_open = query.nearest_wall(middle, 0.47 * room, filter).ok()?.is_none();
                is_open.then_some(Pinch { ends: [a.at, other], middle })
            }));
        }
    }
    found.sort_by_key(|pinch| (pinch.room() * 200.0) as u32);
    found
}

/// Returns the nearest point of each wall within `reach` of a vertex, except the walls that end at that vertex.
fn walls_near(mesh: &MeshData, poly_ref: PolyRef, at: Vec2, reach: f32) -> Vec<Vec2> {
    let (mut polys, mut next, mut points) = (vec![poly_ref], 0, Vec::new());
    while let Some(&poly) = polys.get(next) {
        for (a, b) in cyclic_pairs(mesh.edges(poly)) {
            let point = closest_on_segment(at, a.at, b.at);
            match point.distance(at) {
                distance if distance >= reach => {}
                distance if a.to.is_none() => points.extend((distance > 0.002).then_some(point)),
                _ => polys.extend((polys.len() < MAX_POLYGONS && !polys.contains(&a.to)).then_some(a.to)),
            }
        }
        next += 1;
    }
    points
}
