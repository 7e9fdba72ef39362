//! Writes an animated GIF of markers that move over a rendered background. The background is rendered only when it
//! changes, and each frame stores only the pixels that differ from the frame before.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use glam::Vec3;
use wayfare::Drawing;

use super::camera::Camera;
use super::quantize::QuantizedPalette;
use super::raster::Band;
use super::{Picture, SAMPLES, render};
use crate::drawing::palette::{self, Color, MARKER_COLORS};

/// Every frame's palette starts with these entries: transparent, the markers' rim, each marker colour, and each marker
/// colour paled for where the level hides it. The background's colours follow.
const UNCHANGED: u8 = 0;
const RIM: u8 = 1;
const FIRST_MARKER: u8 = 2;
const FIRST_HIDDEN: u8 = FIRST_MARKER + MARKER_COLORS.len() as u8;

/// The least radius of a marker, in pixels, which keeps agents visible in a large level.
const MIN_MARKER_RADIUS: f32 = 1.5;

/// An upright capsule that stands for an agent or a moving obstacle.
pub(crate) struct Marker {
    pub(crate) feet: Vec3,
    pub(crate) radius: f32,
    pub(crate) height: f32,
    /// The index of the marker's colour. It wraps round past the last colour.
    pub(crate) color_index: usize,
}

impl Marker {
    pub(crate) fn ball(centre: Vec3, radius: f32, color_index: usize) -> Self {
        Self { feet: centre - Vec3::Y * radius, radius, height: 2.0 * radius, color_index }
    }
}

pub(crate) struct GifWriter {
    camera: Camera,
    yaw: f32,
    band: Band,
    palette: Vec<Color>,
    /// The palette index of each pixel of the background.
    background: Vec<u8>,
    /// The depth of each pixel of the background.
    depths: Vec<f32>,
    /// The palette index that each pixel shows after the last frame.
    shown: Vec<u8>,
    /// The encoder's buffer is emptied into the file after each frame.
    encoder: gif::Encoder<Vec<u8>>,
    /// The rounding error of the delays so far, in hundredths of a second. The next frame makes up for it.
    delay_error: f64,
}

impl std::fmt::Debug for GifWriter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Film").finish_non_exhaustive()
    }
}

impl GifWriter {
    /// Starts an animation. The view stays framed round this first background.
    pub(crate) fn new(background: &Drawing, picture: &Picture) -> io::Result<Self> {
        picture.check()?;
        let camera = picture.camera(background);
        let [width, height] = camera.size.map(|side| side / SAMPLES);
        let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let mut writer = Self {
            camera,
            yaw: picture.yaw,
            band: Band { width, rows: 0..height },
            palette: Vec::new(),
            background: Vec::new(),
            depths: Vec::new(),
            shown: Vec::new(),
            encoder,
            delay_error: 0.0,
        };
        writer.set_background(background);
        Ok(writer)
    }

    pub(crate) fn set_background(&mut self, drawing: &Drawing) {
        let mut colors = Vec::with_capacity(self.band.len());
        self.depths.clear();
        render(drawing, &self.camera, self.yaw, |color, depth| {
            colors.push(color);
            self.depths.push(depth);
        });
        let hidden = MARKER_COLORS.map(|color| palette::mix(color, palette::STONE, 0.6));
        self.palette = [&[palette::BACKGROUND, palette::MARKER_RIM][..], &MARKER_COLORS, &hidden].concat();
        let (first, quantized) = (self.palette.len() as u8, QuantizedPalette::new(&colors, 256 - self.palette.len()));
        self.background = colors.iter().map(|&color| first + quantized.index(color)).collect();
        self.palette.extend(quantized.colors);
        // The palette has changed, so the next frame must store every pixel.
        self.shown = vec![UNCHANGED; self.band.len()];
    }

    /// Writes a frame that lasts `seconds`. Only the pixels that differ from the last frame are stored.
    pub(crate) fn add_frame(&mut self, out: &mut impl Write, markers: Vec<Marker>, seconds: f64) -> io::Result<()> {
        let pixels = self.draw(markers);
        let (columns, rows) = self.changed(&pixels);
        let places = rows.clone().flat_map(|row| columns.clone().map(move |column| (column, row)));
        let changes = places.map(|(column, row)| self.band.index(column, row));
        let buffer = changes.map(|at| if pixels[at] == self.shown[at] { UNCHANGED } else { pixels[at] }).collect();
        let delay = (self.delay_error + 100.0 * seconds).round();
        self.delay_error += 100.0 * seconds - delay;
        let frame = gif::Frame {
            delay: delay as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            palette: Some(self.palette.concat()),
            buffer: Cow::Owned(buffer),
            ..gif::Frame::default()
        };
        self.shown = pixels;
        self.encoder.write_frame(&frame).map_err(io::Error::other)?;
        out.write_all(&std::mem::take(self.encoder.get_mut()))
    }

    pub(crate) fn finish(self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.encoder.into_inner().map_err(io::Error::other)?)
    }

    fn draw(&self, mut markers: Vec<Marker>) -> Vec<u8> {
        let mut pixels = self.background.clone();
        let scale = Vec3::new(1.0 / SAMPLES as f32, 1.0 / SAMPLES as f32, 1.0);
        markers.sort_by(|a, b| self.camera.project(b.feet).z.total_cmp(&self.camera.project(a.feet).z));
        for Marker { feet, radius, height, color_index } in markers {
            let ends = [radius, radius.max(height - radius)].map(|y| self.camera.project(feet + Vec3::Y * y) * scale);
            let (size, color_index) = (
                (radius * self.camera.samples_per_metre * scale.x).max(MIN_MARKER_RADIUS),
                (color_index % MARKER_COLORS.len()) as u8,
            );
            for (size, color) in [(size + 0.5, RIM), (size - 0.5, FIRST_MARKER + color_index)] {
                self.band.segment(ends, size, |at, depth| {
                    pixels[at] =
                        if depth < self.depths[at] + 2.0 * radius { color } else { FIRST_HIDDEN + color_index };
                });
            }
        }
        pixels
    }

    /// Returns the columns and rows in which pixels differ from the last frame's, and at least one of each.
    fn changed(&self, pixels: &[u8]) -> (Range<usize>, Range<usize>) {
        let width = self.band.width;
        let places = (0..pixels.len()).filter(|&at| pixels[at] != self.shown[at]).map(|at| (at % width, at / width));
        let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        let boxes = places.map(|(column, row)| (column..column + 1, row..row + 1));
        boxes.reduce(|a, b| (join(a.0, b.0), join(a.1, b.1))).unwrap_or((0..1, 0..1))
    }
}
