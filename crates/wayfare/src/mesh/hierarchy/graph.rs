//! A tile's part of the coarse graph: the ways between its nodes, under any rules.
//!
//! A *row* is the result of one flood: the cost from a node to every other, and the way back to it from every polygon.
//! Rows are worked out when a search first needs them, and are kept for all later searches on all threads. A row
//! depends only on the tile and on how the rules price it, so no answer depends on which rows are kept.
//!
//! Most tiles are *plain* under most rules: all of their ground is open and costs the same. All such rules share a graph.

use super::flood::{Flood, UNREACHED};
use super::rows::{GraphSize, Row, Rows};
use crate::math::geometry::{greater, lesser};
use crate::mesh::LinkedTile;
use crate::mesh::filter::{FilterRules, set_bits};

/// The rows of a tile with more nodes than this are not kept, since their memory grows with the square.
const MAX_KEPT_NODES: usize = 1024;

/// A tile with more nodes than this is *crowded*, and nothing asks for all of its rows.
const MAX_WHOLE_NODES: usize = 256;

/// The memory in which rows are worked out.
#[derive(Debug, Default)]
pub struct RowFinder {
    flood: Flood,
    /// Holds the last row that was computed for a graph that keeps none.
    spare: Rows,
}

impl Clone for RowFinder {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A tile's graph under some rules.
#[derive(Clone, Copy)]
pub struct TileGraph<'a> {
    pub linked: &'a LinkedTile,
    rules: &'a FilterRules,
    /// The stored rows, unless the tile is too large or has run out of room for graphs.
    kept: Option<&'a Rows>,
    /// The least cost of a metre in the tile, which is the unit of the rows' costs.
    pub scale: f32,
    pub is_plain: bool,
}

impl LinkedTile {
    #[inline]
    pub fn graph<'a>(&'a self, rules: &'a FilterRules) -> TileGraph<'a> {
        let rates = set_bits(self.areas).map(|area| rules.rates[area]);
        let (least, most) =
            rates.fold((f32::MAX, 0.0), |(least, most), rate| (lesser(least, rate), greater(most, rate)));
        let is_plain = least == most && self.locks & !rules.keys == 0;
        let kept = match (self.nodes.len() <= MAX_KEPT_NODES, is_plain) {
            (false, _) => None,
            (true, true) => Some(self.graphs.plain(self.size())),
            (true, false) => {
                let doors = self.content.locks.iter().map(|locks| locks.opens_with(rules.keys));
                self.graphs.priced(self.size(), set_bits(self.areas).map(|area| rules.rates[area] / least), doors)
            }
        };
        TileGraph { linked: self, rules, kept, scale: least, is_plain }
    }

    #[inline]
    fn size(&self) -> GraphSize {
        GraphSize { nodes: self.nodes.len(), polygons: self.adjacency.polygons.len() }
    }

    /// Whether it has too many nodes to work out all of its rows.
    pub fn is_crowded(&self) -> bool {
        self.nodes.len() > MAX_WHOLE_NODES
    }
}

impl<'a> TileGraph<'a> {
    #[inline]
    pub fn row<'b>(self, node: usize, finder: &'b mut RowFinder) -> Row<'b>
    where
        'a: 'b,
    {
        match self.kept {
            Some(rows) if rows.has(node) => rows.get(node),
            _ => self.find_row(node, finder),
        }
    }

    #[cold]
    fn find_row<'b>(self, node: usize, finder: &'b mut RowFinder) -> Row<'b>
    where
        'a: 'b,
    {
        let (rows, index) = match self.kept {
            Some(rows) => (rows, node),
            None => {
                finder.spare.fit(self.linked.size(), 1);
                (&finder.spare, 0)
            }
        };
        self.load(&mut finder.flood);
        self.flood_row(node, &mut finder.flood, rows, index);
        rows.get(index)
    }

    /// Works out every row that is to be kept. That is quicker than asking for them one by one.
    pub fn complete(self, finder: &mut RowFinder) {
        let Some(rows) = self.kept else { return };
        let mut missing = (0..self.linked.nodes.len()).filter(|&node| !rows.has(node)).peekable();
        if missing.peek().is_some() {
            self.load(&mut finder.flood);
        }
        missing.for_each(|node| self.flood_row(node, &mut finder.flood, rows, node));
    }

    /// Prepares a flood for this tile. Its costs are in units of `scale`.
    pub fn load(self, flood: &mut Flood) {
        let rates = self.linked.adjacency.polygons.iter().map(|&polygon| self.rules.rate_of(polygon) / self.scale);
        flood.load(&self.linked.tile().polygons, rates);
    }

    fn flood_row(self, node: usize, flood: &mut Flood, rows: &Rows, index: usize) {
        let nodes = &self.linked.nodes;
        flood.run(nodes[node].poly as usize, nodes[node].at);
        let costs = nodes.iter().map(|other| flood.cost_to(other.poly as usize, other.at));
        rows.set(index, costs, flood.parents.iter().copied());
    }

    /// Takes a row that was stored. Says whether it fits the tile.
    pub fn restore(self, node: usize, costs: &[f32], ways: &[u16]) -> bool {
        let (nodes, polygons) = (self.linked.nodes.len(), self.linked.adjacency.polygons.len());
        let fits = (costs.len(), ways.len()) == (nodes, polygons)
            && costs.iter().fold(true, |all, &cost| all & (cost >= 0.0))
            && ways.iter().fold(true, |all, &way| all & ((way < polygons as u16) | (way == UNREACHED)));
        if let Some(rows) = self.kept.filter(|_| fits) {
            rows.set(node, costs.iter().copied(), ways.iter().copied());
        }
        fits
    }
}
