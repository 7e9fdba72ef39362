//! The pointer and the keys, over the view.

use egui::{Key, PointerButton, Pos2, Rect, Sense, Ui};
use glam::{Vec2, Vec3};

use crate::app::App;
use crate::pick::Sight;

const WAYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::Q, Vec3::NEG_Y),
    (Key::E, Vec3::Y),
];

pub fn show(ui: &mut Ui, app: &mut App) -> Rect {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    let scaled = |offset: egui::Vec2| Vec2::new(offset.x, offset.y) / rect.height().max(1.0);
    let sight = |app: &App, at: Pos2| Sight {
        eye: app.camera.eye(),
        direction: app.camera.direction(scaled(at - rect.center())),
        ceiling: app.layers.ceiling,
    };
    let (pressed, scroll) = ui.input(|input| (input.pointer.press_origin(), input.raw_scroll_delta.y));
    if let Some(at) = pressed.filter(|_| response.drag_started_by(PointerButton::Primary)) {
        app.grab(sight(app, at));
    }
    if let Some(at) = response.interact_pointer_pos() {
        let drag = scaled(response.drag_delta());
        if response.clicked() {
            app.click(sight(app, at));
        } else if !response.dragged_by(PointerButton::Primary) {
            app.camera.pan(drag);
        } else if drag != Vec2::ZERO && !app.carry(sight(app, at)) {
            app.camera.turn(drag);
        }
    }
    if !response.dragged() {
        app.release();
    }
    if let Some(at) = response.hover_pos().filter(|_| scroll != 0.0) {
        app.camera.zoom((-scroll * 0.004).exp(), app.ground(sight(app, at)));
    }
    if !ui.ctx().wants_keyboard_input() {
        ui.input(|input| keys(input, app));
    }
    rect
}

fn keys(input: &egui::InputState, app: &mut App) {
    let way = WAYS.iter().filter(|way| input.key_down(way.0)).map(|way| way.1).sum();
    app.camera.travel(way, input.unstable_dt.min(0.1));
    app.session.is_playing ^= input.key_pressed(Key::Space);
    if input.key_pressed(Key::Escape) {
        app.selected = None;
        app.set_tool(app.tool());
    }
    if input.modifiers.command && input.key_pressed(Key::Z) {
        app.session.undo();
    }
}
