//! Wayfare knows its own files until a byte of them changes, and their stamps leave them valid.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use wayfare::Drawing;
use wayfare_formats::{Export, Recorder, Recording, Scene, Simulation, is_replaceable, write_scene, write_world};

use crate::support::*;

const SCENE: &str = "seconds = 1\n[[agent]]\nat = [0, 0, 0]\ngoal = [1, 0, 0]";

/// One file of each kind, with the stem `out`.
fn write_all(folder: &Folder, scene_text: &str) -> Vec<PathBuf> {
    let (scene, stage) = stage_at(0.0, scene_text).unwrap();
    let path = |kind: &str| folder.0.path().join("out").with_extension(kind);
    let (mut drawing, mut recording) = (Drawing::new(stage.world.mesh().origin()), Recording::default());
    recording.picture.size = 16;
    drawing.add_level(stage.level.as_ref().unwrap());
    ["obj", "glb", "svg", "png"].iter().try_for_each(|kind| drawing.save(path(kind), &recording.picture)).unwrap();
    write_world(path("nav"), &stage.world).unwrap();
    write_scene(path("toml"), "level = 'castle'").unwrap();
    [recording.trace, recording.events, recording.gif] = ["csv", "jsonl", "gif"].map(|kind| Some(path(kind)));
    let mut simulation = Simulation::new(&scene, stage).unwrap();
    let mut recorder = Recorder::new(&simulation, &recording).unwrap();
    while !simulation.is_finished() {
        simulation.step().unwrap();
        recorder.record(&simulation).unwrap();
    }
    recorder.finish().unwrap();
    fs::read_dir(&folder.0).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn every_output_is_replaceable_until_it_is_changed() {
    let folder = Folder::new();
    let files = write_all(&folder, SCENE);
    assert_eq!(files.len(), 9, "{files:?}");
    for file in files {
        assert!(is_replaceable(&file).unwrap(), "{file:?}");
        let bytes = fs::read(&file).unwrap();
        let flipped = |at: usize| [&bytes[..at], &[bytes[at] ^ 1], &bytes[at + 1..]].concat();
        let last = bytes.len() - 1;
        for changed in
            [flipped(0), flipped(last / 2), flipped(last), bytes[..last].into(), [&bytes[..], b"\n"].concat()]
        {
            assert!(!is_replaceable(folder.file("changed", changed)).unwrap(), "{file:?}");
        }
    }
    assert!(!is_replaceable(folder.file("short", "v")).unwrap() && !is_replaceable(&folder.0).unwrap());
}

#[test]
fn the_recordings_of_a_scene_without_agents_are_replaceable() {
    let folder = Folder::new();
    let files = write_all(&folder, "seconds = 1");
    assert_eq!(files.len(), 9, "{files:?}");
    assert!(files.iter().all(|file| is_replaceable(file).unwrap()));
}

#[test]
fn stamped_files_are_valid_in_their_formats() {
    let folder = Folder::new();
    write_all(&folder, SCENE);
    let bytes = |kind: &str| fs::read(folder.0.path().join("out").with_extension(kind)).unwrap();
    for kind in ["obj", "glb"] {
        assert_eq!(plan_areas(&read(&format!("level.{kind}"), bytes(kind))), (1600.0, 0.0));
    }
    assert!(Scene::read(folder.0.path().join("out.toml")).unwrap().level_files().is_empty());
    let mut png = png::Decoder::new(Cursor::new(bytes("png"))).read_info().unwrap();
    png.finish().unwrap();
    assert!(png.info().uncompressed_latin1_text[0].text.starts_with("wayfare:"));
    let gif = gif::DecodeOptions::new().read_info(Cursor::new(bytes("gif"))).unwrap();
    assert_eq!(gif.into_iter().map(Result::unwrap).count(), 11);
    let csv = String::from_utf8(bytes("csv")).unwrap();
    assert!(csv.lines().count() > 10 && csv.lines().all(|row| row.split(',').count() == 10));
    let event: serde_json::Value = serde_json::from_slice(&bytes("jsonl")).unwrap();
    assert!(event["result"] == "success" && event["checksum"].is_string(), "{event}");
}
