//! No name from a file reaches the terminal with a control character in it.

use serde_json::Value;

use crate::support::Desk;

const NAME: &str = "a\u{1b}[2J\u{9b}\u{7f}\u{202e}\nz";

/// The name as TOML and JSON spell it, which is how the commands show it too.
const ESCAPED: &str = r"a\u001b[2J\u009b\u007f\u202e\u000az";

/// All that a command prints, which must hold no raw control character but line ends.
#[track_caller]
fn printed(desk: &Desk, words: &str) -> String {
    let output = desk.run(words);
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!text.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'), "{words}: {text:?}");
    text
}

#[test]
fn answers_escape_names_and_json_keeps_them() {
    let desk = Desk::with_yard(0.0);
    let area = format!("[[area]]\nname = \"{ESCAPED}\"\nmatch = ['mud', \"{ESCAPED}\"]\nimpassable = true");
    desk.write("scene.toml", format!("level = 'yard.obj'\n{area}\n[[agent_type]]\nname = \"{ESCAPED}\""));
    assert_eq!(printed(&desk, "bake scene.toml -o odd.nav").matches(ESCAPED).count(), 2);
    assert!(printed(&desk, "raycast odd.nav --from 2,0,2 --to 18,0,2").contains(ESCAPED));
    assert!(printed(&desk, "info scene.toml --json").contains("\"areas\""));
    assert!(printed(&desk, "nearest scene.toml --at 0,0,0 --agent-type 9").contains(ESCAPED));
    assert!(printed(&desk, "path odd.nav --from 2,0,2 --to 18,0,2 --exclude lava").contains(ESCAPED));
    assert!(printed(&desk, "check scene.toml").contains("matches nothing"));
    assert_eq!(desk.json("info odd.nav")["areas"][1], NAME);
    let findings = printed(&desk, "check scene.toml --json");
    assert_eq!(serde_json::from_str::<Value>(findings.lines().next().unwrap()).unwrap()["name"], NAME);
}

#[test]
fn errors_escape_the_names_of_files() {
    let desk = Desk::new();
    desk.write("scene.toml", format!("level = \"{ESCAPED}.obj\""));
    assert!(printed(&desk, "info scene.toml").contains(ESCAPED));
    assert!(printed(&desk, "import a.map b\u{9b}.map -o a.nav").contains(r"unexpected argument 'b\u009b.map'"));
}
