//! A scene's agents and events do what their keys say, and recordings hold it.

use std::fs;

use wayfare::{EventKind, Progress, Vec3};
use wayfare_formats::{BakeOptions, Picture, Recorder, Recording, Scene, Simulation};

use crate::support::*;

fn start(text: &str) -> Result<Simulation, String> {
    let (scene, stage) = stage_at(0.0, text)?;
    Simulation::new(&scene, stage).map_err(|error| error.to_string())
}

/// Each tick's positions, and each move's agent and result.
fn run(mut simulation: Simulation) -> (Vec<Vec<Vec3>>, Vec<(usize, &'static str)>) {
    let positions = |simulation: &Simulation| simulation.crowd().agents().map(|agent| agent.position()).collect();
    let (mut frames, mut results) = (vec![positions(&simulation)], Vec::new());
    while !simulation.is_finished() {
        simulation.step().unwrap();
        frames.push(positions(&simulation));
        for event in simulation.crowd().events() {
            if let EventKind::MoveFinished { result, .. } = event.kind {
                results.push((event.agent.index(), result.name()));
            }
        }
    }
    results.sort_by_key(|result| result.0);
    (frames, results)
}

const WALKER: &str = "seconds = 15\n[[agent]]\nname = 'ann'\nat = [-10, 0, 0]\ngoal = [10, 0, 0]\n";
const WALL: &str = "name = 'wall'\ncenter = [0, 0, 0]\nsize = [1, 3, 50]\n";

#[test]
fn keys_and_events_decide_how_a_move_ends() {
    let event = |time: f32, keys: &str| format!("[[event]]\ntime = {time}\n{keys}\n");
    let (shut, patch) =
        (format!("[[door]]\n{WALL}open = false\nkey = 4\n"), "{ center = [8, 0, 0], size = [1, 1, 50] }");
    for (text, wanted) in [
        (String::new(), &["success"][..]),
        ("timeout = 1".into(), &["timed_out"]),
        (shut.clone(), &["partial"]),
        (format!("allow_partial = false\n{shut}"), &["unreachable"]),
        (format!("keys = [4]\n{shut}"), &["success"]),
        (format!("{shut}{}", event(1.0, "open = 'wall'")), &["success"]),
        (format!("exclude = 'wall'\n[[area]]\n{WALL}"), &["partial"]),
        (format!("include = 'wall'\n[[area]]\n{WALL}impassable = true"), &["success"]),
        (format!("[[obstacle]]\n{WALL}enabled = false\n{}", event(1.0, "enable = 'wall'")), &["partial"]),
        (format!("[[obstacle]]\n{WALL}{}", event(1.0, "move = 'wall'\nto = [15, 0, 0]")), &["success"]),
        (format!("{shut}[[link]]\nfrom = [-2, 0, 0]\nto = [2, 0, 0]\nmanual = true"), &["success"]),
        (event(1.0, "agent = 'ann'\nabort = true") + &event(2.0, "agent = 0\nabort = true"), &["aborted"]),
        (event(1.0, "agent = 0\ngoal = [0, 0, 9]\ntimeout = 0.5"), &["aborted", "timed_out"]),
        (event(1.0, "agent = 0\npause = true"), &[]),
        (event(3.0, "agent = 0\npause = false") + &event(1.0, "agent = 0\npause = true"), &["success"]),
        (event(1.0, "agent = 0\nstop = true"), &[]),
        (format!("range = 12\n{shut}"), &["success"]),
        (format!("range = 12\neye_height = 1\n{shut}"), &["partial"]),
        ("clearance = 1\nsmooth = true".into(), &["success"]),
        (event(1.0, "agent = 0\nflee = 6\nthreat_points = [[-5, 0, 0]]\nflee_within = 8"), &["aborted", "success"]),
        ("[[agent]]\nat = [-8, 0, 3]\nflee = 500\nthreats = 'ann'".into(), &["success", "partial"]),
        ("keep_following = true".into(), &[]),
        ("face = [-1, 0, 0]\nformation = 'line'".into(), &["success"]),
        (format!("keys = [4]\nwait_at_doors = true\n{shut}"), &[]),
        (format!("{shut}{}", event(1.0, "agent = 0\nkeys = [4]")), &["success"]),
        (event(1.0, "agent = 0\nspeed = 0.1"), &[]),
        (event(1.0, "agent = 0\ngoal = [-9, 0, 4]\ninterrupt = true"), &["success", "success"]),
        (event(1.0, "select = { center = [-9, 0, 0], radius = 4 }\nvelocity = [1, 0, 0]"), &["aborted"]),
        (event(1.0, "select = { center = [9, 0, 0], size = [4, 4, 4] }\nabort = true"), &["success"]),
        (event(1.0, &format!("unload = {patch}")), &[]),
        (event(1.0, &format!("unload = {patch}")) + &event(8.0, &format!("load = {patch}")), &["success"]),
    ] {
        let results: Vec<_> = run(start(&format!("{WALKER}{text}")).unwrap()).1.iter().map(|result| result.1).collect();
        assert_eq!(results, wanted, "{text}");
    }
}

#[test]
fn an_event_happens_on_its_tick() {
    let text =
        "seconds = 1\ntick_rate = 10\n[[agent]]\nat = [0, 0, 0]\n[[event]]\ntime = 0.7\nagent = 0\nwarp = [9, 0, 0]";
    let xs: Vec<f32> = run(start(text).unwrap()).0.iter().map(|frame| frame[0].x).collect();
    assert_eq!(xs, [[0.0; 8].as_slice(), &[9.0; 3]].concat());
}

#[test]
fn a_group_stands_in_rows_after_the_single_agents_and_keeps_its_places() {
    let group =
        "[[group]]\nname = 'band'\ncount = 6\ncolumns = 3\nspacing = 2\nat = [0, 0, -9]\nyaw = 90\nkeep_places = true";
    let order = "[[event]]\ntime = 0\nagent = 'band'\ngoal = [0, 0, 9]";
    let (frames, results) =
        run(start(&format!("seconds = 20\n{group}\n[[agent]]\nat = [15, 0, 15]\n{order}")).unwrap());
    assert_eq!(results, Vec::from_iter((1..=6).map(|number| (number, "success"))));
    for k in 0..6 {
        let place = Vec3::new(1.0 - 2.0 * (k / 3) as f32, 0.0, -7.0 - 2.0 * (k % 3) as f32);
        assert!(frames[0][k + 1].distance(place) < 0.01, "{}", frames[0][k + 1]);
        assert!(frames.iter().any(|frame| frame[k + 1].distance(place + Vec3::Z * 18.0) < 0.6));
    }
}

#[test]
fn a_patrol_turns_back_and_waits() {
    let text = "seconds = 20\n[[agent]]\nat = [0, 0, 0]\npatrol = [[0, 0, 0], [5, 0, 0], [5, 0, 5]]\nback_and_forth = true\nwait = [0, 0, 3]";
    let track: Vec<Vec3> = run(start(text).unwrap()).0.iter().map(|frame| frame[0]).collect();
    let last = track.iter().position(|at| at.distance(Vec3::new(5.0, 0.0, 5.0)) < 0.6).unwrap();
    assert!(track[last + 80].distance(track[last]) < 1.0 && track[last..].iter().any(|at| at.length() < 0.6));
    assert!(track.iter().all(|at| at.distance(Vec3::new(2.0, 0.0, 3.0)) > 1.5), "it takes the diagonal");
}

#[test]
fn mistakes_give_their_lines_and_doubts_are_warnings() {
    for (text, wanted) in [
        ("sped = 2", "line 7: unknown key \"sped\"; did you mean \"speed\"?"),
        ("speed = -2", "line 7: speed must be"),
        ("accept = -2", "line 7: accept must be"),
        ("retries = 99", "line 7: retries must be"),
        ("radius = 2", "line 7: radius"),
        ("fly = true", "line 7: fly needs a scene that has a [volume]"),
        ("follow = 0", "line 7: follow does not go with goal"),
        ("costs = { grund = 2 }", "line 7: unknown area \"grund\"; did you mean \"ground\"?"),
        ("[[agent]]\nat = [0, 0, 0]\nfollow = 2", "line 9: there is no agent 2"),
        ("[[agent]]\nat = [0, 0, 0]\nfollow = 1", "line 9: agent 1 cannot follow itself"),
        ("[[group]]\nat = [0, 0, 0]\ncount = 2\nname = 'ann'", "line 10: another agent or group"),
        ("[[group]]\nat = [0, 0, 0]\ncount = 99999999999", "line 9: count must be"),
        ("[[event]]\ntime = 1", "line 7: this event needs one of"),
        (
            "[[event]]\ntime = 1\nagent = 'anne'\nabort = true",
            "line 9: unknown agent or group \"anne\"; did you mean \"ann\"?",
        ),
        (
            &format!("[[event]]\ntime = 1\nopen = 'wal'\n[[door]]\n{WALL}"),
            "line 9: unknown obstacle, door or link \"wal\"; did",
        ),
        (
            &format!("[[event]]\ntime = 1\nenable = 'wall'\n[[door]]\n{WALL}"),
            "line 9: \"wall\" is a door, which takes open",
        ),
    ] {
        let message = start(&format!("{WALKER}{text}")).map(drop).unwrap_err();
        assert!(message.contains(&format!("scene.toml: {wanted}")), "{message:?} lacks {wanted:?}");
    }
    let text = "flow = true\n[[agent]]\nat = [0, 9, 0]\ngoal = [0, 0, 0]\nflow = true\n[[event]]\ntime = 99\nagent = 0\nabort = true";
    let simulation = start(&format!("{WALKER}{text}")).unwrap();
    assert_eq!(simulation.warnings().len(), 2, "{:?}", simulation.warnings());
    assert_eq!(run(simulation).1, [(0, "success"), (1, "invalid")]);
}

#[test]
fn a_gif_plays_in_real_time_and_shows_the_agent_where_it_is() {
    let (folder, mut recording) = (Folder::new(), Recording::default());
    let mut simulation = start(&WALKER.replace("15", "8")).unwrap();
    let path = folder.file("walk.gif", "old");
    (recording.gif, recording.picture) = (Some(path.clone()), Picture::plan());
    recording.picture.size = 200;
    drop(Recorder::new(&simulation, &recording).unwrap());
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(folder.0.path()).unwrap().count()), (b"old".to_vec(), 1));
    let mut recorder = Recorder::new(&simulation, &recording).unwrap();
    while !simulation.is_finished() {
        simulation.step().unwrap();
        recorder.record(&simulation).unwrap();
    }
    recorder.finish().unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(fs::File::open(path).unwrap()).unwrap();
    let (mut is_red, mut hundredths, mut xs) = (vec![false; 200 * 200], 0, Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (k, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            is_red[(top + k / width) * 200 + left + k % width] = pixel[0] > 200 && pixel[1] < 100;
        }
        let columns: Vec<usize> = (0..is_red.len()).filter(|&at| is_red[at]).map(|at| at % 200).collect();
        // The floor's 40 m fill all but a margin of 5 pixels.
        xs.push((columns.iter().sum::<usize>() as f32 / columns.len() as f32 - 100.0) * 40.0 / 190.0);
        hundredths += frame.delay;
    }
    assert_eq!((xs.len(), hundredths), (81, 810));
    assert!((xs[0] + 10.0).abs() < 0.3 && (xs[80] - 10.0).abs() < 0.8, "{xs:?}");
}

#[test]
fn the_sample_scene_runs_without_a_warning_or_a_failed_move() {
    let scene = Scene::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes/castle.toml")).unwrap();
    let stage = scene.build(&BakeOptions::default(), &Progress::new()).unwrap();
    assert_eq!(stage.warnings, [""; 0]);
    let simulation = Simulation::new(&scene, stage).unwrap();
    assert_eq!(simulation.warnings(), [""; 0]);
    let results = run(simulation).1;
    assert!(results.len() > 10 && results.iter().all(|result| result.1 == "success"), "{results:?}");
}

#[test]
fn a_scene_bakes_its_volume_only_around_its_fliers() {
    let flier = "seconds = 40\n[[agent]]\nfly = true\nat = [-40, 30, 0]\ngoal = [-70, 32, 0]\n";
    let volume = "[volume]\ncenter = [0, 30, 0]\nsize = [4000, 8, 4000]\n";
    let text = |keys: &str| format!("{flier}[bake]\ntile_size = 4\naround_agents = 5\n{volume}{keys}");
    let mut simulation = start(&text("")).unwrap();
    let has_air = |simulation: &Simulation| {
        let query = simulation.crowd().world().volume().unwrap().query();
        [-40.0, -70.0].map(|x| query.is_free([x, 31.0, 0.0], 0.5).unwrap())
    };
    assert_eq!((has_air(&simulation), simulation.warnings().len()), ([true, false], 0));
    while !simulation.is_finished() {
        simulation.step().unwrap();
    }
    assert_eq!(has_air(&simulation), [false, true]);
    assert!(simulation.summary().results.contains(&(wayfare::MoveResult::Success, 1)));
    assert!(start(&text("cell = 2")).unwrap_err().contains("need at least 10 m"));
}

#[test]
fn a_scene_is_baked_only_around_its_agents() {
    let text = |keys: &str| format!("{WALKER}[bake]\ntile_size = 4\n{keys}\n");
    let mut simulation = start(&text("around_agents = 5")).unwrap();
    let has_ground = |simulation: &Simulation| {
        let mesh = simulation.crowd().world().mesh();
        [-10.0, 10.0].map(|x| mesh.tile_state(mesh.tile_at([x, 0.0, 0.0]).unwrap()) == wayfare::TileState::Loaded)
    };
    assert_eq!((has_ground(&simulation), simulation.warnings().len()), ([true, false], 0));
    while !simulation.is_finished() {
        simulation.step().unwrap();
    }
    assert_eq!(has_ground(&simulation), [false, true]);
    assert!(simulation.summary().results.contains(&(wayfare::MoveResult::Success, 1)));
    for (keys, wanted) in
        [("around_agents = -1", "around_agents must be"), ("around_agents = 5\ndrop_height = 2", "whole mesh")]
    {
        assert!(start(&text(keys)).unwrap_err().contains(wanted), "{keys}");
    }
}
