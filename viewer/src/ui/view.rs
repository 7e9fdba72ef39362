//! Handles the pointer and the keys over the view.

use egui::{Key, PointerButton, Pos2, Rect, Sense, Ui};
use glam::{Vec2, Vec3};

use crate::app::App;
use crate::pick::PickRay;

const MOVE_KEYS: [(Key, Vec3); 6] = [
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
    let ray = |app: &App, at: Pos2| PickRay {
        eye: app.camera.eye(),
        direction: app.camera.direction(scaled(at - rect.center())),
        ceiling: app.layers.ceiling,
    };
    let (pressed, scroll) = ui.input(|input| (input.pointer.press_origin(), input.raw_scroll_delta.y));
    if let Some(at) = pressed.filter(|_| response.drag_started_by(PointerButton::Primary)) {
        app.start_drag(ray(app, at));
    }
    if let Some(at) = response.interact_pointer_pos() {
        let drag = scaled(response.drag_delta());
        if response.clicked() {
            app.click(ray(app, at));
        } else if !response.dragged_by(PointerButton::Primary) {
            app.camera.pan(drag);
        } else if drag != Vec2::ZERO && !app.drag_to(ray(app, at)) {
            app.camera.turn(drag);
        }
    }
    if !response.dragged() {
        app.end_drag();
    }
    if let Some(at) = response.hover_pos().filter(|_| scroll != 0.0) {
        app.camera.zoom((-scroll * 0.004).exp(), app.ground(ray(app, at)));
    }
    if !ui.ctx().wants_keyboard_input() {
        ui.input(|input| keys(input, app));
    }
    rect
}

fn keys(input: &egui::InputState, app: &mut App) {
    let way = MOVE_KEYS.iter().filter(|way| input.key_down(way.0)).map(|way| way.1).sum();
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
