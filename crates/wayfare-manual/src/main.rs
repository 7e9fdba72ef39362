//! Keeps the manual true. `cargo test` compiles every Rust block of the README and of the pages under `docs/`, runs
//! the whole programs, and compares what they print with what the pages show. `cargo run -p wayfare-manual` writes
//! that output into the pages, and draws the programs' pictures again.
//!
//! The build script finds new pages by itself. It knows three kinds of block:
//!
//! - A block with `fn main()` is a whole program. The next `text` block of its section is its output, and the next
//!   image is its picture. The picture is either a file that the program saves under that name, or is drawn from the
//!   steps of its `crowd` on its `level`, as listed in `pictures.rs`.
//! - A block marked `rust continued` is added to the end of the `main` before it. Its output is the lines that it adds.
//! - Any other block is a fragment, which is compiled but not run. It may use `?`, every name that `wayfare` and
//!   `wayfare_formats` export, and the variables in `FRAGMENT_PARAMETERS` of `build.rs`, such as `world` and `crowd`.

mod pictures;
mod programs;
mod recording;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The root of the repository.
fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn main() -> Result<()> {
    // The last program goes first, because rewriting an output moves everything below it in its page.
    for run in programs::run_all()?.into_iter().rev() {
        let page = root().join(run.program.page);
        if let Some(output) = run.program.output.clone() {
            let mut text = fs::read_to_string(&page)?;
            text.replace_range(output, &run.printed);
            fs::write(&page, text)?;
        }
        if let Some(link) = run.program.picture {
            let picture = match &run.saved_picture {
                Some(saved) => pictures::join(std::slice::from_ref(saved))?,
                None => pictures::draw(link, &run.recording)?,
            };
            println!("{link}: {} kB", picture.len() / 1000);
            fs::write(page.with_file_name(link), picture)?;
        }
    }
    Ok(())
}
