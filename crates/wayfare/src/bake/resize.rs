//! Recovers a tile's nodes and outlines from what baked tiles keep, so that it can be baked for another radius.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3};

use super::heightfield::{GroundNode, Heightfield, NodeLink};
use super::layers::GroundRegions;
use super::metrics::BakeMetrics;
use super::outlines::{OutlineVertex, Outlines};
use crate::math::geometry::{ceil, floor, from_xz, to_xz};
use crate::mesh::{Barrier, FacetGrid, HeightSurface, PATCH, Tile};

/// Removes from a tile what only a bake for another radius reads: its markings, the surfaces that have no polygon, and
/// the samples of those that are planes.
pub fn drop_resize_data(tile: &mut Tile) {
    let geometry = Arc::make_mut(&mut tile.geometry);
    let (old, mut numbers) = (std::mem::take(&mut geometry.surfaces), Vec::new());
    let used = BTreeSet::from_iter(tile.polygons.polys.iter().map(|poly| poly.attributes.surface));
    for (surface, number) in old.into_iter().zip(0..) {
        numbers.push(geometry.surfaces.len() as u32);
        if used.contains(&number) {
            geometry.surfaces.push(surface.plane.map_or(surface, HeightSurface::of_plane));
        }
    }
    tile.polygons.polys.iter_mut().for_each(|poly| poly.attributes.surface = numbers[poly.attributes.surface as usize]);
    geometry.markings = Vec::new();
    geometry.shrink_to_fit();
}

/// Fills the heightfield of the tile whose corner is `origin` from the surfaces of the tiles round it.
pub fn recover_nodes(
    field: &mut Heightfield,
    tiles: &[&Tile],
    barriers: &[Barrier],
    origin: Vec2,
    metrics: &BakeMetrics,
) {
    let surfaces = || tiles.iter().flat_map(|tile| &tile.geometry.surfaces);
    let facets = surfaces().flat_map(|surface| &surface.facets);
    field.soup.fill_with_facets(facets, origin, metrics);
    let (mut nodes, mut first) = (Vec::new(), 0);
    for HeightSurface { facets, samples, .. } in surfaces() {
        samples.iter().for_each(|samples| {
            visit_samples(samples, origin, metrics, |at, facet, is_stepped| {
                let face = first + facet;
                let y = field.soup.faces[face as usize].clamped_height(metrics.column(at.x, at.y));
                let (x, z) = (at.x as u16, at.y as u16);
                nodes.push((GroundNode { y, face, links: [NodeLink::NONE; 4], climbed: 0.0, x, z }, is_stepped));
            });
        });
        first += facets.len() as u32;
    }
    nodes.sort_by(|(a, _), (b, _)| (a.z, a.x).cmp(&(b.z, b.x)).then(b.y.total_cmp(&a.y)));
    // Each surface has a ring of its neighbours' samples, so some nodes come twice.
    nodes.dedup_by(|(lower, is_stepped), upper| {
        let is_same = (lower.x, lower.z) == (upper.0.x, upper.0.z) && upper.0.y - lower.y < metrics.height / 2.0;
        upper.1 |= is_same && *is_stepped;
        is_same
    });
    field.adopt(nodes.into_iter(), barriers, metrics);
}

/// Visits the columns of the window that lie in a sample's square, each with its facet and whether it is near a step.
fn visit_samples(samples: &FacetGrid, origin: Vec2, metrics: &BakeMetrics, mut visit: impl FnMut(IVec2, u32, bool)) {
    let (start, scale) = (metrics.in_cells(samples.origin - origin), samples.spacing * metrics.cells_per_metre);
    let columns = |axis: usize, [first, last]: [i32; 2]| {
        let border = |sample: i32| ceil(start[axis] + (sample as f32 - 0.5) * scale).clamp(0, metrics.width());
        border(first)..border(last + 1)
    };
    for row in 0..samples.rows.len() as i32 - 1 {
        for (z, run) in columns(1, [row; 2]).flat_map(|z| samples.row(row as usize).iter().map(move |run| (z, run))) {
            for x in columns(0, [run.first.into(), run.last.into()]) {
                let patch = [row, floor((x as f32 - start.x) / scale + 0.5)].map(|k| (k / PATCH) as u16);
                visit(
                    IVec2::new(x, z),
                    run.facet,
                    samples.near_steps.binary_search_by_key(&patch, |near| near.patch).is_ok(),
                );
            }
        }
    }
}

/// The barriers of these tiles, in the coordinates of the one whose corner is `origin`.
pub fn recover_barriers(tiles: &[&Tile], origin: Vec2) -> Vec<Barrier> {
    let barriers = tiles.iter().flat_map(|tile| &tile.geometry.barriers);
    barriers.map(|barrier| Barrier { ends: barrier.ends.map(|end| end - from_xz(origin, 0.0)), ..*barrier }).collect()
}

/// Makes outlines of stored barriers. Each barrier is sampled once per cell, and given to every region that has nodes
/// beside it.
pub fn recover_outlines(
    outlines: &mut Outlines,
    field: &Heightfield,
    regions: &GroundRegions,
    barriers: &[Barrier],
    metrics: &BakeMetrics,
) {
    outlines.clear();
    let (window, mut vertices) = (metrics.window(), Vec::new());
    for &Barrier { ends: [a, b], solid } in barriers {
        let Some([from, to]) = window.clip_segment(to_xz(a), to_xz(b)) else { continue };
        let count = ceil(to_xz(b - a).length() * (to - from) / metrics.cell).max(1);
        vertices.clear();
        for at in (0..=count).map(|k| a.lerp(b, from + (to - from) * k as f32 / count as f32)) {
            vertices.extend(nodes_beside(field, at, metrics).map(|node| OutlineVertex {
                at,
                node,
                is_wall: solid,
                is_kept: false,
            }));
        }
        let region = |vertex: &OutlineVertex| regions.of_node(vertex.node as usize);
        vertices.sort_by_key(region);
        for of_region in vertices.chunk_by(|p, q| region(p) == region(q)) {
            // The barrier's very end may have no node near it, so the outline is extended to that end.
            let [first, last] = [(from, 0), (to, of_region.len() - 1)].map(|(fraction, k)| {
                let end = a.lerp(b, fraction);
                let is_near = to_xz(end - of_region[k].at).length() < 1.5 * metrics.cell;
                OutlineVertex { at: if is_near { end } else { of_region[k].at }, ..of_region[k] }
            });
            outlines.add_straight([first].into_iter().chain(of_region.iter().copied()).chain([last]));
        }
    }
}

/// The nodes at the corners of a point's cell that are on its storey.
fn nodes_beside<'a>(field: &'a Heightfield, at: Vec3, metrics: &'a BakeMetrics) -> impl Iterator<Item = u32> + 'a {
    let [x, z] = metrics.in_cells(to_xz(at)).to_array().map(floor);
    let nodes = (0..4).flat_map(move |k| field.in_column(x + k % 2, z + k / 2));
    nodes.filter(move |&node| (field.nodes[node].y - at.y).abs() <= metrics.max_rise()).map(|node| node as u32)
}
