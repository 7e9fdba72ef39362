//! Files to read, and measures to judge them by.

use std::path::PathBuf;

use tempfile::TempDir;
use wayfare::{DVec3, Level, Progress};
use wayfare_formats::{BakeOptions, ReadOptions, Scene, Stage, read_level};

pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }
}

pub fn read_with(name: &str, content: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Level, String> {
    read_level(&[Folder::new().file(name, content)], options).map_err(|error| error.to_string())
}

pub fn read(name: &str, content: impl AsRef<[u8]>) -> Level {
    read_with(name, content, &ReadOptions::default()).unwrap()
}

/// The file is refused with a message that names it and holds `wanted`.
#[track_caller]
pub fn assert_refused(name: &str, content: impl AsRef<[u8]>, wanted: &str) {
    let message = read_with(name, content, &ReadOptions::default()).map(|level| level.triangle_count()).unwrap_err();
    assert!(message.contains(name) && message.contains(wanted), "{message:?} lacks {wanted:?}");
}

/// In the world's coordinates.
pub fn triangles(level: &Level) -> Vec<[DVec3; 3]> {
    level.triangles().map(|(corners, _)| corners.map(|corner| level.origin() + corner.as_dvec3())).collect()
}

/// Along the triangle's normal, and as long as its area.
pub fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a) / 2.0
}

/// The areas of what faces up and of what faces down, seen from above.
pub fn plan_areas(level: &Level) -> (f64, f64) {
    let areas = triangles(level).into_iter().map(|triangle| area_vector(triangle).y);
    areas.fold((0.0, 0.0), |(up, down), area| (up + area.max(0.0), down - area.min(0.0)))
}

pub fn area_names(level: &Level) -> Vec<&str> {
    level.triangles().map(|(_, area)| level.areas().name(area).unwrap()).collect()
}

/// Whether each edge, matched by position, is run once each way.
pub fn is_closed(level: &Level) -> bool {
    let key = |point: DVec3| (point + 0.0).to_array().map(f64::to_bits);
    let edges = triangles(level).into_iter().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
    let (mut forwards, mut backwards): (Vec<_>, Vec<_>) =
        edges.map(|(a, b)| ((key(a), key(b)), (key(b), key(a)))).unzip();
    forwards.sort_unstable();
    backwards.sort_unstable();
    forwards == backwards
}

/// Copies of a file that are cut short, or that have one byte changed.
pub fn damaged(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..bytes.len()).flat_map(|at| {
        let changed = |flip: u8| [&bytes[..at], &[bytes[at] ^ flip], &bytes[at + 1..]].concat();
        [bytes[..at].to_vec(), changed(1 << (at % 7)), changed(0xff)]
    })
}

/// A scene in a folder that has `floor.obj`: 40 m square, of the material `Lake` where x is negative, with its middle at
/// `offset` along X and Z.
pub fn scene_file(folder: &Folder, offset: f64, content: impl AsRef<[u8]>) -> PathBuf {
    let mut obj = String::new();
    for (material, west) in [("Lake", -20.0), ("Stone", 0.0)] {
        for (x, z) in [(west, -20.0), (west, 20.0), (west + 20.0, 20.0), (west + 20.0, -20.0)] {
            obj += &format!("v {} 0 {}\n", offset + x, offset + z);
        }
        obj += &format!("usemtl {material}\nf -4 -3 -2 -1\n");
    }
    folder.file("floor.obj", obj);
    folder.file("scene.toml", content)
}

/// Of a scene whose first line names that floor, and whose others are `text`.
pub fn stage_at(offset: f64, text: &str) -> Result<(Scene, Stage), String> {
    let folder = Folder::new();
    let scene = Scene::read(scene_file(&folder, offset, format!("level = \"floor.obj\"\n{text}")));
    let built =
        scene.and_then(|scene| scene.build(&BakeOptions::default(), &Progress::new()).map(|stage| (scene, stage)));
    built.map_err(|error| error.to_string())
}
