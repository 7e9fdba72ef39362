//! Finds the live paths that an edit crosses. Each path is listed in the cells of a grid that its legs pass through.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::changes::Changes;
use crate::error::Error;
use crate::flight::search::FlightPath;
use crate::flight::volume::Aabb;
use crate::math::geometry::{Rect, floor, height_range, to_xz};
use crate::mesh::{LinkId, NavMesh, TileCoord};
use crate::query::Path;

/// The side of a cell of the index, in metres.
const CELL_SIZE: f32 = 16.0;

/// Up to this many cells keep their memory while they are empty. They cover a square kilometre.
const MIN_PRUNED_CELLS: usize = 4096;

/// A spatial index of live paths, under keys of the user's choosing, such as the numbers of agents.
#[derive(Clone, Debug, Default)]
pub struct RouteIndex {
    /// An entry outlives its path, so that a key that is used again needs no new memory.
    routes: FxHashMap<u32, IndexedRoute>,
    cells: FxHashMap<TileCoord, Vec<u32>>,
    /// With this many cells, the empty ones are dropped, so that paths which move on for ever leave no trail.
    prune_at: usize,
}

#[derive(Clone, Debug, Default)]
struct IndexedRoute {
    /// Each leg on foot, and the heights of the ground under it.
    ground_legs: Vec<([Vec2; 2], [f32; 2])>,
    flight_legs: Vec<[Vec3; 2]>,
    links: Vec<LinkId>,
    cells: Vec<TileCoord>,
}

impl RouteIndex {
    /// An index with no paths.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stores a path of `mesh` under a key, in place of the one that was there.
    pub fn set(&mut self, key: u32, mesh: &NavMesh, path: &Path) -> Result<(), Error> {
        path.polygons.iter().try_for_each(|&id| mesh.0.poly_ref(id).map(drop))?;
        self.remove(key);
        let entry = self.routes.entry(key).or_default();
        entry.links.extend(path.links.iter().map(|link| link.link));
        for k in 1..path.points.len() {
            let polygons = &path.polygons[path.anchors[k - 1] as usize..=path.anchors[k] as usize];
            let ends = [to_xz(path.points[k - 1]), to_xz(path.points[k])];
            let heights = polygons.iter().flat_map(|id| {
                mesh.0.linked_tile(id.poly_ref.slot).tile().heights_along(id.poly_ref.index as usize, ends)
            });
            if path.links.binary_search_by_key(&(k - 1), |link| link.point).is_err() {
                entry.ground_legs.push((ends, height_range(heights)));
                entry.cells.extend(cells_along(ends));
            }
        }
        self.add_to_cells(key);
        Ok(())
    }

    /// Stores a flight under a key, in place of the path that was there.
    pub fn set_flight(&mut self, key: u32, path: &FlightPath) {
        self.remove(key);
        let entry = self.routes.entry(key).or_default();
        entry.flight_legs.extend(path.points().windows(2).map(|leg| [leg[0], leg[1]]));
        entry.cells.extend(entry.flight_legs.iter().flat_map(|leg| cells_along(leg.map(to_xz))));
        self.add_to_cells(key);
    }

    fn add_to_cells(&mut self, key: u32) {
        if self.cells.len() >= self.prune_at.max(MIN_PRUNED_CELLS) {
            self.cells.retain(|_, keys| !keys.is_empty());
            self.prune_at = 2 * self.cells.len();
        }
        let entry = self.routes.entry(key).or_default();
        entry.cells.sort_unstable();
        entry.cells.dedup();
        entry.cells.iter().for_each(|&cell| self.cells.entry(cell).or_default().push(key));
    }

    /// Forgets the path under a key, if there is one.
    pub fn remove(&mut self, key: u32) {
        let Some(entry) = self.routes.get_mut(&key) else { return };
        for cell in entry.cells.drain(..) {
            if let Some(keys) = self.cells.get_mut(&cell)
                && let Some(at) = keys.iter().position(|&other| other == key)
            {
                keys.swap_remove(at);
            }
        }
        entry.ground_legs.clear();
        entry.flight_legs.clear();
        entry.links.clear();
    }

    /// The keys, in order, of the paths that cross changed ground or space, or take a changed link. If costs changed,
    /// that includes every path on the ground.
    ///
    /// Any other path can still be walked by its points, though the ids of its polygons may be stale.
    pub fn crossed_by(&self, changes: &Changes) -> Vec<u32> {
        let mut keys = Vec::new();
        if changes.costs_changed {
            keys.extend(self.routes.iter().filter(|(_, entry)| !entry.ground_legs.is_empty()).map(|(&key, _)| key));
        }
        for &(min, max) in &changes.bounds {
            // A path that only touches a tile's corner still needs that tile to get round it.
            let rect = Rect { min: to_xz(min), max: to_xz(max) }.grown(0.01);
            let crosses = |&([a, b], [low, high]): &([Vec2; 2], [f32; 2])| {
                low <= max.y && high >= min.y && rect.clip_segment(a, b).is_some()
            };
            self.find(rect, |entry| entry.ground_legs.iter().any(crosses), &mut keys);
        }
        for &(min, max) in &changes.air {
            let crosses = |entry: &IndexedRoute| entry.flight_legs.iter().any(|&leg| Aabb { min, max }.is_crossed(leg));
            self.find(Rect { min: to_xz(min), max: to_xz(max) }, crosses, &mut keys);
        }
        for rect in &changes.link_ends {
            self.find(
                *rect,
                |entry| entry.links.iter().any(|link| changes.links.binary_search(link).is_ok()),
                &mut keys,
            );
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Adds the keys of the wanted paths near a rectangle. If that covers many cells, it tests every path instead.
    fn find(&self, rect: Rect, wanted: impl Fn(&IndexedRoute) -> bool, keys: &mut Vec<u32>) {
        if ((rect.max - rect.min) / CELL_SIZE + 1.0).element_product() > self.cells.len() as f32 {
            return keys.extend(self.routes.iter().filter(|(_, entry)| wanted(entry)).map(|(&key, _)| key));
        }
        let near = TileCoord::within(rect, CELL_SIZE).filter_map(|cell| self.cells.get(&cell)).flatten();
        keys.extend(near.filter(|key| wanted(&self.routes[key])));
    }
}

/// The cells that a segment touches.
fn cells_along([a, b]: [Vec2; 2]) -> impl Iterator<Item = TileCoord> {
    let bounds = Rect::around([a, b]);
    (floor(bounds.min.y / CELL_SIZE)..=floor(bounds.max.y / CELL_SIZE)).flat_map(move |z| {
        let row = Rect {
            min: Vec2::new(bounds.min.x, z as f32 * CELL_SIZE),
            max: Vec2::new(bounds.max.x, (z + 1) as f32 * CELL_SIZE),
        };
        let [from, to] =
            height_range(row.grown(0.01).clip_segment(a, b).unwrap_or([0.0, 1.0]).map(|t| a.x + (b.x - a.x) * t));
        (floor((from - 0.01) / CELL_SIZE)..=floor((to + 0.01) / CELL_SIZE)).map(move |x| TileCoord { x, z })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn cells_along_a_segment_are_those_that_it_touches() {
        let mut random = Random(3);
        for _ in 0..50 {
            let [a, b] = [0; 2].map(|_| Vec2::new(random.unit() as f32, random.unit() as f32) * 120.0 - 60.0);
            let cells = Vec::from_iter(cells_along([a, b]));
            for cell in (0..100).map(|k| TileCoord { x: k % 10 - 5, z: k / 10 - 5 }) {
                let touches = |margin: f32| cell.rect(CELL_SIZE).grown(margin).clip_segment(a, b).is_some();
                assert!(if cells.contains(&cell) { touches(0.05) } else { !touches(0.0) }, "{a} to {b}");
            }
        }
    }
}
