//! The text over the view: progress, errors, the query's result, the selected agent and the findings.

use egui::{Color32, Context, Rect, Ui};
use wayfare::{AgentView, Crowd};

use crate::app::App;
use crate::probe::{format_position, status};

/// The most warnings, and the most findings, that are listed.
const MAX_LINES: usize = 8;

pub fn show(context: &Context, view: Rect, app: &App) {
    let (session, mut lines) = (&app.session, Vec::new());
    lines.extend(session.error.clone().map(|error| (error, Color32::LIGHT_RED)));
    lines.push((app.answer.text.clone(), Color32::WHITE));
    if let Some(loaded) = &session.loaded {
        let crowd = loaded.playback.simulation.crowd();
        let agent = app.selected.and_then(|id| crowd.agent(id).ok());
        lines.extend(agent.map(|agent| (describe(crowd, &agent), Color32::WHITE)));
        lines.push((listed(&loaded.warnings), Color32::YELLOW));
        lines.push((listed(&loaded.findings), Color32::LIGHT_GRAY));
        if session.wants_findings && loaded.findings.is_empty() && session.progress().is_none() {
            lines.push(("the check found nothing".into(), Color32::LIGHT_GRAY));
        }
    }
    lines.retain(|line| !line.0.is_empty());
    if lines.is_empty() && session.progress().is_none() {
        return;
    }
    let content = |ui: &mut Ui| {
        ui.set_width(400.0);
        session.progress().map(|done| ui.add(egui::ProgressBar::new(done).text("Building")));
        lines.into_iter().for_each(|(text, color)| _ = ui.colored_label(color, text));
    };
    let area = egui::Area::new("inspector".into()).fixed_pos(view.min + egui::vec2(8.0, 8.0)).interactable(false);
    area.fade_in(false).show(context, |ui| egui::Frame::popup(ui.style()).show(ui, content));
}

fn listed(items: &[impl ToString]) -> String {
    let more = (items.len() > MAX_LINES).then(|| format!("and {} more", items.len() - MAX_LINES));
    items.iter().take(MAX_LINES).map(ToString::to_string).chain(more).collect::<Vec<_>>().join("\n")
}

fn describe(crowd: &Crowd, agent: &AgentView) -> String {
    let origin = crowd.world().mesh().origin();
    let speeds = [agent.preferred_velocity(), agent.desired_velocity(), agent.velocity()].map(|own| own.length());
    let mut lines = vec![
        format!("agent {} at {}", agent.id().index(), format_position(origin, agent.position())),
        format!("m/s: prefers {:.1} (grey), desires {:.1} (green), goes {:.1} (blue)", speeds[0], speeds[1], speeds[2]),
        format!("{} neighbours", crowd.neighbours(agent.id()).map_or(0, |others| others.len())),
        agent.goal().map_or("it has no move".into(), |goal| format!("moving to {}", format_position(origin, goal))),
    ];
    let way = agent.path_status().zip(agent.remaining_distance());
    lines.extend(way.map(|(path, rest)| format!("its path is {}, with {rest:.1} m to go", status(path))));
    lines.extend(agent.wait().map(|wait| format!("it waits: {wait}")));
    lines.extend((!agent.is_on_mesh()).then(|| format!("it is not on the mesh: {:?}", agent.state())));
    lines.join("\n")
}
