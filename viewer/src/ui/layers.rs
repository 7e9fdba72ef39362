//! The panel that chooses the layers, the heights at which they are cut, and the camera's mode.

use std::ops::RangeInclusive;

use egui::{Slider, Ui};

use crate::app::App;
use crate::camera::Camera;
use crate::layers::{Layer, NAMES};

/// How far the sliders reach above the level, in metres.
const HEADROOM: f32 = 3.0;

pub fn show(ui: &mut Ui, app: &mut App) {
    egui::Grid::new("layers").show(ui, |ui| {
        for row in NAMES.chunks(2) {
            row.iter().for_each(|&(layer, name)| _ = ui.checkbox(app.layers.switch(layer), name));
            ui.end_row();
        }
    });
    if app.session.wants_findings != app.layers.shows(Layer::Findings) {
        app.session.wants_findings ^= true;
        app.session.rebuild();
    }
    let Some(baked) = app.session.loaded.as_ref().map(|loaded| &loaded.baked) else { return };
    let (low, high, zero) = (baked.bounds.0.y, baked.bounds.1.y + HEADROOM, baked.ground.origin().y);
    let mut ceiling = app.layers.ceiling.min(high);
    if ui.add(slider(&mut ceiling, low..=high, zero).text("Hide above")).changed() {
        app.layers.ceiling = if ceiling < high - 0.05 { ceiling } else { f32::INFINITY };
    }
    if app.layers.shows(Layer::Octree) {
        ui.add(slider(&mut app.layers.slice, low..=high, zero).text("Free leaves at"));
    }
    ui.horizontal(|ui| {
        ui.selectable_value(&mut app.camera.flies, false, "Orbit");
        ui.selectable_value(&mut app.camera.flies, true, "Fly");
        if ui.button("Frame all").clicked() {
            app.camera = Camera::framing(baked.bounds);
        }
    });
    ui.weak("Drag turns, right drag pans, the wheel zooms, and W A S D Q E move.");
    if baked.stage.agent_types.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            for (kind, name) in baked.stage.world.agent_types().zip(&baked.stage.agent_types) {
                ui.selectable_value(&mut app.layers.agent_type, kind, name);
            }
        });
    }
}

/// Makes a slider for a local height. It displays the level's own coordinates, by adding the origin's height `zero`.
fn slider(height: &mut f32, range: RangeInclusive<f32>, zero: f64) -> Slider<'_> {
    let slider = Slider::new(height, range).custom_formatter(move |height, _| format!("{:.1}", height + zero));
    slider.custom_parser(move |text| text.parse().ok().map(|height: f64| height - zero))
}
