//! Turns each Rust block of the README and of the pages under `docs/` into a module. `src/main.rs` describes the
//! kinds of block. A module's file is named after its page, and its lines have the numbers that they have there, so
//! a compiler's error points to the place in the manual.

use std::error::Error;
use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// The page whose blocks need Bevy. `bindings/bevy` compiles it.
const BEVY_PAGE: &str = "docs/bevy.md";

/// The variables that a fragment may use without declaring them.
const FRAGMENT_PARAMETERS: &str = "mut level: Level, mesh: NavMesh, mut world: World, mut crowd: Crowd, \
    mut query: Query, volume: Volume, filter: Filter, path: Path, from: Vec3, to: Vec3, goal: Vec3, \
    guard: AgentId, player: AgentId, squad: Vec<AgentId>, dt: f32";

/// The last lines of a whole program. A continuation goes before them.
const PROGRAM_END: &str = "    Ok(())\n}\n";

/// A Rust block, with the output and the picture that follow it in its section.
struct Block {
    /// The line of its opening fence, counted from 1.
    line: usize,
    code: String,
    is_continuation: bool,
    /// The bytes of the page that are inside the following `text` block.
    output: Option<Range<usize>>,
    picture: Option<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    env::set_current_dir("../..")?;
    println!("cargo::rerun-if-changed=../../README.md\ncargo::rerun-if-changed=../../docs");
    let mut pages = vec!["README.md".to_owned()];
    find_pages("docs", &mut pages)?;
    pages.retain(|page| page != BEVY_PAGE);
    pages.sort();

    let (mut modules, mut programs, mut counts) = (String::new(), String::new(), Vec::new());
    for page in &pages {
        let blocks = rust_blocks(&fs::read_to_string(page)?);
        counts.push((page, blocks.len()));
        let mut last_program = String::new();
        for Block { line, code, is_continuation, output, picture } in blocks {
            let name = format!("{}_{line}", page.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_"));
            let source = if is_continuation || code.contains("fn main()") {
                let start = if is_continuation { last_program.strip_suffix(PROGRAM_END) } else { Some("") };
                let start = start.ok_or(format!("{page}:{line} does not follow a program that ends in `Ok(())`"))?;
                let padding = "\n".repeat(line - start.lines().count());
                last_program = format!("{start}{padding}{code}{}", if is_continuation { PROGRAM_END } else { "" });
                writeln!(
                    programs,
                    "Program {{ page: {page:?}, line: {line}, is_continuation: {is_continuation}, \
                     output: {output:?}, picture: {picture:?}, main: {name}::run }},"
                )?;
                program_source(&last_program)
            } else {
                fragment_source(&code, line)
            };
            let file = out.join(format!("{name}.rs"));
            fs::write(&file, source)?;
            writeln!(modules, "mod {name} {{ include!({file:?}); }}")?;
        }
    }
    writeln!(modules, "pub const PROGRAMS: &[Program] = &[{programs}];")?;
    writeln!(modules, "#[cfg(test)] pub const BLOCK_COUNTS: &[(&str, usize)] = &{counts:?};")?;
    Ok(fs::write(out.join("blocks.rs"), modules)?)
}

fn find_pages(folder: &str, pages: &mut Vec<String>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = format!("{folder}/{}", entry?.file_name().display());
        if Path::new(&path).is_dir() {
            find_pages(&path, pages)?;
        } else if path.ends_with(".md") {
            pages.push(path);
        }
    }
    Ok(())
}

fn rust_blocks(page: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut section_has_block = false;
    for (event, range) in Parser::new(page).into_offset_iter() {
        let last = blocks.last_mut().filter(|_| section_has_block);
        match (event, last) {
            (Event::Start(Tag::Heading { .. }), _) => section_has_block = false,
            (Event::Start(Tag::Image { dest_url, .. }), Some(last)) => _ = last.picture.get_or_insert(dest_url.into()),
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), last) => match (&*info, last) {
                ("rust" | "rust continued", _) => {
                    blocks.push(Block {
                        line: page[..range.start].matches('\n').count() + 1,
                        code: page[inside_fences(page, range)].replace("\r\n", "\n"),
                        is_continuation: &*info != "rust",
                        output: None,
                        picture: None,
                    });
                    section_has_block = true;
                }
                ("text", Some(last)) => _ = last.output.get_or_insert(inside_fences(page, range)),
                _ => {}
            },
            _ => {}
        }
    }
    blocks
}

/// Narrows the range of a fenced block to the lines between its fences.
fn inside_fences(page: &str, block: Range<usize>) -> Range<usize> {
    let text = page[block.clone()].trim_end();
    let after = |line_end: Option<usize>| block.start + line_end.expect("a block has two fences") + 1;
    after(text.find('\n'))..after(text.rfind('\n'))
}

/// Makes a program callable, and records each step of its crowd so that the run can be drawn.
fn program_source(code: &str) -> String {
    let mut source = String::new();
    for line in code.lines() {
        let is_step = line.trim_start().starts_with("crowd.step(");
        source.extend([line, if is_step { " crate::recording::record_step(&level, &crowd);\n" } else { "\n" }]);
    }
    source + "pub fn run() -> crate::Result<()> { main().map_err(|error| error.to_string().into()) }\n"
}

/// Wraps a fragment in a function that is compiled and never called.
fn fragment_source(code: &str, line: usize) -> String {
    format!(
        "#[allow(unused, clippy::too_many_arguments)] mod fragment {{ use wayfare::*; use wayfare_formats::*; \
         fn fragment({FRAGMENT_PARAMETERS}) -> crate::Result<()> {{{}{code}Ok(()) }} }}\n",
        "\n".repeat(line)
    )
}
