//! A viewer for Wayfare's meshes, queries and crowds.
//!
//! Tools edit the scene's text (`document`). The `loader` builds that text into a simulation on another thread,
//! `layers` turns the result into drawings, and `render` shows them.

mod app;
mod camera;
mod document;
mod layers;
mod loader;
mod pick;
mod playback;
mod probe;
mod render;
mod session;
mod tactics;
mod tools;
mod ui;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use wayfare_formats::escape_controls;

use app::App;
use document::Document;
use window::Window;

/// Look at a level's navmesh, try paths on it, and run crowds.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// A level, a scene or a .nav file [default: the built-in castle]
    file: Option<PathBuf>,
    /// Let a glTF file's buffers lie anywhere in this folder, as well as in the file's own
    #[arg(long, value_name = "FOLDER")]
    buffer_folder: Option<PathBuf>,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let mut document = match args.file.map_or_else(|| Ok(Document::castle()), |file| Document::open(&file)) {
        Ok(document) => document,
        Err(error) => {
            eprintln!("error: {}", escape_controls(&error.to_string()));
            return ExitCode::FAILURE;
        }
    };
    document.buffer_folder = args.buffer_folder;
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none() {
        eprintln!("error: there is no display; `wayfare export` draws a picture without one");
        return ExitCode::FAILURE;
    }
    let conf = miniquad::conf::Conf {
        window_title: "Wayfare".into(),
        window_width: 1400,
        window_height: 900,
        high_dpi: true,
        sample_count: 4,
        ..Default::default()
    };
    miniquad::start(conf, || Box::new(Window::new(App::new(document))));
    ExitCode::SUCCESS
}
