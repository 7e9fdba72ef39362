//! The mesh as the exact search reads it: each polygon with only the portals that the rules allow. It is prepared as
//! searches come to it and is then cached, but it depends only on the mesh and the rules.
//!
//! A *dead end* is a polygon from which only one edge leads on, other dead ends aside. No shortest path enters one unless
//! it starts or ends there, so all other dead ends are shut. A ragged wall then has few corners left.

use std::ops::Range;

use glam::Vec2;

use super::vertices::{Vertices, Walls};
use crate::math::geometry::cyclic_pairs;
use crate::mesh::{LinkedTile, PolyRef};
use crate::search::fan::{TurnSide, fan};
use crate::search::input::SearchInput;
use crate::search::tile_values::TileValues;

pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub struct PortalPolygon {
    pub poly_ref: PolyRef,
    /// Where its portals start, or `NONE` until it has them. Those into dead ends come last.
    first: u32,
    count: u32,
    /// How many do not lead into a dead end.
    through: u32,
    is_dead_end: bool,
    /// Whether it lies on the way from an end of this search to the first polygon that is not a dead end, that one
    /// included.
    is_opened: bool,
    pub is_goal: bool,
    pub has_links: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Portal {
    /// Its right and left end as one leaves, and those as vertices.
    pub edge: [Vec2; 2],
    pub vertices: [u32; 2],
    pub to: u32,
}

#[derive(Clone, Debug, Default)]
pub struct PortalMesh {
    pub portals: Vec<Portal>,
    pub vertices: Vertices,
    portal_mesh: TileValues<PortalPolygon>,
    /// For each dead end, the polygon by which it is left.
    dead_end_exits: Vec<PolyRef>,
    /// For each edge's first vertex, then for each node: its number.
    numbers: TileValues<u32>,
    opened: Vec<u32>,
    /// Scratch memory: how many edges lead on from each polygon of a tile.
    exits: Vec<u32>,
}

impl PortalMesh {
    /// Forgets everything, for another mesh or other rules.
    pub fn clear(&mut self, slots: usize) {
        self.portal_mesh.clear(slots);
        self.numbers.clear(slots);
        self.portals.clear();
        self.vertices.clear();
        self.dead_end_exits.clear();
        self.opened.clear();
    }

    pub fn forget_search(&mut self) {
        self.vertices.forget_search();
        for poly in self.opened.drain(..) {
            let poly = &mut self.portal_mesh.values[poly as usize];
            (poly.is_opened, poly.is_goal) = (false, false);
        }
    }

    #[inline(always)]
    pub fn get(&self, poly: u32) -> &PortalPolygon {
        &self.portal_mesh.values[poly as usize]
    }

    /// Returns the index of a polygon in the cache, and prepares its tile if that is new.
    #[inline]
    pub fn find(&mut self, input: &SearchInput, poly_ref: PolyRef) -> u32 {
        let linked = input.mesh.linked_tile(poly_ref.slot);
        let first = self.portal_mesh.first(poly_ref.slot, linked.adjacency.polygons.len(), PortalPolygon::default());
        if self.dead_end_exits.len() < self.portal_mesh.values.len() {
            self.find_dead_ends(input, poly_ref.slot, linked);
        }
        first as u32 + poly_ref.index
    }

    /// Opens the dead ends between a polygon, which holds an end of the search, and the rest.
    pub fn open(&mut self, input: &SearchInput, mut poly_ref: PolyRef, is_goal: bool) {
        let first = self.find(input, poly_ref);
        self.portal_mesh.values[first as usize].is_goal |= is_goal;
        while !poly_ref.is_none() {
            let poly = self.find(input, poly_ref);
            if std::mem::replace(&mut self.portal_mesh.values[poly as usize].is_opened, true) {
                return;
            }
            self.opened.push(poly);
            if self.get(poly).is_dead_end {
                for portal in self.portals_of(input, poly) {
                    self.portals[portal].vertices.into_iter().for_each(|vertex| self.vertices.open_dead_ends(vertex));
                }
            }
            poly_ref = self.dead_end_exits[poly as usize];
        }
    }

    /// Returns the indices of a polygon's portals. Some of them may be [shut](Self::is_shut).
    #[inline(always)]
    pub fn portals_of(&mut self, input: &SearchInput, poly: u32) -> Range<usize> {
        if self.get(poly).first == NONE {
            self.find_portals(input, poly);
        }
        let PortalPolygon { first, count, through, is_opened, .. } = *self.get(poly);
        first as usize..(first + if is_opened { count } else { through }) as usize
    }

    #[inline(always)]
    pub fn is_shut(&self, poly: u32, portal: usize) -> bool {
        let poly = self.get(poly);
        portal >= (poly.first + poly.through) as usize && !self.get(self.portals[portal].to).is_opened
    }

    /// The vertex that stands for a link's end.
    pub fn of_node(&mut self, slot: u32, linked: &LinkedTile, node: u32) -> u32 {
        let index = self.first_number(slot, linked) + linked.adjacency.edges.len() + node as usize;
        if self.numbers.values[index] == NONE {
            self.numbers.values[index] = self.vertices.add(Default::default());
        }
        self.numbers.values[index]
    }

    fn first_number(&mut self, slot: u32, linked: &LinkedTile) -> usize {
        self.numbers.first(slot, linked.adjacency.edges.len() + linked.nodes.len(), NONE)
    }

    /// Fills in the polygons of the tile that was added last. What lies in another tile counts as no dead end.
    #[cold]
    fn find_dead_ends(&mut self, input: &SearchInput, slot: u32, linked: &LinkedTile) {
        let (first, polygons) = (self.dead_end_exits.len(), &linked.adjacency.polygons);
        let portal_mesh = &mut self.portal_mesh.values[first..];
        let is_allowed = |poly_ref: PolyRef| input.mesh.rate(poly_ref, input.rules).is_finite();
        let beside =
            |index: usize| linked.edges(polygons[index]).iter().map(|edge| edge.to).filter(|&to| is_allowed(to));
        self.dead_end_exits.resize(first + polygons.len(), PolyRef::NONE);
        self.exits.clear();
        for (index, (poly, polygon)) in (0..).zip(portal_mesh.iter_mut().zip(polygons.iter())) {
            *poly =
                PortalPolygon { poly_ref: PolyRef { slot, index }, first: NONE, has_links: polygon.has_links, ..*poly };
            let is_kept = polygon.has_links || !is_allowed(poly.poly_ref);
            self.exits.push(if is_kept { NONE } else { beside(index as usize).count() as u32 });
        }
        for mut index in 0..polygons.len() {
            while self.exits[index] <= 1 && !portal_mesh[index].is_dead_end {
                let leads_on = |to: &PolyRef| to.slot != slot || !portal_mesh[to.index as usize].is_dead_end;
                let exit = beside(index).find(leads_on).unwrap_or(PolyRef::NONE);
                (portal_mesh[index].is_dead_end, self.dead_end_exits[first + index]) = (true, exit);
                if exit.slot == slot {
                    index = exit.index as usize;
                    self.exits[index] = self.exits[index].saturating_sub(1);
                }
            }
        }
    }

    #[cold]
    fn find_portals(&mut self, input: &SearchInput, poly: u32) {
        let (poly_ref, first) = (self.get(poly).poly_ref, self.portals.len());
        let linked = input.mesh.linked_tile(poly_ref.slot);
        let (polygon, mut through) = (linked.polygon(poly_ref.index), 0);
        let numbers = self.first_number(poly_ref.slot, linked) + polygon.first as usize;
        for (k, (right, left)) in cyclic_pairs(linked.edges(polygon)).enumerate() {
            // In a damaged mesh, a cone that came in by no edge of its polygon could go round for ever.
            let leads_back =
                || cyclic_pairs(input.mesh.edges(right.to)).any(|(a, b)| a.at == left.at && b.at == right.at);
            if input.mesh.rate(right.to, input.rules).is_finite() && leads_back() {
                let ends = [(k, right.at), ((k + 1) % polygon.count as usize, left.at)];
                let vertices = ends.map(|(k, at)| self.vertex(input, numbers + k, poly_ref, at));
                let to = self.find(input, right.to);
                self.portals.push(Portal { edge: [right.at, left.at], vertices, to });
                if !self.get(to).is_dead_end {
                    self.portals[first + through..].rotate_right(1);
                    through += 1;
                }
            }
        }
        let poly = &mut self.portal_mesh.values[poly as usize];
        (poly.first, poly.count, poly.through) = (first as u32, (self.portals.len() - first) as u32, through as u32);
    }

    /// The vertex of a polygon whose number is kept at `index`. A vertex is known by its fan of polygons, not by its
    /// position, so storeys and touching obstacles stay apart.
    fn vertex(&mut self, input: &SearchInput, index: usize, poly_ref: PolyRef, at: Vec2) -> u32 {
        if self.numbers.values[index] != NONE {
            return self.numbers.values[index];
        }
        let number = self.vertices.all.len() as u32;
        self.numbers.values[index] = number;
        let Some(leftmost) = fan(input.mesh, input.rules, poly_ref, at, TurnSide::Left).last() else {
            return self.vertices.add(Default::default());
        };
        let (mut tip, mut outer) = (leftmost.tip, None);
        for around in fan(input.mesh, input.rules, leftmost.poly_ref, at, TurnSide::Right) {
            let index = self.first_number(around.poly_ref.slot, input.mesh.linked_tile(around.poly_ref.slot))
                + around.vertex as usize;
            self.numbers.values[index] = number;
            let poly = self.find(input, around.poly_ref);
            if !self.get(poly).is_dead_end {
                outer = Some([outer.map_or(tip, |[left, _]: [Vec2; 2]| left), around.tip]);
            }
            tip = around.tip;
        }
        let is_enclosed = leftmost.next == poly_ref;
        let walls =
            |ends: Option<_>| ends.filter(|_| !is_enclosed).map_or_else(Walls::default, |ends| Walls::new(at, ends));
        self.vertices.add([walls(outer), walls(Some([leftmost.tip, tip]))])
    }
}
