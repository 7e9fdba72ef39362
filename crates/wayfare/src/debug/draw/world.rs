//! Drawing a world's obstacles, doors and links.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::drawing::Drawing;
use super::layer::{Color, Finish, Lines, Pen, Surface, normal};
use super::palette;
use crate::carve::Shape;
use crate::world::{AgentType, Link, LinkKind, ObstacleId, World};

/// How many straight pieces make up the arc of a link.
const PIECES: usize = 12;

/// The length of an arrow's head, in metres.
const ARROWHEAD: f32 = 0.45;

impl Drawing {
    /// Adds a world's obstacles and doors, and the links that an agent type may use. It does not add the mesh.
    pub fn add_items(&mut self, world: &World, agent: AgentType) -> &mut Self {
        self.add_obstacles(world, |_| true).add_links(world, agent)
    }

    /// Adds a world's doors, and the obstacles for which `shows` is true. Disabled obstacles and open doors are
    /// wireframes.
    pub fn add_obstacles(&mut self, world: &World, shows: impl Fn(ObstacleId) -> bool) -> &mut Self {
        draw_obstacles(self, world, shows);
        self
    }

    /// Adds the links that an agent type may use, with an arrowhead for each direction in which they can be taken.
    pub fn add_links(&mut self, world: &World, agent: AgentType) -> &mut Self {
        draw_links(self, world, agent);
        self
    }
}

fn draw_obstacles(drawing: &mut Drawing, world: &World, shows: impl Fn(ObstacleId) -> bool) {
    let shift = drawing.shift(world.mesh().origin());
    for (_, obstacle) in world.obstacles().filter(|&(id, _)| shows(id)) {
        let triangles = placed(&obstacle.shape, obstacle.position + shift, obstacle.rotation);
        solid(drawing, label("obstacle", &obstacle.name), palette::OBSTACLE, triangles, obstacle.enabled);
    }
    for (_, door) in world.doors() {
        let triangles = placed(&door.shape, door.position + shift, door.rotation);
        solid(drawing, label("door", &door.name), palette::DOOR, triangles, !door.open);
    }
}

fn draw_links(drawing: &mut Drawing, world: &World, agent: AgentType) {
    let shift = drawing.shift(world.mesh().origin());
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
        drawing.push_lines(Lines { name, color, pen: Pen::Link, segments });
    }
}

fn label(kind: &str, name: &str) -> String {
    if name.is_empty() { kind.into() } else { format!("{kind}-{name}") }
}

fn placed(shape: &Shape, position: Vec3, rotation: Quat) -> Vec<[Vec3; 3]> {
    // A world has checked its shapes, so this does not fail.
    let Ok(mesh) = shape.to_mesh() else { return Vec::new() };
    mesh.triangles().iter().map(|corners| corners.map(|k| position + rotation * mesh.vertices()[k as usize])).collect()
}

/// Adds a shape as a solid if it blocks, and otherwise as a wireframe.
fn solid(drawing: &mut Drawing, name: String, color: Color, triangles: Vec<[Vec3; 3]>, blocks: bool) {
    if blocks {
        drawing.push_surface(Surface { name, color, finish: Finish::Prop, triangles });
    } else {
        drawing.push_lines(Lines { name, color, pen: Pen::Frame, segments: creases(&triangles) });
    }
}

/// The edges at which the surface bends.
fn creases(triangles: &[[Vec3; 3]]) -> Vec<[Vec3; 2]> {
    let mut edges = BTreeMap::<_, ([Vec3; 2], Vec<Vec3>)>::new();
    for &triangle in triangles {
        for (from, to) in crate::math::geometry::cyclic_pairs(&triangle) {
            let [a, b] = [from, to].map(|end| end.to_array().map(f32::to_bits));
            edges
                .entry([a.min(b), a.max(b)])
                .or_insert(([from, to], Vec::new()))
                .1
                .push(normal(triangle).normalize_or_zero());
        }
    }
    edges.into_values().filter(|edge| !matches!(edge.1[..], [a, b] if a.dot(b) > 0.999)).map(|edge| edge.0).collect()
}

/// Returns an arc for a link, with an arrowhead at each end that the link leads to.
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
        let back = tip + (before - tip).normalize_or(Vec3::Y) * ARROWHEAD;
        segments.extend([-0.5, 0.5].map(|share| [tip, back + side * share * ARROWHEAD]));
    }
    if link.width > 0.0 {
        segments.extend([from, to].map(|end| [-0.5, 0.5].map(|share| end + side * share * link.width)));
    }
    segments
}
