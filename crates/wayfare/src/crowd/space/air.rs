//! The volume as one flier may use it, with its radius and its filter. All arguments and results are in metres, not in
//! cells.

use glam::Vec3;

use crate::avoidance::Vector;
use crate::crowd::api::{Agent, AgentState};
use crate::flight::search::FlierRadii;
use crate::flight::volume::{Aabb, Octree, Volume, VolumeItemKind};
use crate::mesh::{DoorId, MeshPoint, PolyRef};
use crate::query::DEFAULT_SNAP;

/// A flier slides along at most this many surfaces in one step, and steers by as many. Three make a corner.
const SURFACES: usize = 3;
/// A step along a crease leads out of it by this share of its length.
const CREASE_ESCAPE: f32 = 0.05;

#[derive(Clone, Copy)]
pub struct AirSpace<'a> {
    /// The variant of the volume for the flier's filter.
    pub volume: &'a Volume,
    pub radius: f32,
}

/// A flier's place, which is on no polygon.
pub fn air_point(position: Vec3) -> MeshPoint {
    MeshPoint { poly_ref: PolyRef::NONE, position }
}

impl<'a> AirSpace<'a> {
    /// Returns `None` if there is no volume, or the flier is too large for it.
    #[inline]
    pub fn new(volume: Option<&'a Volume>, agent: &Agent) -> Option<Self> {
        let volume = volume.filter(|volume| agent.radius <= volume.settings().max_radius + 1e-4)?;
        Some(Self { volume: volume.filtered(&agent.filter), radius: agent.radius })
    }

    pub fn has_areas(&self) -> bool {
        self.tree().items.in_use.excluded != 0
    }

    #[inline]
    pub fn tree(&self) -> &'a Octree {
        &self.volume.0
    }

    /// The flier's radius in cells. It is less than any that a path is tested with, so a flier on its path touches
    /// nothing.
    #[inline]
    fn body(&self) -> f32 {
        self.radius / self.tree().frame.unit + self.tree().frame.margin / 2.0
    }

    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<MeshPoint> {
        self.volume.room_near(point, self.radius, reach).map(|cells| air_point(self.volume.point_of(cells, point)))
    }

    /// How far from a surface the flier's centre is sure to have room.
    pub fn clearance(&self) -> f32 {
        self.radius + self.volume.settings().cell
    }

    /// Where a point snaps to, or why it does not. A point in air that is not baked waits for that air, and so does one
    /// that may find room in it.
    pub fn snap_place(&self, point: Vec3, reach: f32) -> Result<MeshPoint, AgentState> {
        if self.tree().is_unbaked_near(point, 0.0) {
            return Err(AgentState::Unloaded);
        }
        let may_find_room = || self.tree().is_unbaked_near(point, reach);
        self.nearest(point, reach)
            .ok_or_else(|| if may_find_room() { AgentState::Unloaded } else { AgentState::OffMesh })
    }

    /// The nearest room that `accept` allows.
    pub fn nearest_where(&self, point: Vec3, reach: f32, accept: impl Fn(Vec3) -> bool) -> Option<MeshPoint> {
        let (tree, frame, placed) = (self.tree(), &self.tree().frame, FlierRadii::new(self.tree(), self.radius).placed);
        let is_allowed = |at| accept(frame.to_metres(at));
        let found = tree.nearest_room(frame.to_cells(point), placed, reach / frame.unit, frame.bounds, is_allowed);
        found.map(|cells| air_point(frame.to_metres(cells)))
    }

    /// The point itself, if the flier has room there.
    pub fn at(&self, point: Vec3) -> Option<MeshPoint> {
        let frame = &self.tree().frame;
        self.tree()
            .has_room(frame.to_cells(point), (self.body() - 2.0 * frame.margin).max(0.0))
            .then(|| air_point(point))
    }

    pub fn pocket(&self, point: Vec3) -> u32 {
        self.tree().pocket(self.tree().frame.to_cells(point))
    }

    #[inline]
    pub fn sees(&self, from: Vec3, to: Vec3) -> bool {
        let frame = &self.tree().frame;
        self.tree().is_clear(frame.to_cells(from), frame.to_cells(to), self.body())
    }

    /// Whether a line of no width leads to the top of a target that stands at `foot`. Solid cells reach beyond
    /// surfaces, so the top is measured from the free space nearest to the foot, and is no higher than the ceiling.
    pub fn is_in_view(&self, from: Vec3, [foot, top]: [Vec3; 2]) -> bool {
        let point = Self { radius: 0.0, ..*self };
        let Some(foot) = point.nearest(foot, DEFAULT_SNAP).map(|place| place.position) else {
            return point.sees(from, top);
        };
        point.sees(from, point.fly(foot, Vec3::Y * (top.y - foot.y).max(0.0)))
    }

    /// The middle of the passage at a point, if it leaves the flier's centre less than `width` metres in each tested
    /// direction across `heading`.
    pub fn narrow_middle(&self, mut point: Vec3, heading: Vec3, width: f32) -> Option<Vec3> {
        let aside = heading.perpendicular().try_normalize()?;
        let up = aside.cross(heading);
        let slanted = [aside + up, aside - up].map(|way| way * std::f32::consts::FRAC_1_SQRT_2);
        for way in [aside, up, slanted[0], slanted[1], aside, up] {
            let first = Some(self.sweep(point, way * width).0).filter(|step| step.length() < 0.99 * width)?;
            let second = Some(self.sweep(point, way * -width).0).filter(|step| step.distance(first) < 0.99 * width)?;
            point += first.midpoint(second);
        }
        Some(point)
    }

    /// Visits the doors on a straight way, each with the metres until the flier could touch its cells, and its lock.
    pub fn doors_along(&self, ends: [Vec3; 2], mut visit: impl FnMut(DoorId, f32, u8)) {
        let (frame, length) = (&self.tree().frame, ends[0].distance(ends[1]));
        let visit = |id, share: f32, lock| visit(id, share * length - self.radius - frame.settings.cell, lock);
        self.tree().items.doors_along(ends.map(|end| frame.to_cells(end)), visit);
    }

    /// Whether a door's box is near enough for its cells to touch the flier.
    pub fn is_in_door(&self, point: Vec3, door: DoorId) -> bool {
        let (frame, mut is_in) = (&self.tree().frame, false);
        let around = frame.aabb_to_cells((point, point)).grown((self.radius + frame.settings.cell) / frame.unit);
        self.tree()
            .items
            .in_box(around, |item| is_in |= matches!(item.def.kind, VolumeItemKind::Door(_)) && item.def.id == door.0);
        is_in
    }

    /// The part of a straight step that can be flown, and the normal of any surface that stops it.
    #[inline]
    fn sweep(&self, from: Vec3, step: Vec3) -> (Vec3, Option<Vec3>) {
        let (frame, step) = (&self.tree().frame, self.keep_in_box(from, step));
        let Some(touch) = self.tree().sweep(frame.to_cells(from), frame.to_cells(from + step), self.body()) else {
            return (step, None);
        };
        let short = frame.margin * frame.unit / (-step.dot(touch.normal)).max(1e-9);
        (step * (touch.share - short).max(0.0), Some(touch.normal))
    }

    /// The end of a straight flight.
    pub fn fly(&self, from: Vec3, by: Vec3) -> Vec3 {
        from + self.sweep(from, by).0
    }

    /// The part of a step that is left after it has slid along the surfaces in its way.
    #[inline]
    pub fn confine(&self, from: Vec3, mut step: Vec3) -> Vec3 {
        let mut last = Vec3::ZERO;
        for _ in 0..SURFACES {
            let (flown, normal) = self.sweep(from, step);
            let Some(normal) = normal else { return flown };
            // The step bears a little away from the surface, or rounding would stop it again.
            let mut turned = step - normal * (1.001 * (step - flown).dot(normal));
            if let Some(crease) = normal.cross(last).try_normalize().filter(|_| turned.dot(last) < 0.0) {
                // Two surfaces would turn the step into each other for ever, so it goes along the crease where they
                // meet.
                turned =
                    crease * step.dot(crease) + (normal + last).normalize_or_zero() * (CREASE_ESCAPE * step.length());
            }
            (step, last) = (turned.clamp_length_max(step.length()), normal);
        }
        match self.sweep(from, step).0 {
            Vec3::ZERO => self.way_out(from).clamp_length_max(step.length()),
            flown => flown,
        }
    }

    /// A step out to where a path could start. A flier needs it after sliding into a notch from which every way touches
    /// something.
    #[cold]
    fn way_out(&self, from: Vec3) -> Vec3 {
        let (tree, at) = (self.tree(), self.tree().frame.to_cells(from));
        let out =
            tree.push_out(at, FlierRadii::new(tree, self.radius).placed, Aabb { min: at, max: at }.grown(self.body()));
        out.map_or(Vec3::ZERO, |out| self.sweep(from, (out - at) * tree.frame.unit).0)
    }

    #[inline]
    fn keep_in_box(&self, from: Vec3, step: Vec3) -> Vec3 {
        let (min, max) = self.volume.bounds();
        let end = Aabb { min, max }.nearest(from + step);
        if end == from + step { step } else { end - from }
    }

    /// Visits the nearest surfaces within `reach` of the flier's skin, each with its normal and its distance.
    #[inline]
    pub fn walls(&self, point: Vec3, reach: f32, mut visit: impl FnMut(Vec3, f32)) {
        let (frame, mut found) = (&self.tree().frame, [(Vec3::ZERO, Vec3::ZERO); SURFACES]);
        let at = frame.to_cells(point);
        for count in 0..SURFACES {
            // What lies wholly behind a surface that has been found adds nothing.
            let is_before = |span: Aabb, &(solid, normal): &(Vec3, Vec3)| {
                (Vec3::select(normal.cmpgt(Vec3::ZERO), span.max, span.min) - solid).dot(normal) > 0.25
            };
            let counts = |span: Aabb| found[..count].iter().all(|surface| is_before(span, surface));
            let Some(solid) = self.tree().nearest_solid(at, self.body() + reach / frame.unit, counts) else { return };
            let solid = solid.nearest(at);
            let (normal, distance) = (at - solid).normalize_and_length();
            found[count] = (solid, normal);
            visit(normal, (distance - self.body()).max(0.0) * frame.unit);
        }
    }
}
