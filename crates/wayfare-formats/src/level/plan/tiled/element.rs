//! Parses XML into a tree of bounded depth, in which each element knows its line. Entities that a file defines are
//! never expanded.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::ParseError;
use crate::limits::{MAX_TILED_DEPTH, MAX_TILED_ELEMENTS};
use crate::text::quote;

pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    line: usize,
    pub(super) text: String,
    pub(super) children: Vec<Element<'a>>,
    /// The ids of the `<tile>` elements in a layer's data. There may be millions, so they are not kept as children.
    pub(super) tile_ids: Vec<u32>,
}

impl<'a> Element<'a> {
    /// Returns the root element.
    pub(super) fn parse(text: &'a str) -> Result<Self, ParseError> {
        let (mut reader, mut lines) = (Reader::from_str(text), LineCounter { text, position: 0, line: 1 });
        let (mut open, mut kept) = (Vec::<Self>::new(), 0);
        reader.config_mut().expand_empty_elements = true;
        loop {
            let line = lines.line_at(reader.buffer_position());
            match (reader.read_event(), open.last_mut()) {
                (Err(error), _) => return Err(ParseError::at(line, format!("the XML is damaged: {error}"))),
                (Ok(Event::Eof), Some(last)) => return Err(last.fault("is never closed; the file is cut short")),
                (Ok(Event::Eof), None) => return Err("it has no XML element".into()),
                (Ok(Event::Text(text)), Some(last)) => last.text.push_str(&text),
                (Ok(Event::CData(text)), Some(last)) => last.text.push_str(&text),
                (Ok(Event::Start(tag)), _) => {
                    if open.len() == MAX_TILED_DEPTH {
                        let cause = format!("elements are nested more deeply than the limit of {MAX_TILED_DEPTH}");
                        return Err(ParseError::at(line, cause));
                    }
                    open.push(Self { tag, line, text: String::new(), children: Vec::new(), tile_ids: Vec::new() });
                }
                (Ok(Event::End(_)), _) => match (open.pop(), open.last_mut()) {
                    (Some(child), Some(parent)) => parent.adopt(child, &mut kept)?,
                    (root, _) => return root.ok_or_else(|| ParseError::at(line, "an element ends that never began")),
                },
                _ => {}
            }
        }
    }

    /// Takes in a finished child. `kept` counts the children that all elements hold.
    fn adopt(&mut self, child: Self, kept: &mut usize) -> Result<(), ParseError> {
        match (self.name(), child.name()) {
            ("data" | "chunk", "tile") => self.tile_ids.push(child.number("gid")?.unwrap_or(0)),
            (_, "properties" | "wangsets" | "animation") => {}
            _ if *kept == MAX_TILED_ELEMENTS => {
                return Err(child.fault(format!("is past the limit of {MAX_TILED_ELEMENTS} elements")));
            }
            _ => {
                *kept += 1;
                self.children.push(child);
            }
        }
        Ok(())
    }

    pub(super) fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name() == name)
    }

    /// Converts each child of some name.
    pub(super) fn all<T>(
        &self,
        name: &str,
        convert: impl Fn(&Self) -> Result<T, ParseError>,
    ) -> Result<Vec<T>, ParseError> {
        self.children.iter().filter(|child| child.name() == name).map(convert).collect()
    }

    pub(super) fn attribute(&self, name: &str) -> Result<Option<Cow<'_, str>>, ParseError> {
        let damaged = |error: &dyn std::error::Error| self.fault(format!("has a damaged attribute: {error}"));
        let found = self.tag.try_get_attribute(name).map_err(|error| damaged(&error))?;
        found.map(|found| found.normalized_value(XmlVersion::Implicit1_0).map_err(|error| damaged(&error))).transpose()
    }

    /// An attribute's text, which is empty if there is none.
    pub(super) fn string(&self, name: &str) -> Result<String, ParseError> {
        Ok(self.attribute(name)?.unwrap_or_default().into_owned())
    }

    pub(super) fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, ParseError> {
        self.attribute(name)?.map(|word| self.parse_number(name, &word)).transpose()
    }

    /// Parses a finite number that belongs to this element. The error calls it `name`.
    pub(super) fn parse_number<T: FromStr>(&self, name: &str, word: &str) -> Result<T, ParseError> {
        let is_finite = word.trim().parse().is_ok_and(f64::is_finite);
        let number = word.trim().parse().ok().filter(|_| is_finite);
        number.ok_or_else(|| self.fault(format!("has {} for {name}, which is not a number in range", quote(word))))
    }

    /// Makes an error at this element, from a sentence that lacks its subject.
    pub(super) fn fault(&self, cause: impl AsRef<str>) -> ParseError {
        ParseError::at(self.line, format!("the element {} {}", quote(self.name()), cause.as_ref()))
    }
}

/// Finds the lines of positions that never go backwards.
struct LineCounter<'a> {
    text: &'a str,
    position: usize,
    line: usize,
}

impl LineCounter<'_> {
    fn line_at(&mut self, position: u64) -> usize {
        let (bytes, end) = (self.text.as_bytes(), (position as usize).min(self.text.len()));
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        self.line += (self.position..end).filter(ends_line).count();
        self.position = end;
        self.line
    }
}
