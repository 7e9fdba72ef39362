//! A bake in shards merges into the bytes of a bake in one piece, and a wrong set of shards is named.

use crate::support::Desk;

const SCENE: &str = r#"
level = "yard.obj"
[bake]
tile_size = 4
drop_height = 3
[[agent_type]]
name = "ogre"
radius = 1
[volume]
center = [10, 4, 10]
size = [20, 8, 20]
[[area]]
name = "road"
cost = 0.5
center = [4, 0, 10]
size = [2, 2, 20]
[[obstacle]]
name = "crate"
center = [15, 1, 4]
size = [2, 2, 2]
[[link]]
from = [2, 0, 2]
to = [18, 0, 18]
"#;

/// A closed box that spans several tiles, so that no shard has all of its faces.
const BLOCK: &str = "v 3 0 3\nv 3 0 13\nv 13 0 13\nv 13 0 3\nv 3 2.5 3\nv 3 2.5 13\nv 13 2.5 13\nv 13 2.5 3
f -5 -6 -7 -8\nf -4 -3 -2 -1\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";

fn desk() -> Desk {
    let desk = Desk::with_yard(0.0);
    desk.write("yard.obj", [&desk.read("yard.obj"), BLOCK.as_bytes()].concat());
    desk.write("scene.toml", SCENE);
    desk
}

#[test]
fn merged_shards_are_a_single_bake() {
    let desk = desk();
    // With 30 shards, some have no tiles.
    for (source, count) in [("yard.obj --area mud=mud --jump-distance 2", 30), ("scene.toml", 1), ("scene.toml", 5)] {
        desk.json(&format!("bake {source} -o whole.nav"));
        let names: Vec<String> = (1..=count).rev().map(|number| format!("{number}.shard")).collect();
        (1..=count).for_each(|i| _ = desk.json(&format!("bake {source} -o {i}.shard --shard {i}/{count}")));
        desk.json(&format!("merge {} -o merged.nav", names.join(" ")));
        assert!(desk.read("merged.nav") == desk.read("whole.nav"), "{source} in {count}");
    }
}

#[test]
fn a_wrong_set_of_shards_is_named() {
    let desk = desk();
    desk.write("other.obj", BLOCK);
    for (name, source) in [
        ("a", "yard.obj --shard 1/2"),
        ("b", "yard.obj --shard 2/2"),
        ("wide", "yard.obj --shard 2/2 --radius 0.6"),
        ("third", "yard.obj --shard 2/3"),
        ("other", "other.obj --shard 2/2"),
        ("drops", "yard.obj --shard 2/2 --drop-height 3"),
    ] {
        desk.json(&format!("bake {source} -o {name}.shard"));
    }
    desk.write("cut.shard", &desk.read("b.shard")[..100]);
    for (files, wanted) in [
        ("a.shard", "shard 2/2 is missing"),
        ("third.shard", "shards 1/3, 3/3 are missing"),
        ("a.shard b.shard a.shard", "shard 1/2 is given twice"),
        ("a.shard wide.shard", "wide.shard: shard 2/2 was baked with other settings than shard 1/2 in a.shard"),
        ("a.shard third.shard", "another number of parts"),
        ("a.shard other.shard", "other geometry"),
        ("a.shard drops.shard", "other link settings"),
        ("a.shard cut.shard", "cut.shard: the file is damaged"),
        ("a.shard yard.nav", "yard.nav: the file is a mesh"),
    ] {
        desk.assert_fails(&format!("merge {files} -o merged.nav"), 1, wanted);
    }
    for shard in ["0/2", "3/2", "1", "1/0", "1/99999999"] {
        desk.assert_fails(&format!("bake yard.obj -o a.shard --shard {shard}"), 2, "I/N");
    }
}
