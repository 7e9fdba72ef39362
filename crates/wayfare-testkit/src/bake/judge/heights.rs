//! Checks that the mesh lies on the ground, and that its polygons meet.

use glam::Vec3;
use wayfare::{NavMesh, Polygon};

use super::fault::{Fault, FaultKind};
use super::samples::Samples;
use crate::bake::oracle::{Ground, within};

/// How far the mesh may be above or below the ground, in metres.
const TOLERANCE: f32 = 0.1;

/// Within this many metres of a step, the mesh may be as far from the ground as the climb.
const STEP_REACH: f32 = 0.5;

/// The distance between the points at which a portal is measured, in metres.
const PORTAL_SPACING: f32 = 0.1;

pub fn of_ground(lenient: &Ground, samples: &Samples) -> Vec<Fault> {
    let surface = &lenient.surface;
    let mut errors = vec![0.0; surface.spans.len()];
    for (span, y) in samples.all.iter().filter_map(|sample| Some((sample.span?, sample.position.y))) {
        errors[span] = surface.spans[span].distance_to(y);
    }
    if errors.iter().all(|&error| error <= TOLERANCE) {
        return Vec::new();
    }
    let steps = (0..errors.len()).filter(|&span| lenient.is_at_step(span)).map(|span| (span, surface.centre(span)));
    let is_near_step = within(surface, &steps.collect::<Vec<_>>(), STEP_REACH);
    let is_wrong = errors.iter().zip(is_near_step).map(|(&error, is_near)| error > TOLERANCE && !is_near).collect();
    let fault = |patch: Vec<usize>| {
        let worst = patch.into_iter().max_by(|&a, &b| errors[a].total_cmp(&errors[b]))?;
        let detail = format!("the mesh is {:.2} m from the ground", errors[worst]);
        Some(Fault::new(FaultKind::WrongHeight, surface.position(worst), detail))
    };
    surface.components(is_wrong).into_iter().filter_map(fault).collect()
}

pub fn of_portals(mesh: &NavMesh, climb: f32) -> Vec<Fault> {
    let mut faults: Vec<Fault> = Vec::new();
    for polygon in mesh.polygons() {
        for other in polygon.neighbours().flatten().filter_map(|id| mesh.polygon(id).ok()) {
            // Each portal is met from both sides, and is reported from the lower.
            if let Some((step, position)) = highest_step(&polygon, &other).filter(|&(step, _)| step > climb) {
                faults.push(Fault::new(FaultKind::HighPortal, position, format!("it rises {step:.2} m")));
            }
        }
    }
    faults
}

fn highest_step(from: &Polygon<'_>, to: &Polygon<'_>) -> Option<(f32, Vec3)> {
    let [left, right] = from.portal_to(to.id())?;
    let count = (left.distance(right) / PORTAL_SPACING) as usize + 1;
    let points = (0..=count).map(|k| left.lerp(right, k as f32 / count as f32));
    let on_mesh = points.map(|point| point.with_y(from.height_at(point.x, point.z)));
    on_mesh.map(|point| (to.height_at(point.x, point.z) - point.y, point)).max_by(|a, b| a.0.total_cmp(&b.0))
}
