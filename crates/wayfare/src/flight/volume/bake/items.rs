//! Turns obstacles, doors and areas into solid cells. Their convex parts are painted as layers, each over the earlier
//! ones.

use super::grow::Filler;
use crate::flight::volume::convex::Convex;
use crate::flight::volume::items::{Access, Item, Role};
use crate::flight::volume::tree::Cube;

/// One convex part of an item, which makes its inside solid or free.
struct Layer<'a> {
    convex: &'a Convex,
    is_solid: bool,
    /// Cubes of this level or lower are not split for this layer's sake.
    level: u32,
}

pub struct Layers<'a>(Vec<Layer<'a>>);

/// The layers that affect one cube.
#[derive(Default)]
pub struct Crossing {
    /// Whether the cube is solid under the layers that cross it.
    is_solid: bool,
    /// The indices of the layers whose boundary may cross the cube.
    layers: Vec<u32>,
}

impl<'a> Layers<'a> {
    /// Makes the layers for a flier with this access. The items must be in the order of their ids.
    pub fn new(items: impl Iterator<Item = &'a Item> + Clone, access: Access) -> Self {
        debug_assert!(items.clone().is_sorted_by_key(|item| item.placed.id), "later items cover earlier ones");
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

    /// Returns the layers that affect the root.
    pub fn all(&self, root: Cube) -> Crossing {
        self.near(root, &Crossing { is_solid: false, layers: (0..self.0.len() as u32).collect() })
    }

    /// Narrows the layers of an enclosing cube to those that affect `cube`.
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
