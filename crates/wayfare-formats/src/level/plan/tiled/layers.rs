//! Adds the layers of a Tiled map to a plan. The user's patterns say what a layer's tiles and objects are: walls, an
//! area, or nothing. The collision shapes of tiles are walls in every layer that is read.

use glam::{DAffine2, DVec2};
use wayfare::{Area, Plan, PlanShape, Vec2};

use super::data::unpack;
use super::figure::{Figure, Instance};
use super::files::SideFiles;
use super::schema::{Data, Layer, Object};
use super::tiles::{Tiles, is_tile};
use crate::level::plan::NameMatches;
use crate::limits::{MAX_PLAN_CELLS, MAX_TILED_LAYER_CELLS};
use crate::text::quote;

/// What the tiles and objects of a layer become.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Scenery,
    Wall,
    Area(Area),
}

impl Role {
    fn add(self, plan: &mut Plan, shape: impl FnOnce() -> PlanShape) -> Result<(), String> {
        match self {
            Self::Scenery => Ok(()),
            Self::Wall => plan.add_wall(&shape()),
            Self::Area(area) => plan.add_area(&shape(), area),
        }
        .map_err(|error| error.to_string())
    }
}

/// A rectangle of a layer's tiles.
struct TileBlock<'a> {
    /// The first cell, without the layer's offset.
    corner: DVec2,
    size: [u32; 2],
    data: &'a Data,
}

pub(super) struct LayerReader<'a> {
    plan: &'a mut Plan,
    tiles: Tiles,
    files: SideFiles,
    match_name: &'a mut dyn FnMut(&str) -> NameMatches,
    /// Whether only the layers that are chosen by name are read.
    must_be_chosen: bool,
    cells: usize,
    /// The lowest and the highest corner of all tile data so far, in cells.
    bounds: Option<[DVec2; 2]>,
}

impl<'a> LayerReader<'a> {
    pub(super) fn new(
        plan: &'a mut Plan,
        tiles: Tiles,
        files: SideFiles,
        match_name: &'a mut dyn FnMut(&str) -> NameMatches,
        must_be_chosen: bool,
    ) -> Self {
        Self { plan, tiles, files, match_name, must_be_chosen, cells: 0, bounds: None }
    }

    pub(super) fn add_layers(&mut self, layers: &[Layer]) -> Result<(), String> {
        layers.iter().try_for_each(|layer| self.add_layer(layer, DVec2::ZERO, NameMatches::default()))
    }

    /// The rectangle round the chunks of all layers, whether they were read or not, in cells.
    pub(super) fn chunk_bounds(&self) -> Option<[DVec2; 2]> {
        self.bounds
    }

    /// Adds a layer, which has the offset and the names of the groups above it as well as its own.
    fn add_layer(&mut self, layer: &Layer, offset: DVec2, of_groups: NameMatches) -> Result<(), String> {
        let offset = offset + DVec2::new(layer.offsetx, layer.offsety) / self.tiles.cell_pixels;
        let names = [&layer.name].into_iter().chain(Some(&layer.class).filter(|class| !class.is_empty()));
        let matches = names.map(|name| (self.match_name)(name)).fold(of_groups, NameMatches::or);
        for TileBlock { corner, size, .. } in blocks(layer) {
            let (low, high) = (corner + offset, corner + offset + DVec2::from(size.map(f64::from)));
            self.bounds = Some(self.bounds.map_or([low, high], |[min, max]| [min.min(low), max.max(high)]));
        }
        if !matches.is_ignored && (matches.is_chosen || !self.must_be_chosen) {
            let role = match matches.area_rule {
                _ if matches.is_unwalkable => Role::Wall,
                Some((_, area)) => Role::Area(area),
                None => Role::Scenery,
            };
            self.add_content(layer, offset, role).map_err(|cause| format!("layer {}: {cause}", quote(&layer.name)))?;
        }
        layer.layers.iter().try_for_each(|child| self.add_layer(child, offset, matches))
    }

    fn add_content(&mut self, layer: &Layer, offset: DVec2, role: Role) -> Result<(), String> {
        for block in blocks(layer) {
            let place = || if layer.chunks.is_empty() { String::new() } else { format!("chunk at {}: ", block.corner) };
            self.add_tiles(&block, &layer.compression, offset, role).map_err(|cause| place() + &cause)?;
        }
        let to_cells = DAffine2::from_translation(offset) * DAffine2::from_scale(self.tiles.cell_pixels.recip());
        for object in &layer.objects {
            self.add_object(object, to_cells, role).map_err(|cause| format!("object {}: {cause}", object.id))?;
        }
        Ok(())
    }

    fn add_tiles(&mut self, block: &TileBlock, compression: &str, offset: DVec2, role: Role) -> Result<(), String> {
        let ids = unpack(block.data, compression, self.count_cells(block.size)?)?;
        let (corner, columns) = (block.corner + offset, block.size[0] as usize);
        // Most collision shapes fill their cell, and cost far less as cells than as polygons.
        let mut is_filled = vec![false; ids.len()];
        for (index, &id) in ids.iter().enumerate() {
            let Some(tile) = self.tiles.get(id).filter(|tile| !tile.figures.is_empty()) else { continue };
            let (in_cell, cell) = (tile.in_cell(self.tiles.cell_pixels), [index % columns, index / columns]);
            if matches!(tile.figures, [only] if only.points.len() == 4 && only.moved(in_cell).fills_cell()) {
                is_filled[index] = true;
                continue;
            }
            let placement = DAffine2::from_translation(corner + DVec2::from(cell.map(|k| k as f64))) * in_cell;
            add_walls(self.plan, tile.figures, placement).map_err(|cause| format!("cell {cell:?}: {cause}"))?;
        }
        for (role, cells) in [(role, ids.iter().copied().map(is_tile).collect()), (Role::Wall, is_filled)] {
            if cells.contains(&true) {
                role.add(self.plan, || PlanShape::cells(corner.as_vec2(), Vec2::ONE, columns, cells))?;
            }
        }
        Ok(())
    }

    /// Counts a block's cells against the limits, and returns how many it has.
    fn count_cells(&mut self, [width, height]: [u32; 2]) -> Result<usize, String> {
        let count = u64::from(width) * u64::from(height);
        if count > MAX_TILED_LAYER_CELLS as u64 {
            return Err(format!("it has {width} by {height} cells; the limit is {MAX_TILED_LAYER_CELLS} in all"));
        }
        self.cells += count as usize;
        if self.cells > MAX_PLAN_CELLS {
            return Err(format!("the layers have more cells than the limit of {MAX_PLAN_CELLS}"));
        }
        Ok(count as usize)
    }

    fn add_object(&mut self, object: &Object, to_cells: DAffine2, role: Role) -> Result<(), String> {
        let template = self.files.template(&self.files.map_folder(), object)?;
        let instance = Instance { object, template: template.as_ref().map(|file| &file.content.object) };
        let metres_per_pixel = self.tiles.metres_per_pixel;
        let tile = match (object.gid.filter(|&id| is_tile(id)), &template) {
            (Some(id), _) => Some(self.tiles.get(id).ok_or("no tileset has its tile")?),
            (None, Some(template)) => self.tiles.of_template(template, &mut self.files)?,
            (None, None) => None,
        };
        let Some(tile) = tile else {
            let figure = if role == Role::Scenery { None } else { instance.figure(metres_per_pixel) };
            return figure.map_or(Ok(()), |figure| role.add(self.plan, || figure.to_shape(to_cells)));
        };
        let placement = to_cells * instance.placement() * tile.in_object(instance.size_or(tile.size));
        role.add(self.plan, || Figure::rectangle(tile.size).to_shape(placement))?;
        add_walls(self.plan, tile.figures, placement)
    }
}

fn blocks(layer: &Layer) -> impl Iterator<Item = TileBlock<'_>> {
    let whole =
        layer.data.iter().map(|data| TileBlock { corner: DVec2::ZERO, size: [layer.width, layer.height], data });
    whole.chain(layer.chunks.iter().map(|chunk| TileBlock {
        corner: DVec2::new(chunk.x.into(), chunk.y.into()),
        size: [chunk.width, chunk.height],
        data: &chunk.data,
    }))
}

fn add_walls(plan: &mut Plan, figures: &[Figure], placement: DAffine2) -> Result<(), String> {
    figures.iter().try_for_each(|figure| Role::Wall.add(plan, || figure.to_shape(placement)))
}
