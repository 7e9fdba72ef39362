//! Grids and masks become floors and walls cell for cell, and their options are checked.

use png::ColorType;
use wayfare::{DVec3, Level, Progress};
use wayfare_formats::{BakeOptions, ReadOptions, Scene};
use wayfare_testkit::with;

use crate::support::*;

/// The name of the area at a point, or `None` where there is no floor.
pub fn floor_at(level: &Level, x: f64, z: f64) -> Option<&str> {
    let point = DVec3::new(x, 0.0, z);
    let holds = |[a, b, c]: [DVec3; 3]| {
        area_vector([a, b, c]).y > 0.0
            && [[a, b], [b, c], [c, a]].iter().all(|&[p, q]| area_vector([p, q, point]).y >= 0.0)
    };
    triangles(level).into_iter().position(holds).map(|k| area_names(level)[k])
}

/// Draws a level with a character for each square of `side`: `#` for no floor, `.` for plain ground, and otherwise the
/// first letter of its area. Rows are parted by spaces.
pub fn sketch(level: &Level, corner: [f64; 2], [columns, rows]: [u32; 2], side: f64) -> String {
    let at = |axis: usize, k: u32| corner[axis] + (f64::from(k) + 0.5) * side;
    let letter =
        |x, z| floor_at(level, at(0, x), at(1, z)).map_or("#", |name| if name == "ground" { "." } else { &name[..1] });
    Vec::from_iter((0..rows).map(|z| String::from_iter((0..columns).map(|x| letter(x, z))))).join(" ")
}

fn png(width: u32, color: ColorType, pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, (pixels.len() / color.samples()) as u32 / width);
    encoder.set_color(color);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    file
}

fn as_mask() -> ReadOptions {
    with(ReadOptions::default(), |options| options.mask = true)
}

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.T.S\nGW@.\n";

#[test]
fn a_grid_has_floor_on_its_free_cells() {
    let level = read_with("a.MAP", MAP, &with(ReadOptions::default(), |options| options.cell = Some(0.3))).unwrap();
    assert_eq!(sketch(&level, [0.0, 0.0], [5, 3], 0.3), ".#..# .##.# #####");
    assert_refused("a.map", MAP.replace("GW", "G"), "line 6: the row has 3 cells");
}

#[test]
fn light_pixels_are_floor_and_transparent_ones_are_the_background() {
    for (color, pixels, wanted) in [
        (ColorType::Grayscale, &[0, 127, 128, 255][..], "## .."),
        (ColorType::Rgb, &[255, 0, 0, 0, 255, 0, 0, 0, 255, 250, 240, 90], "#. #."),
        (ColorType::GrayscaleAlpha, &[0, 255, 0, 0, 255, 0, 0, 200], "#. .#"),
        (ColorType::GrayscaleAlpha, &[255, 255, 0, 0, 255, 0, 0, 200], ".# ##"),
    ] {
        let level = read_with("a.png", png(2, color, pixels), &as_mask()).unwrap();
        assert_eq!(sketch(&level, [0.0, 0.0], [2, 2], 1.0), wanted);
    }
}

#[test]
fn options_that_do_not_suit_the_file_are_refused_by_name() {
    let image = png(2, ColorType::Grayscale, &[0; 4]);
    assert_refused("a.png", &image, "--mask");
    let plain = ReadOptions::default;
    for (name, content, options, wanted) in [
        ("a.png", &image[..], as_mask(), "every pixel is dark"),
        ("a.png", &image[..40], as_mask(), "cut short"),
        ("a.png", &image, with(as_mask(), |options| options.heightmap = Some(1.0)), "mask and heightmap"),
        ("a.map", MAP.as_bytes(), as_mask(), "mask applies to PNG"),
        ("a.map", MAP.as_bytes(), with(plain(), |options| options.scale = 2.0), "scale does not apply"),
        ("a.map", MAP.as_bytes(), with(plain(), |options| options.cell = Some(1e-4)), "cell must be from"),
    ] {
        let message = read_with(name, content, &options).unwrap_err();
        assert!(message.contains(wanted), "{message}");
    }
}

#[test]
fn a_scene_bakes_a_mask_for_its_radius() {
    let folder = Folder::new();
    folder.file("room.png", png(4, ColorType::Grayscale, &[255, 255, 255, 0].repeat(2)));
    let path = folder.file("scene.toml", "level = 'room.png'\n[bake]\nmask = true\ncell = 2\nradius = 0.25");
    let stage = Scene::read(path).unwrap().build(&BakeOptions::default(), &Progress::new()).unwrap();
    assert!((stage.world.mesh().walkable_area() - 5.5 * 3.5).abs() < 0.2);
}
