//! Draws the oracle's ground against a mesh, as seen from above.

use glam::{Vec3, Vec3Swizzles, uvec2};
use wayfare::NavMesh;

use crate::bake::judge::{Samples, lost_spans};
use crate::bake::oracle::{Cell, Fragment, Ground, Oracle, Span};

/// The side of a panel, in pixels.
const PANEL: u32 = 700;

type Colour = [u8; 3];

/// The colour of a cell without ground.
const EMPTY: Colour = [20, 20, 28];
/// The colour of ground on which neither body fits.
const NO_ROOM: Colour = [110, 110, 110];
/// The colour of ground without mesh on which only the lenient body fits.
const DOUBTFUL: Colour = [190, 190, 170];
/// The colour of mesh on which only the lenient body fits.
const MESH_ON_DOUBTFUL: Colour = [170, 220, 140];
/// The colour of mesh on which the strict body fits.
const MESH_ON_CERTAIN: Colour = [70, 170, 90];
/// The colour of ground that the mesh wrongly lacks.
const LOST: Colour = [40, 90, 255];
/// The colour of mesh on which neither body fits.
const INVENTED: Colour = [255, 30, 30];
/// The colour of the ring round the focus.
const MARK: Colour = [255, 0, 255];

/// A PNG file with two panels, in which X goes right, Z goes down, and a ring marks `focus`. Each shows what
/// is within `reach` metres of it.
///
/// The left panel has the level up to the head of a body at `focus`, lighter where it is higher. The right one has the
/// storey nearest to `focus`: lost ground is blue, invented ground red, and other mesh green, which is darker where
/// the strict body fits. Ground without mesh is beige where only the lenient body fits, and grey where neither does.
pub fn picture(
    oracle: &Oracle,
    mesh: Option<&NavMesh>,
    focus: Vec3,
    reach: f32,
) -> Result<Vec<u8>, png::EncodingError> {
    let grid = oracle.columns.grid;
    let level: Vec<_> = grid.cells().map(|cell| level_colour(oracle, cell, focus.y)).collect();
    let panels = [level, verdict_panel(oracle, &Samples::new(oracle, mesh), focus.y)];
    let pixel = |x: u32, y: u32| {
        let offset = (uvec2(x % PANEL, y).as_vec2() * 2.0 / PANEL as f32 - 1.0) * reach;
        match (0.6..0.6 + 3.0 * reach / PANEL as f32).contains(&offset.length()) {
            true => MARK,
            false => panels[(x / PANEL) as usize][grid.index(grid.cell_at(focus.xz() + offset))],
        }
    };
    let pixels: Vec<u8> = (0..PANEL).flat_map(|y| (0..2 * PANEL).flat_map(move |x| pixel(x, y))).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2 * PANEL, PANEL);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}

fn level_colour(oracle: &Oracle, cell: Cell, y: f32) -> Colour {
    let head = y + oracle.strict.surface.body.height;
    let is_face = |fragment: &Fragment| (fragment.face as usize) < oracle.columns.faces.len();
    let is_seen = |fragment: &&Fragment| fragment.low < head && (is_face(fragment) || fragment.high > head);
    let Some(top) = oracle.columns.at(cell).iter().find(is_seen) else { return EMPTY };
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
        let certain = strict
            .surface
            .locate(lenient.surface.position(span).with_y(lenient.surface.spans[span].high))
            .filter(|&it| strict.region_of[it].is_some());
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
