//! `check`, `path --explain` and flights.

use serde_json::Value;

use crate::support::{Desk, assert_near};

/// The yard, cut in two at x = 10 but for an opening of 0.92 m round z = 10.
fn divided(more: &str) -> Desk {
    let wall = |z: f64| format!("[[obstacle]]\ncenter = [10, 1, {z}]\nsize = [1, 2, 10]\n");
    let desk = Desk::with_yard(0.0);
    desk.write("scene.toml", format!("level = 'yard.obj'\n{}{}{more}", wall(4.54), wall(15.46)));
    desk
}

#[test]
fn check_measures_a_narrow_gap_and_fails_only_when_asked_to() {
    let desk = divided("");
    let gap = desk.json("check scene.toml -o found.png");
    assert_eq!((&gap["kind"], &gap["severity"]), (&"narrow_gap".into(), &"warning".into()));
    assert_near(&gap["measure"], 0.92, 0.02);
    assert_near(&gap["position"][2], 10.0, 0.1);
    assert!(desk.read("found.png").starts_with(b"\x89PNG"));
    assert_eq!(desk.run("check scene.toml --fail-on warning").status.code(), Some(3));
    assert!(desk.lines("check scene.toml --radius 0.2").iter().all(|found| found["severity"] == "note"));
}

#[test]
fn a_connection_that_is_not_as_listed_is_an_error() {
    let pair = |to: &str, is: bool| format!("[[connection]]\nfrom = [2, 0, 2]\nto = {to}\nconnected = {is}\n");
    let errors = |text: String| {
        let output = divided(&text).run("check scene.toml --json");
        let lines = String::from_utf8(output.stdout).unwrap();
        let found = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let kinds = found.filter(|found| found["severity"] == "error").map(|found| found["kind"].clone());
        (output.status.code().unwrap(), kinds.collect::<Value>())
    };
    let (near, far) = ("[5, 0, 15]", "[15, 0, 15]");
    assert_eq!(errors(pair(near, true) + &pair(far, false)), (0, Value::Array(Vec::new())));
    assert_eq!(errors(pair(far, true) + &pair(near, false)), (3, ["disconnected", "connected"].into()));
}

#[test]
fn a_partial_path_names_the_shut_door() {
    let desk = Desk::with_yard(0.0);
    let door = "[[door]]\nname = 'portcullis'\ncenter = [10, 1, 10]\nsize = [1, 2, 22]\nopen = false";
    desk.write("scene.toml", format!("level = 'yard.obj'\n{door}"));
    desk.json("bake scene.toml -o shut.nav");
    let answer = desk.json("path shut.nav --from 2,0,2 --to 18,0,2 --explain");
    assert_eq!((&answer["status"], &answer["why"]["kind"]), (&"partial".into(), &"shut_door".into()));
    assert!(desk.text("path shut.nav --from 2,0,2 --to 18,0,2 --explain").contains("portcullis"));
}

#[test]
fn a_flight_through_an_imported_map_goes_over_its_wall() {
    let desk = Desk::new();
    let wall: String = (0..6).flat_map(|y| (0..10).map(move |z| format!("5 {y} {z}\n"))).collect();
    desk.write("wall.3dmap", format!("voxel 11 10 10\n{wall}"));
    desk.json("import wall.3dmap -o wall.nav");
    let answer = desk.json("path wall.nav --fly --radius 0 --from 1,3,5 --to 10,3,5");
    assert_eq!(answer["status"], "complete");
    assert_near(&answer["length"], 11.3, 0.31);
}

#[test]
fn every_warning_of_the_bake_is_a_finding() {
    let desk = Desk::with_yard(0.0);
    let area = |name: &str, rest: &str| format!("[[area]]\nname = '{name}'\n{rest}\n");
    let volume = "[bake]\nradius = 15\n[volume]\ncenter = [10, 4, 10]\nsize = [8, 8, 8]".to_owned();
    for (text, kind, severity, code) in [
        (area("lava", "match = '*laav*'\nimpassable = true"), "unmatched_pattern", "error", 3),
        (
            area("lava", "match = ['mud', '*laav*']") + &area("lava", "impassable = true"),
            "unmatched_pattern",
            "error",
            3,
        ),
        (area("road", "match = 'raod'\ncost = 0.5"), "unmatched_pattern", "warning", 0),
        (area("bog", "match = 'mud'") + &area("lava", "match = 'mu*'\nimpassable = true"), "unused_area", "error", 3),
        (volume, "no_ground", "warning", 0),
        ("[[link]]\nfrom = [2, 0, 2]\nto = [50, 0, 2]".into(), "dangling_link", "error", 3),
    ] {
        desk.write("scene.toml", format!("level = 'yard.obj'\n{text}"));
        let warnings = String::from_utf8(desk.run("bake scene.toml -o out.nav").stderr).unwrap();
        let output = desk.run("check scene.toml --json");
        let found: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((&found["kind"], &found["severity"]), (&kind.into(), &severity.into()), "{text}");
        assert!(warnings.lines().count() == 1 && warnings.contains(&format!("line {}: ", found["line"])), "{warnings}");
        assert_eq!(output.status.code(), Some(code), "{text}");
        assert_eq!(desk.run("check scene.toml --fail-on warning").status.code(), Some(3), "{text}");
    }
    assert_eq!(desk.json("check yard.obj --area water=lake*")["name"], "lake*");
}
