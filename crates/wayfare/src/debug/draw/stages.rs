//! Drawing what the stages of a bake make.

use glam::{Vec2, Vec3};

use super::drawing::Drawing;
use super::layer::{Finish, Pen, normal};
use super::palette;
use crate::bake::instances_of;
use crate::level::Level;
use crate::math::geometry::{cyclic_pairs, from_xz};
use crate::mesh::bake_settings::BakeSettings;
use crate::mesh::filter::FilterRules;
use crate::mesh::{HeightSurface, LinkedTile, NavMesh, RowFinder};
use crate::tasks::Workers;

/// The most samples that are drawn. A larger mesh shows only every so many rows.
const MAX_SAMPLES: f64 = 400_000.0;

/// An intermediate result of a bake that a mesh keeps, for [`Drawing::add_insight`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Insight {
    /// The border of each tile, also of those that are not loaded.
    Tiles,
    /// The places to stand that sampling found, in a colour for each layer of a tile.
    Samples,
    /// Where ground ends before it is eroded: walls and low ceilings in red, and drops in blue.
    Barriers,
    /// The nodes of the coarse graph, and the ways between them.
    Graph,
}

impl Drawing {
    /// Adds a level's triangles as a bake classifies them. Floor that is level enough is green, and what faces up but
    /// is too steep is amber. The faces of closed solids are darker than loose ones.
    pub fn add_faces(&mut self, level: &Level, settings: &BakeSettings) -> &mut Self {
        let (upright, mut kinds) = (libm::cosf(settings.slope.to_radians()) - 1e-5, <[Vec<_>; 6]>::default());
        for instance in instances_of(level, Workers::ONE) {
            for triangle in 0..instance.mesh().triangles().len() {
                let (corners, is_solid) = (instance.mesh().corners(triangle), instance.is_closed(triangle));
                let rise = normal(corners).normalize_or_zero().y;
                kinds[2 * (usize::from(rise < upright) + usize::from(rise < 0.02)) + usize::from(is_solid)]
                    .push(corners);
            }
        }
        for (k, triangles) in kinds.into_iter().enumerate() {
            let (name, color) =
                [("floor", palette::series(3)), ("steep", palette::series(1)), ("wall", palette::STONE)][k / 2];
            let (kind, color) =
                if k % 2 == 1 { ("solid", palette::mix(color, palette::INK, 0.3)) } else { ("loose", color) };
            self.fill(level.origin(), (&format!("{kind}-{name}"), color, Finish::Solid), triangles);
        }
        self
    }

    /// Adds an intermediate result of a mesh's bake, which helps to see why the mesh came out as it did.
    pub fn add_insight(&mut self, mesh: &NavMesh, insight: Insight) -> &mut Self {
        let (origin, linked_tiles) = (mesh.origin(), mesh.0.linked_tiles.iter().map(|(_, linked)| linked));
        match insight {
            Insight::Tiles => {
                let floor = mesh.bounds().map_or(0.0, |bounds| bounds.0.y);
                let unloaded = mesh.0.unloaded.iter().map(|(_, coord)| coord.rect(mesh.tile_size()).corners());
                let outline = |corners: [Vec2; 4]| {
                    cyclic_pairs(&corners).map(|(a, b)| [from_xz(a, floor), from_xz(b, floor)]).collect::<Vec<_>>()
                };
                self.stroke(origin, ("unloaded-tiles", palette::DISABLED, Pen::Frame), unloaded.flat_map(outline));
                self.stroke(origin, ("tiles", palette::START, Pen::Link), linked_tiles.flat_map(borders));
            }
            Insight::Barriers => {
                for (name, color, is_solid) in [("walls", palette::PATH, true), ("drops", palette::JUMP, false)] {
                    let barriers = linked_tiles.clone().flat_map(|linked| &linked.tile().geometry.barriers);
                    self.stroke(
                        origin,
                        (name, color, Pen::Link),
                        barriers.filter(|b| b.solid == is_solid).map(|b| b.ends),
                    );
                }
            }
            Insight::Samples => {
                for shade in 0..4 {
                    let layers = linked_tiles
                        .clone()
                        .flat_map(|linked| linked.tile().geometry.surfaces.iter().skip(shade).step_by(4));
                    let squares = layers.flat_map(|layer| samples(layer, mesh.walkable_area()));
                    self.fill(origin, ("samples", palette::series([9, 4, 7, 6][shade]), Finish::Overlay), squares);
                }
            }
            Insight::Graph => {
                self.stroke(
                    origin,
                    ("graph", palette::DROP, Pen::Faint),
                    linked_tiles.clone().flat_map(|linked| ways(linked, &mesh.0.rules(&Default::default()))),
                );
                let nodes = linked_tiles.flat_map(|linked| (0..linked.nodes.len()).map(|index| node(linked, index)));
                self.stroke(
                    origin,
                    ("graph-nodes", palette::DROP, Pen::Route),
                    nodes.map(|at| [at, at + Vec3::Y * 0.5]),
                );
            }
        }
        self
    }
}

fn node(linked: &LinkedTile, index: usize) -> Vec3 {
    let node = &linked.nodes[index];
    from_xz(node.at, linked.tile().height(node.poly as usize, node.at))
}

/// Returns a segment between each two nodes of a tile's coarse graph that are connected within the tile.
fn ways(linked: &LinkedTile, rules: &FilterRules) -> Vec<[Vec3; 2]> {
    let (graph, mut finder, mut ways) = (linked.graph(rules), RowFinder::default(), Vec::new());
    for from in (0..linked.nodes.len()).filter(|_| !linked.is_crowded()) {
        let joined = graph.row(from, &mut finder).costs().enumerate().take(from).filter(|(_, cost)| cost.is_finite());
        ways.extend(joined.map(|(to, _)| [to, from].map(|index| node(linked, index) + Vec3::Y * 0.5)));
    }
    ways
}

/// Where the mesh lies on a tile's border, in pieces of about a metre.
fn borders(linked: &LinkedTile) -> impl Iterator<Item = [Vec3; 2]> {
    linked.tile().seams.iter().flat_map(move |seam| {
        let count = (seam.high - seam.low) as u32 + 1;
        let point = move |k: u32| seam.point(seam.low + (seam.high - seam.low) * k as f32 / count as f32);
        (0..count)
            .map(move |k| [k, k + 1].map(point).map(|at| from_xz(at, linked.tile().height(seam.poly as usize, at))))
    })
}

/// A small square at each sample.
fn samples(layer: &HeightSurface, area: f64) -> impl Iterator<Item = [Vec3; 3]> {
    layer.samples.iter().flat_map(move |samples| {
        let stride = (area / f64::from(samples.spacing * samples.spacing) / MAX_SAMPLES) as usize + 1;
        let runs = (0..samples.rows.len() - 1)
            .step_by(stride)
            .flat_map(move |row| samples.row(row).iter().map(move |run| (row, run)));
        let points =
            runs.flat_map(|(row, run)| (run.first..=run.last).map(move |column| Vec2::new(column.into(), row as f32)));
        points.map(|point| samples.origin + point * samples.spacing).flat_map(move |at| {
            let corner = |x: f32, z: f32| from_xz(at + Vec2::new(x, z) * 0.3 * samples.spacing, layer.height(at));
            [
                [corner(-1.0, -1.0), corner(-1.0, 1.0), corner(1.0, 1.0)],
                [corner(-1.0, -1.0), corner(1.0, 1.0), corner(1.0, -1.0)],
            ]
        })
    })
}
