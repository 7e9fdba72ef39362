//! Answers on levels that are simple enough to work out by hand.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

#[test]
fn info_describes_a_level_and_its_mesh() {
    let desk = Desk::with_yard(0.0);
    let level = desk.json("info yard.obj --scale 2 --up z");
    assert_eq!([&level["triangles"], &level["area"]], [&json!(8), &json!(1600.0)]);
    assert_eq!(level["max"], json!([40.0, 40.0, 0.0]));
    let mesh = desk.json("info yard.nav");
    assert_near(&mesh["area"], 19.0 * 19.0, 4.0);
    assert_eq!([&mesh["islands"], &mesh["areas"]], [&json!(1), &json!(["ground", "mud"])]);
    let baked = desk.json("bake yard.obj -o wide.nav --radius 2");
    assert_near(&baked["area"], 16.0 * 16.0, 8.0);
    assert!(!baked["stages"].as_object().unwrap().is_empty());
}

#[test]
fn filters_change_paths_and_rays() {
    let (desk, ends) = (Desk::with_yard(-10.0), "yard.nav --from -6,0,-2 --to 6,0,-2");
    assert_eq!(desk.json(&format!("path {ends}"))["points"], json!([[-6.0, 0.0, -2.0], [6.0, 0.0, -2.0]]));
    for filter in ["--exclude mud", "--cost mud=100"] {
        assert_near(&desk.json(&format!("path {ends} {filter}"))["length"], 4.0 + 2.0 * 4_f64.hypot(6.0), 0.3);
    }
    let (clear, blocked) =
        (desk.json(&format!("raycast {ends} --cost mud=3")), desk.json(&format!("raycast {ends} --exclude mud")));
    assert_eq!([&clear["status"], &blocked["status"], &blocked["blocking_area"]], ["clear", "blocked", "mud"]);
    assert_near(&clear["cost"], 8.0 + 4.0 * 3.0, 0.3);
    assert_near(&blocked["position"][0], -2.0, 0.1);
}

#[test]
fn a_point_off_the_mesh_is_an_answer() {
    let desk = Desk::with_yard(0.0);
    assert_eq!(desk.json("nearest yard.nav --at 5,3,5")["found"], false);
    assert_eq!(desk.json("nearest yard.nav --at 5,3,5 --snap 4")["position"], json!([5.0, 0.0, 5.0]));
    for command in ["path", "raycast"] {
        assert_eq!(desk.json(&format!("{command} yard.nav --from -50,0,5 --to 5,0,5"))["status"], "invalid");
    }
}

#[test]
fn a_printed_point_can_be_fed_back_far_from_zero() {
    let desk = Desk::with_yard(1_000_000.0);
    let edge = desk.json("nearest yard.nav --at 999999.9,0.5,1000003.123")["position"].clone();
    assert_near(&edge[0], 1_000_000.515, 0.035);
    assert_near(&edge[2], 1_000_003.123, 0.001);
    let again = desk.json(&format!("nearest yard.nav --at {}", flag(&edge)));
    assert_eq!([&again["position"], &again["distance"]], [&edge, &json!(0.0)]);
}

#[test]
fn only_a_level_out_of_range_has_an_origin_and_that_is_printed() {
    let near = Desk::with_yard(15_000.0);
    assert_eq!(near.json("info yard.nav")["origin"], json!([0.0, 0.0, 0.0]));
    assert!(!near.text("info yard.nav").contains("origin"));
    let far = Desk::with_yard(20_480.0);
    assert_eq!(far.json("info yard.nav")["origin"], json!([20_480.0, 0.0, 20_480.0]));
    for command in ["info yard.obj", "info yard.nav", "bake yard.obj -o again.nav"] {
        assert!(far.text(command).contains("origin     20480,0,20480\n"), "{command}");
    }
}

#[test]
fn a_file_of_queries_is_answered_in_order() {
    let desk = Desk::with_yard(0.0);
    let length = |k: usize| 1.0 + (k * 7 % 13) as f64;
    desk.write("queries.txt", (0..5000).map(|k| format!("2 0 17, {} 0 17\n", 2.0 + length(k))).collect::<String>());
    let answers = desk.lines("path yard.nav --queries queries.txt");
    assert_eq!(answers.len(), 5000);
    for (k, answer) in answers.iter().enumerate() {
        assert_near(&answer["length"], length(k), 0.001);
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let desk = Desk::with_yard(0.0);
    desk.write("queries.txt", "5 0 5\n".repeat(50_000));
    let mut command = desk.command("nearest yard.nav --queries queries.txt");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
