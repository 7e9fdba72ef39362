//! A heightmap's pixels become terrain of the stated size, and a file that could be misread is refused.

use png::{BitDepth, ColorType};
use wayfare::{DVec3, Progress};
use wayfare_formats::{BakeOptions, ReadOptions, Scene, Up, read_level};

use crate::support::*;

fn png(width: u32, height: u32, color: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().unwrap();
    if !pixels.is_empty() {
        writer.write_image_data(pixels).unwrap();
    }
    drop(writer);
    bytes
}

fn terrain() -> ReadOptions {
    let mut options = ReadOptions::default();
    (options.heightmap, options.cell) = (Some(255.0), Some(2.0));
    options
}

#[test]
fn every_encoding_gives_the_same_terrain() {
    let greys: [u8; 9] = [0, 1, 2, 10, 11, 12, 253, 254, 255];
    let repeated = |times: usize| greys.map(|grey| vec![grey; times]).concat();
    let files = [
        ("a.png", png(3, 3, ColorType::Grayscale, BitDepth::Eight, &greys)),
        ("a.PNG", png(3, 3, ColorType::Grayscale, BitDepth::Sixteen, &repeated(2))),
        ("a.png", png(3, 3, ColorType::Rgba, BitDepth::Eight, &repeated(4))),
        ("a.raw", repeated(1)),
        ("a.raw", repeated(2)),
        ("a.r16", repeated(2)),
    ];
    for (name, bytes) in files {
        let level = read_with(name, bytes, &terrain()).unwrap();
        assert_eq!(plan_areas(&level), (16.0, 0.0));
        for corner in triangles(&level).into_flattened() {
            assert_eq!(corner.y, f64::from(greys[(corner.z / 2.0 * 3.0 + corner.x / 2.0) as usize]), "{name}");
        }
    }
}

#[test]
fn both_bytes_of_a_pixel_count_in_their_order() {
    let mut options = terrain();
    options.heightmap = Some(65.535);
    let wide = png(3, 2, ColorType::Grayscale, BitDepth::Sixteen, &[3, 232].repeat(6));
    for (name, bytes, far) in [("a.png", wide, [4.0, 1.0, 2.0]), ("a.raw", [232, 3].repeat(4), [2.0, 1.0, 2.0])] {
        assert_eq!(read_with(name, bytes, &options).unwrap().bounds().unwrap().1.to_array(), far);
    }
}

#[test]
fn faults_are_named() {
    let hill = |k: u32| (30_000.0 + 20_000.0 * (f64::from(k % 64) / 40.0).sin() + f64::from(k / 64) * 7.3) as u16;
    let cases = [
        ("a.png", png(2, 2, ColorType::Rgb, BitDepth::Eight, &[0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0]), "pixel 0, 1"),
        ("a.png", png(60_000, 60_000, ColorType::Grayscale, BitDepth::Eight, &[]), "the limit is 25000000"),
        ("a.png", png(1, 3, ColorType::Grayscale, BitDepth::Eight, &[0; 3]), "at least 2 by 2"),
        ("a.raw", vec![7; 12], "12 bytes are not a square"),
        ("a.r16", vec![7; 9], "of 16 bits"),
        ("a.raw", (0..64 * 64).map(hill).flat_map(u16::to_be_bytes).collect(), "big-endian"),
        ("a.raw", (0..64 * 32).map(hill).flat_map(u16::to_le_bytes).collect(), "not to be square"),
        ("a.obj", b"v 0 0 0".into(), "heightmap applies to PNG and RAW"),
    ];
    for (name, bytes, wanted) in cases {
        let refusal = read_with(name, bytes, &terrain()).map(drop).unwrap_err();
        assert!(refusal.contains(wanted), "{refusal:?} lacks {wanted:?}");
    }
    assert!(
        read_with("a.raw", (0..64 * 64).map(hill).flat_map(u16::to_le_bytes).collect::<Vec<_>>(), &terrain()).is_ok()
    );
    assert_refused("a.raw", [7; 4], "--heightmap");
    for bytes in damaged(&png(2, 2, ColorType::Grayscale, BitDepth::Eight, &[1, 2, 3, 4])) {
        _ = read_with("a.png", bytes, &terrain());
    }
}

#[test]
fn scale_and_up_apply_only_to_the_models_beside_a_heightmap() {
    let (folder, mut options) = (Folder::new(), terrain());
    (options.scale, options.up) = (0.01, Up::Z);
    let files = [folder.file("a.raw", [7; 4]), folder.file("b.obj", "v 0 0 900\nv 100 0 900\nv 0 100 900\nf 1 2 3")];
    let corners = triangles(&read_level(&files, &options).unwrap()).into_flattened();
    assert!(corners.contains(&DVec3::new(2.0, 7.0, 2.0)) && corners.contains(&DVec3::new(0.0, 9.0, -1.0)));
    assert!(read_level(&files[..1], &options).map(drop).unwrap_err().to_string().starts_with("scale does not apply"));
}

#[test]
fn a_scene_has_the_same_settings() {
    let folder = Folder::new();
    folder.file("a.raw", [51; 4]);
    let build = |cell: &str| {
        let path = folder.file("scene.toml", format!("level = 'a.raw'\n[bake]\nheightmap = 10\ncell = {cell}"));
        Scene::read(path).and_then(|scene| scene.build(&BakeOptions::default(), &Progress::new()))
    };
    assert_eq!(build("8").unwrap().level.unwrap().bounds().unwrap().1.to_array(), [8.0, 2.0, 8.0]);
    let refusal = build("0").map(drop).unwrap_err().to_string();
    assert!(refusal.contains("line 4") && refusal.contains("cell must be a positive number"), "{refusal}");
}
