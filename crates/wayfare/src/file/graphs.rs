//! A mesh's coarse graphs and landmark costs as bytes. They are stored because they take long to build.

use std::sync::Arc;

use super::bytes::{Reader, Writer, damaged, f32_at, require};
use super::container::Cache;
use crate::error::Error;
use crate::mesh::{Bearings, Graph, LANDMARKS, Layer, Sector, TileCoord, UNREACHED, Version};

/// Raise the version with any change to this layout, to where a tile's nodes lie, or to what their costs mean.
pub const GRAPHS: Cache = Cache { tag: *b"grph", version: 1 };

pub fn write_graphs(out: &mut Writer, sectors: &[&Sector]) {
    for layer in sectors.iter().flat_map(|sector| &sector.layers) {
        out.list(&layer.graph.costs, |out, &cost| out.floats(&[cost]));
        out.list(&layer.graph.ways, |out, &way| out.u16(way));
        out.list(&layer.bearings, |out, bearings| out.floats(bearings));
    }
}

/// Gives each of these tiles a layer for each of the mesh's filters.
pub fn read_graphs(input: &mut Reader, mesh: &mut Version, coords: &[TileCoord]) -> Result<(), Error> {
    for &coord in coords {
        let layers = mesh.filters.iter().map(|_| read_layer(input)).collect::<Result<Vec<_>, _>>()?;
        let (slot, sector) = mesh.sectors.at(coord).ok_or_else(|| damaged("a tile is missing"))?;
        require(layers.iter().all(|layer| fits(layer, sector)), "a tile's coarse graph does not fit it")?;
        mesh.update(slot, |sector| sector.layers = layers);
    }
    require(input.0.is_empty(), "a tile is missing")
}

fn read_layer(input: &mut Reader) -> Result<Layer, Error> {
    let costs = input.records()?.iter().map(|&cost| f32::from_le_bytes(cost)).collect();
    let ways = input.records()?.iter().map(|&way| u16::from_le_bytes(way)).collect();
    let bearings = |bytes: &[u8; 4 * LANDMARKS]| -> Bearings { std::array::from_fn(|k| f32_at(bytes, 4 * k)) };
    Ok(Layer { graph: Arc::new(Graph { costs, ways }), bearings: input.records()?.iter().map(bearings).collect() })
}

fn fits(layer: &Layer, sector: &Sector) -> bool {
    let (nodes, polys, Graph { costs, ways }) = (sector.nodes.len(), sector.tile().len(), &*layer.graph);
    let none_negative = |costs: &[f32]| costs.iter().fold(true, |all, &cost| all & (cost >= 0.0));
    (costs.len(), ways.len(), layer.bearings.len()) == (nodes * nodes, nodes * polys, nodes)
        && none_negative(costs)
        && none_negative(layer.bearings.as_flattened())
        && ways.iter().fold(true, |all, &way| all & ((way < polys as u16) | (way == UNREACHED)))
}
