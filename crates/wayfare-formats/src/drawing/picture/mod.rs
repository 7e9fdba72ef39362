//! Renders a drawing in software, with a depth buffer and supersampling, and encodes it as PNG.

mod animation;
mod camera;
mod light;
mod paint;
mod quantize;
mod raster;

use std::io;
use std::ops::RangeInclusive;

use wayfare::{Drawing, Vec3};

pub(crate) use animation::{GifWriter, Marker};
use camera::Camera;
use light::Light;
use paint::{EDGE_WIDTH, Painter};
use raster::Band;

/// The number of samples along each side of a pixel. Averaging them smooths the edges.
const SAMPLES: usize = 3;

/// The number of pixel rows that are painted at once, which bounds the memory.
const BAND_ROWS: usize = 64;

/// The size of a picture and the direction that it is seen from. The view is parallel, and framed to fit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// Pixels along the longer side, from 16 to 8192; 1600 by default.
    pub size: u32,
    /// Where the viewer stands, in degrees from -360 to 360: at 0 towards +Z, at 90 towards +X. 22 by default.
    pub yaw: f32,
    /// How high the viewer stands, in degrees from 0 (level) to 90 (straight above). 42 by default.
    pub pitch: f32,
}

impl Default for Picture {
    fn default() -> Self {
        Self { size: 1600, yaw: 22.0, pitch: 42.0 }
    }
}

impl Picture {
    /// Straight from above, with +X to the right and +Z downwards.
    pub fn plan() -> Self {
        Self { yaw: 0.0, pitch: 90.0, ..Self::default() }
    }

    fn camera(&self, drawing: &Drawing) -> Camera {
        Camera::new(drawing, self.yaw, self.pitch, self.size as usize * SAMPLES, SAMPLES)
    }

    pub(super) fn check(&self) -> io::Result<()> {
        check_range("size", self.size as f32, 16.0..=8192.0)?;
        check_range("yaw", self.yaw, -360.0..=360.0)?;
        check_range("pitch", self.pitch, 0.0..=90.0)
    }
}

fn check_range(name: &str, value: f32, range: RangeInclusive<f32>) -> io::Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let cause = format!("{name} must be from {} to {}, not {value}", range.start(), range.end());
    Err(io::Error::new(io::ErrorKind::InvalidInput, cause))
}

pub(super) fn write(drawing: &Drawing, picture: &Picture) -> io::Result<Vec<u8>> {
    let camera = picture.camera(drawing);
    let [width, height] = camera.size.map(|side| side / SAMPLES);
    let mut pixels = Vec::with_capacity(3 * width * height);
    render(drawing, &camera, picture.yaw, |color, _| pixels.extend(color));
    encode(&pixels, width as u32, height as u32).map_err(io::Error::other)
}

/// Renders a drawing, and calls `emit` with the colour and the depth of each pixel, row by row.
fn render(drawing: &Drawing, camera: &Camera, yaw: f32, mut emit: impl FnMut([u8; 3], f32)) {
    // In a plan, a shadow would be taken for a wall.
    let painter = Painter { drawing, camera, light: Light::new(drawing, yaw, !camera.is_plan()) };
    let [width, height] = camera.size.map(|side| side / SAMPLES);
    for first in (0..height).step_by(BAND_ROWS) {
        let end = height.min(first + BAND_ROWS);
        let band = Band { width: camera.size[0], rows: first * SAMPLES..end * SAMPLES + EDGE_WIDTH };
        let (samples, depths) = painter.paint(&band);
        for (column, row) in (first..end).flat_map(|row| (0..width).map(move |column| (column, row))) {
            emit(pixel(&band, &samples, column, row), depths[band.index(column * SAMPLES, row * SAMPLES)]);
        }
    }
}

fn pixel(band: &Band, samples: &[Vec3], column: usize, row: usize) -> [u8; 3] {
    let rows = (0..SAMPLES).map(|k| &samples[band.index(column * SAMPLES, row * SAMPLES + k)..][..SAMPLES]);
    (rows.flatten().sum::<Vec3>() / (SAMPLES * SAMPLES) as f32).to_array().map(|part| (part + 0.5) as u8)
}

fn encode(pixels: &[u8], width: u32, height: u32) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(file)
}
