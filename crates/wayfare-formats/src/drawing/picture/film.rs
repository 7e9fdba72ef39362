//! Figures that move over a picture, as an animated GIF.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use glam::Vec3;
use wayfare::Drawing;

use super::camera::Camera;
use super::raster::Band;
use super::swatches::Swatches;
use super::{Picture, SAMPLES, render};
use crate::drawing::layer::Color;
use crate::drawing::palette::{self, TEAMS};

/// The first colours of every frame: nothing, a figure's rim, each team's, and each team's where it is hidden.
const UNCHANGED: u8 = 0;
const RIM: u8 = 1;
const FIRST_TEAM: u8 = 2;
const FIRST_HIDDEN: u8 = FIRST_TEAM + TEAMS.len() as u8;

/// The least radius of a figure, in pixels.
const SMALLEST: f32 = 1.5;

/// An upright capsule.
pub(crate) struct Figure {
    pub(crate) feet: Vec3,
    pub(crate) radius: f32,
    pub(crate) height: f32,
    /// It picks the colour. Colours repeat.
    pub(crate) team: usize,
}

impl Figure {
    pub(crate) fn ball(centre: Vec3, radius: f32, team: usize) -> Self {
        Self { feet: centre - Vec3::Y * radius, radius, height: 2.0 * radius, team }
    }
}

pub(crate) struct Film {
    camera: Camera,
    yaw: f32,
    band: Band,
    palette: Vec<Color>,
    /// For each pixel: the background's colour and depth, and the colour that the last frame left.
    background: Vec<u8>,
    depths: Vec<f32>,
    shown: Vec<u8>,
    /// Its buffer is emptied after each frame.
    encoder: gif::Encoder<Vec<u8>>,
    /// Hundredths of a second that the frames so far fall short by.
    owed: f64,
}

impl std::fmt::Debug for Film {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Film").finish_non_exhaustive()
    }
}

impl Film {
    /// The view stays framed round this first background.
    pub(crate) fn new(background: &Drawing, picture: &Picture) -> io::Result<Self> {
        picture.check()?;
        let camera = picture.camera(background);
        let [width, height] = camera.size.map(|side| side / SAMPLES);
        let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let mut film = Self {
            camera,
            yaw: picture.yaw,
            band: Band { width, rows: 0..height },
            palette: Vec::new(),
            background: Vec::new(),
            depths: Vec::new(),
            shown: Vec::new(),
            encoder,
            owed: 0.0,
        };
        film.set_background(background);
        Ok(film)
    }

    pub(crate) fn set_background(&mut self, drawing: &Drawing) {
        let mut colors = Vec::with_capacity(self.band.len());
        self.depths.clear();
        render(drawing, &self.camera, self.yaw, |color, depth| {
            colors.push(color);
            self.depths.push(depth);
        });
        let hidden = TEAMS.map(|color| palette::mix(color, palette::STONE, 0.6));
        self.palette = [&[palette::BACKGROUND, palette::FIGURE_RIM][..], &TEAMS, &hidden].concat();
        let (first, swatches) = (self.palette.len() as u8, Swatches::new(&colors, 256 - self.palette.len()));
        self.background = colors.iter().map(|&color| first + swatches.index(color)).collect();
        self.palette.extend(swatches.colors);
        // The numbers now stand for other colours.
        self.shown = vec![UNCHANGED; self.band.len()];
    }

    /// Only what differs from the last frame is stored.
    pub(crate) fn add_frame(&mut self, out: &mut impl Write, figures: Vec<Figure>, seconds: f64) -> io::Result<()> {
        let pixels = self.draw(figures);
        let (columns, rows) = self.changed(&pixels);
        let places = rows.clone().flat_map(|row| columns.clone().map(move |column| (column, row)));
        let changes = places.map(|(column, row)| self.band.index(column, row));
        let buffer = changes.map(|at| if pixels[at] == self.shown[at] { UNCHANGED } else { pixels[at] }).collect();
        let delay = (self.owed + 100.0 * seconds).round();
        self.owed += 100.0 * seconds - delay;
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

    fn draw(&self, mut figures: Vec<Figure>) -> Vec<u8> {
        let mut pixels = self.background.clone();
        let scale = Vec3::new(1.0 / SAMPLES as f32, 1.0 / SAMPLES as f32, 1.0);
        figures.sort_by(|a, b| self.camera.project(b.feet).z.total_cmp(&self.camera.project(a.feet).z));
        for Figure { feet, radius, height, team } in figures {
            let ends = [radius, radius.max(height - radius)].map(|y| self.camera.project(feet + Vec3::Y * y) * scale);
            let (size, team) =
                ((radius * self.camera.samples_per_metre * scale.x).max(SMALLEST), (team % TEAMS.len()) as u8);
            for (size, color) in [(size + 0.5, RIM), (size - 0.5, FIRST_TEAM + team)] {
                self.band.segment(ends, size, |at, depth| {
                    pixels[at] = if depth < self.depths[at] + 2.0 * radius { color } else { FIRST_HIDDEN + team };
                });
            }
        }
        pixels
    }

    /// The columns and rows in which pixels differ from the last frame's; at least one of each.
    fn changed(&self, pixels: &[u8]) -> (Range<usize>, Range<usize>) {
        let width = self.band.width;
        let places = (0..pixels.len()).filter(|&at| pixels[at] != self.shown[at]).map(|at| (at % width, at / width));
        let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        let boxes = places.map(|(column, row)| (column..column + 1, row..row + 1));
        boxes.reduce(|a, b| (join(a.0, b.0), join(a.1, b.1))).unwrap_or((0..1, 0..1))
    }
}
