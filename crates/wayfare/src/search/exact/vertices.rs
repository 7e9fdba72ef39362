//! The vertices that an exact search meets. Each is known by its fan of faces, not by its position, so storeys and
//! touching obstacles stay apart. What a vertex is like is kept from search to search; its cost is not.

use glam::Vec2;

use crate::geometry::exact_turn;
use crate::mesh::{FaceKey, Sector};
use crate::search::fan::{Side, fan};
use crate::search::marks::Marks;
use crate::search::task::Task;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// The length of the shortest way here so far.
    pub cost: f64,
    /// The far ends of the two walls that meet here, if a taut line can bend round them.
    pub walls: Option<[Vec2; 2]>,
}

#[derive(Clone, Debug, Default)]
pub struct Vertices {
    pub all: Vec<Vertex>,
    /// For each edge's first vertex, then for each node: its place in `all`.
    numbers: Marks<u32>,
    reached: Vec<u32>,
}

impl Vertices {
    /// Forgets everything, for another mesh or other rules.
    pub fn clear(&mut self, slots: usize) {
        self.all.clear();
        self.numbers.clear(slots);
        self.reached.clear();
    }

    pub fn forget_costs(&mut self) {
        self.reached.drain(..).for_each(|number| self.all[number as usize].cost = f64::INFINITY);
    }

    /// Lowers a vertex's cost, and says whether `cost` was lower by more than rounding.
    #[inline(always)]
    pub fn lower(&mut self, number: u32, cost: f64) -> bool {
        const SAME: f64 = 1e-9;
        let known = &mut self.all[number as usize].cost;
        if cost >= *known - SAME {
            return false;
        }
        if std::mem::replace(known, cost).is_infinite() {
            self.reached.push(number);
        }
        true
    }

    /// Where the entries of a sector's edges start.
    #[inline(always)]
    pub fn first(&mut self, slot: u32, sector: &Sector) -> usize {
        self.numbers.first(slot, sector.joins.edges.len() + sector.nodes.len(), NONE)
    }

    /// The vertex of a face whose entry is at `index`.
    #[inline(always)]
    pub fn of_edge(&mut self, task: &Task, index: usize, key: FaceKey, at: Vec2) -> u32 {
        match self.numbers.values[index] {
            NONE => {
                self.numbers.values[index] = self.all.len() as u32;
                self.classify(task, key, at)
            }
            number => number,
        }
    }

    /// The vertex that stands for a link's end.
    pub fn of_node(&mut self, slot: u32, sector: &Sector, node: u32) -> u32 {
        let index = self.first(slot, sector) + sector.joins.edges.len() + node as usize;
        if self.numbers.values[index] == NONE {
            self.numbers.values[index] = self.all.len() as u32;
            self.all.push(Vertex { cost: f64::INFINITY, walls: None });
        }
        self.numbers.values[index]
    }

    /// Finds the walls at a vertex, and notes the result for every face round it.
    #[cold]
    fn classify(&mut self, task: &Task, key: FaceKey, at: Vec2) -> u32 {
        let (mut walls, mut is_enclosed, number) = ([at; 2], false, self.all.len() as u32);
        for (wall, side) in walls.iter_mut().zip([Side::Left, Side::Right]) {
            for blade in fan(task.mesh, task.rules, key, at, side) {
                (*wall, is_enclosed) = (blade.tip, blade.next == key);
                let index = self.first(blade.key.slot, task.mesh.sector(blade.key.slot)) + blade.vertex as usize;
                self.numbers.values[index] = number;
            }
            if is_enclosed {
                break;
            }
        }
        let bend = exact_turn(walls[0], at, walls[1]);
        let juts_out = !is_enclosed && (bend < 0.0 || (bend == 0.0 && (walls[0] - at).dot(walls[1] - at) > 0.0));
        self.all.push(Vertex { cost: f64::INFINITY, walls: juts_out.then_some(walls) });
        number
    }
}
