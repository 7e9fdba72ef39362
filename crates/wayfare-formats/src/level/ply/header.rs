//! Finds and parses a PLY header, and checks that it describes a mesh.

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{Header, PropertyType, ScalarType};

use super::record::{AXES, INDEX_LISTS, PlyRecord};
use crate::error::ParseError;
use crate::level::soup::check_counts;
use crate::limits::MAX_PLY_HEADER_LINES;
use crate::text::quote;

const LAST_LINE: &str = "end_header";

/// Returns where a binary body would start. That is `None` if the header is not in an 8-bit encoding or has no end.
pub(super) fn length_in_bytes(bytes: &[u8]) -> Option<usize> {
    let mut length = 0;
    for line in bytes.split_inclusive(|&byte| byte == b'\n').take(MAX_PLY_HEADER_LINES) {
        length += line.len();
        if line.trim_ascii() == LAST_LINE.as_bytes() {
            return Some(length);
        }
    }
    None
}

/// Parses the header, and leaves `lines` at the first line after it.
pub(super) fn parse<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Header, ParseError> {
    let is_comment = |line: &str| line.is_empty() || line.starts_with("comment") || line.starts_with('#');
    let mut kept: Vec<(usize, &str)> = Vec::new();
    while kept.last().is_none_or(|&(_, line)| line != LAST_LINE) {
        let (number, line) = lines.next().ok_or("it is cut short: its header has no `end_header`")?;
        if number > MAX_PLY_HEADER_LINES {
            return Err(format!("its header is past the limit of {MAX_PLY_HEADER_LINES} lines").into());
        }
        if is_comment(line) {
            continue;
        }
        if kept.is_empty() && line != "ply" {
            return Err(ParseError::at(number, format!("a PLY file begins with `ply`, not {}", quote(line))));
        }
        kept.push((number, line));
    }
    let text: String = kept.iter().map(|(_, line)| line.replace(char::is_whitespace, " ") + "\n").collect();
    let header = Parser::<PlyRecord>::new().read_ply_header(&mut text.as_bytes()).map_err(|error| {
        match error.line().and_then(|line| kept.get(line.checked_sub(1)?)) {
            Some(&(number, line)) => ParseError::at(number, format!("{} is not valid in a PLY header", quote(line))),
            None => ParseError::from(format!("its header is not valid: {error}")),
        }
    })?;
    // The crate keeps only the last of two definitions that share a name, which would shift every later value.
    let written = kept.iter().filter(|(_, line)| line.starts_with("element") || line.starts_with("property")).count();
    if written != header.elements.values().map(|element| 1 + element.properties.len()).sum::<usize>() {
        return Err("its header defines an element or a property twice".into());
    }
    check_mesh(&header)?;
    Ok(header)
}

fn check_mesh(header: &Header) -> Result<(), String> {
    let vertices = header.elements.get("vertex").ok_or("its header has no element `vertex`")?;
    for axis in AXES {
        if !vertices.properties.get(axis).is_some_and(|found| matches!(found.data_type, PropertyType::Scalar(_))) {
            return Err(format!("its element `vertex` has no property `{axis}`"));
        }
    }
    let mut face_count = 0_usize;
    for faces in ["face", "tristrips"].into_iter().filter_map(|name| header.elements.get(name)) {
        let mut lists = INDEX_LISTS.into_iter().filter_map(|name| faces.properties.get(name)).peekable();
        let is_integer = |kind: &ScalarType| !matches!(kind, ScalarType::Float | ScalarType::Double);
        let is_usable = lists.peek().is_some()
            && lists.all(|list| matches!(&list.data_type, PropertyType::List(_, kind) if is_integer(kind)));
        if faces.count > 0 && !is_usable {
            return Err(format!("its element `{}` has no list of integers named `vertex_indices`", faces.name));
        }
        face_count = face_count.saturating_add(faces.count);
    }
    if face_count == 0 {
        return Err("it is a point cloud, without faces; make a mesh of it first".into());
    }
    check_counts(vertices.count, face_count)
}
