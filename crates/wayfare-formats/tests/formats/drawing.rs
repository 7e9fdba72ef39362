//! Models hold the geometry that was drawn, and pictures show it in the right place.

use std::io::Cursor;

use wayfare::{DVec3, Drawing, Vec3};
use wayfare_formats::{Export, Picture, castle};

use crate::support::*;

/// Facing up, from (x, z) to (x + side, z + side).
fn square(x: f32, y: f32, z: f32, side: f32) -> [[Vec3; 3]; 2] {
    let [a, b, c, d] =
        [(0.0, 0.0), (0.0, side), (side, side), (side, 0.0)].map(|(dx, dz)| Vec3::new(x + dx, y, z + dz));
    [[a, b, c], [a, c, d]]
}

/// A red floor, and above its corner towards +X and -Z a small blue one.
fn two_floors() -> Drawing {
    let mut drawing = Drawing::new(DVec3::ZERO);
    drawing.add_triangles("upper", [0, 0, 255], square(6.0, 3.0, 0.0, 4.0));
    drawing.add_triangles("lower", [255, 0, 0], square(0.0, 0.0, 0.0, 10.0));
    drawing
}

#[test]
fn models_give_back_their_triangles_far_from_zero() {
    let (origin, shapes) = (DVec3::new(1_024_000.0, 0.0, -51_200.0), square(0.123, 1.7, -3.3, 10.1));
    let mut drawing = Drawing::new(origin);
    drawing.add_triangles("a\nv 9 9 9 \\", [9; 3], shapes).add_path(&[Vec3::ZERO, Vec3::X, Vec3::NAN]);
    for level in [read("out.obj", drawing.to_obj()), read("out.glb", drawing.to_glb().unwrap())] {
        assert_eq!(triangles(&level), shapes.map(|triangle| triangle.map(|corner| origin + corner.as_dvec3())));
    }
}

#[test]
fn the_castle_survives_as_obj() {
    let level = castle();
    let copy = read("castle.obj", Drawing::new(DVec3::ZERO).add_level(&level).to_obj());
    assert_eq!(copy.triangle_count(), level.triangle_count());
    assert!(is_closed(&copy));
}

#[test]
fn cropping_cuts_triangles_and_lines() {
    let mut drawing = two_floors();
    drawing.add_path(&[Vec3::new(1.0, 0.0, 1.0), Vec3::new(1.0, 4.0, 5.0)]);
    drawing.crop([f32::NEG_INFINITY, -1.0, 0.0], [7.0, 1.0, f32::INFINITY]);
    assert_eq!(plan_areas(&read("cut.obj", drawing.to_obj())), (70.0, 0.0));
    assert!(drawing.to_obj().contains("\nv 1 1 2 "));
    assert!(drawing.crop([0.0, 50.0, 0.0], [1.0, 60.0, 1.0]).is_empty());
    assert!(drawing.to_png(&Picture::default()).is_ok() && drawing.to_svg(&Picture::default()).is_ok());
}

#[test]
fn a_plan_shows_the_upper_floor_at_the_top_right() {
    let mut picture = Picture::plan();
    picture.size = 100;
    let mut reader = png::Decoder::new(Cursor::new(two_floors().to_png(&picture).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (100, 100));
    let lit = |x: usize, y: usize| pixels.as_chunks::<3>().0[100 * y + x].map(|part| part > 128);
    assert_eq!(lit(80, 20), [false, false, true]);
    assert_eq!([lit(20, 20), lit(80, 80)], [[true, false, false]; 2]);
    assert_eq!(lit(0, 0), [true; 3]);
}

#[test]
fn a_name_stays_text_in_svg() {
    let mut drawing = two_floors();
    drawing.add_lines("</title><script>&\u{1}", [0; 3], [[Vec3::ZERO, Vec3::X]]);
    let svg = drawing.to_svg(&Picture::plan()).unwrap();
    assert!(svg.contains("<title>&lt;/title&gt;&lt;script&gt;&amp; </title>") && !svg.contains("<script"));
}

#[test]
fn bad_settings_and_names_are_refused() {
    let folder = Folder::new();
    let mut picture = Picture::default();
    assert!(two_floors().save(folder.0.path().join("out.jpg"), &picture).unwrap_err().to_string().contains(".png"));
    picture.size = 1_000_000;
    assert!(two_floors().to_png(&picture).unwrap_err().to_string().starts_with("size"));
    (picture.size, picture.pitch) = (100, f32::NAN);
    assert!(two_floors().to_png(&picture).unwrap_err().to_string().starts_with("pitch"));
}
