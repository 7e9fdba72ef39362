//! The tactical commands, on levels that are simple enough to work out by hand.

use serde_json::json;

use crate::support::*;

/// The yard lies this far along X and Z, so that it gets an origin of its own.
const FAR: f64 = 500_000.0;

fn at(x: f64, y: f64, z: f64) -> String {
    format!("{},{y},{}", FAR + x, FAR + z)
}

/// Adds `yard.toml`, which has a crate 2 m wide in the middle of the yard.
fn yard_with_crate() -> Desk {
    let (desk, center) = (Desk::with_yard(FAR), at(10.0, 1.0, 10.0));
    desk.write(
        "yard.toml",
        format!("level = 'yard.obj'\n[[obstacle]]\nname = 'crate'\ncenter = [{center}]\nsize = [2, 2, 2]"),
    );
    desk
}

#[test]
fn ranges_costs_and_refuges_are_in_the_worlds_coordinates() {
    let (desk, from) = (Desk::with_yard(FAR), at(4.0, 0.0, 10.0));
    desk.write("points.txt", [at(16.0, 0.0, 10.0), at(90.0, 0.0, 0.0)].join("\n"));
    let ranges = desk.lines("reach yard.nav --queries points.txt --within 3 -o reach.svg");
    assert_near(&ranges[0]["area"], 28.27, 0.4);
    assert_near(&ranges[0]["outlines"][0][0][0], FAR + 16.0, 3.01);
    assert_eq!(ranges[1], json!({"status": "invalid", "area": 0.0, "outlines": []}));
    assert!(String::from_utf8_lossy(&desk.read("reach.svg")).contains("reach"));

    let costs = desk.lines(&format!("costs yard.nav --from {from} --queries points.txt --cost mud=1.25"));
    assert_near(&costs[0]["cost"], 13.0, 0.2);
    assert!(costs[1]["cost"].is_null());

    let refuge = desk.json(&format!("flee yard.nav --from {from} --threat {} --within 5", at(1.0, 0.0, 10.0)));
    assert_near(&refuge["position"][0], FAR + 9.0, 0.3);
}

#[test]
fn sight_and_cover_see_the_items_of_a_scene_or_a_nav_file() {
    let (desk, threat) = (yard_with_crate(), at(2.0, 1.0, 10.0));
    desk.json("bake yard.toml -o crate.nav");
    let line = format!("--from {threat} --to {}", at(18.0, 1.0, 10.0));
    let hide = format!("--from {} --threat {threat} --within 9 --eye 1", at(14.0, 0.0, 14.0));
    assert_eq!(desk.json(&format!("sight yard.obj {line}"))["status"], "clear");
    assert_eq!(desk.json(&format!("cover yard.obj {hide}"))["status"], "none");
    for files in ["yard.toml", "yard.obj crate.nav"] {
        let hit = desk.json(&format!("sight {files} {line}"));
        assert_eq!([&hit["name"], &hit["position"]], [&json!("crate"), &json!([FAR + 9.0, 1.0, FAR + 10.0])]);
        assert_near(&desk.json(&format!("cover {files} {hide}"))["cost"], 16.0 / 50f64.sqrt(), 0.1);
    }
    desk.assert_fails(&format!("sight crate.nav {line}"), 1, "give the level's files");
    desk.assert_fails(&format!("sight yard.obj crate.nav --scale 1.001 {line}"), 1, "crate.nav: level");
    desk.assert_fails(&format!("cover yard.obj crate.nav {hide} --radius 2"), 1, "baked already");
    desk.assert_fails(&format!("cover yard.obj {hide} -o yard.obj"), 1, "an input too");
}

#[test]
fn a_path_takes_dangers_and_a_limit() {
    let desk = Desk::with_yard(FAR);
    let path = format!("path yard.nav --from {} --to {}", at(2.0, 0.0, 10.0), at(18.0, 0.0, 10.0));
    assert_near(&desk.json(&format!("{path} --danger {},4,50", at(10.0, 0.0, 10.0)))["length"], 18.05, 0.3);
    let shaped = desk.json(&format!("{path} --danger {},4,50 --clearance 1 --smooth", at(10.0, 0.0, 10.0)));
    assert_near(&shaped["length"], 19.5, 0.5);
    assert_eq!(desk.json(&format!("{path} --max-cost 10"))["status"], "partial");
    desk.assert_fails(&format!("{path} --danger 1,2,3"), 2, "five numbers");
    desk.assert_fails(&format!("{path} --danger {},-1,2", at(0.0, 0.0, 0.0)), 1, "danger radius");
}
