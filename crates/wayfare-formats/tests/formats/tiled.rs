//! A Tiled map has its walls where the editor draws them, in each form that the editor can save.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;
use wayfare::Level;
use wayfare_formats::{AreaRule, ReadOptions, read_level};
use wayfare_testkit::with;

use crate::plans::{floor_at, sketch};
use crate::support::*;

fn options() -> ReadOptions {
    with(ReadOptions::default(), |options| {
        options.unwalkable.push("walls".into());
        options.areas = vec![AreaRule::new("road*", "road"), AreaRule::new("mud", "mud")];
    })
}

/// A map of cells that are 10 pixels square.
fn tmx([width, height]: [u32; 2], content: &str) -> String {
    let size = format!(r#"width="{width}" height="{height}" tilewidth="10" tileheight="10""#);
    format!("<?xml version=\"1.0\"?>\n<map orientation=\"orthogonal\" {size}>\n{content}\n</map>\n")
}

fn layer(attributes: &str, [width, height]: [u32; 2], ids: &str) -> String {
    format!(r#"<layer {attributes} width="{width}" height="{height}"><data encoding="csv">{ids}</data></layer>"#)
}

fn open(map: impl AsRef<[u8]>) -> Level {
    read_with("a.tmx", map, &options()).unwrap()
}

/// A tileset whose first tile has a collision shape on the left two thirds of its top third.
const CORNER_TILE: &str = r#"<tileset firstgid="1" tilewidth="30" tileheight="30"><image source="gone.png"/>
<tile id="0"><objectgroup><object x="0" y="0" width="20" height="10"/></objectgroup></tile></tileset>"#;

#[test]
fn every_encoding_gives_the_same_walls_in_xml_and_in_json() {
    let ids = [0, 1, 0, 0x8000_0002_u32, 0, 0x4000_0000];
    let bytes = ids.map(u32::to_le_bytes).concat();
    let (mut zlib, mut gzip) =
        (ZlibEncoder::new(vec![], Compression::fast()), GzEncoder::new(vec![], Compression::fast()));
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let zstd = compress_to_vec(&bytes[..], CompressionLevel::Fastest);
    let packed = [("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd), ("", bytes)];

    let xml = |data: String| tmx([3, 2], &format!(r#"<layer name="Walls" width="3" height="2">{data}</layer>"#));
    let json = |compression: &str, data| {
        let layer = json!({"name": "Walls", "width": 3, "height": 2, "compression": compression, "data": data});
        json!({
            "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 8, "tileheight": 4, "layers": [layer],
        })
    };
    let mut maps = vec![
        xml(format!("<data>{}</data>", ids.map(|id| format!(r#"<tile gid="{id}"/>"#)).concat())),
        xml(format!("<data encoding='csv'>\r\n{}\r\n</data>", ids.map(|id| id.to_string()).join(",\n"))),
        json("", json!(ids)).to_string(),
    ];
    for (name, bytes) in packed {
        let text = STANDARD.encode(bytes);
        maps.push(xml(format!("<data encoding='base64' compression='{name}'>\n  {text}\n</data>")));
        maps.push(json(name, json!(text)).to_string());
    }
    for map in maps {
        assert_eq!(sketch(&open(&map), [0.0, 0.0], [4, 2], 1.0), ".#.# #..#", "{map}");
    }
}

#[test]
fn groups_pass_on_their_names_and_offsets_and_patterns_choose_layers() {
    let walls = layer(r#"name="Stone" visible="0" offsety="10""#, [5, 2], "1,0,0,0,0, 0,0,0,0,0");
    let map = tmx(
        [5, 2],
        &[
            layer(r#"name="Road 1""#, [5, 2], "0,0,0,1,1, 0,0,0,0,0"),
            layer(r#"name="Bog" class="Mud""#, [5, 2], "0,0,1,1,0, 0,1,1,0,0"),
            format!(r#"<group name="Walls" offsetx="20"><group offsetx="-10">{walls}</group></group>"#),
        ]
        .concat(),
    );
    assert_eq!(sketch(&open(&map), [0.0, 0.0], [5, 2], 1.0), "..mrr .#m..");
    let ignoring = read_with("a.tmx", &map, &with(options(), |options| options.ignore.push("stone".into())));
    assert_eq!(sketch(&ignoring.unwrap(), [0.0, 0.0], [5, 2], 1.0), "..mrr .mm..");
    let only = read_with("a.tmx", &map, &with(options(), |options| options.only.push("stone".into())));
    assert_eq!(sketch(&only.unwrap(), [0.0, 0.0], [5, 2], 1.0), "..... .#...");
}

#[test]
fn an_infinite_map_is_the_rectangle_round_its_chunks() {
    let chunks =
        r#"<chunk x="-2" y="-1" width="2" height="1">1,0</chunk><chunk x="0" y="0" width="2" height="1">0,1</chunk>"#;
    let layers = format!(r#"<layer name="Walls" width="9" height="9"><data encoding="csv">{chunks}</data></layer>"#);
    let level = open(tmx([9, 9], &layers).replace("<map", "<map infinite='1'"));
    assert_eq!(sketch(&level, [-3.0, -1.0], [6, 3], 1.0), "##...# #...## ######");
}

#[test]
fn collision_shapes_follow_their_tiles_through_all_eight_flips() {
    let wanted = [
        "##. ... ...",
        "#.. #.. ...",
        "... ... ##.",
        "... #.. #..",
        ".## ... ...",
        "..# ..# ...",
        "... ... .##",
        "... ..# ..#",
    ];
    for (flags, wanted) in (0_u32..).zip(wanted) {
        // The tile is three cells high, and so is drawn upwards from the bottom row.
        let ids = format!("0,0,0, 0,0,0, {},0,0", flags << 29 | 1);
        let level = open(tmx([3, 3], &(CORNER_TILE.to_owned() + &layer("name='Props'", [3, 3], &ids))));
        assert_eq!(sketch(&level, [0.0, 0.0], [3, 3], 1.0), wanted, "flags {flags:03b}");
    }
}

#[test]
fn tiles_that_their_shape_fills_are_merged() {
    let tileset = CORNER_TILE.replace("30", "10").replace("20", "10");
    let level = open(tmx([4, 2], &(tileset + &layer("name='Props'", [4, 2], "1,1,1,1, 0,0,0,0"))));
    assert_eq!((sketch(&level, [0.0, 0.0], [4, 2], 1.0), level.triangle_count()), ("#### ....".into(), 2 + 8));
}

#[test]
fn objects_are_turned_clockwise_about_their_position() {
    let with_object = |object: &str| open(tmx([4, 4], &format!("<objectgroup name='Walls'>{object}</objectgroup>")));
    for (object, wanted) in [
        (r#"<object x="20" y="10" width="30" height="10" rotation="90"/>"#, ".... .#.. .#.. .#.."),
        (r#"<object width="40" height="40"><ellipse/></object>"#, ".##. #### #### .##."),
        (r#"<object x="40" rotation="90"><polygon points="0,0 32,0 0,32"/></object>"#, ".### ..## ...# ...."),
        (r#"<object x="5" y="5"><polyline points="0,0 30,0 30,20"/></object>"#, "#### ...# ...# ...."),
        (r#"<object x="5" y="15" width="20"/>"#, ".... ###. .... ...."),
        (
            r#"<object x="5" y="5"><point/></object><object width="40" height="40"><text/></object>"#,
            ".... .... .... ....",
        ),
    ] {
        assert_eq!(sketch(&with_object(object), [0.0, 0.0], [4, 4], 1.0), wanted, "{object}");
    }
    for (kind, area) in [("ellipse", std::f64::consts::PI * 2.0), ("capsule", std::f64::consts::PI + 4.0)] {
        let level = with_object(&format!(r#"<object y="10" width="40" height="20"><{kind}/></object>"#));
        assert!((16.0 - plan_areas(&level).0 - area).abs() < 0.05, "{kind}");
    }
}

#[test]
fn tile_objects_stand_on_their_anchor_and_are_stretched() {
    let object = r#"<object gid="2147483649" x="0" y="30" width="60" height="30"/>"#;
    let map = tmx([7, 3], &format!("{CORNER_TILE}<objectgroup name='Props'>{object}</objectgroup>"));
    assert_eq!(sketch(&open(&map), [0.0, 0.0], [7, 3], 1.0), "..####. ....... .......");
    assert_eq!(sketch(&open(map.replace("Props", "Walls")), [0.0, 0.0], [7, 3], 1.0), "######. ######. ######.");
    let hung = map.replace("<tileset", "<tileset objectalignment='top'").replace(r#"x="0" y="30""#, "x='40' y='10'");
    assert_eq!(sketch(&open(hung), [0.0, 0.0], [7, 3], 1.0), "....... ...#### .......");
}

#[test]
fn tilesets_and_templates_are_found_beside_the_maps_folder() {
    let folder = Folder::new();
    ["maps", "art"].iter().for_each(|name| std::fs::create_dir(folder.0.path().join(name)).unwrap());
    folder.file("art/props.tsx", CORNER_TILE);
    folder.file("art/hut.tx", r#"<template><tileset firstgid="1" source="props.tsx"/><object gid="1"/></template>"#);
    let shapes = json!({"objects": [{"width": 5, "height": 10}]});
    let tileset = json!({"tilewidth": 10, "tileheight": 10, "tiles": [{"id": 2, "objectgroup": shapes}]}).to_string();
    ["art/posts.tsj", "art/posts.json"].iter().for_each(|name| _ = folder.file(name, &tileset));
    let content = r#"<tileset firstgid="5" source="..\art\posts.tsj"/>
        <objectgroup><object template="../art/hut.tx" x="10" y="40"/></objectgroup>"#;
    let map = tmx([4, 2], &(content.to_owned() + &layer("", [4, 2], "0,0,0,7, 5,0,0,0")));
    let read = |map: &str| read_level(&[folder.file("maps/a.tmx", map)], &options()).map_err(|error| error.to_string());
    let level = read(&map).unwrap();
    assert_eq!(sketch(&level, [0.0, 1.0], [4, 1], 1.0), ".##.");
    assert_eq!([floor_at(&level, 3.4, 0.5), floor_at(&level, 3.6, 0.5)], [None, Some("ground")]);
    assert!(read(&map.replace("posts.tsj", "posts.json")).unwrap_err().contains("outside the map's folder"));
    assert!(read(&map.replace("posts", "gone")).unwrap_err().contains("gone.tsj is missing"));
}

#[test]
fn bad_maps_are_refused_with_the_place_and_the_cause() {
    let good = tmx([2, 1], &layer("name='A'", [2, 1], "0,1"));
    let mut bomb = ZlibEncoder::new(vec![], Compression::fast());
    bomb.write_all(&[0; 100_000]).unwrap();
    let bomb = format!(r#""base64" compression="zlib">{}"#, STANDARD.encode(bomb.finish().unwrap()));
    for (map, wanted) in [
        (good.replace("orthogonal", "isometric"), "\"isometric\"; only orthogonal"),
        (good.replace("0,1", "0"), "layer \"A\": its data has only 1 of its 2 tiles"),
        (good.replace("0,1", "0,x"), "line 3: the element \"data\" has \"x\""),
        (good.replace(r#""csv">0,1"#, &bomb), "more than its 2 tiles"),
        (good.replace("'A' width=\"2\"", "'A' width='4000000000'"), "4000000000 by 1 cells; the limit"),
        (good.replace("tilewidth=\"10\"", "tilewidth='nan'"), "\"nan\" for tilewidth"),
        (good.replace("</map>", ""), "line 2: the element \"map\" is never closed"),
        (tmx([99_999, 1], ""), "set a smaller cell"),
        (tmx([1, 1], &"<group>".repeat(100_000)), "nested more deeply"),
        ("{\"asset\": 1}".into(), "not a Tiled map"),
    ] {
        assert_refused("a.tmx", map, wanted);
    }
    let objects =
        "<objectgroup name='Walls'><object x='9' rotation='1'><polygon points='0,0 9,1 1,9'/></object></objectgroup>";
    for bytes in damaged(tmx([2, 2], objects).as_bytes()) {
        _ = read_with("a.tmx", bytes, &options());
    }
}

#[test]
fn a_tileset_further_away_needs_a_project_or_a_named_folder() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.0.path().join("game/maps/caves")).unwrap();
    let (inside, outside) = (folder.file("game/a.tsx", CORNER_TILE), folder.file("b.tsx", CORNER_TILE));
    let read = |source: &str, options: &ReadOptions| {
        let map = tmx([1, 1], &format!("<tileset firstgid='1' source='{source}'/>"));
        read_level(&[folder.file("game/maps/caves/a.tmx", map)], options).map(drop).map_err(|error| error.to_string())
    };
    let is_refused = |source: &str| read(source, &options()).is_err_and(|error| error.contains("--buffer-folder"));
    assert!(is_refused("../../a.tsx"));
    folder.file("game/game.tiled-project", "{}");
    assert!(!is_refused("../../a.tsx") && !is_refused(inside.to_str().unwrap()));
    assert!(is_refused("../../../b.tsx") && is_refused(outside.to_str().unwrap()));
    let mut trusting = options();
    trusting.buffer_folder = Some(folder.0.path().into());
    assert_eq!(read("../../../b.tsx", &trusting), Ok(()));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.0.path().join("game/link.tsx")).unwrap();
        assert!(
            std::process::Command::new("mkfifo").arg(folder.0.path().join("game/pipe.tsx")).status().unwrap().success()
        );
        assert!(is_refused("../../link.tsx") && is_refused("../../pipe.tsx"));
    }
}
