//! A tile's part of the coarse graph: the ways between its nodes, under any rules.
//!
//! A *row* is the result of one flood: the cost from a node to every other, and the way back to it from every polygon.
//! Rows are worked out when a search first needs them, and are kept for all later searches on all threads. A row
//! depends only on the tile and on how the rules price it, so no answer depends on which rows are kept.
//!
//! Most tiles are *plain* under most rules: all of their ground is open and costs the same. All such rules share a graph.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU32, Ordering};

use wide::f32x4;

use super::flood::{Flood, UNREACHED};
use crate::filter::{Rules, set_bits};
use crate::geometry::{greater, lesser};
use crate::mesh::Sector;

/// The rows of a tile with more nodes than this are not kept, since their memory grows with the square.
const MAX_KEPT_NODES: usize = 1024;

/// A tile with more nodes than this is *crowded*, and nothing asks for all of its rows.
const MAX_WHOLE_NODES: usize = 256;

/// A tile keeps graphs for this many ways of pricing it, besides the plain one. Further ones cost a flood for each row
/// that a search reads.
const MAX_PRICINGS: usize = 8;

/// The graphs that a tile keeps.
#[derive(Debug, Default)]
pub struct Graphs {
    plain: OnceLock<Rows>,
    priced: OnceLock<Box<Priced>>,
}

/// One of a list of graphs that are not plain.
#[derive(Debug)]
struct Priced {
    /// The rate of each of the tile's areas, as a multiple of the least.
    rates: Box<[f32]>,
    /// Whether each of the tile's doors is passed. That keeps its meaning when a door's lock changes.
    doors: Box<[bool]>,
    rows: Rows,
    next: OnceLock<Box<Priced>>,
}

/// Threads that work out the same row at once write the same values, so they need no lock.
#[derive(Debug, Default)]
struct Rows {
    is_known: Vec<AtomicBool>,
    costs: Vec<[AtomicU32; 4]>,
    ways: Vec<AtomicU16>,
}

impl Rows {
    fn new(sector: &Sector, count: usize) -> Self {
        let mut rows = Self::default();
        rows.fit(sector, count);
        rows
    }

    fn fit(&mut self, sector: &Sector, count: usize) {
        self.is_known.resize_with(count, Default::default);
        self.costs.resize_with(count * sector.nodes.len().div_ceil(4), Default::default);
        self.ways.resize_with(count * sector.joins.faces.len(), Default::default);
    }

    #[inline]
    fn get(&self, sector: &Sector, index: usize) -> Row<'_> {
        let (blocks, polygons) = (sector.nodes.len().div_ceil(4), sector.joins.faces.len());
        Row { costs: &self.costs[index * blocks..][..blocks], ways: Ways(&self.ways[index * polygons..][..polygons]) }
    }

    fn set(&self, sector: &Sector, index: usize, costs: impl Iterator<Item = f32>, ways: impl Iterator<Item = u16>) {
        let (row, padded) = (self.get(sector, index), costs.chain(std::iter::repeat(f32::INFINITY)));
        row.costs.as_flattened().iter().zip(padded).for_each(|(to, cost)| to.store(cost.to_bits(), Ordering::Relaxed));
        row.ways.0.iter().zip(ways).for_each(|(to, way)| to.store(way, Ordering::Relaxed));
        self.is_known[index].store(true, Ordering::Release);
    }
}

/// The ways from one node.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    costs: &'a [[AtomicU32; 4]],
    pub ways: Ways<'a>,
}

impl<'a> Row<'a> {
    /// The cost to each node, four at a time and in units of the graph's `scale`. It is infinite where there is no way
    /// within the tile, and past the last node.
    #[inline]
    pub fn blocks(self) -> impl Iterator<Item = f32x4> + 'a {
        let load = |cost: &AtomicU32| f32::from_bits(cost.load(Ordering::Relaxed));
        self.costs.iter().map(move |[a, b, c, d]| f32x4::from_array([load(a), load(b), load(c), load(d)]))
    }

    /// The same, one at a time.
    pub fn costs(self) -> impl Iterator<Item = f32> + 'a {
        self.costs.as_flattened().iter().map(|cost| f32::from_bits(cost.load(Ordering::Relaxed)))
    }
}

/// For each polygon, the next one on the way to a node. The node's own polygon leads to itself.
#[derive(Clone, Copy)]
pub struct Ways<'a>(&'a [AtomicU16]);

impl Ways<'_> {
    /// It is [`UNREACHED`] where there is no way.
    #[inline]
    pub fn next(self, polygon: usize) -> u16 {
        self.0[polygon].load(Ordering::Relaxed)
    }
}

/// The memory in which rows are worked out.
#[derive(Debug, Default)]
pub struct RowFinder {
    flood: Flood,
    /// The last row that no graph keeps.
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
    pub sector: &'a Sector,
    rules: &'a Rules,
    kept: Option<&'a Rows>,
    /// The least cost of a metre in the tile, which is the unit of the rows' costs.
    pub scale: f32,
    pub is_plain: bool,
}

impl Sector {
    #[inline]
    pub fn graph<'a>(&'a self, rules: &'a Rules) -> TileGraph<'a> {
        let rates = set_bits(self.areas).map(|area| rules.rates[area]);
        let (least, most) =
            rates.fold((f32::MAX, 0.0), |(least, most), rate| (lesser(least, rate), greater(most, rate)));
        let is_plain = least == most && self.locks & !rules.keys == 0;
        let kept = match (self.nodes.len() <= MAX_KEPT_NODES, is_plain) {
            (false, _) => None,
            (true, true) => Some(self.graphs.plain.get_or_init(|| Rows::new(self, self.nodes.len()))),
            (true, false) => self.priced_rows(rules, least),
        };
        TileGraph { sector: self, rules, kept, scale: least, is_plain }
    }

    fn priced_rows(&self, rules: &Rules, scale: f32) -> Option<&Rows> {
        let rates = || set_bits(self.areas).map(|area| rules.rates[area] / scale);
        let doors = || self.content.locks.iter().map(|&lock| rules.opens(lock));
        let mut place = &self.graphs.priced;
        for _ in 0..MAX_PRICINGS {
            let priced = place.get_or_init(|| {
                let rows = Rows::new(self, self.nodes.len());
                Box::new(Priced { rates: rates().collect(), doors: doors().collect(), rows, next: OnceLock::new() })
            });
            if doors().eq(priced.doors.iter().copied()) && rates().eq(priced.rates.iter().copied()) {
                return Some(&priced.rows);
            }
            place = &priced.next;
        }
        None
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
            Some(rows) if rows.is_known[node].load(Ordering::Acquire) => rows.get(self.sector, node),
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
                finder.spare.fit(self.sector, 1);
                (&finder.spare, 0)
            }
        };
        self.load(&mut finder.flood);
        self.flood_row(node, &mut finder.flood, rows, index);
        rows.get(self.sector, index)
    }

    /// Works out every row that is to be kept. That is quicker than asking for them one by one.
    pub fn complete(self, finder: &mut RowFinder) {
        let Some(rows) = self.kept else { return };
        let mut missing =
            (0..rows.is_known.len()).filter(|&node| !rows.is_known[node].load(Ordering::Acquire)).peekable();
        if missing.peek().is_some() {
            self.load(&mut finder.flood);
        }
        missing.for_each(|node| self.flood_row(node, &mut finder.flood, rows, node));
    }

    /// Turns a flood to this tile. Its costs are in units of `scale`.
    pub fn load(self, flood: &mut Flood) {
        let rates = self.sector.joins.faces.iter().map(|&face| self.rules.rate_of(face) / self.scale);
        flood.load(&self.sector.tile().polygons, rates);
    }

    fn flood_row(self, node: usize, flood: &mut Flood, rows: &Rows, index: usize) {
        let nodes = &self.sector.nodes;
        flood.run(nodes[node].poly as usize, nodes[node].at);
        let costs = nodes.iter().map(|other| flood.cost_to(other.poly as usize, other.at));
        rows.set(self.sector, index, costs, flood.parents.iter().copied());
    }

    /// Takes a row that was stored. Says whether it fits the tile.
    pub fn restore(self, node: usize, costs: &[f32], ways: &[u16]) -> bool {
        let (nodes, polygons) = (self.sector.nodes.len(), self.sector.joins.faces.len());
        let fits = (costs.len(), ways.len()) == (nodes, polygons)
            && costs.iter().fold(true, |all, &cost| all & (cost >= 0.0))
            && ways.iter().fold(true, |all, &way| all & ((way < polygons as u16) | (way == UNREACHED)));
        if let Some(rows) = self.kept.filter(|_| fits) {
            rows.set(self.sector, node, costs.iter().copied(), ways.iter().copied());
        }
        fits
    }
}
