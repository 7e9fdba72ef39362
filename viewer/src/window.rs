//! Joins the window's events, the panels and the renderer.

use std::collections::VecDeque;
use std::time::Duration;

use egui_miniquad::EguiMq;
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, RenderingBackend};

use crate::app::App;
use crate::render::Renderer;
use crate::ui;

/// How long the viewer sleeps between frames while nothing is happening, so that it leaves the processor idle.
const IDLE_SLEEP: Duration = Duration::from_millis(60);

enum PointerEvent {
    Moved,
    Down(MouseButton),
    Up(MouseButton),
}

pub struct Window {
    gpu: Box<dyn RenderingBackend>,
    egui: EguiMq,
    renderer: Renderer,
    app: App,
    /// Pointer events with their positions. A frame takes only one press or release, so that a slow machine loses none.
    pointer: VecDeque<(PointerEvent, f32, f32)>,
}

impl Window {
    pub fn new(app: App) -> Self {
        let mut gpu = miniquad::window::new_rendering_backend();
        let egui = EguiMq::new(&mut *gpu);
        // A slow frame must not turn a click into a drag.
        egui.egui_ctx().options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        Self { egui, renderer: Renderer::new(&mut *gpu), gpu, app, pointer: VecDeque::new() }
    }
}

impl EventHandler for Window {
    fn update(&mut self) {
        let session = &self.app.session;
        let is_touched = self
            .egui
            .egui_ctx()
            .input(|input| input.pointer.time_since_last_movement() < 2.0 || !input.keys_down.is_empty());
        if !is_touched && self.pointer.is_empty() && !session.is_playing && session.progress().is_none() {
            std::thread::sleep(IDLE_SLEEP);
        }
        while let Some((event, x, y)) = self.pointer.pop_front() {
            match event {
                PointerEvent::Moved => self.egui.mouse_motion_event(x, y),
                PointerEvent::Down(button) => return self.egui.mouse_button_down_event(button, x, y),
                PointerEvent::Up(button) => return self.egui.mouse_button_up_event(button, x, y),
            }
        }
    }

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
        self.pointer.push_back((PointerEvent::Moved, x, y));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        // Systems disagree on the size of a notch.
        self.egui.mouse_wheel_event(x.clamp(-1.0, 1.0), y.clamp(-1.0, 1.0));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.pointer.push_back((PointerEvent::Down(button), x, y));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.pointer.push_back((PointerEvent::Up(button), x, y));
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
