//! A command replaces only what Wayfare wrote and nobody has changed, unless it is forced.

use crate::support::Desk;

const MINE: &[u8] = b"# My own work.\n";

fn desk() -> Desk {
    let desk = Desk::with_yard(0.0);
    desk.write("room.map", "type octile\nheight 2\nwidth 2\nmap\n..\n..\n");
    desk.write("scene.toml", "level = 'yard.nav'\nseconds = 1\n[[agent]]\nat = [2, 0, 2]\ngoal = [3, 0, 2]");
    desk.json("bake yard.obj --shard 1/1 -o whole.shard");
    desk
}

#[test]
fn every_output_flag_keeps_a_foreign_or_changed_file() {
    let desk = desk();
    for (command, name) in [
        ("bake yard.obj -o", "a.nav"),
        ("bake yard.obj --shard 1/2 -o", "a.shard"),
        ("merge whole.shard -o", "b.nav"),
        ("import room.map -o", "a.map"),
        ("export yard.nav -o", "a.obj"),
        ("export scene.toml -o", "a.glb"),
        ("export yard.nav -o", "a.svg"),
        ("check yard.obj --size 32 -o", "a.png"),
        ("sim scene.toml --trace", "a.csv"),
        ("sim scene.toml --events", "a.jsonl"),
        ("sim scene.toml --size 32 --gif", "a.gif"),
    ] {
        let command = format!("{command} {name}");
        let assert_kept = |content: &[u8]| {
            desk.write(name, content);
            desk.assert_fails(&command, 1, &format!("{name}: Wayfare did not write this file"));
            assert_eq!(desk.read(name), content, "{command}");
        };
        assert_kept(MINE);
        desk.text(&format!("{command} --force"));
        desk.text(&command);
        assert_kept(&[&desk.read(name), MINE].concat());
    }
}

#[test]
fn the_demo_keeps_an_edited_scene_and_writes_nothing_else() {
    let desk = Desk::new();
    desk.json("demo --save .");
    desk.write("siege.toml", [&desk.read("siege.toml"), MINE].concat());
    desk.write("castle.obj", "");
    // The scene is the fourth output, so the demo's own pictures have passed the check.
    desk.assert_fails("demo --save .", 1, "siege.toml: Wayfare did not write");
    assert!(desk.read("siege.toml").ends_with(MINE) && desk.read("castle.obj").is_empty());
}

#[test]
fn a_refusal_comes_before_the_level_is_read_and_force_spares_an_input() {
    let desk = desk();
    desk.write("mine.nav", MINE);
    desk.assert_fails("bake absent.obj -o mine.nav", 1, "add --force");
    desk.assert_fails("export yard.obj -o yard.obj --force", 1, "an input too");
}
