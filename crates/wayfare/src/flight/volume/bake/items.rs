//! Turns obstacles, doors and areas into solid cells. Their convex parts are painted as layers, each over the earlier
//! ones.

use super::builder::SolidSource;
use crate::flight::volume::convex::ItemPart;
use crate::flight::volume::items::{ItemAccess, VolumeItem, VolumeItemKind};
use crate::flight::volume::node::Cube;

/// One convex part of an item, which makes its inside solid or free.
struct ItemLayer<'a> {
    convex: &'a ItemPart,
    is_solid: bool,
    /// Cubes of this level or lower are not split for this layer's sake.
    level: u32,
}

pub struct ItemSource<'a>(Vec<ItemLayer<'a>>);

/// The layers that affect one cube.
#[derive(Default)]
pub struct CubeLayers {
    /// Whether the cube is solid under the layers that cross it.
    is_solid: bool,
    /// The indices of the layers whose boundary may cross the cube.
    layers: Vec<u32>,
}

impl<'a> ItemSource<'a> {
    /// Makes the layers for a flier with this access. The items must be in the order of their ids.
    pub fn new(items: impl Iterator<Item = &'a VolumeItem> + Clone, access: ItemAccess) -> Self {
        debug_assert!(items.clone().is_sorted_by_key(|item| item.def.id), "later items cover earlier ones");
        let is_area = |item: &&VolumeItem| matches!(item.def.kind, VolumeItemKind::Area(_));
        // An area that is allowed clears the excluded ones before it.
        let areas = items.clone().filter(is_area).skip_while(|item| !access.is_stopped_by(item.def.kind));
        let solids = items.filter(|item| !is_area(item) && access.is_stopped_by(item.def.kind));
        let layers = areas.chain(solids).flat_map(|item| {
            let (is_solid, level) = (access.is_stopped_by(item.def.kind), (item.coarseness() as u32).max(1).ilog2());
            item.parts.iter().map(move |convex| ItemLayer { convex, is_solid, level })
        });
        Self(layers.collect())
    }

    /// Returns the layers that affect the root.
    pub fn all(&self, root: Cube) -> CubeLayers {
        self.near(root, &CubeLayers { is_solid: false, layers: (0..self.0.len() as u32).collect() })
    }

    /// Narrows the layers of an enclosing cube to those that affect `cube`.
    fn near(&self, cube: Cube, outer: &CubeLayers) -> CubeLayers {
        let mut near = CubeLayers { is_solid: outer.is_solid, layers: Vec::new() };
        for &number in &outer.layers {
            let layer = &self.0[number as usize];
            match layer.convex.contains_cube(cube).or((cube.level <= layer.level).then_some(layer.is_solid)) {
                Some(true) => near = CubeLayers { is_solid: layer.is_solid, layers: Vec::new() },
                None if layer.is_solid != near.is_solid || !near.layers.is_empty() => near.layers.push(number),
                _ => {}
            }
        }
        near
    }
}

impl SolidSource for ItemSource<'_> {
    type Subset = CubeLayers;

    fn is_split(&self, _: Cube, crossing: &CubeLayers) -> bool {
        !crossing.layers.is_empty()
    }

    fn is_solid(&self, _: Cube, crossing: &CubeLayers) -> bool {
        crossing.is_solid
    }

    fn split(&self, cube: Cube, crossing: &CubeLayers) -> [CubeLayers; 8] {
        std::array::from_fn(|k| self.near(cube.child(k), crossing))
    }
}
