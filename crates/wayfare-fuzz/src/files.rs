//! Fuzzes the readers of levels, scenes and other tools' meshes.

use std::path::Path;

use wayfare::Progress;
use wayfare_formats::{AreaRule, BakeOptions, ReadOptions, Scene, Simulation, import_mesh, read_level, read_queries};

use crate::exercise;

/// Writes the bytes to a file of each extension, and calls `read` on each.
fn as_files(bytes: &[u8], extensions: &[&str], read: impl Fn(&Path)) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for extension in extensions {
        let path = folder.path().join("input").with_extension(extension);
        std::fs::write(&path, bytes).expect("a temporary file");
        read(&path);
    }
}

pub fn level(bytes: &[u8]) {
    as_files(bytes, &["obj", "gltf", "stl", "ply", "fbx"], |path| _ = read_level(&[path], &ReadOptions::default()));
}

pub fn heightmap(bytes: &[u8]) {
    let mut options = ReadOptions::default();
    options.heightmap = Some(10.0);
    as_files(bytes, &["png", "raw"], |path| _ = read_level(&[path], &options));
}

pub fn grid(bytes: &[u8]) {
    as_files(bytes, &["map"], |path| _ = read_level(&[path], &ReadOptions::default()));
}

pub fn mask(bytes: &[u8]) {
    let mut options = ReadOptions::default();
    options.mask = true;
    as_files(bytes, &["png"], |path| _ = read_level(&[path], &options));
}

/// Reads a Tiled map in XML or in JSON. The parts after a first and a second `~` are `side.tsx` and `side.tx`.
pub fn tiled(bytes: &[u8]) {
    let mut options = ReadOptions::default();
    (options.unwalkable, options.areas) = (vec!["w*".into()], vec![AreaRule::new("m*", "mud")]);
    let parts = Vec::from_iter(bytes.split(|&byte| byte == b'~'));
    as_files(parts[0], &["tmx"], |path| {
        for (name, part) in ["side.tsx", "side.tx"].iter().zip(&parts[1..]) {
            std::fs::write(path.with_file_name(name), part).expect("a temporary file");
        }
        _ = read_level(&[path], &options);
    });
}

pub fn queries(bytes: &[u8]) {
    as_files(bytes, &["csv"], |path| _ = (read_queries::<1>(path), read_queries::<2>(path)));
}

pub fn import(bytes: &[u8]) {
    as_files(bytes, &["mesh", "map", "bin", "3dmap"], |path| {
        _ = import_mesh(path).map(|found| exercise::world(found.world))
    });
}

/// Reads, builds and steps a scene file, whose level may only be `floor.obj`.
pub fn scene(bytes: &[u8]) {
    as_files(bytes, &["toml"], |path| {
        let floor = "v -8 0 -8\nv -8 0 8\nv 8 0 8\nv 8 0 -8\nf 1 2 3 4\n";
        std::fs::write(path.with_file_name("floor.obj"), floor).expect("a temporary file");
        let Ok(scene) = Scene::read(path) else { return };
        let mut options = BakeOptions::default();
        options.threads = Some(1);
        // No other file is opened.
        if scene.level_files().iter().all(|file| file.ends_with("floor.obj"))
            && let Ok(mut simulation) =
                scene.build(&options, &Progress::new()).and_then(|stage| Simulation::new(&scene, stage))
        {
            _ = (0..6).try_for_each(|_| simulation.step());
        }
    });
}
