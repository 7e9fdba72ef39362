//! Drawing a world's obstacles, doors and links.

use std::collections::BTreeMap;

use wayfare::{AgentType, Link, LinkKind, ObstacleId, Quat, Shape, Vec3, World};

use super::layer::{Color, Finish, Lines, Pen, Surface, normal};
use super::palette;
use super::sketch::{Sketch, weld};
use crate::origin::to_local;

/// Straight pieces in the bow of a link.
const PIECES: usize = 12;

/// The length of an arrow's head, in metres.
const BARB: f32 = 0.45;

pub(super) fn draw(sketch: &mut Sketch, world: &World, agent: AgentType, shows: impl Fn(ObstacleId) -> bool) {
    let shift = to_local(sketch.origin, world.mesh().origin());
    for (_, obstacle) in world.obstacles().filter(|&(id, _)| shows(id)) {
        let triangles = placed(&obstacle.shape, obstacle.position + shift, obstacle.rotation);
        solid(sketch, label("obstacle", &obstacle.name), palette::OBSTACLE, triangles, obstacle.enabled);
    }
    for (_, door) in world.doors() {
        let triangles = placed(&door.shape, door.position + shift, door.rotation);
        solid(sketch, label("door", &door.name), palette::DOOR, triangles, !door.open);
    }
    // Links without names share a layer, as there may be thousands.
    let mut layers = BTreeMap::<(String, Color), Vec<[Vec3; 2]>>::new();
    for (_, link) in world.links().filter(|(_, link)| link.agent_types.contains(agent)) {
        let (kind, color) = match link.kind {
            _ if !link.enabled => ("disabled-link", palette::DISABLED),
            LinkKind::Drop => ("drop", palette::DROP),
            LinkKind::Jump => ("jump", palette::JUMP),
            _ => ("link", palette::LINK),
        };
        let segments = arrow(link).into_iter().map(|segment| segment.map(|end| end + shift));
        layers.entry((label(kind, &link.name), color)).or_default().extend(segments);
    }
    for ((name, color), segments) in layers {
        sketch.add_lines(Lines { name, color, pen: Pen::Link, segments });
    }
}

fn label(kind: &str, name: &str) -> String {
    if name.is_empty() { kind.into() } else { format!("{kind}-{name}") }
}

fn placed(shape: &Shape, position: Vec3, rotation: Quat) -> Vec<[Vec3; 3]> {
    // A world holds no shape that is refused.
    let Ok(mesh) = shape.to_mesh() else { return Vec::new() };
    mesh.triangles().iter().map(|corners| corners.map(|k| position + rotation * mesh.vertices()[k as usize])).collect()
}

/// What does not block is drawn as a frame.
fn solid(sketch: &mut Sketch, name: String, color: Color, triangles: Vec<[Vec3; 3]>, blocks: bool) {
    if blocks {
        sketch.add_surface(Surface { name, color, finish: Finish::Prop, triangles });
    } else {
        sketch.add_lines(Lines { name, color, pen: Pen::Frame, segments: creases(&triangles) });
    }
}

/// The edges at which the surface bends.
fn creases(triangles: &[[Vec3; 3]]) -> Vec<[Vec3; 2]> {
    let (points, indices) = weld(triangles.as_flattened());
    let mut edges = BTreeMap::<[u32; 2], Vec<Vec3>>::new();
    for (&triangle, &[a, b, c]) in triangles.iter().zip(indices.as_chunks::<3>().0) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            edges.entry([from.min(to), from.max(to)]).or_default().push(normal(triangle).normalize_or_zero());
        }
    }
    edges.retain(|_, normals| !matches!(normals[..], [a, b] if a.dot(b) > 0.999));
    edges.into_keys().map(|edge| edge.map(|k| points[k as usize])).collect()
}

/// A bow, with a head at each end that the link leads to.
fn arrow(link: &Link) -> Vec<[Vec3; 2]> {
    let (from, to) = (link.from, link.to);
    let across = (to - from).with_y(0.0);
    let peak = match link.kind {
        LinkKind::Ladder | LinkKind::Lift => from.midpoint(to),
        LinkKind::Drop => to.with_y(from.y + 0.3 * across.length()),
        _ => from.midpoint(to).with_y(from.y.max(to.y) + (0.5 * across.length()).min(8.0)),
    };
    let points: Vec<Vec3> =
        (0..=PIECES).map(|k| k as f32 / PIECES as f32).map(|t| from.lerp(peak, t).lerp(peak.lerp(to, t), t)).collect();
    let mut segments: Vec<[Vec3; 2]> = points.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    let side = across.cross(Vec3::Y).normalize_or(Vec3::X);
    for (tip, before) in [(to, points[PIECES - 3]), (from, points[3])].into_iter().take(1 + usize::from(link.two_way)) {
        let back = tip + (before - tip).normalize_or(Vec3::Y) * BARB;
        segments.extend([-0.5, 0.5].map(|share| [tip, back + side * share * BARB]));
    }
    if link.width > 0.0 {
        segments.extend([from, to].map(|end| [-0.5, 0.5].map(|share| end + side * share * link.width)));
    }
    segments
}
