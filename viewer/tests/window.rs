//! Drives the real window with the pointer. It needs `xdotool` and ImageMagick, and a display of 1400 by 900 to itself:
//! `xvfb-run -s "-screen 0 1400x900x24" cargo test -- --ignored`

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use wayfare::{Progress, Vec2};
use wayfare_formats::{BakeOptions, Scene};

/// A floor 40 m square, and a wall from (0, -8) to (0, 8).
const LEVEL: &str = "v -20 0 -20\nv -20 0 20\nv 20 0 20\nv 20 0 -20\nf 1 2 3 4\n\
                     v 0 0 -8\nv 0 0 8\nv 0 3 8\nv 0 3 -8\nf 5 6 7 8\n";

const PATIENCE: Duration = Duration::from_secs(60);

struct Viewer(Child, Receiver<String>);

impl Viewer {
    fn open(file: &std::path::Path) -> Self {
        let mut child =
            Command::new(env!("CARGO_BIN_EXE_wayfare-viewer")).arg(file).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, lines)
    }

    fn line(&self) -> String {
        self.1.recv_timeout(PATIENCE).expect("the viewer said nothing")
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn click([x, y]: [usize; 2]) {
    let words = format!("mousemove {x} {y} sleep 1 click 1 sleep 1");
    assert!(Command::new("xdotool").args(words.split(' ')).status().unwrap().success());
}

/// The pixels of the view that have the red of a path.
fn red_pixels() -> Vec<[usize; 2]> {
    let screen = Command::new("import").args(["-window", "root", "-depth", "8", "rgb:-"]).output().unwrap().stdout;
    assert_eq!(screen.len(), 1400 * 900 * 3);
    let red = screen.chunks(3).enumerate().filter(|(_, rgb)| rgb[0] > 215 && rgb[1] < 80 && rgb[2] < 50);
    red.map(|(index, _)| [index % 1400, index / 1400]).collect()
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "{what}");
    }
}

#[test]
#[ignore = "needs a display"]
fn two_clicks_give_a_path_round_the_wall_which_is_drawn_and_an_edit_is_saved() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(folder.join("wall.obj"), LEVEL).unwrap();
    // The viewer would ask before it replaced the last run's scene.
    std::fs::remove_file(folder.join("wall-edited.toml")).ok();
    let viewer = Viewer::open(&folder.join("wall.obj"));
    assert!(viewer.line().starts_with("opened"));
    assert!(red_pixels().is_empty());

    let ends = [[680, 370], [1010, 480]];
    ends.into_iter().for_each(click);
    let answer = viewer.line();
    let numbers: Vec<f32> = answer.split([' ', ',', ';']).filter_map(|word| word.parse().ok()).collect();
    let [length, from_x, _, from_z, to_x, _, to_z] = numbers[..] else { panic!("{answer}") };
    assert!(answer.starts_with("complete") && from_x < -5.0 && to_x > 5.0, "{answer}");
    let (from, to) = (Vec2::new(from_x, from_z), Vec2::new(to_x, to_z));
    let [north, south] = [-8.5, 8.5].map(|z| from.distance(Vec2::Y * z) + to.distance(Vec2::Y * z));
    assert!((length - north.min(south)).abs() < 0.4, "{answer}");

    // The line leaves the start, arrives at the goal, and keeps off the straight way between them.
    eventually("no path was drawn", || red_pixels().len() > 800);
    let is_red_near = |[x, y]: [usize; 2]| red_pixels().iter().any(|at| at[0].abs_diff(x) + at[1].abs_diff(y) < 25);
    assert!(ends.into_iter().all(is_red_near) && !is_red_near([845, 425]));

    [OBSTACLE_TOOL, ends[0], SAVE].into_iter().for_each(click);
    assert!(viewer.line().starts_with("saved"));
    let scene = Scene::read(folder.join("wall-edited.toml")).unwrap();
    let world = scene.build(&BakeOptions::default(), &Progress::new()).unwrap().world;
    let placed = world.obstacles().next().unwrap().1.position;
    assert!(Vec2::new(placed.x, placed.z).distance(from) < 0.02, "{placed}");
}

const OBSTACLE_TOOL: [usize; 2] = [52, 53];
const SAVE: [usize; 2] = [60, 711];
