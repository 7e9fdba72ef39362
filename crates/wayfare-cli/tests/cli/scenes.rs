//! Scenes are baked, asked, drawn and run.

use serde_json::{Value, json};

use crate::support::*;

/// A shut door across the yard, and a link over it for the larger of two agent types.
const SCENE: &str = "level = 'yard.obj'\nbake = { radius = 0.3 }\nagent_type = { name = 'ogre', radius = 1 }
door = { center = [10, 1, 10], size = [0.2, 2, 30], open = false, key = 2 }
link = { name = 'vault', kind = 'jump', from = [7, 0, 5], to = [13, 0, 5], agent_types = ['ogre'], tag = 9 }";

#[test]
fn queries_choose_an_agent_type_and_hold_keys() {
    let (desk, ends) = (Desk::with_yard(0.0), "--from 2,0,5 --to 18,0,5");
    desk.write("scene.toml", SCENE);
    let baked = desk.json("bake scene.toml -o scene.nav");
    assert_eq!(
        (&baked["links"], &baked["doors"], &baked["agent_types"][1]["name"]),
        (&json!(1), &json!(1), &json!("ogre"))
    );
    assert_eq!(desk.json("info scene.toml")["polygons"], desk.json("info scene.nav")["polygons"]);
    assert_eq!(desk.json(&format!("path scene.nav {ends}"))["status"], "partial");
    assert_eq!(desk.json(&format!("path scene.nav {ends} --key 2"))["status"], "complete");
    assert_eq!(desk.json(&format!("raycast scene.nav {ends} --key 2"))["status"], "clear");
    let path = desk.json(&format!("path scene.nav {ends} --agent-type 1"));
    assert_eq!(path["links"], json!([{ "point": 1, "name": "vault", "kind": "jump", "tag": 9 }]));
    assert_eq!(desk.json(&format!("path scene.toml {ends} --agent-type ogre")), path);
    assert_near(&desk.json("nearest scene.nav --at 0,0,5 --agent-type 1")["distance"], 1.0, 0.03);
    desk.assert_fails(&format!("path scene.nav {ends} --agent-type 2"), 1, "only 0 (radius 0.3), 1 (radius 1)");
    desk.assert_fails(&format!("path scene.nav {ends} --key 32"), 1, "key");
    for input in ["scene.toml", "scene.nav"] {
        desk.json(&format!("export {input} -o plan.svg --agent-type 1"));
        assert!(String::from_utf8(desk.read("plan.svg")).unwrap().contains("jump-vault"));
    }
}

#[test]
fn flags_replace_a_scene_s_settings_and_no_input_is_overwritten() {
    let desk = Desk::with_yard(0.0);
    desk.write("scene.toml", SCENE);
    desk.write("again.toml", "level = 'yard.nav'");
    desk.write("lost.toml", "\nlevel = 'gone.obj'");
    assert_near(&desk.json("bake scene.toml -o scene.nav --radius 0.75")["agent"]["radius"], 0.75, 0.0);
    desk.assert_fails("bake scene.toml -o scene.nav --radius -1", 1, "error: radius must be");
    desk.assert_fails("bake lost.toml -o scene.nav", 1, "lost.toml: line 2: gone.obj");
    desk.assert_fails("bake scene.toml yard.obj -o scene.nav", 1, "names its own level");
    desk.assert_fails("bake again.toml -o yard.nav", 1, "an input too");
    desk.assert_fails("export scene.toml -o yard.obj", 1, "an input too");
    desk.assert_fails("sim scene.toml --trace scene.toml", 1, "an input too");
    desk.assert_fails("sim scene.toml --trace a --events ./a", 1, "two outputs");
    desk.assert_fails("sim yard.obj", 1, "not a scene");
}

#[test]
fn a_run_far_from_zero_has_a_row_for_each_tick_and_is_the_same_on_any_threads() {
    let desk = Desk::with_yard(1e6);
    let scene = "level = 'yard.nav'\nseconds = 8\ntick_rate = 20
[[agent]]\nat = [1000002, 0, 1000002]\ngoal = [1000018, 0, 1000002]\n[[agent]]\nat = [1000002, 0, 1000018]\n";
    desk.write("scene.toml", scene);
    let totals = desk.json("sim scene.toml --trace trace.csv --events events.jsonl --threads 1");
    assert_eq!(
        (&totals["ticks"], &totals["results"]["success"], &totals["unfinished"]),
        (&json!(160), &json!(1), &json!(0))
    );
    assert!(totals["search_seconds"].is_f64() && totals["agent_seconds"].as_f64().unwrap() > 0.0);
    let trace = String::from_utf8(desk.read("trace.csv")).unwrap();
    let rows: Vec<&str> = trace.lines().collect();
    assert_eq!((rows.len(), rows[1]), (1 + 2 * 161, "0,0,1000002,0,1000002,0,0,0,on_mesh,"));
    let last: Vec<f64> = rows[321].split(',').take(3).map(|cell| cell.parse().unwrap()).collect();
    assert!(last[..2] == [8.0, 0.0] && (last[2] - 1_000_018.0).abs() <= 0.5, "{last:?}");
    let event: Value = serde_json::from_slice(&desk.read("events.jsonl")).unwrap();
    assert_eq!(
        (&event["event"], &event["agent"], &event["result"]),
        (&json!("move_finished"), &json!(0), &json!("success"))
    );
    assert_near(&event["time"], 16.0 / 3.5, 0.6);

    desk.json("sim scene.toml --trace other.csv --threads 3");
    assert_eq!(desk.read("other.csv"), trace.as_bytes());
    desk.write(
        "scene.toml",
        format!("{scene}[[event]]\ntime = 1\nagent = 0\ngoal = [1000002, 0, 1000002]\naccept = -1"),
    );
    desk.assert_fails("sim scene.toml --trace trace.csv", 1, "line 13: accept");
    assert_eq!(desk.read("trace.csv"), trace.as_bytes());
}
