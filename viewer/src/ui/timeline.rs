//! The playback controls, and the plot of what each tick cost.

use std::time::Duration;

use egui::{Align2, Color32, FontId, Sense, Shape, Ui, pos2};
use wayfare::StepStats;

use crate::session::Session;

/// How many ticks the plot shows.
const WINDOW: usize = 600;

/// The width of the plot's legend, in points.
const LEGEND: f32 = 110.0;

type Series = (&'static str, Color32, fn(&StepStats) -> Duration);

const SERIES: [Series; 2] = [
    ("search", Color32::from_rgb(255, 170, 60), |stats| stats.search_time),
    ("agents", Color32::from_rgb(110, 180, 255), |stats| stats.agent_time),
];

pub fn show(ui: &mut Ui, session: &mut Session) {
    let Some(playback) = session.loaded.as_ref().map(|loaded| &loaded.playback) else { return };
    let (position, rate) = (&mut session.position, playback.simulation.tick_rate());
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let verb = if session.is_playing { "Pause" } else { "Play" };
        session.is_playing ^= ui.add_sized([48.0, 18.0], egui::Button::new(verb)).clicked();
        for (name, tick) in [("Step", position.floor() + 1.0), ("Back", position.floor() - 1.0), ("Rewind", 0.0)] {
            if ui.button(name).clicked() {
                (*position, session.is_playing) = (tick.max(0.0), false);
            }
        }
        ui.spacing_mut().slider_width = (ui.available_width() - 80.0).max(20.0);
        let end = position.max(playback.simulation.ticks().max(playback.stats.len() as u64) as f64);
        ui.add(egui::Slider::new(position, 0.0..=end).show_value(false).smart_aim(false));
        ui.label(format!("{:.2} s", playback.tick() as f64 / rate));
    });
    let tick = (playback.tick() as usize).min(playback.stats.len());
    plot(ui, &playback.stats[tick.saturating_sub(WINDOW)..tick]);
}

fn plot(ui: &mut Ui, ticks: &[StepStats]) {
    let (response, painter) = ui.allocate_painter(egui::vec2(ui.available_width(), 56.0), Sense::hover());
    let (rect, font) = (response.rect.shrink2(egui::vec2(4.0, 0.0)), FontId::proportional(12.0));
    painter.rect_filled(response.rect, 2.0, ui.visuals().extreme_bg_color);
    let worst = ticks.iter().flat_map(|stats| SERIES.map(|series| series.2(stats))).max().unwrap_or_default();
    let top = worst.max(Duration::from_micros(10));
    painter.text(rect.right_top(), Align2::RIGHT_TOP, format!("top: {top:.1?} a tick"), font.clone(), Color32::GRAY);
    for (row, (name, color, time)) in SERIES.into_iter().enumerate() {
        let point = |(tick, stats)| {
            let x = rect.left() + (rect.width() - LEGEND) * tick as f32 / WINDOW as f32;
            pos2(x, rect.bottom() - 2.0 - (rect.height() - 4.0) * time(stats).div_duration_f32(top))
        };
        painter.add(Shape::line(ticks.iter().enumerate().map(point).collect(), (1.0, color)));
        let label = format!("{name} {:.1?}", ticks.last().map(time).unwrap_or_default());
        let corner = rect.right_top() + egui::vec2(0.0, 16.0 + 14.0 * row as f32);
        painter.text(corner, Align2::RIGHT_TOP, label, font.clone(), color);
    }
}
