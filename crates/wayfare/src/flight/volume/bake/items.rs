//! Items as a filler.

use super::grow::Filler;
use crate::flight::volume::convex::Convex;
use crate::flight::volume::items::{Access, Item, Role};
use crate::flight::volume::tree::Cube;

/// A later layer covers the earlier ones.
struct Layer<'a> {
    convex: &'a Convex,
    is_solid: bool,
    /// A cube of this level is not split for its sake.
    level: u32,
}

pub struct Layers<'a>(Vec<Layer<'a>>);

/// What bears on one cube.
#[derive(Default)]
pub struct Crossing {
    /// What the cube is, but for the layers that cross it.
    is_solid: bool,
    layers: Vec<u32>,
}

impl<'a> Layers<'a> {
    /// The items are in the order of their ids.
    pub fn new(items: impl Iterator<Item = &'a Item> + Clone, access: Access) -> Self {
        let is_area = |item: &&Item| matches!(item.placed.role, Role::Area(_));
        // An area that is allowed clears the excluded ones before it.
        let areas = items.clone().filter(is_area).skip_while(|item| !access.is_stopped_by(item.placed.role));
        let solids = items.filter(|item| !is_area(item) && access.is_stopped_by(item.placed.role));
        let layers = areas.chain(solids).flat_map(|item| {
            let (is_solid, level) = (access.is_stopped_by(item.placed.role), (item.coarseness() as u32).max(1).ilog2());
            item.parts.iter().map(move |convex| Layer { convex, is_solid, level })
        });
        Self(layers.collect())
    }

    pub fn all(&self, root: Cube) -> Crossing {
        self.near(root, &Crossing { is_solid: false, layers: (0..self.0.len() as u32).collect() })
    }

    fn near(&self, cube: Cube, outer: &Crossing) -> Crossing {
        let mut near = Crossing { is_solid: outer.is_solid, layers: Vec::new() };
        for &number in &outer.layers {
            let layer = &self.0[number as usize];
            match layer.convex.verdict(cube).or((cube.level <= layer.level).then_some(layer.is_solid)) {
                Some(true) => near = Crossing { is_solid: layer.is_solid, layers: Vec::new() },
                None if layer.is_solid != near.is_solid || !near.layers.is_empty() => near.layers.push(number),
                _ => {}
            }
        }
        near
    }
}

impl Filler for Layers<'_> {
    type Part = Crossing;

    fn is_split(&self, _: Cube, crossing: &Crossing) -> bool {
        !crossing.layers.is_empty()
    }

    fn is_solid(&self, _: Cube, crossing: &Crossing) -> bool {
        crossing.is_solid
    }

    fn split(&self, cube: Cube, crossing: &Crossing) -> [Crossing; 8] {
        std::array::from_fn(|k| self.near(cube.child(k), crossing))
    }
}
