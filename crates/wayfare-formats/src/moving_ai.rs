//! Reads Moving AI's `.map` grids: a header, and then a character for each cell.

use wayfare::limits::MAX_COORDINATE;

use crate::error::ParseError;
use crate::text::{self, quote};

/// Returns the width, and whether each cell is free, row by row. Ground (`.` and `G`) and swamp (`S`) are free.
pub(crate) fn read(bytes: &[u8]) -> Result<(usize, Vec<bool>), ParseError> {
    let text = text::decode(bytes);
    let mut lines = text::lines(&text).filter(|(_, line)| !line.is_empty());
    let (width, height) = header(&mut lines)?;
    let mut cells = Vec::new();
    for row in 0..height {
        let (number, line) =
            lines.next().ok_or_else(|| format!("it is cut short: it has {row} of its {height} rows"))?;
        cells.extend(line.chars().map(|cell| matches!(cell, '.' | 'G' | 'S')));
        let found = cells.len() - row * width;
        if found != width {
            return Err(ParseError::at(number, format!("the row has {found} cells, but the width is {width}")));
        }
    }
    if let Some((number, _)) = lines.next() {
        return Err(ParseError::at(number, format!("there are more rows than the height of {height}")));
    }
    if !cells.contains(&true) {
        return Err("nothing is walkable: no cell is `.`".into());
    }
    Ok((width, cells))
}

/// Reads the lines up to `map`, and returns the width and the height.
fn header<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<(usize, usize), ParseError> {
    let (mut width, mut height) = (None, None);
    for (number, line) in lines {
        let size = |word: &str| parse_size(word).map_err(|cause| ParseError::at(number, cause));
        match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["type", _] => {}
            ["width", word] => width = Some(size(word)?),
            ["height", word] => height = Some(size(word)?),
            ["map"] => {
                return width.zip(height).ok_or_else(|| ParseError::at(number, "`width` and `height` must come first"));
            }
            [word, ..] if word.starts_with('#') => {}
            _ => {
                return Err(ParseError::at(
                    number,
                    format!("{} is not `type`, `height`, `width` or `map`", quote(line)),
                ));
            }
        }
    }
    Err("it is cut short: it has no `map` line".into())
}

fn parse_size(word: &str) -> Result<usize, String> {
    let size: u64 = word.parse().map_err(|_| format!("{} is not a size", quote(word)))?;
    if size > MAX_COORDINATE as u64 {
        return Err(format!("the map is {size} cells across; the limit is {MAX_COORDINATE}"));
    }
    Ok(size as usize)
}
