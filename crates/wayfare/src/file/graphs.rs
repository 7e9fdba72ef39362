//! A mesh's landmark costs, and the coarse graph of its default filter, as bytes. They are stored because they take long
//! to build.

use super::bytes::{Reader, Writer, damaged, f32_at, require};
use super::container::Cache;
use crate::error::Error;
use crate::filter::Rules;
use crate::mesh::{Bearings, LANDMARKS, RowFinder, Sector, TileCoord, Version};

/// Raise the version with any change to this layout, to where a tile's nodes lie, or to what their costs mean.
pub const GRAPHS: Cache = Cache { tag: *b"grph", version: 2 };

pub fn write_graphs(out: &mut Writer, mesh: &Version, sectors: &[&Sector]) {
    let (rules, mut finder) = (mesh.rules(&Default::default()), RowFinder::default());
    for sector in sectors {
        for bearings in &sector.bearings {
            out.list(bearings, |out, bearings| out.floats(bearings));
        }
        if !sector.is_crowded() {
            write_rows(out, sector, &rules, &mut finder);
        }
    }
}

/// All rows are written, so that the bytes do not depend on which searches have been made.
fn write_rows(out: &mut Writer, sector: &Sector, rules: &Rules, finder: &mut RowFinder) {
    let (graph, nodes, mut costs, mut ways) = (sector.graph(rules), sector.nodes.len(), Vec::new(), Vec::new());
    graph.complete(finder);
    for node in 0..nodes {
        let row = graph.row(node, finder);
        costs.extend(row.costs().take(nodes));
        ways.extend((0..sector.tile().len()).map(|polygon| row.ways.next(polygon)));
    }
    out.list(&costs, |out, &cost| out.floats(&[cost]));
    out.list(&ways, |out, &way| out.u16(way));
}

/// Gives each of these tiles landmark costs for each of the mesh's filters, and its rows.
pub fn read_graphs(input: &mut Reader, mesh: &mut Version, coords: &[TileCoord]) -> Result<(), Error> {
    let rules = mesh.rules(&Default::default());
    for &coord in coords {
        let (slot, sector) = mesh.sectors.at(coord).ok_or_else(|| damaged("a tile is missing"))?;
        let bearings = mesh.filters.iter().map(|_| read_bearings(input, sector)).collect::<Result<Vec<_>, _>>()?;
        if !sector.is_crowded() {
            read_rows(input, sector, &rules)?;
        }
        mesh.update(slot, |sector| sector.bearings = bearings);
    }
    require(input.0.is_empty(), "a tile is missing")
}

fn read_bearings(input: &mut Reader, sector: &Sector) -> Result<std::sync::Arc<[Bearings]>, Error> {
    let read = |bytes: &[u8; 4 * LANDMARKS]| -> Bearings { std::array::from_fn(|k| f32_at(bytes, 4 * k)) };
    let bearings: std::sync::Arc<[Bearings]> = input.records()?.iter().map(read).collect();
    let none_negative = bearings.as_flattened().iter().fold(true, |all, &cost| all & (cost >= 0.0));
    require(bearings.len() == sector.nodes.len() && none_negative, "a tile's landmark costs do not fit it")?;
    Ok(bearings)
}

fn read_rows(input: &mut Reader, sector: &Sector, rules: &Rules) -> Result<(), Error> {
    let costs: Vec<f32> = input.records()?.iter().map(|&cost| f32::from_le_bytes(cost)).collect();
    let ways: Vec<u16> = input.records()?.iter().map(|&way| u16::from_le_bytes(way)).collect();
    let (graph, nodes, polygons) = (sector.graph(rules), sector.nodes.len(), sector.tile().len());
    let restore =
        |node: usize| graph.restore(node, &costs[node * nodes..][..nodes], &ways[node * polygons..][..polygons]);
    let fits = (costs.len(), ways.len()) == (nodes * nodes, nodes * polygons) && (0..nodes).all(restore);
    require(fits, "a tile's coarse graph does not fit it")
}
