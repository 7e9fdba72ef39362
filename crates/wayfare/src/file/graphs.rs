//! A mesh's landmark costs, and the coarse graph of its default filter, as bytes. They are stored because they take
//! long to build.

use super::bytes::{Reader, Writer, damaged, f32_at, require};
use super::container::CacheSection;
use crate::error::Error;
use crate::mesh::filter::FilterRules;
use crate::mesh::{LANDMARKS, LandmarkCosts, LinkedTile, MeshData, RowFinder, TileCoord};

/// Raise the version with any change to this layout, to where a tile's nodes lie, or to what their costs mean.
pub const GRAPHS: CacheSection = CacheSection { tag: *b"grph", version: 2 };

pub fn write_graphs(out: &mut Writer, mesh: &MeshData, linked_tiles: &[&LinkedTile]) {
    let (rules, mut finder) = (mesh.rules(&Default::default()), RowFinder::default());
    for linked in linked_tiles {
        for landmark_costs in &linked.landmark_costs {
            out.list(landmark_costs, |out, landmark_costs| out.floats(landmark_costs));
        }
        if !linked.is_crowded() {
            write_rows(out, linked, &rules, &mut finder);
        }
    }
}

/// All rows are written, so that the bytes do not depend on which searches have been made.
fn write_rows(out: &mut Writer, linked: &LinkedTile, rules: &FilterRules, finder: &mut RowFinder) {
    let (graph, nodes, mut costs, mut ways) = (linked.graph(rules), linked.nodes.len(), Vec::new(), Vec::new());
    graph.complete(finder);
    for node in 0..nodes {
        let row = graph.row(node, finder);
        costs.extend(row.costs().take(nodes));
        ways.extend((0..linked.tile().len()).map(|polygon| row.ways.next(polygon)));
    }
    out.list(&costs, |out, &cost| out.floats(&[cost]));
    out.list(&ways, |out, &way| out.u16(way));
}

/// Reads, for each of these tiles, its landmark costs under every filter of the mesh, and the rows of its graph.
pub fn read_graphs(input: &mut Reader, mesh: &mut MeshData, coords: &[TileCoord]) -> Result<(), Error> {
    let rules = mesh.rules(&Default::default());
    for &coord in coords {
        let (slot, linked) = mesh.linked_tiles.at(coord).ok_or_else(|| damaged("a tile is missing"))?;
        let landmark_costs =
            mesh.filters.iter().map(|_| read_landmark_costs(input, linked)).collect::<Result<Vec<_>, _>>()?;
        if !linked.is_crowded() {
            read_rows(input, linked, &rules)?;
        }
        mesh.update(slot, |linked| linked.landmark_costs = landmark_costs);
    }
    require(input.0.is_empty(), "a tile is missing")
}

fn read_landmark_costs(input: &mut Reader, linked: &LinkedTile) -> Result<std::sync::Arc<[LandmarkCosts]>, Error> {
    let read = |bytes: &[u8; 4 * LANDMARKS]| -> LandmarkCosts { std::array::from_fn(|k| f32_at(bytes, 4 * k)) };
    let landmark_costs: std::sync::Arc<[LandmarkCosts]> = input.records()?.iter().map(read).collect();
    let none_negative = landmark_costs.as_flattened().iter().fold(true, |all, &cost| all & (cost >= 0.0));
    require(landmark_costs.len() == linked.nodes.len() && none_negative, "a tile's landmark costs do not fit it")?;
    Ok(landmark_costs)
}

fn read_rows(input: &mut Reader, linked: &LinkedTile, rules: &FilterRules) -> Result<(), Error> {
    let costs: Vec<f32> = input.records()?.iter().map(|&cost| f32::from_le_bytes(cost)).collect();
    let ways: Vec<u16> = input.records()?.iter().map(|&way| u16::from_le_bytes(way)).collect();
    let (graph, nodes, polygons) = (linked.graph(rules), linked.nodes.len(), linked.tile().len());
    let restore =
        |node: usize| graph.restore(node, &costs[node * nodes..][..nodes], &ways[node * polygons..][..polygons]);
    let fits = (costs.len(), ways.len()) == (nodes * nodes, nodes * polygons) && (0..nodes).all(restore);
    require(fits, "a tile's coarse graph does not fit it")
}
