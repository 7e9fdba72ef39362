//! Every Rust block of the manual is compiled, and every whole program prints what its page shows.

use std::fs;

use crate::programs::{BLOCK_COUNTS, run_all};
use crate::{Result, root};

#[test]
fn programs_print_what_their_pages_show() -> Result<()> {
    let runs = run_all()?;
    assert!(!runs.is_empty());
    for run in runs {
        let (program, page) = (run.program, root().join(run.program.page));
        let place = format!("{}:{}", program.page, program.line);
        let shown = fs::read_to_string(&page)?[program.output.clone().unwrap_or_default()].replace("\r\n", "\n");
        assert_eq!(run.printed, shown, "{place}: if the new output is right, run `cargo run -p wayfare-manual`");
        assert!(program.picture.is_none_or(|link| page.with_file_name(link).exists()), "{place} lacks its picture");
    }
    Ok(())
}

/// This counts fences without the build script's parser, so it also catches a block that is marked `rust,ignore` or `rs`.
#[test]
fn every_rust_block_is_compiled() -> Result<()> {
    let bevy = fs::read_to_string(root().join("bindings/bevy/src/lib.rs"))?;
    let mut paths = vec!["README.md".to_owned(), "docs".to_owned()];
    while let Some(path) = paths.pop() {
        if let Ok(entries) = fs::read_dir(root().join(&path)) {
            for entry in entries {
                paths.push(format!("{path}/{}", entry?.file_name().display()));
            }
        } else if path.ends_with(".md") && !bevy.contains(&format!("include_str!(\"../../../{path}\")")) {
            let text = fs::read_to_string(root().join(&path))?;
            let written = text.matches("```rust").count() + text.matches("```rs").count();
            let compiled = BLOCK_COUNTS.iter().find(|entry| entry.0 == path).map_or(0, |entry| entry.1);
            assert_eq!(compiled, written, "{path} has a Rust block that is not compiled");
        }
    }
    Ok(())
}
