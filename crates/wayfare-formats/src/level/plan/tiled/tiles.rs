//! Finds the tile that an id stands for, its collision shapes, and where Tiled draws it in a cell or as an object.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DAffine2, DMat2, DVec2};
use wayfare::limits::MAX_PLAN_POINTS;

use super::figure::{Figure, Instance};
use super::files::{Located, SideFiles};
use super::schema::{Template, Tile, Tileset};
use crate::text::quote;

/// The bits of an id that flip its tile. The fourth flag is for hexagonal maps, and means nothing here.
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
const FLAGS: u32 = 0xf << 28;

/// Whether an id stands for a tile, and not for an empty cell.
pub(super) fn is_tile(id: u32) -> bool {
    id & !FLAGS != 0
}

/// A tileset, with the collision shapes of its tiles worked out.
struct TileShapes {
    file: Rc<Located<Tileset>>,
    /// The size and the collision shapes of each tile that the tileset lists, in pixels.
    tiles: BTreeMap<u32, (DVec2, Vec<Figure>)>,
}

/// The tilesets of a map, and those of its templates.
pub(super) struct Tiles {
    pub(super) cell_pixels: DVec2,
    pub(super) metres_per_pixel: f64,
    tilesets: Vec<TileShapes>,
    /// The index in `tilesets` for each first id of the map.
    by_first_id: BTreeMap<u32, usize>,
    /// The index in `tilesets` for the address of each file's content, which is only ever looked up.
    by_address: BTreeMap<*const Located<Tileset>, usize>,
    points: usize,
}

/// One tile, flipped as its id says.
pub(super) struct PlacedTile<'a> {
    tileset: &'a Tileset,
    pub(super) size: DVec2,
    /// The collision shapes, in the pixels of the tile's image.
    pub(super) figures: &'a [Figure],
    flags: u32,
}

impl Tiles {
    pub(super) fn new(
        tilesets: Vec<Tileset>,
        cell_pixels: DVec2,
        metres_per_pixel: f64,
        files: &mut SideFiles,
    ) -> Result<Self, String> {
        let (by_first_id, by_address) = Default::default();
        let mut tiles =
            Self { cell_pixels, metres_per_pixel, tilesets: Vec::new(), by_first_id, by_address, points: 0 };
        for tileset in tilesets {
            let (first_id, folder) = (tileset.firstgid, files.map_folder());
            let file = match &tileset.source {
                Some(name) => files.tileset(&folder, name)?,
                None => Rc::new(Located { content: tileset, folder }),
            };
            let index = tiles.index_of(file, files)?;
            tiles.by_first_id.insert(first_id, index);
        }
        Ok(tiles)
    }

    /// The tile of an id of the map; `None` for an empty cell, or if no tileset has the id.
    pub(super) fn get(&self, id: u32) -> Option<PlacedTile<'_>> {
        let (first_id, &index) = self.by_first_id.range(..=id & !FLAGS).next_back().filter(|_| is_tile(id))?;
        Some(self.tile(index, id - first_id))
    }

    /// The tile of a template, whose id counts from the template's own tileset.
    pub(super) fn of_template(
        &mut self,
        template: &Located<Template>,
        files: &mut SideFiles,
    ) -> Result<Option<PlacedTile<'_>>, String> {
        let Template { tileset: Some(Tileset { firstgid, source: Some(name), .. }), object } = &template.content else {
            return Ok(None);
        };
        let Some(id) = object.gid.filter(|id| id & !FLAGS >= *firstgid) else { return Ok(None) };
        let index = self.index_of(files.tileset(&template.folder, name)?, files)?;
        Ok(Some(self.tile(index, id - firstgid)))
    }

    fn tile(&self, index: usize, local_id: u32) -> PlacedTile<'_> {
        let TileShapes { file, tiles } = &self.tilesets[index];
        let (size, figures) = match tiles.get(&(local_id & !FLAGS)) {
            Some((size, figures)) => (*size, &figures[..]),
            None => (self.size_of(&Tile::default(), &file.content), &[][..]),
        };
        PlacedTile { tileset: &file.content, size, figures, flags: local_id & FLAGS }
    }

    /// Returns a tileset's index, after working out its shapes if it is new.
    fn index_of(&mut self, file: Rc<Located<Tileset>>, files: &mut SideFiles) -> Result<usize, String> {
        if let Some(&index) = self.by_address.get(&Rc::as_ptr(&file)) {
            return Ok(index);
        }
        let mut tiles = BTreeMap::new();
        for tile in &file.content.tiles {
            let refuse = |cause| format!("tile {} of the tileset {}: {cause}", tile.id, quote(&file.content.name));
            let figures = self.figures_of(tile, &file, files).map_err(refuse)?;
            tiles.insert(tile.id, (self.size_of(tile, &file.content), figures));
        }
        self.by_address.insert(Rc::as_ptr(&file), self.tilesets.len());
        self.tilesets.push(TileShapes { file, tiles });
        Ok(self.tilesets.len() - 1)
    }

    fn size_of(&self, tile: &Tile, tileset: &Tileset) -> DVec2 {
        let stated = DVec2::new(
            tile.width.or(tile.imagewidth).unwrap_or(tileset.tilewidth),
            tile.height.or(tile.imageheight).unwrap_or(tileset.tileheight),
        );
        DVec2::select(stated.cmpgt(DVec2::ZERO), stated, self.cell_pixels)
    }

    fn figures_of(
        &mut self,
        tile: &Tile,
        file: &Located<Tileset>,
        files: &mut SideFiles,
    ) -> Result<Vec<Figure>, String> {
        let mut figures = Vec::new();
        for object in &tile.objectgroup.objects {
            let template = files.template(&file.folder, object)?;
            let instance = Instance { object, template: template.as_ref().map(|file| &file.content.object) };
            let Some(figure) = instance.figure(self.metres_per_pixel) else { continue };
            self.points += figure.points.len();
            if self.points > MAX_PLAN_POINTS {
                return Err(format!("the collision shapes have more points than the limit of {MAX_PLAN_POINTS}"));
            }
            figures.push(figure);
        }
        Ok(figures)
    }
}

impl PlacedTile<'_> {
    /// The transform from the tile's image to cells, for a tile in the cell at zero. Tiled puts the image's bottom left
    /// corner on the cell's.
    pub(super) fn in_cell(&self, cell_pixels: DVec2) -> DAffine2 {
        let size = if self.tileset.tilerendersize == "grid" { cell_pixels } else { self.size };
        let height = if self.flags & FLIP_DIAGONAL == 0 { size.y } else { size.x };
        let corner = DAffine2::from_translation(DVec2::new(0.0, cell_pixels.y - height));
        DAffine2::from_scale(cell_pixels.recip()) * corner * self.drawn_at(size)
    }

    /// The transform from the tile's image to the pixels of an object of this size, whose anchor is at zero.
    pub(super) fn in_object(&self, size: DVec2) -> DAffine2 {
        let anchor = match self.tileset.objectalignment.as_str() {
            "topleft" => [0.0, 0.0],
            "top" => [0.5, 0.0],
            "topright" => [1.0, 0.0],
            "left" => [0.0, 0.5],
            "center" => [0.5, 0.5],
            "right" => [1.0, 0.5],
            "bottom" => [0.5, 1.0],
            "bottomright" => [1.0, 1.0],
            _ => [0.0, 1.0],
        };
        DAffine2::from_translation(-size * DVec2::from(anchor)) * self.drawn_at(size)
    }

    /// The transform that stretches the image to `size`, flips it in place, and moves it by the tileset's offset.
    fn drawn_at(&self, size: DVec2) -> DAffine2 {
        let mut scale = size / self.size;
        if self.tileset.fillmode == "preserve-aspect-fit" {
            scale = DVec2::splat(scale.min_element());
        }
        let sign = |flag: u32| if self.flags & flag == 0 { 1.0 } else { -1.0 };
        let swap = if self.flags & FLIP_DIAGONAL == 0 { DMat2::IDENTITY } else { DMat2::from_cols(DVec2::Y, DVec2::X) };
        let matrix = DMat2::from_diagonal(DVec2::new(sign(FLIP_X), sign(FLIP_Y))) * swap * DMat2::from_diagonal(scale);
        let offset = DVec2::new(self.tileset.tileoffset.x, self.tileset.tileoffset.y) * scale;
        DAffine2::from_mat2_translation(matrix, swap * size / 2.0 + offset - matrix * self.size / 2.0)
    }
}
