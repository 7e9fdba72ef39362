//! Reads heightmaps from PNG and RAW files. Each pixel becomes a vertex, and each square between four pixels becomes
//! two triangles.

use std::io::Cursor;

use png::{BitDepth, Decoder, Transformations};
use wayfare::DVec3;

use super::names::TriangleNames;
use super::options::ReadOptions;
use super::soup::TriangleSoup;
use crate::error::ParseError;
use crate::limits::MAX_HEIGHTMAP_PIXELS;

/// A `.raw` file is refused if its bytes are this many times smoother when they are read in another way. Terrain that
/// is read in the wrong way is noise, which is rougher by far more than this.
const MISREAD_ROUGHNESS_RATIO: f64 = 4.0;

pub(super) fn read_png(bytes: &[u8], options: &ReadOptions) -> Result<TriangleSoup, ParseError> {
    let white_height = white_height(options).map_err(|advice| format!("{advice}; for a 2D level, give --mask"))?;
    let damaged = |error| format!("it is cut short, damaged or not a PNG file: {error}");
    let mut decoder = Decoder::new(Cursor::new(bytes));
    // This turns a palette into colours, and samples of fewer than 8 bits into bytes.
    decoder.set_transformations(Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    check_size(width as usize, height as usize)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut image = vec![0; reader.output_buffer_size().ok_or("it is too large for this machine")?];
    let frame = reader.next_frame(&mut image).map_err(damaged)?;
    if (frame.width, frame.height) != (width, height) {
        return Err("its first frame does not fill the image".into());
    }
    let sample_bytes = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    let channels = frame.color_type.samples();
    let mut samples = Vec::with_capacity(width as usize * height as usize);
    for pixel in image[..frame.buffer_size()].chunks_exact(channels * sample_bytes) {
        // A single byte is taken twice, which stretches 255 to 65535.
        let channel = |k: usize| u16::from_be_bytes([pixel[k * sample_bytes], pixel[(k + 1) * sample_bytes - 1]]);
        if channels >= 3 && (channel(0) != channel(1) || channel(0) != channel(2)) {
            let (x, y) = (samples.len() as u32 % width, samples.len() as u32 / width);
            return Err(format!("pixel {x}, {y} has a colour, but a heightmap is grey; save it as greyscale").into());
        }
        samples.push(channel(0));
    }
    Ok(triangulate(&samples, width as usize, white_height, options))
}

/// Reads a square of 8-bit or little-endian 16-bit pixels. If the extension does not state `pixel_bytes`, the size
/// does, since twice a square number is never a square.
pub(super) fn read_raw(
    bytes: &[u8],
    pixel_bytes: Option<usize>,
    options: &ReadOptions,
) -> Result<TriangleSoup, ParseError> {
    let white_height = white_height(options)?;
    let side_for = |size: usize| Some((bytes.len() / size).isqrt()).filter(|side| side * side * size == bytes.len());
    let mut sizes = [1, 2].into_iter().filter(|&size| pixel_bytes.is_none_or(|stated| stated == size));
    let Some((size, side)) = sizes.find_map(|size| Some((size, side_for(size)?))) else {
        let bits = pixel_bytes.map_or("8 or 16".into(), |size| (8 * size).to_string());
        let length = bytes.len();
        return Err(format!("its {length} bytes are not a square of pixels of {bits} bits; save it as a PNG").into());
    };
    check_size(side, side)?;
    let samples: Vec<u16> =
        bytes.chunks_exact(size).map(|pixel| u16::from_le_bytes([pixel[0], pixel[size - 1]])).collect();
    if pixel_bytes.is_none() {
        check_raw_layout(bytes, &samples, size)?;
    }
    Ok(triangulate(&samples, side, white_height, options))
}

/// Refuses a file that only seems to have the layout of `samples`. It may be big-endian, or have 16-bit pixels in a
/// rectangle that has as many bytes as a square of 8-bit ones.
fn check_raw_layout(bytes: &[u8], samples: &[u16], pixel_bytes: usize) -> Result<(), &'static str> {
    let as_pairs = |order: fn([u8; 2]) -> u16| roughness(bytes.as_chunks().0.iter().copied().map(order));
    let smoothest = as_pairs(u16::from_le_bytes).min(as_pairs(u16::from_be_bytes));
    if roughness(samples.iter().copied()) <= MISREAD_ROUGHNESS_RATIO * smoothest {
        Ok(())
    } else if pixel_bytes == 2 {
        Err("it seems to be big-endian; save it as little-endian (Windows), or name it .r16 if it is so already")
    } else {
        Err("it seems to have 16-bit pixels and not to be square; save it as a PNG, or name it .r8 if it has 8 bits")
    }
}

/// Returns the mean step from one sample to the next, as a fraction of the samples' range.
fn roughness(samples: impl ExactSizeIterator<Item = u16> + Clone) -> f64 {
    let range = samples.clone().max().unwrap_or(0) - samples.clone().min().unwrap_or(0);
    let steps: u64 = samples.clone().zip(samples.clone().skip(1)).map(|(a, b)| u64::from(a.abs_diff(b))).sum();
    steps as f64 / f64::from(range.max(1)) / samples.len().max(1) as f64
}

fn white_height(options: &ReadOptions) -> Result<f64, &'static str> {
    options.heightmap.ok_or("to read it as terrain, give the height of white with --heightmap or the option heightmap")
}

fn check_size(width: usize, height: usize) -> Result<(), String> {
    if width < 2 || height < 2 {
        return Err(format!("it has {width} by {height} pixels; a heightmap needs at least 2 by 2"));
    }
    if width.saturating_mul(height) > MAX_HEIGHTMAP_PIXELS {
        return Err(format!("it has {width} by {height} pixels; the limit is {MAX_HEIGHTMAP_PIXELS} in all"));
    }
    Ok(())
}

/// Makes the terrain of `samples`, which are in rows of `width` and run from black at 0 to white at `u16::MAX`.
fn triangulate(samples: &[u16], width: usize, white_height: f64, options: &ReadOptions) -> TriangleSoup {
    debug_assert!(samples.len().is_multiple_of(width));
    let cell = options.cell.unwrap_or(1.0);
    let vertex = |(index, &sample): (usize, &u16)| {
        let height = f64::from(sample) / f64::from(u16::MAX) * white_height;
        DVec3::new((index % width) as f64 * cell, height, (index / width) as f64 * cell)
    };
    let mut soup = TriangleSoup { vertices: samples.iter().enumerate().map(vertex).collect(), ..Default::default() };
    soup.triangles.reserve_exact(2 * samples.len());
    let (width, rows) = (width as u32, (samples.len() / width) as u32);
    let first_corners = (0..rows - 1).flat_map(|row| row * width..(row + 1) * width - 1);
    let triangles = first_corners.flat_map(|k| [[k, k + width, k + width + 1], [k, k + width + 1, k + 1]]);
    soup.add_triangles(triangles, TriangleNames::default());
    soup
}
