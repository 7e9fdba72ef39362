//! What a flight costs where area volumes make the air dearer or cheaper. Open air costs 1.

use glam::Vec3;

use crate::flight::volume::{Cube, Octree, VolumeItem, VolumeItemKind};
use crate::level::area::Area;
use crate::limits::MAX_AREAS;
use crate::math::geometry::{greater, lesser};
use crate::mesh::filter::{Filter, FilterRules};

/// Along an area's boundary a search splits cubes until this many span the area's thinnest side, so that it can find
/// the way round.
const CUBES_ACROSS: f32 = 3.0;
/// The splitting stops once this many cubes span the area's longest side, which bounds the work for a flat area.
const MOST_CUBES: f32 = 24.0;

#[derive(Clone, Copy, Debug)]
pub struct FlightCosts {
    /// The cost of a unit of length in each area.
    rates: [f32; MAX_AREAS],
    /// The least of the rates, and at most 1.
    pub cheapest: f32,
    /// Whether every rate is 1.
    pub is_uniform: bool,
}

impl Default for FlightCosts {
    fn default() -> Self {
        Self { rates: [1.0; MAX_AREAS], cheapest: 1.0, is_uniform: true }
    }
}

impl FlightCosts {
    pub fn new(tree: &Octree, filter: &Filter) -> Self {
        if tree.items.in_use.excluded == 0 {
            return Self::default();
        }
        // An area that is excluded is solid, so its rate never counts.
        let rates = FilterRules::new(filter, &tree.areas, tree.items.in_use.excluded).rates;
        let rates = rates.map(|rate| if rate.is_finite() { rate } else { 1.0 });
        Self { rates, cheapest: rates.into_iter().fold(1.0, lesser), is_uniform: rates == [1.0; MAX_AREAS] }
    }

    #[inline]
    pub fn of(&self, tree: &Octree, from: Vec3, to: Vec3) -> f32 {
        from.distance(to) * if self.is_uniform { 1.0 } else { self.mean_rate(tree, [from, to]) }
    }

    pub fn of_line(&self, tree: &Octree, points: &[Vec3]) -> f32 {
        points.windows(2).map(|leg| self.of(tree, leg[0], leg[1])).sum()
    }

    /// Averages the rate along a segment, going from one boundary to the next. Where areas overlap, the last added
    /// counts.
    fn mean_rate(&self, tree: &Octree, ends: [Vec3; 2]) -> f32 {
        let (mut done, mut sum) = (0.0, 0.0);
        while done < 1.0 {
            let (mut top, mut next) = (None, 1.0);
            tree.items.along(ends, 0.0, |item| {
                let VolumeItemKind::Area(area) = item.def.kind else { return };
                for [enters, leaves] in
                    item.parts.iter().filter_map(|part| part.clip(ends)).filter(|shares| shares[1] > done)
                {
                    next = lesser(next, if enters > done { enters } else { leaves });
                    top = top.max((enters <= done).then_some((item.def.id, area)));
                }
            });
            sum += (next - done) * self.rates[top.map_or(Area::GROUND, |top| top.1).index()];
            done = next;
        }
        sum
    }

    /// Whether a search must split a cube, because it is too large for an area whose boundary crosses it.
    #[inline]
    pub fn splits(&self, tree: &Octree, cube: Cube) -> bool {
        !self.is_uniform && cube.level > tree.frame.coarse && is_split(tree, cube)
    }
}

#[inline(never)]
fn is_split(tree: &Octree, cube: Cube) -> bool {
    let mut is_split = false;
    tree.items.in_box(cube.aabb(), |item| is_split = is_split || is_split_by(item, cube));
    is_split
}

fn is_split_by(item: &VolumeItem, cube: Cube) -> bool {
    let sides = item.aabb.max - item.aabb.min;
    matches!(item.def.kind, VolumeItemKind::Area(_))
        && cube.side() as f32 > greater(sides.min_element() / CUBES_ACROSS, sides.max_element() / MOST_CUBES)
        && item.parts.iter().any(|part| part.contains_cube(cube).is_none())
}
