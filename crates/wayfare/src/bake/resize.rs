//! Recovers a tile's samples and barriers from what baked tiles keep, so that it can be baked for another radius.

use glam::Vec2;

use super::columns::{NONE, Spot};
use super::metrics::{CRACK, Metrics};
use super::soup::Triangle;
use super::topology::{Facing, Traits};
use crate::geometry::{floor, lift};
use crate::mesh::{Barrier, Surface, Tile};

/// Appends the facets of these tiles' surfaces to `triangles`, and returns their spots in a tile's window, in the
/// order of rows and columns and not yet linked. `origin` is that tile's corner.
pub fn recover_spots(tiles: &[&Tile], origin: Vec2, metrics: &Metrics, triangles: &mut Vec<Triangle>) -> Vec<Spot> {
    let mut spots = Vec::new();
    for surface in tiles.iter().flat_map(|tile| &tile.footing.surfaces) {
        let first = triangles.len() as u32;
        let traits = Traits { facing: Facing::Floor, continued: 0, solid: false };
        triangles.extend(
            surface.facets.iter().map(|f| Triangle::new(f.corners.map(|c| c - lift(origin, 0.0)), f.area, traits)),
        );
        add_spots(surface, origin, metrics, |x, z, facet| {
            let y = triangles[(first + facet) as usize].height(Vec2::new(metrics.sample(x), metrics.sample(z)));
            spots.push(Spot { y, triangle: first + facet, x: x as u16, z: z as u16, links: [NONE; 4] });
        });
    }
    spots.sort_by(|a, b| (a.z, a.x).cmp(&(b.z, b.x)).then(b.y.total_cmp(&a.y)));
    // Surfaces keep a ring of their neighbours' samples.
    spots.dedup_by(|lower, upper| (lower.x, lower.z) == (upper.x, upper.z) && upper.y - lower.y < 3.0 * CRACK);
    spots
}

fn add_spots(surface: &Surface, origin: Vec2, metrics: &Metrics, mut add: impl FnMut(i32, i32, u32)) {
    let Some(samples) = &surface.samples else { return };
    let [left, top] =
        (samples.origin - origin).to_array().map(|at| floor(metrics.in_cells(at)).clamp(-1 << 20, 1 << 20));
    let window = 0..metrics.width();
    for row in (0..samples.rows.len() - 1).filter(|&row| window.contains(&(top + row as i32))) {
        for run in samples.row(row) {
            let columns = (left + i32::from(run.first)).max(0)..(left + i32::from(run.last) + 1).min(window.end);
            columns.for_each(|x| add(x, top + row as i32, run.facet));
        }
    }
}

/// These tiles' barriers, in the coordinates of the tile whose corner is `origin`.
pub fn recover_barriers<'a>(tiles: &'a [&Tile], origin: Vec2) -> impl Iterator<Item = Barrier> + 'a {
    let barriers = tiles.iter().flat_map(|tile| &tile.footing.barriers);
    barriers.map(move |barrier| Barrier { ends: barrier.ends.map(|end| end - lift(origin, 0.0)), ..*barrier })
}
