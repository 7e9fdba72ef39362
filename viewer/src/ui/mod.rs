//! The panels round the view.

mod bake;
mod inspector;
mod shown;
mod timeline;
mod toolbox;
mod view;

use std::path::Path;

use egui::{CollapsingHeader, Context, Ui};

use crate::app::App;
use crate::document::Document;

type Section = (&'static str, fn(&mut Ui, &mut App));

/// Returns where the view is.
pub fn show(context: &Context, app: &mut App) -> egui::Rect {
    egui::SidePanel::left("side").exact_width(290.0).resizable(false).show(context, |ui| {
        egui::ScrollArea::vertical().show(ui, |ui| {
            let sections: [Section; 4] =
                [("Tool", toolbox::show), ("Show", shown::show), ("Bake", bake::show), ("File", file)];
            for (title, section) in sections {
                CollapsingHeader::new(title).default_open(true).show(ui, |ui| section(ui, app));
            }
        })
    });
    egui::TopBottomPanel::bottom("timeline").show(context, |ui| timeline::show(ui, &mut app.session));
    let view = egui::CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| view::show(ui, app)).inner;
    inspector::show(context, view, app);
    view
}

fn file(ui: &mut Ui, app: &mut App) {
    ui.text_edit_singleline(&mut app.file);
    ui.horizontal(|ui| {
        if ui.button("Save scene").clicked() {
            let saved = app.session.save(Path::new(&app.file));
            app.notice = saved.map_or_else(|error| error.to_string(), |()| format!("saved {}", app.file));
            println!("{}", app.notice);
        }
        if ui.button("Open").clicked() {
            match Document::open(Path::new(&app.file)) {
                Ok(document) => *app = App::new(document),
                Err(error) => app.notice = error.to_string(),
            }
        }
        if ui.add_enabled(app.session.can_undo(), egui::Button::new("Undo")).clicked() {
            app.session.undo();
        }
    });
    ui.label(&app.notice);
}
