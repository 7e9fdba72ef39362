//! Joins the window's events, the panels and the renderer.

use egui_miniquad::EguiMq;
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, RenderingBackend};

use crate::app::App;
use crate::render::Renderer;
use crate::ui;

pub struct Window {
    gpu: Box<dyn RenderingBackend>,
    egui: EguiMq,
    renderer: Renderer,
    app: App,
}

impl Window {
    pub fn new(app: App) -> Self {
        let mut gpu = miniquad::window::new_rendering_backend();
        Self { egui: EguiMq::new(&mut *gpu), renderer: Renderer::new(&mut *gpu), gpu, app }
    }
}

impl EventHandler for Window {
    fn update(&mut self) {}

    fn draw(&mut self) {
        let (gpu, app, mut view) = (&mut *self.gpu, &mut self.app, egui::Rect::ZERO);
        self.egui.run(gpu, |_, context| {
            app.update(context.input(|input| input.unstable_dt));
            view = ui::show(context, app) * context.pixels_per_point();
        });
        for (slot, drawing) in app.fresh_drawings() {
            self.renderer.upload(gpu, slot as usize, &drawing);
        }
        self.renderer.draw(gpu, &app.camera, view, app.layers.ceiling);
        self.egui.draw(gpu);
        gpu.commit_frame();
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.egui.mouse_motion_event(x, y);
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        // Systems disagree on the size of a notch.
        self.egui.mouse_wheel_event(x.clamp(-1.0, 1.0), y.clamp(-1.0, 1.0));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.egui.mouse_button_down_event(button, x, y);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.egui.mouse_button_up_event(button, x, y);
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        self.egui.char_event(character);
    }

    fn key_down_event(&mut self, key: KeyCode, mods: KeyMods, _: bool) {
        self.egui.key_down_event(key, mods);
    }

    fn key_up_event(&mut self, key: KeyCode, mods: KeyMods) {
        self.egui.key_up_event(key, mods);
    }
}
