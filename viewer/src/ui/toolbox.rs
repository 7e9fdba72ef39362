//! The panel with the tools and their options.

use egui::{DragValue, Slider, Ui};

use crate::app::App;
use crate::probe::QueryKind;
use crate::tactics::{TACTICS, Tactic, TacticOptions};
use crate::tools::{TOOLS, Tool, ToolOptions};

pub fn show(ui: &mut Ui, app: &mut App) {
    egui::Grid::new("tools").show(ui, |ui| {
        for row in TOOLS.chunks(4) {
            for &(tool, name, _) in row {
                if ui.selectable_label(app.tool() == tool, name).clicked() {
                    app.set_tool(tool);
                }
            }
            ui.end_row();
        }
    });
    // A steady height keeps the sections below in their places.
    ui.scope(|ui| {
        ui.set_min_height(104.0);
        ui.separator();
        ui.label(TOOLS.iter().find(|tool| tool.0 == app.tool()).map_or("", |tool| tool.2));
        let tactic = app.options.tactics.tactic;
        if options(ui, app.tool(), &mut app.options) {
            app.run_query();
        }
        if app.options.tactics.tactic != tactic {
            app.set_tool(Tool::Tactics);
        }
    });
}

/// Returns whether the answer to the clicks may have changed.
fn options(ui: &mut Ui, tool: Tool, options: &mut ToolOptions) -> bool {
    match tool {
        Tool::Query(QueryKind::Path) => return path(ui, options),
        Tool::Query(QueryKind::Flight) => return flier(ui, options),
        Tool::Tactics => return tactics(ui, &mut options.tactics),
        Tool::Obstacle => {
            ui.horizontal(|ui| {
                ui.label("Size");
                for side in options.size.as_mut() {
                    ui.add(DragValue::new(side).range(0.1..=100.0).speed(0.05));
                }
            });
        }
        Tool::Link => _ = ui.checkbox(&mut options.is_two_way, "Both ways"),
        Tool::Area => {
            ui.text_edit_singleline(&mut options.area);
            ui.add(Slider::new(&mut options.cost, 0.1..=50.0).logarithmic(true).text("Cost"));
        }
        Tool::Spawn => {
            ui.horizontal(|ui| {
                ui.add(Slider::new(&mut options.count, 1..=10_000).logarithmic(true));
                ui.checkbox(&mut options.flies, "Fliers");
            });
            return options.flies && flier(ui, options);
        }
        _ => {}
    }
    false
}

fn path(ui: &mut Ui, options: &mut ToolOptions) -> bool {
    let boxes = ui.horizontal(|ui| {
        ui.checkbox(&mut options.is_exact, "Exact") | ui.checkbox(&mut options.is_smooth, "Round corners")
    });
    (boxes.inner | ui.add(Slider::new(&mut options.clearance, 0.0..=3.0).text("Clearance"))).changed()
}

fn flier(ui: &mut Ui, options: &mut ToolOptions) -> bool {
    let altitude = ui.add(Slider::new(&mut options.altitude, 0.0..=30.0).text("Above the click"));
    (altitude | ui.add(Slider::new(&mut options.flier_radius, 0.0..=4.0).text("Radius"))).changed()
}

fn tactics(ui: &mut Ui, options: &mut TacticOptions) -> bool {
    ui.horizontal_wrapped(|ui| {
        for (tactic, name, _) in TACTICS {
            ui.selectable_value(&mut options.tactic, tactic, name);
        }
    });
    ui.label(TACTICS.iter().find(|tactic| tactic.0 == options.tactic).map_or("", |tactic| tactic.2));
    let within = Slider::new(&mut options.within, 1.0..=200.0).logarithmic(true).text("Within");
    let eye = Slider::new(&mut options.eye, 0.1..=5.0).text("Eye height");
    let sliders = match options.tactic {
        Tactic::Range | Tactic::Flee => vec![within],
        Tactic::Candidates => vec![within, Slider::new(&mut options.spacing, 0.5..=10.0).text("Spacing")],
        Tactic::Costs => Vec::new(),
        Tactic::Sight => vec![eye],
        Tactic::Cover => vec![within, eye],
        Tactic::Danger => vec![
            Slider::new(&mut options.danger_radius, 0.5..=30.0).text("Radius"),
            Slider::new(&mut options.danger_factor, 1.0..=100.0).logarithmic(true).text("Cost"),
        ],
    };
    sliders.into_iter().fold(false, |is_changed, slider| is_changed | ui.add(slider).changed())
}
