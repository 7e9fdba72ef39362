//! The storage for the rows of a tile's graphs. Any thread may add a row without a lock, and no row is ever changed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU32, Ordering};

use wide::f32x4;

/// A tile keeps graphs for this many ways of pricing it, besides the plain one. Further ones cost a flood for each row
/// that a search reads.
const MAX_PRICINGS: usize = 8;

/// How many nodes and polygons a tile has.
#[derive(Clone, Copy, Debug, Default)]
pub struct GraphSize {
    pub nodes: usize,
    pub polygons: usize,
}

/// The graphs that a tile keeps.
#[derive(Debug, Default)]
pub struct Graphs {
    plain: OnceLock<Rows>,
    priced: OnceLock<Box<PricedGraph>>,
}

/// A graph for one set of costs and open doors. It is an element of a linked list.
#[derive(Debug)]
struct PricedGraph {
    rates: Box<[f32]>,
    doors: Box<[bool]>,
    rows: Rows,
    next: OnceLock<Box<PricedGraph>>,
}

impl Graphs {
    #[inline]
    pub fn plain(&self, size: GraphSize) -> &Rows {
        self.plain.get_or_init(|| Rows::new(size))
    }

    /// The rows for the rate of each of the tile's areas, and for whether each of its doors is passed; `None` if there is no room.
    pub fn priced(
        &self,
        size: GraphSize,
        rates: impl Iterator<Item = f32> + Clone,
        doors: impl Iterator<Item = bool> + Clone,
    ) -> Option<&Rows> {
        let mut place = &self.priced;
        for _ in 0..MAX_PRICINGS {
            let priced = place.get_or_init(|| {
                let (rates, doors) = (rates.clone().collect(), doors.clone().collect());
                Box::new(PricedGraph { rates, doors, rows: Rows::new(size), next: OnceLock::new() })
            });
            if doors.clone().eq(priced.doors.iter().copied()) && rates.clone().eq(priced.rates.iter().copied()) {
                return Some(&priced.rows);
            }
            place = &priced.next;
        }
        None
    }
}

/// The rows of one graph. Threads that compute the same row at once write the same values, so they need no lock.
#[derive(Debug, Default)]
pub struct Rows {
    size: GraphSize,
    is_known: Vec<AtomicBool>,
    costs: Vec<[AtomicU32; 4]>,
    ways: Vec<AtomicU16>,
}

impl Rows {
    fn new(size: GraphSize) -> Self {
        let mut rows = Self::default();
        rows.fit(size, size.nodes);
        rows
    }

    /// Makes room for this many rows.
    pub fn fit(&mut self, size: GraphSize, count: usize) {
        self.size = size;
        self.is_known.resize_with(count, Default::default);
        self.costs.resize_with(count * size.nodes.div_ceil(4), Default::default);
        self.ways.resize_with(count * size.polygons, Default::default);
    }

    #[inline]
    pub fn has(&self, index: usize) -> bool {
        self.is_known[index].load(Ordering::Acquire)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Row<'_> {
        let (blocks, polygons) = (self.size.nodes.div_ceil(4), self.size.polygons);
        Row {
            costs: &self.costs[index * blocks..][..blocks],
            ways: NextPolygons(&self.ways[index * polygons..][..polygons]),
        }
    }

    pub fn set(&self, index: usize, costs: impl Iterator<Item = f32>, ways: impl Iterator<Item = u16>) {
        debug_assert!(index < self.is_known.len());
        let (row, padded) = (self.get(index), costs.chain(std::iter::repeat(f32::INFINITY)));
        row.costs.as_flattened().iter().zip(padded).for_each(|(to, cost)| to.store(cost.to_bits(), Ordering::Relaxed));
        row.ways.0.iter().zip(ways).for_each(|(to, way)| to.store(way, Ordering::Relaxed));
        self.is_known[index].store(true, Ordering::Release);
    }
}

/// The costs and the ways from one node to the rest of its tile.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    costs: &'a [[AtomicU32; 4]],
    pub ways: NextPolygons<'a>,
}

impl<'a> Row<'a> {
    /// The cost to each node, four at a time and in units of the graph's `scale`. It is infinite where there is no way
    /// within the tile, and past the last node.
    #[inline]
    pub fn blocks(self) -> impl Iterator<Item = f32x4> + 'a {
        let load = |cost: &AtomicU32| f32::from_bits(cost.load(Ordering::Relaxed));
        self.costs.iter().map(move |[a, b, c, d]| f32x4::from_array([load(a), load(b), load(c), load(d)]))
    }

    /// Returns the same costs as [`blocks`](Self::blocks), one at a time.
    pub fn costs(self) -> impl Iterator<Item = f32> + 'a {
        self.costs.as_flattened().iter().map(|cost| f32::from_bits(cost.load(Ordering::Relaxed)))
    }
}

/// For each polygon, the next one on the way to a node. The node's own polygon leads to itself.
#[derive(Clone, Copy)]
pub struct NextPolygons<'a>(&'a [AtomicU16]);

impl NextPolygons<'_> {
    /// Returns the polygon after this one, or `UNREACHED` if there is no way.
    #[inline]
    pub fn next(self, polygon: usize) -> u16 {
        self.0[polygon].load(Ordering::Relaxed)
    }
}
