//! The panel with the bake's settings.

use std::ops::RangeInclusive;

use egui::{Slider, Ui};
use wayfare::{BakeSettings, DVec3};
use wayfare_formats::to_world;

use crate::app::App;
use crate::document::number;
use crate::session::Session;

/// How much air a new volume has above the level, in metres.
const SKY: f64 = 10.0;

pub fn show(ui: &mut Ui, app: &mut App) {
    let session = &mut app.session;
    let baked = session.loaded.as_ref().map(|loaded| loaded.baked.clone());
    if let Some(loaded) = &session.loaded {
        let mesh = loaded.playback.simulation.crowd().world().mesh();
        ui.label(format!(
            "polygons: {}, islands: {}, {:.0} m²",
            mesh.polygon_count(),
            mesh.island_count(),
            mesh.walkable_area()
        ));
    }
    if baked.as_ref().is_some_and(|baked| baked.stage.level.is_none()) {
        ui.weak("A .nav file is baked already.");
        return;
    }
    let now = baked.as_ref().and_then(|baked| baked.stage.world.mesh().settings().cloned());
    let now: BakeSettings = now.unwrap_or_default();
    let settings = [
        ("radius", now.radius, 0.1..=3.0),
        ("height", now.height, 0.3..=6.0),
        ("climb", now.climb, 0.0..=2.0),
        ("slope", now.slope, 5.0..=70.0),
        ("drop_height", 0.0, 0.0..=10.0),
        ("jump_distance", 0.0, 0.0..=10.0),
    ];
    settings.into_iter().for_each(|(key, default, range)| setting(ui, session, ("bake", key), default, range));
    let Some(baked) = baked else { return };
    if let Some(volume) = baked.stage.world.volume().map(|volume| volume.settings()) {
        setting(ui, session, ("volume", "cell"), volume.cell, 0.125..=8.0);
        setting(ui, session, ("volume", "max_radius"), volume.max_radius, 0.0..=4.0);
    } else if ui.button("Bake for flight too").clicked() {
        let [min, max] = [baked.bounds.0, baked.bounds.1].map(|corner| to_world(baked.ground.origin(), corner));
        let max = max + DVec3::Y * SKY;
        session.edit(|document| document.set_volume(min.midpoint(max), max - min));
    }
}

fn setting(ui: &mut Ui, session: &mut Session, (table, key): (&str, &str), default: f32, range: RangeInclusive<f32>) {
    let written = session.document.setting(table, key);
    let written = written.and_then(|value| value.as_float().or(value.as_integer().map(|whole| whole as f64)));
    let mut value = written.map_or(default, |value| value as f32);
    let response = ui.add(Slider::new(&mut value, range).clamping(egui::SliderClamping::Never).text(key));
    if response.drag_started() || (response.changed() && !response.dragged()) {
        session.push_undo();
    }
    if response.changed() {
        session.document.set(table, key, number(value));
        session.rebuild();
    }
}
