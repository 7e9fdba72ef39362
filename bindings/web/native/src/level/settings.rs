//! Converts the settings of bakes.

use wayfare::{AroundSettings, BakeSettings, LeapSettings, VolumeRegion, VolumeSettings};

use crate::bridge::*;

record!(BakeSettings { radius, height, climb, slope, gap, min_island_area, tile_size, bounds, fixed_radius });
from_js!(BakeSettings: |value| Fields::read(value, |fields| {
    let usual = BakeSettings::default();
    BakeSettings::for_agent(fields.or("radius", usual.radius)?, fields.or("height", usual.height)?).with_fields(fields)
}));

record!(LeapSettings { drop_height, jump_distance, jump_height, spacing });
from_js!(LeapSettings: |value| LeapSettings::default().patched(value));

describes!(VolumeRegion { center, cell } vectors { size });
from_js!(VolumeRegion: |value| Fields::read(value, |fields| {
    Ok(VolumeRegion::new(fields.position("center")?, fields.get::<Vector>("size")?.0, fields.get("cell")?))
}));

record!(VolumeSettings { center, cell, max_radius, refine, radii, regions } vectors { size });
from_js!(VolumeSettings: |value| Fields::read(value, |fields| {
    VolumeSettings::new(fields.position("center")?, fields.get::<Vector>("size")?.0).with_fields(fields)
}));

record!(AroundSettings { radius, max_tiles, tiles_per_tick, delay_ticks, follows_agents, supplied, remembered_tiles });
from_js!(AroundSettings: |value| Fields::read(value, |fields| AroundSettings::new(fields.get("radius")?).with_fields(fields)));
