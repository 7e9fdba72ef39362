//! Writes the generated files: the C header, the C# declarations and the API listings. With `--check` it writes
//! nothing, and fails if one is out of date.

mod api;
mod c;
mod csharp;

use std::error::Error;
use std::fs;
use std::path::Path;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
    let words: Vec<String> = std::env::args().skip(1).collect();
    let (flags, wanted): (Vec<&str>, Vec<&str>) = words.iter().map(String::as_str).partition(|word| *word == "--check");
    for name in if wanted.is_empty() { vec!["c", "csharp", "api"] } else { wanted } {
        let files = match name {
            "c" => vec![("bindings/c/include/wayfare.h", c::header()?)],
            "csharp" => vec![("bindings/csharp/Runtime/Native.g.cs", csharp::declarations()?)],
            "api" => vec![
                ("crates/wayfare/api.txt", api::listing("wayfare")?),
                ("crates/wayfare-formats/api.txt", api::listing("wayfare-formats")?),
            ],
            _ => return Err(format!("{name:?} is none of c, csharp, api and --check").into()),
        };
        files.iter().try_for_each(
            |(path, text)| if flags.is_empty() { Ok(fs::write(path, text)?) } else { check(path, text) },
        )?;
    }
    Ok(())
}

fn check(path: &str, new: &str) -> Result<()> {
    let old = fs::read_to_string(path)?;
    for (sign, these, those) in [('-', &*old, new), ('+', new, &old)] {
        let those: std::collections::BTreeSet<&str> = those.lines().collect();
        these.lines().filter(|line| !those.contains(line)).for_each(|line| eprintln!("{sign} {line}"));
    }
    let advice = "a line that goes breaks users' programs; otherwise run `cargo run --manifest-path tools/Cargo.toml`";
    if old == new { Ok(()) } else { Err(format!("{path} is out of date: {advice}").into()) }
}
