//! Reads a PNG file as a plan, in which light pixels are floor and dark ones are walls.

use std::io::Cursor;

use png::{Decoder, Transformations};

use crate::error::ParseError;
use crate::limits::MAX_PLAN_CELLS;

/// A brightness or an opacity counts from this value on. It is half-way, where a smoothed edge has its true place.
const THRESHOLD: u32 = 128;

/// The longest side of a mask, in pixels. It bounds the memory of one row.
const MAX_SIDE: u32 = 1 << 20;

/// Returns the width, and whether each pixel is floor, row by row.
///
/// Transparent pixels are the background. If nothing visible is light, the picture is of walls and its background is
/// floor. Otherwise the background lies outside the level.
pub(super) fn read(bytes: &[u8]) -> Result<(usize, Vec<bool>), ParseError> {
    let damaged = |error| format!("it is cut short, damaged or not a PNG file: {error}");
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PLAN_CELLS as u64 {
        let limits = format!("{MAX_PLAN_CELLS} in all, and {MAX_SIDE} along a side");
        return Err(format!("it has {width} by {height} pixels; the limit is {limits}").into());
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut image = vec![0; reader.output_buffer_size().ok_or("it is too large for this machine")?];
    let frame = reader.next_frame(&mut image).map_err(damaged)?;
    if (frame.width, frame.height) != (width, height) {
        return Err("its first frame does not fill the image".into());
    }
    let pixels = image[..frame.buffer_size()].chunks_exact(frame.color_type.samples()).map(is_light);
    let is_background_floor = !pixels.clone().any(|pixel| pixel == Some(true));
    let is_floor = Vec::from_iter(pixels.map(|pixel| pixel.unwrap_or(is_background_floor)));
    if !is_floor.contains(&true) {
        return Err("nothing is walkable: every pixel is dark, and in a mask the floor is light".into());
    }
    Ok((width as usize, is_floor))
}

/// Whether a pixel is light; `None` if it is transparent. Colours are weighed as in Rec. 601.
fn is_light(pixel: &[u8]) -> Option<bool> {
    let channel = |k: usize| u32::from(pixel[k]);
    let is_opaque = pixel.len() % 2 == 1 || channel(pixel.len() - 1) >= THRESHOLD;
    let brightness = match pixel.len() {
        1 | 2 => channel(0),
        _ => (299 * channel(0) + 587 * channel(1) + 114 * channel(2)) / 1000,
    };
    is_opaque.then_some(brightness >= THRESHOLD)
}
