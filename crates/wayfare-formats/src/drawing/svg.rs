//! Writes a drawing as an SVG plan, seen from above, with a titled group for each layer.

use std::collections::{BTreeMap, BTreeSet};

use wayfare::Vec3;
use wayfare::{Drawing, Finish, Lines, Pen, Surface};

use super::geometry::{bounds, normal, wall_line};
use super::lines::{rim_width, stacked_lines};
use super::palette::{self, Color};

/// The number of SVG units along the longer side. It is large, so that coordinates can be whole numbers.
const UNITS: f32 = 100_000.0;

/// The space round the plan, in units.
const MARGIN: f32 = 0.03 * UNITS;

/// How many shades stand for the height of solids.
const SHADES: f32 = 32.0;

type Point = [i32; 2];

pub(super) fn write(drawing: &Drawing, size: u32) -> String {
    let plan = Plan::new(drawing);
    let [width, height] = plan.point(plan.high).map(|side| side + MARGIN as i32);
    let [shown_width, shown_height] = [width, height].map(|side| (side as f32 * size as f32 / UNITS).round());
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{shown_width}\" height=\"{shown_height}\" \
         viewBox=\"0 0 {width} {height}\" fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n",
        hex(palette::BACKGROUND)
    );
    let with_finish = |finish| drawing.surfaces().iter().filter(move |surface| surface.finish == finish);
    svg += &plan.solids(with_finish(Finish::Solid));
    svg.extend(with_finish(Finish::Overlay).map(|surface| plan.overlay(surface)));
    svg.extend(with_finish(Finish::Prop).map(|surface| plan.prop(surface)));
    svg.extend(stacked_lines(drawing).into_iter().map(|lines| plan.lines(lines)));
    svg + "</svg>\n"
}

/// The mapping from positions to SVG units.
struct Plan {
    low: Vec3,
    high: Vec3,
    units_per_metre: f32,
}

impl Plan {
    fn new(drawing: &Drawing) -> Self {
        let (low, high) = bounds(drawing.points());
        Self { low, high, units_per_metre: (UNITS - 2.0 * MARGIN) / (high - low).with_y(0.001).max_element() }
    }

    fn point(&self, position: Vec3) -> Point {
        let scaled = (position - self.low) * self.units_per_metre + MARGIN;
        [scaled.x.round() as i32, scaled.z.round() as i32]
    }

    /// Draws the level from the lowest surface up, each shade lighter than the last, with walls as lines.
    fn solids<'a>(&self, surfaces: impl Iterator<Item = &'a Surface>) -> String {
        let mut shades = BTreeMap::<(u32, Color), (Vec<_>, Vec<_>)>::new();
        for (color, &triangle) in surfaces.flat_map(|surface| surface.triangles.iter().map(|t| (surface.color, t))) {
            let wall = wall_line(triangle);
            let height = wall.map_or((triangle[0].y + triangle[1].y + triangle[2].y) / 3.0, |wall| wall[0].y);
            let shade = (height - self.low.y) / (self.high.y - self.low.y).max(1.0) * SHADES;
            let (floors, walls) = shades.entry((shade.round() as u32, color)).or_default();
            walls.extend(wall);
            floors.extend((wall.is_none() && normal(triangle).y > 0.0).then_some(triangle));
        }
        let paths = shades.into_iter().map(|((shade, color), (floors, walls))| {
            let color = palette::mix(color, palette::INK, 0.25 * (1.0 - shade as f32 / SHADES));
            // The stroke hides the seams between shades.
            let paint = format!("fill=\"{}\" {}", hex(color), stroke(color, Pen::Faint.width(), 1.0));
            path(&paint, &self.region(&floors))
                + &path(&stroke(palette::INK, Pen::Faint.width(), 0.7), &self.strokes(&walls))
        });
        group("level", &paths.collect::<String>())
    }

    fn overlay(&self, surface: &Surface) -> String {
        let paint = format!("fill=\"{}\" fill-opacity=\"0.7\"", hex(surface.color));
        group(&surface.name, &path(&paint, &self.region(&surface.triangles)))
    }

    fn prop(&self, surface: &Surface) -> String {
        let tops: Vec<_> = surface.triangles.iter().copied().filter(|&triangle| normal(triangle).y > 0.0).collect();
        let paint = format!("fill=\"{}\" {}", hex(surface.color), stroke(palette::INK, Pen::Faint.width(), 0.7));
        group(&surface.name, &path(&paint, &self.region(&tops)))
    }

    fn lines(&self, lines: &Lines) -> String {
        let data = self.strokes(&lines.segments);
        let rim = rim_width(lines.pen).map(|width| path(&stroke([255; 3], width, 1.0), &data)).unwrap_or_default();
        group(&lines.name, &(rim + &path(&stroke(lines.color, lines.pen.width(), lines.pen.opacity()), &data)))
    }

    /// Returns path data for segments. Those that follow each other are joined, and repeats are left out.
    fn strokes(&self, segments: &[[Vec3; 2]]) -> String {
        let (mut data, mut seen, mut pen) = (String::new(), BTreeSet::new(), None);
        for [a, b] in segments.iter().map(|segment| segment.map(|end| self.point(end))) {
            if seen.insert([a.min(b), a.max(b)]) {
                data.extend((pen != Some(a)).then(|| format!("M{} {}", a[0], a[1])));
                data += &format!("L{} {}", b[0], b[1]);
                pen = Some(b);
            }
        }
        data
    }

    /// Returns path data for the union of triangles that face up. Shared edges cancel, which keeps the path short and
    /// free of seams.
    fn region(&self, triangles: &[[Vec3; 3]]) -> String {
        let mut edges = BTreeMap::<[Point; 2], u32>::new();
        for [a, b, c] in triangles.iter().map(|triangle| triangle.map(|corner| self.point(corner))) {
            for [from, to] in [[a, b], [b, c], [c, a]] {
                if from != to && !take(&mut edges, [to, from]) {
                    *edges.entry([from, to]).or_default() += 1;
                }
            }
        }
        // As many edges leave each point as reach it, so every walk ends where it began.
        let mut data = String::new();
        while let Some(&[start, _]) = edges.keys().next() {
            let mut at = start;
            data += &format!("M{} {}l", at[0], at[1]);
            while let Some((&[_, to], _)) = edges.range([at, [i32::MIN; 2]]..=[at, [i32::MAX; 2]]).next() {
                take(&mut edges, [at, to]);
                data += &format!("{} {} ", to[0] - at[0], to[1] - at[1]);
                at = to;
            }
            debug_assert_eq!(at, start, "an outline must close");
            data.push('z');
        }
        data
    }
}

/// Removes one copy of an edge, if there is one.
fn take(edges: &mut BTreeMap<[Point; 2], u32>, edge: [Point; 2]) -> bool {
    let Some(copies) = edges.remove(&edge) else { return false };
    if copies > 1 {
        edges.insert(edge, copies - 1);
    }
    true
}

fn group(title: &str, content: &str) -> String {
    if content.is_empty() { String::new() } else { format!("<g><title>{}</title>\n{content}</g>\n", escape(title)) }
}

fn path(paint: &str, data: &str) -> String {
    if data.is_empty() { String::new() } else { format!("<path {paint} d=\"{data}\"/>\n") }
}

fn stroke(color: Color, thousandths: f32, opacity: f32) -> String {
    let width = (thousandths * UNITS / 1000.0).round();
    format!("stroke=\"{}\" stroke-width=\"{width}\" stroke-opacity=\"{opacity}\"", hex(color))
}

fn hex([r, g, b]: Color) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// Escapes text for XML. Control characters become spaces, since XML has no way to write most of them.
fn escape(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
