//! The mesh as the exact search reads it: each polygon with only the portals that the rules allow. It is prepared as
//! searches come to it and is then cached, but it depends only on the mesh and the rules.
//!
//! A *pocket* is a polygon from which only one edge leads on, other pockets aside. No shortest path enters one unless
//! it starts or ends there, so all other pockets are shut. A ragged wall then has few corners left.

use std::ops::Range;

use glam::Vec2;

use super::vertices::{Vertices, Walls};
use crate::math::geometry::ring;
use crate::mesh::{LinkedTile, PolyRef};
use crate::search::fan::{Side, fan};
use crate::search::marks::Marks;
use crate::search::task::Task;

pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub struct Room {
    pub key: PolyRef,
    /// Where its portals start, or `NONE` until it has them. Those into pockets come last.
    first: u32,
    count: u32,
    /// How many do not lead into a pocket.
    through: u32,
    is_pocket: bool,
    /// Whether it lies on the way from an end of this search to the first polygon that is not a pocket, that one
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
pub struct Rooms {
    pub portals: Vec<Portal>,
    pub vertices: Vertices,
    rooms: Marks<Room>,
    /// For each pocket, the polygon by which it is left.
    mouths: Vec<PolyRef>,
    /// For each edge's first vertex, then for each node: its number.
    numbers: Marks<u32>,
    opened: Vec<u32>,
    /// Scratch memory: how many edges lead on from each face of a tile.
    exits: Vec<u32>,
}

impl Rooms {
    /// Forgets everything, for another mesh or other rules.
    pub fn clear(&mut self, slots: usize) {
        self.rooms.clear(slots);
        self.numbers.clear(slots);
        self.portals.clear();
        self.vertices.clear();
        self.mouths.clear();
        self.opened.clear();
    }

    pub fn forget_search(&mut self) {
        self.vertices.forget_search();
        for room in self.opened.drain(..) {
            let room = &mut self.rooms.values[room as usize];
            (room.is_opened, room.is_goal) = (false, false);
        }
    }

    #[inline(always)]
    pub fn get(&self, room: u32) -> &Room {
        &self.rooms.values[room as usize]
    }

    /// Returns the index of a polygon in the cache, and prepares its tile if that is new.
    #[inline]
    pub fn find(&mut self, task: &Task, key: PolyRef) -> u32 {
        let linked_tile = task.mesh.linked_tile(key.slot);
        let first = self.rooms.first(key.slot, linked_tile.adjacency.faces.len(), Room::default());
        if self.mouths.len() < self.rooms.values.len() {
            self.find_pockets(task, key.slot, linked_tile);
        }
        first as u32 + key.index
    }

    /// Opens the pockets between a face, which holds an end of the search, and the rest.
    pub fn open(&mut self, task: &Task, mut key: PolyRef, is_goal: bool) {
        let first = self.find(task, key);
        self.rooms.values[first as usize].is_goal |= is_goal;
        while !key.is_none() {
            let room = self.find(task, key);
            if std::mem::replace(&mut self.rooms.values[room as usize].is_opened, true) {
                return;
            }
            self.opened.push(room);
            if self.get(room).is_pocket {
                for portal in self.portals_of(task, room) {
                    self.portals[portal].vertices.into_iter().for_each(|vertex| self.vertices.bare(vertex));
                }
            }
            key = self.mouths[room as usize];
        }
    }

    /// Returns the indices of a polygon's portals. Some of them may be [shut](Self::is_shut).
    #[inline(always)]
    pub fn portals_of(&mut self, task: &Task, room: u32) -> Range<usize> {
        if self.get(room).first == NONE {
            self.find_portals(task, room);
        }
        let Room { first, count, through, is_opened, .. } = *self.get(room);
        first as usize..(first + if is_opened { count } else { through }) as usize
    }

    #[inline(always)]
    pub fn is_shut(&self, room: u32, portal: usize) -> bool {
        let room = self.get(room);
        portal >= (room.first + room.through) as usize && !self.get(self.portals[portal].to).is_opened
    }

    /// The vertex that stands for a link's end.
    pub fn of_node(&mut self, slot: u32, linked_tile: &LinkedTile, node: u32) -> u32 {
        let index = self.first_number(slot, linked_tile) + linked_tile.adjacency.edges.len() + node as usize;
        if self.numbers.values[index] == NONE {
            self.numbers.values[index] = self.vertices.add(Default::default());
        }
        self.numbers.values[index]
    }

    fn first_number(&mut self, slot: u32, linked_tile: &LinkedTile) -> usize {
        self.numbers.first(slot, linked_tile.adjacency.edges.len() + linked_tile.nodes.len(), NONE)
    }

    /// Fills in the rooms of the tile that was added last. What lies in another tile counts as no pocket.
    #[cold]
    fn find_pockets(&mut self, task: &Task, slot: u32, linked_tile: &LinkedTile) {
        let (first, faces) = (self.mouths.len(), &linked_tile.adjacency.faces);
        let rooms = &mut self.rooms.values[first..];
        let is_allowed = |key: PolyRef| task.mesh.rate(key, task.rules).is_finite();
        let beside =
            |index: usize| linked_tile.edges(faces[index]).iter().map(|edge| edge.to).filter(|&to| is_allowed(to));
        self.mouths.resize(first + faces.len(), PolyRef::NONE);
        self.exits.clear();
        for (index, (room, face)) in (0..).zip(rooms.iter_mut().zip(faces.iter())) {
            *room = Room { key: PolyRef { slot, index }, first: NONE, has_links: face.has_links, ..*room };
            let is_kept = face.has_links || !is_allowed(room.key);
            self.exits.push(if is_kept { NONE } else { beside(index as usize).count() as u32 });
        }
        for mut index in 0..faces.len() {
            while self.exits[index] <= 1 && !rooms[index].is_pocket {
                let leads_on = |to: &PolyRef| to.slot != slot || !rooms[to.index as usize].is_pocket;
                let mouth = beside(index).find(leads_on).unwrap_or(PolyRef::NONE);
                (rooms[index].is_pocket, self.mouths[first + index]) = (true, mouth);
                if mouth.slot == slot {
                    index = mouth.index as usize;
                    self.exits[index] = self.exits[index].saturating_sub(1);
                }
            }
        }
    }

    #[cold]
    fn find_portals(&mut self, task: &Task, room: u32) {
        let (key, first) = (self.get(room).key, self.portals.len());
        let linked_tile = task.mesh.linked_tile(key.slot);
        let (face, mut through) = (linked_tile.face(key.index), 0);
        let numbers = self.first_number(key.slot, linked_tile) + face.first as usize;
        for (k, (right, left)) in ring(linked_tile.edges(face)).enumerate() {
            // In a damaged mesh, a cone that came in by no edge of its face could go round for ever.
            let leads_back = || ring(task.mesh.edges(right.to)).any(|(a, b)| a.at == left.at && b.at == right.at);
            if task.mesh.rate(right.to, task.rules).is_finite() && leads_back() {
                let ends = [(k, right.at), ((k + 1) % face.count as usize, left.at)];
                let vertices = ends.map(|(k, at)| self.vertex(task, numbers + k, key, at));
                let to = self.find(task, right.to);
                self.portals.push(Portal { edge: [right.at, left.at], vertices, to });
                if !self.get(to).is_pocket {
                    self.portals[first + through..].rotate_right(1);
                    through += 1;
                }
            }
        }
        let room = &mut self.rooms.values[room as usize];
        (room.first, room.count, room.through) = (first as u32, (self.portals.len() - first) as u32, through as u32);
    }

    /// The vertex of a face whose number is kept at `index`. A vertex is known by its fan of faces, not by its
    /// position, so storeys and touching obstacles stay apart.
    fn vertex(&mut self, task: &Task, index: usize, key: PolyRef, at: Vec2) -> u32 {
        if self.numbers.values[index] != NONE {
            return self.numbers.values[index];
        }
        let number = self.vertices.all.len() as u32;
        self.numbers.values[index] = number;
        let Some(leftmost) = fan(task.mesh, task.rules, key, at, Side::Left).last() else {
            return self.vertices.add(Default::default());
        };
        let (mut tip, mut outer) = (leftmost.tip, None);
        for blade in fan(task.mesh, task.rules, leftmost.key, at, Side::Right) {
            let index =
                self.first_number(blade.key.slot, task.mesh.linked_tile(blade.key.slot)) + blade.vertex as usize;
            self.numbers.values[index] = number;
            let room = self.find(task, blade.key);
            if !self.get(room).is_pocket {
                outer = Some([outer.map_or(tip, |[left, _]: [Vec2; 2]| left), blade.tip]);
            }
            tip = blade.tip;
        }
        let is_enclosed = leftmost.next == key;
        let walls =
            |ends: Option<_>| ends.filter(|_| !is_enclosed).map_or_else(Walls::default, |ends| Walls::new(at, ends));
        self.vertices.add([walls(outer), walls(Some([leftmost.tip, tip]))])
    }
}
