//! The commands that write files.

use crate::support::*;

#[test]
fn the_demo_climbs_the_tower_and_draws_it() {
    let desk = Desk::new();
    let story = desk.json("demo --save .");
    assert!(
        desk.read("castle.png").starts_with(b"\x89PNG") && story["picture"].as_str().unwrap().ends_with("castle.png")
    );
    desk.json("bake castle.obj -o again.nav");
    for nav in ["castle.nav", "again.nav"] {
        let path = desk.json(&format!(
            "path {nav} --from {} --to {} --follow-ground",
            flag(&story["from"]),
            flag(&story["to"])
        ));
        assert_eq!(path["status"], "complete");
        assert_near(&path["points"].as_array().unwrap().last().unwrap()[1], 11.0, 0.05);
    }
    assert_eq!(desk.json("raycast castle.nav --from 0.6,0,18 --to 0.6,0,10")["status"], "clear");
    assert_eq!(desk.json("raycast castle.nav --from 0.8,0,18 --to 0.8,0,10")["status"], "blocked");
}

#[test]
fn threads_never_change_a_bake() {
    let desk = Desk::with_yard(0.0);
    desk.json("bake yard.obj -o one.nav --threads 1 --tile-size 8");
    desk.json("bake yard.obj -o three.nav --threads 3 --tile-size 8");
    assert_eq!(desk.read("one.nav"), desk.read("three.nav"));
}

#[test]
fn a_bake_needs_no_thread_to_start() {
    let desk = Desk::with_yard(0.0);
    desk.json("bake yard.obj -o one.nav --threads 1 --tile-size 8");
    // No system can give a thread a stack of this size.
    let mut command = desk.command("bake yard.obj -o none.nav --threads 3 --tile-size 8");
    let output = command.env("RUST_MIN_STACK", (usize::MAX / 4).to_string()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(desk.read("one.nav"), desk.read("none.nav"));
}

#[test]
fn an_exported_mesh_covers_the_walkable_area() {
    let desk = Desk::with_yard(1_000_000.0);
    let area = desk.json("info yard.nav")["area"].as_f64().unwrap();
    for name in ["mesh.obj", "mesh.glb"] {
        desk.json(&format!("export yard.nav -o {name} --color islands"));
        assert_near(&desk.json(&format!("info {name}"))["area"], area, 0.01);
    }
    desk.json("export yard.nav -o part.obj --region 1000006,1000002,1000001,1000005");
    assert_near(&desk.json("info part.obj")["area"], 15.0, 0.01);
    desk.assert_fails("export yard.nav -o none.svg --storey 3,6", 1, "--storey");
}

#[test]
fn a_plan_has_a_layer_for_each_part() {
    let desk = Desk::with_yard(0.0);
    desk.json("export yard.obj yard.nav -o plan.svg --from 2,0,2 --to 18,0,2 --storey -1,1");
    let svg = String::from_utf8(desk.read("plan.svg")).unwrap();
    for layer in ["level", "mesh-ground", "mesh-mud", "mesh-outline", "path"] {
        assert!(svg.contains(&format!("<title>{layer}</title>")), "{layer}");
    }
}

#[test]
fn completions_know_the_flags() {
    assert!(Desk::new().text("completions bash").contains("--follow-ground"));
}

/// The limit on a file's size kills the process in the middle of its write.
#[test]
#[cfg(unix)]
fn a_bake_that_is_killed_while_it_saves_leaves_the_old_file() {
    use std::os::unix::process::ExitStatusExt;

    let desk = Desk::with_yard(0.0);
    let (old, bake) = (desk.read("yard.nav"), desk.command("bake yard.obj -o yard.nav --tile-size 4"));
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", r#"ulimit -c 0; ulimit -f 1; exec "$@""#, "sh"]).arg(bake.get_program()).args(bake.get_args());
    let output = limited.current_dir(bake.get_current_dir().unwrap()).output().unwrap();
    assert!(output.status.signal().is_some(), "{output:?}");
    assert_eq!(desk.read("yard.nav"), old);
}

#[test]
#[cfg(unix)]
fn an_interrupted_command_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;

    let desk = Desk::with_yard(0.0);
    desk.write("long.toml", "level = 'yard.nav'\nseconds = 1000000\n[[agent]]\nat = [2, 0, 2]");
    for signal in [2, 15] {
        let mut command = desk.command("sim long.toml --trace trace.csv");
        let folder = command.get_current_dir().unwrap().to_owned();
        let count_files = || std::fs::read_dir(&folder).unwrap().count();
        let (before, mut sim) = (count_files(), command.spawn().unwrap());
        while count_files() == before {
            assert_eq!(sim.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        std::process::Command::new("sh").args(["-c", &format!("kill -{signal} {}", sim.id())]).status().unwrap();
        assert_eq!(sim.wait().unwrap().signal(), Some(signal));
        assert_eq!(count_files(), before);
    }
}
