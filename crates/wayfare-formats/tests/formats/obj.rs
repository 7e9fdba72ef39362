//! An OBJ file reads the same however it is spelled, and a bad line is refused by number.

use wayfare::DVec3;
use wayfare_formats::{AreaRule, ReadOptions, Up, read_level};
use wayfare_testkit::random::Random;

use crate::support::*;

const FLOOR: &str = "v 0 0.5 0\nv 0 0.5 2.5\nv -4 0.5 2.5\nv -4 0.5 0\nf 4 3 2 1\n";

#[test]
fn every_spelling_reads_alike() {
    let wanted = triangles(&read("plain.obj", FLOOR));
    assert_eq!(plan_areas(&read("plain.obj", FLOOR)), (10.0, 0.0));
    let texts = [
        format!("\u{feff}{FLOOR}"),
        FLOOR.replace('\n', "\r\n"),
        FLOOR.replace('\n', "\r"),
        FLOOR.replace('\n', " # saved in C:\\levels\\\n\n"),
        FLOOR.replace(' ', " \t\u{a0}"),
        FLOOR.replace('.', ","),
        FLOOR.replace('-', "\u{2212}"),
        FLOOR.replace("3 2", "3 \\\r\n 2"),
        FLOOR.replace("4 3 2 1", "-1/1 -2//1 -3/1/1 -4//"),
        FLOOR.replace("2.5\n", "+.25E+001 1 0.5 0\n"),
        format!("f 4 3 2 1\n{}", FLOOR.replace("f 4 3 2 1", "l 1 2\np 3\nvn nan 0 0\nv 1e30 0 0")),
        format!("f 1 2\n{FLOOR}f 3 -1"),
        format!("{}\x1a\0\0", FLOOR.trim_end()),
    ];
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let encoded = [
        utf16(&texts[0], u16::to_le_bytes),
        utf16(&texts[0], u16::to_be_bytes),
        [b"mtllib gone.mtl\no K\xfcche\n", FLOOR.as_bytes()].concat(),
    ];
    for content in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(triangles(&read("Level é.OBJ", &content)), wanted, "{}", content.escape_ascii());
    }
}

#[test]
fn a_bad_line_is_refused_by_number() {
    let lines = [
        "f 1 2 777",
        "f 0 1 2",
        "f 1 2 -5",
        "f 1",
        "f 1 2 x",
        "v 0 zero 9",
        "v 0 nan 9",
        "v 0 0 1.#INF",
        "v 0 0",
        "v 1,234 0 0",
        "v 0 0 0 v 1 1 1",
        "v1 2 3",
        "5 6 7",
        "surf 0 1 0 1 1 2 3 4",
    ];
    for line in lines {
        assert_refused("bad.obj", format!("{FLOOR}{line}\n"), "line 6:");
    }
    assert_refused("wide.obj", format!("{FLOOR}f{}", " 1".repeat(20_000)), "16384 corners");
}

#[test]
fn what_is_not_a_level_is_named() {
    assert_refused("empty.obj", "", "empty");
    assert_refused("lines.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n", "no triangles");
    assert_refused("pointer.obj", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    assert_refused("level.blend", FLOOR, ".gltf");
    assert_refused("vast.obj", "v 0 0 0\nv 0 0 1e300\nv 1e300 0 0\nv 1 0 1\nf 1 2 4 3\n", "limit");
}

/// Prisms over random star-shaped outlines, which have a corner in the middle of every side.
#[test]
fn concave_faces_keep_their_area_their_side_and_their_corners() {
    let mut random = Random::new(7);
    for points in (4..40).cycle().take(200) {
        let mut tip = |k: usize| {
            let (sin, cos) = (std::f64::consts::TAU * k as f64 / points as f64).sin_cos();
            (DVec3::new(sin, 0.0, cos) * f64::from(random.range(20.0, 100.0))).round()
        };
        let tips: Vec<DVec3> = (0..points).map(&mut tip).collect();
        let sides = || (0..points).map(|k| (tips[k], tips[(k + 1) % points]));
        let wanted: f64 = sides().map(|(a, b)| a.cross(b).y / 2.0).sum();
        let ring: Vec<DVec3> = sides().flat_map(|(a, b)| [a, (a + b) / 2.0]).collect();
        let count = ring.len();
        let mut text: String =
            [1, 0].iter().flat_map(|y| ring.iter().map(move |p| format!("v {} {y} {}\n", p.x, p.z))).collect();
        text += &format!("f{}\n", (1..=count).map(|k| format!(" {k}")).collect::<String>());
        text += &format!("f{}\n", (1..=count).rev().map(|k| format!(" {}", count + k)).collect::<String>());
        text.extend(
            (1..=count).map(|a| (a, a % count + 1)).map(|(a, b)| format!("f {b} {a} {} {}\n", count + a, count + b)),
        );
        let level = read("star.obj", &text);
        assert_eq!(plan_areas(&level), (wanted, wanted), "{text}");
        assert!(is_closed(&level), "{text}");
    }
}

#[test]
fn scale_and_up_axis_apply() {
    let mut options = ReadOptions::default();
    (options.scale, options.up) = (0.01, Up::Z);
    let level = read_with("cad.obj", "v 0 0 50\nv 100 0 50\nv 0 200 50\nf 1 2 3", &options).unwrap();
    assert_eq!(triangles(&level), [[[0.0, 0.5, 0.0], [1.0, 0.5, 0.0], [0.0, 0.5, -2.0]].map(DVec3::from)]);
    for scale in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        options.scale = scale;
        assert!(read_with("cad.obj", FLOOR, &options).unwrap_err().starts_with("scale"));
    }
}

#[test]
fn several_files_far_from_zero_share_an_origin_and_keep_their_precision() {
    let folder = Folder::new();
    let corner = |x: f64| DVec3::new(x, 3.0, -1_000_000.001);
    let file = |name, x: f64| {
        folder.file(name, format!("v {x} 3 -1000000.001\nv {x} 3 -999990\nv {} 3 -999990\nf 1 2 3", x + 1.0))
    };
    let level =
        read_level(&[file("a.obj", 1_000_000.123), file("b.obj", 1_000_500.456)], &ReadOptions::default()).unwrap();
    assert_eq!(level.origin(), DVec3::new(977.0, 0.0, -977.0) * 1024.0);
    assert!(triangles(&level)[0][0].distance(corner(1_000_000.123)) < 1e-4);
    assert!(triangles(&level)[1][0].distance(corner(1_000_500.456)) < 1e-4);
    assert_eq!(read("near.obj", FLOOR).origin(), DVec3::ZERO);
    let apart = read_level(&[file("a.obj", 0.0), file("far.obj", 40_000.0)], &ReadOptions::default());
    assert!(apart.unwrap_err().to_string().contains("far.obj"));
}

#[test]
fn the_first_rule_that_matches_a_name_gives_the_area() {
    let mut options = ReadOptions::default();
    options.areas =
        vec![AreaRule::new("deep*lake*", "water"), AreaRule::new("mat#2", "mud"), AreaRule::new("a*a", "odd")];
    let names = ["o a", "usemtl Mat#2", "g x Deep_blue_Lake.001", "g", "usemtl Mat#22", "o aa # a comment"];
    let text = "v 0 0 0\nv 0 0 1\nv 1 0 0\n".to_owned() + &names.map(|name| format!("{name}\nf 1 2 3\n")).concat();
    let level = read_with("areas.obj", text, &options).unwrap();
    assert_eq!(area_names(&level), ["ground", "mud", "water", "mud", "ground", "odd"]);
}
