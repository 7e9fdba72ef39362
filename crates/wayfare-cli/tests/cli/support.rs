//! Running the binary in a folder of its own.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `yard.obj` and `yard.nav`: a floor from 0 to 20 along X and Z, moved by `offset` along both.
    /// A strip from x = 8 to 12 and z = 0 to 14 has the material and the area `mud`.
    pub fn with_yard(offset: f64) -> Self {
        let mut obj = String::new();
        for (material, x, z) in
            [("a", [0, 8], [0, 20]), ("a", [12, 20], [0, 20]), ("a", [8, 12], [14, 20]), ("mud", [8, 12], [0, 14])]
        {
            for (x, z) in [(x[0], z[0]), (x[0], z[1]), (x[1], z[1]), (x[1], z[0])] {
                obj += &format!("v {} 0 {}\n", offset + f64::from(x), offset + f64::from(z));
            }
            obj += &format!("usemtl {material}\nf -4 -3 -2 -1\n");
        }
        let desk = Self::new();
        desk.write("yard.obj", obj);
        desk.json("bake yard.obj -o yard.nav --area mud=mud");
        desk
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wayfare"));
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command
    }

    pub fn run(&self, words: &str) -> Output {
        self.command(words).output().unwrap()
    }

    /// The output of a command that succeeds without a warning.
    #[track_caller]
    pub fn text(&self, words: &str) -> String {
        let output = self.run(words);
        assert!(output.status.success() && output.stderr.is_empty(), "{words}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn lines(&self, words: &str) -> Vec<Value> {
        self.text(&format!("{words} --json")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        let [answer] = self.lines(words).try_into().unwrap();
        answer
    }

    #[track_caller]
    pub fn assert_fails(&self, words: &str, code: i32, wanted: &str) {
        let output = self.run(words);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(code) && said.contains(wanted) && output.stdout.is_empty(),
            "{words}: {output:?}"
        );
    }
}

#[track_caller]
pub fn assert_near(found: &Value, wanted: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() <= tolerance, "{found} is not {wanted}");
}

/// A point of an answer, as a flag takes it.
pub fn flag(point: &Value) -> String {
    format!("{},{},{}", point[0], point[1], point[2])
}
