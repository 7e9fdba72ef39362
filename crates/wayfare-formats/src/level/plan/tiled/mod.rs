//! Reads maps of the Tiled editor, in XML and in JSON.
//!
//! `schema` holds the parts of a map that bear on walking. JSON is parsed straight into it, and `xml` converts a tree
//! of `element`s. `files` opens tilesets and templates, and `tiles` finds the collision shapes of each tile. `layers`
//! then adds each layer to the plan: `data` unpacks its tiles, and `figure` gives its objects their outlines.

mod data;
mod element;
mod figure;
mod files;
mod layers;
mod schema;
mod tiles;
mod xml;

use std::path::Path;

use glam::DVec2;
use wayfare::Plan;

use self::files::{SideFiles, parse};
use self::layers::LayerReader;
use self::schema::Map;
use self::tiles::Tiles;
use super::{NameMatches, add_floor};
use crate::error::ParseError;
use crate::level::options::ReadOptions;
use crate::text::quote;

pub(super) fn read(
    bytes: &[u8],
    path: &Path,
    options: &ReadOptions,
    match_name: &mut dyn FnMut(&str) -> NameMatches,
    plan: &mut Plan,
) -> Result<(), ParseError> {
    let mut files = SideFiles::new(path, bytes.len(), options.buffer_folder.as_deref())?;
    let Map { orientation, width, height, tilewidth, tileheight, infinite, tilesets, layers } = parse(bytes)?;
    match orientation.as_str() {
        "orthogonal" => {}
        "" => return Err("it is not a Tiled map, since it states no orientation".into()),
        other => return Err(format!("its orientation is {}; only orthogonal maps are read", quote(other)).into()),
    }
    let cell_pixels = DVec2::new(tilewidth, tileheight);
    if !cell_pixels.cmpge(DVec2::ONE).all() {
        return Err(format!("tilewidth and tileheight must be at least 1, not {tilewidth} and {tileheight}").into());
    }
    let metres_per_pixel = options.cell.unwrap_or(1.0) / cell_pixels.min_element();
    let tiles = Tiles::new(tilesets, cell_pixels, metres_per_pixel, &mut files)?;
    let mut reader = LayerReader::new(plan, tiles, files, match_name, !options.only.is_empty());
    reader.add_layers(&layers)?;
    let stated = [DVec2::ZERO, DVec2::new(width.into(), height.into())];
    let [low, high] = reader.chunk_bounds().filter(|_| infinite).unwrap_or(stated);
    if !low.cmplt(high).all() {
        return Err(format!("width and height must be at least 1, not {width} and {height}").into());
    }
    Ok(add_floor(plan, low.as_vec2(), high.as_vec2())?)
}
