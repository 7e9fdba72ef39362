//! A picture from above of the oracle's ground against a mesh.

use glam::{Vec3, Vec3Swizzles};
use wayfare::NavMesh;

use crate::judge::{Samples, lost_spans};
use crate::oracle::{Cell, Ground, Oracle, Span};

type Colour = [u8; 3];

const EMPTY: Colour = [20, 20, 28];
const NO_ROOM: Colour = [110, 110, 110];
const DOUBTFUL: Colour = [190, 190, 170];
const MESH_ON_DOUBTFUL: Colour = [170, 220, 140];
const MESH_ON_CERTAIN: Colour = [70, 170, 90];
const LOST: Colour = [40, 90, 255];
const INVENTED: Colour = [255, 30, 30];
const MARK: Colour = [255, 0, 255];

/// A PNG file with two panels, in which X goes right, Z goes down, and a ring marks `focus`.
///
/// The left panel has the level up to the head of a body at `focus`, lighter where it is higher. The right one has the
/// storey nearest to `focus`: lost ground is blue, invented ground red, and other mesh green, which is darker where
/// the strict body fits. Ground without mesh is beige where only the lenient body fits, and grey where neither does.
pub fn picture(oracle: &Oracle, mesh: Option<&NavMesh>, focus: Vec3) -> Result<Vec<u8>, png::EncodingError> {
    let grid = oracle.columns.grid;
    let level: Vec<_> = grid.cells().map(|cell| level_colour(oracle, cell, focus.y)).collect();
    let mut panels = [level, verdict_panel(oracle, &Samples::new(oracle, mesh), focus.y)];
    for cell in grid.cells().filter(|&cell| (0.6..0.65).contains(&grid.centre(cell).distance(focus.xz()))) {
        panels.iter_mut().for_each(|panel| panel[grid.index(cell)] = MARK);
    }
    let [left, right] = panels.each_ref().map(|panel| panel.chunks(grid.width.into()));
    let pixels: Vec<u8> =
        left.zip(right).flat_map(|(left, right)| left.iter().chain(right)).flatten().copied().collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2 * u32::from(grid.width), grid.depth.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}

fn level_colour(oracle: &Oracle, cell: Cell, y: f32) -> Colour {
    let head = y + oracle.strict.surface.body.height;
    let Some(top) = oracle.columns.at(cell).iter().find(|fragment| fragment.low < head) else { return EMPTY };
    let light = (130.0 + 55.0 * (top.high.min(head) - y)).clamp(40.0, 255.0);
    let is_steep = top.normal_y < oracle.strict.surface.body.least_normal_y;
    (if is_steep { [1.0, 0.75, 0.4] } else { [1.0; 3] }).map(|tint| (light * tint) as u8)
}

fn verdict_panel(oracle: &Oracle, samples: &Samples, y: f32) -> Vec<Colour> {
    let Oracle { strict, lenient, columns } = oracle;
    let mut is_meshed = vec![false; lenient.region_of.len()];
    samples.all.iter().filter_map(|sample| sample.span).for_each(|span| is_meshed[span] = true);
    let is_lost = lost_spans(strict, samples);
    let colour = |cell: Cell| {
        let Some(span) = nearest_span(lenient, cell, y) else { return EMPTY };
        let certain =
            strict.surface.locate(lenient.surface.position(span)).filter(|&it| strict.region_of[it].is_some());
        match (is_meshed[span], lenient.region_of[span], certain) {
            (_, _, Some(certain)) if is_lost[certain] => LOST,
            (true, None, _) => INVENTED,
            (true, _, Some(_)) => MESH_ON_CERTAIN,
            (true, _, None) => MESH_ON_DOUBTFUL,
            (false, Some(_), _) => DOUBTFUL,
            (false, None, _) => NO_ROOM,
        }
    };
    let mut panel: Vec<_> = columns.grid.cells().map(colour).collect();
    for sample in samples.all.iter().filter(|it| it.span.is_none() && (it.position.y - y).abs() < 1.0) {
        panel[columns.grid.index(columns.grid.cell_at(sample.position.xz()))] = INVENTED;
    }
    panel
}

fn nearest_span(ground: &Ground, cell: Cell, y: f32) -> Option<usize> {
    let distance = |span: usize| Span::distance_to(&ground.surface.spans[span], y);
    ground.surface.at(cell).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}
