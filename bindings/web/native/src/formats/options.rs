//! Converts the options of the readers.

use wayfare::DVec3;
use wayfare_formats::{AreaRule, BakeOptions, ReadOptions, Up};

use crate::bridge::*;

names!(Up { Y, Z });
describes!(AreaRule { pattern, area });
from_js!(AreaRule: |value| Fields::read(value, |fields| {
    Ok(AreaRule::new(fields.get::<String>("pattern")?, fields.get::<String>("area")?))
}));

patches!(ReadOptions {
    scale,
    up,
    areas,
    ignore,
    only,
    unwalkable,
    two_sided,
    buffer_folder,
    gltf_scene,
    heightmap,
    mask,
    cell
});
from_js!(ReadOptions: |value| ReadOptions::default().patched(value));

record!(BakeOptions {
    radius,
    height,
    climb,
    slope,
    gap,
    min_island_area,
    tile_size,
    bounds,
    fixed_radius,
    around_agents,
    drop_height,
    jump_distance,
    jump_height,
    link_spacing,
    scale,
    up,
    areas,
    ignore,
    only,
    unwalkable,
    two_sided,
    buffer_folder,
    gltf_scene,
    heightmap,
    mask,
    cell
});
from_js!(BakeOptions: |value| Fields::read(value, |fields| {
    let mut options = BakeOptions::default().with_fields(fields)?;
    options.keep_from = fields.get_with("keep_from", |points| Option::from_js(points)?.map_or(Ok(Vec::<DVec3>::new()), precise_points))?;
    Ok(options)
}));

/// Returns options as the plain data that they are read from.
pub fn pack(options: &BakeOptions) -> Record {
    options.describe().with("keep_from", &options.keep_from)
}
