//! Records which of the level's triangles a sheet's ground is made of.

use glam::{Vec2, Vec3};

use super::columns::NONE;
use super::metrics::Metrics;
use super::sheets::Sheet;
use super::soup::Triangle;
use crate::geometry::{Plane, lift, plan};
use crate::mesh::{Facet, Run, Samples, Surface};

/// Ground this close to one plane is that plane, in metres.
const FLAT: f32 = 0.002;

/// A triangle no larger than a cell gives way to its neighbour if their heights differ by less than this.
const DETAIL: f32 = 0.02;

#[derive(Default)]
pub struct Heights {
    /// For each triangle: its facet in the surface in hand.
    facet_of: Vec<u32>,
    used: Vec<u32>,
    runs: Vec<Run>,
}

impl Heights {
    /// The surface of a sheet's core and of the ring of samples round it, moved by `origin` into the world.
    pub fn surface(&mut self, sheet: &Sheet, triangles: &[Triangle], origin: Vec2, metrics: &Metrics) -> Surface {
        self.facet_of.resize(triangles.len(), NONE);
        self.runs.clear();
        let block = sheet.bounds.shared_with(sheet.core.grown(1));
        let mut rows = Vec::with_capacity((block.max[1] - block.min[1] + 1) as usize);
        for z in block.min[1]..block.max[1] {
            rows.push(self.runs.len() as u32);
            self.add_row(sheet, z, [block.min[0], block.max[0]], triangles, metrics);
        }
        rows.push(self.runs.len() as u32);
        let shift = lift(origin, 0.0);
        let facet = |&index: &u32| {
            let triangle = &triangles[index as usize];
            Facet { corners: triangle.corners.map(|corner| corner + shift), area: triangle.area }
        };
        let facets: Vec<Facet> = self.used.iter().map(facet).collect();
        self.used.drain(..).for_each(|index| self.facet_of[index as usize] = NONE);
        let first = Vec2::from(block.min.map(|index| metrics.sample(index)));
        let samples = Samples { origin: origin + first, spacing: metrics.cell, rows, runs: self.runs.clone() };
        Surface { plane: common_plane(&facets), facets, samples: Some(samples) }
    }

    fn add_row(&mut self, sheet: &Sheet, z: i32, [first, end]: [i32; 2], triangles: &[Triangle], metrics: &Metrics) {
        let mut current = NONE;
        for (spot, x) in sheet.row(z, [first, end]).zip(first..end) {
            let Some(spot) = spot else {
                current = NONE;
                continue;
            };
            let stands_in = |other: &Triangle| {
                let own = &triangles[spot.triangle as usize];
                (own.rect.max - own.rect.min).max_element() <= metrics.cell
                    && own.area == other.area
                    && (other.height(Vec2::new(metrics.sample(x), metrics.sample(z))) - spot.y).abs() < DETAIL
            };
            let column = (x - first) as u16;
            if let Some(run) = self.runs.last_mut()
                && (current == spot.triangle || triangles.get(current as usize).is_some_and(stands_in))
            {
                run.last = column;
                continue;
            }
            current = spot.triangle;
            if self.facet_of[current as usize] == NONE {
                self.facet_of[current as usize] = self.used.len() as u32;
                self.used.push(current);
            }
            self.runs.push(Run { first: column, last: column, facet: self.facet_of[current as usize] });
        }
    }
}

fn common_plane(facets: &[Facet]) -> Option<Plane> {
    let plane = Plane::through(facets.first()?.corners);
    let is_on = |corner: &Vec3| (plane.height(plan(*corner)) - corner.y).abs() <= FLAT;
    facets.iter().flat_map(|facet| &facet.corners).all(is_on).then_some(plane)
}
