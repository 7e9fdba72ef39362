//! The flags and keys that choose what is baked, and `check --why`.

use crate::support::{Desk, assert_near};

/// A desk with `site.obj`: a floor 20 km wide, a deck and a roof 2 m up, a pond, a low hedge, and a tile that faces down.
fn site() -> Desk {
    let quad = |name: &str, [x0, z0, x1, z1]: [i32; 4], y: f32| {
        format!("o {name}\nv {x0} {y} {z0}\nv {x0} {y} {z1}\nv {x1} {y} {z1}\nv {x1} {y} {z0}\nf -4 -3 -2 -1\n")
    };
    let desk = Desk::new();
    let quads = [
        quad("Floor", [-10_000, -10_000, 10_000, 10_000], 0.0),
        quad("Deck", [2, 2, 6, 6], 2.5),
        quad("Tile", [9, 2, 6, 6], 2.5),
        quad("Roof", [12, 2, 16, 6], 2.5),
        quad("Pond", [2, 10, 6, 14], 0.0),
        quad("Hedge", [12, 10, 16, 14], 1.0),
    ];
    desk.write("site.obj", quads.concat());
    desk
}

const FLAGS: &str = "site.obj --bounds 20,9,20,0,-1,0 --ignore hedge --unwalkable p* --two-sided tile --drop-height 3 --keep-from 4,2.5,4";

#[test]
fn flags_keys_and_shards_give_one_file() {
    let desk = site();
    let keys =
        "bounds = [0, -1, 0, 20, 9, 20]\nignore = 'hedge'\nunwalkable = ['p*']\ntwo_sided = 'tile'\ndrop_height = 3";
    desk.write("scene.toml", format!("level = 'site.obj'\n[bake]\n{keys}\nkeep_from = [4, 2.5, 4]\n"));
    assert_near(&desk.json(&format!("bake {FLAGS} -o flags.nav"))["area"], 400.0 - 24.8 + 18.0, 0.5);
    desk.text("bake scene.toml -o keys.nav");
    (1..=2).for_each(|k| _ = desk.text(&format!("bake {FLAGS} --shard {k}/2 -o {k}.shard")));
    desk.text("merge 1.shard 2.shard -o merged.nav");
    assert!(desk.read("flags.nav") == desk.read("keys.nav") && desk.read("flags.nav") == desk.read("merged.nav"));
}

#[test]
fn why_answers_each_point_in_order() {
    let answers = site().lines(&format!("check {FLAGS} --why 4,0,12 --why 14,0,12 --why 14,2.5,4 --why -5,0,0"));
    let found = answers.iter().map(|answer| format!("{} {}", answer["kind"], answer["name"]).replace('"', ""));
    assert_eq!(Vec::from_iter(found), ["unwalkable Pond", "null null", "not_kept Roof", "out_of_bounds null"]);
}

#[test]
fn the_volume_is_chosen_from_the_same_triangles_and_bounds() {
    let desk = site();
    let volume = "[volume]\ncenter = [0, 0, 0]\nsize = [9000, 90, 9000]\nground = false";
    desk.write(
        "air.toml",
        format!("level = 'site.obj'\n[bake]\nbounds = [[0, -1, 0], [20, 9, 20]]\nignore = 'roof'\n{volume}"),
    );
    let answers = desk.lines("check air.toml --flier 0.5 --why 4,2.6,4 --why 14,2.6,4 --why 25,5,5");
    assert_eq!(
        Vec::from_iter(answers.iter().map(|answer| answer["kind"].as_str())),
        [Some("near_wall"), None, Some("out_of_bounds")]
    );
}

#[test]
fn slips_are_named() {
    let (desk, bake) = (site(), "bake site.obj -o site.nav --bounds 0,-1,0,20,9,20");
    let said = String::from_utf8(desk.run(&format!("{bake} --ignore hegde")).stderr).unwrap();
    assert!(said.contains("\"hegde\" of ignore matches nothing") && said.contains("--two-sided \"Tile\""), "{said}");
    desk.assert_fails(&format!("{bake} --only nothing"), 1, "only leaves no triangle");
    desk.assert_fails(&format!("{bake} --unwalkable *"), 1, "marked unwalkable");
    desk.assert_fails(&format!("{bake} --keep-from 40,0,0"), 1, "keep_from has the point [40, 0, 0]");
    desk.assert_fails("bake site.obj -o site.nav --bounds 0,50,0,20,60,20", 1, "bounds lie outside");
    desk.assert_fails("bake site.obj -o site.nav --bounds 0,0,0,0,1,1", 1, "bounds must be a box");
    desk.assert_fails("bake site.obj -o site.nav --bounds 0,0,0", 2, "six numbers");
}
