//! The panels round the view.

mod bake;
mod inspector;
mod layers;
mod timeline;
mod toolbox;
mod view;

use std::path::Path;

use egui::{CollapsingHeader, Context, Ui};
use wayfare_formats::escape_controls;

use crate::app::App;
use crate::document::is_scene;

type Section = (&'static str, fn(&mut Ui, &mut App));

/// Shows all panels, and returns the rectangle that is left for the view.
pub fn show(context: &Context, app: &mut App) -> egui::Rect {
    egui::SidePanel::left("side").exact_width(290.0).resizable(false).show(context, |ui| {
        egui::ScrollArea::vertical().show(ui, |ui| {
            let sections: [Section; 4] =
                [("Tool", toolbox::show), ("Show", layers::show), ("Bake", bake::show), ("File", file)];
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
            save(app, false);
        }
        if ui.button("Open").clicked() {
            match app.session.document.open_next(Path::new(&app.file)) {
                Ok(document) => *app = App::new(document),
                Err(error) => app.notice = error.to_string(),
            }
        }
        if ui.add_enabled(app.session.can_undo(), egui::Button::new("Undo")).clicked() {
            app.session.undo();
        }
    });
    ui.label(&app.notice);
    if app.refused.as_ref() == Some(&app.file) && ui.button("Replace it").clicked() {
        save(app, true);
    }
}

fn save(app: &mut App, is_confirmed: bool) {
    let path = Path::new(&app.file);
    app.refused = (!is_confirmed && is_scene(path) && !app.session.may_replace(path)).then(|| app.file.clone());
    app.notice = match app.refused {
        Some(_) => format!("{} holds other work, and was not replaced", app.file),
        None => app.session.save(path).map_or_else(|error| error.to_string(), |()| format!("saved {}", app.file)),
    };
    println!("{}", escape_controls(&app.notice));
}
