//! Fuzz targets. Any input may be refused, but none may panic, hang or run out of memory.
//!
//! `run` builds this for libFuzzer. Built as usual, it replays files: `fuzz TARGET FILE...`.

#![cfg_attr(fuzzing, no_main)]

mod exercise;
mod files;
mod soup;
mod stored;

fn target(name: &str) -> fn(&[u8]) {
    match name {
        "nav" => stored::nav,
        "snapshot" => stored::snapshot,
        "scene" => files::scene,
        "level" => files::level,
        "heightmap" => files::heightmap,
        "grid" => files::grid,
        "mask" => files::mask,
        "tiled" => files::tiled,
        "queries" => files::queries,
        "import" => files::import,
        "soup" => soup::bake,
        _ => panic!(
            "{name:?} is none of nav, snapshot, scene, level, heightmap, grid, mask, tiled, queries, import and soup"
        ),
    }
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| target(&std::env::var("WAYFARE_FUZZ").unwrap_or_default())(bytes));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    let mut words = std::env::args().skip(1);
    let target = target(&words.next().unwrap_or_default());
    words.try_for_each(|file| std::fs::read(file).map(|bytes| target(&bytes)))
}

/// Replays the seeds, and every input that once failed.
#[test]
fn no_kept_input_panics() -> std::io::Result<()> {
    let mut count = 0;
    for folder in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/inputs"))? {
        let folder = folder?;
        for file in std::fs::read_dir(folder.path())? {
            let path = file?.path();
            println!("{}", path.display());
            target(&folder.file_name().to_string_lossy())(&std::fs::read(path)?);
            count += 1;
        }
    }
    assert!(count >= 6);
    Ok(())
}
