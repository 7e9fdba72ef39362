//! Walks a point along a profile. This is where the bake decides what is a step, a wall and a ledge.
//!
//! The walker is always on the highest ground within `climb` of its feet. Whatever stands between `climb` and `height`
//! above its feet stops it. So does a drop, and so do steps and steep faces that add up to more than `climb` with no
//! foothold between them.

use wide::f32x4;

use super::face::{FaceKind, edges_in};
use super::profile::{LENGTH_EPSILON, Profile, ProfileSegment, SegmentLanes};
use crate::bake::metrics::BakeMetrics;
use crate::math::geometry::{greater, lesser};
use crate::math::spans::Spans;

/// Other ground must be this much higher for the walker to step onto it, in metres. Coplanar faces are then no steps.
pub const LEAST_STEP: f32 = 0.004;

/// A step lower than this does not interrupt a foothold, in metres.
const SEAM_HEIGHT: f32 = 0.01;

/// The ground on which a walk starts.
#[derive(Clone, Copy)]
pub struct WalkStart {
    pub face: u32,
    pub kind: FaceKind,
    pub y: f32,
}

/// Where a walk ends, and why.
#[derive(Clone, Copy, Debug)]
pub struct WalkEnd {
    /// The distance along the line, in metres.
    pub at: f32,
    /// The height of the ground there.
    pub y: f32,
    /// The face that is in the way, or the one whose edge is a ledge.
    pub face: u32,
    pub is_wall: bool,
}

pub struct ProfileWalker<'a> {
    profile: &'a Profile,
    metrics: &'a BakeMetrics,
    length: f32,
    /// The segment that the walker stands on.
    pub ground: ProfileSegment,
    /// The distance walked, in metres.
    pub at: f32,
    pub y: f32,
    /// What steps and steep faces have added to the height since the last foothold.
    pub climbed: f32,
    /// The largest step so far, up or down.
    largest_step: f32,
    /// The height at the start, and the lowest and the highest since.
    heights: (f32, [f32; 2]),
    /// Whether the walker has changed between two faces of which one goes on under the other.
    has_met_overlap: bool,
    /// How far the walker has come on floor since the last step or steep face.
    on_floor: f32,
    /// Where the walker left the last foothold. A descent that proves too deep has its ledge there.
    drop_off: Option<WalkEnd>,
}

/// What the walker meets next on its present segment: the segment's end, higher ground, or the face of a wall.
#[derive(Clone, Copy)]
enum WalkEvent<'a> {
    End,
    /// The higher ground is in this lane of these segments.
    StepUp(&'a SegmentLanes, usize),
    Wall(u32),
}

/// Where four segments first come into a walker's way.
struct Contacts {
    /// A bit for each segment that does so at all.
    lanes: u8,
    at: [f32; 4],
    /// How far above the walker's feet each segment is there.
    above: [f32; 4],
}

impl<'a> ProfileWalker<'a> {
    /// A walker at the start of a profile, on a face, and `climbed` above its last foothold.
    #[inline(always)]
    pub fn new(profile: &'a Profile, length: f32, start: WalkStart, climbed: f32, metrics: &'a BakeMetrics) -> Self {
        let WalkStart { face, kind, y } = start;
        let ground = ProfileSegment { span: [0.0; 2], heights: [y; 2], gradient: 0.0, face, kind };
        let own =
            profile.groups().find_map(|(group, used)| Some(group.get(edges_in(group.lanes_of(face) & used).next()?)));
        let starts_here =
            |own: &ProfileSegment| (own.kind == kind) & (own.span[0] <= LENGTH_EPSILON) & (own.span[1] > 0.0);
        let ground = own.filter(starts_here).unwrap_or(ground);
        let (at, largest_step, heights, has_met_overlap, on_floor, drop_off) =
            (0.0, 0.0, (y, [y; 2]), false, 0.0, None);
        Self {
            profile,
            metrics,
            length,
            ground,
            at,
            y,
            climbed,
            largest_step,
            heights,
            has_met_overlap,
            on_floor,
            drop_off,
        }
    }

    /// How wrong the heights on the way could be, if they were taken from the faces at its two ends alone. Those miss a
    /// step, a hump or a groove between them, and a ramp that lies on one of them.
    #[inline]
    pub fn relief(&self) -> f32 {
        let (start, [low, high]) = self.heights;
        let explained = if self.has_met_overlap { 0.0 } else { (self.y - start).abs() };
        greater(self.largest_step, greater(high, self.y) - lesser(low, self.y) - explained)
    }

    /// Whether a floor starts within a distance ahead, and within a tolerance of the walker's height.
    #[inline]
    pub fn has_floor_ahead(&self, distance: f32, tolerance: f32) -> bool {
        let (lanes, splat) = (f32x4::from_array, f32x4::splat);
        self.profile.groups().any(|(group, used)| {
            let (ahead, rise) = (lanes(group.span[0]) - self.at, lanes(group.heights[0]) - self.y);
            let is_near =
                ahead.simd_gt(f32x4::ZERO) & ahead.simd_le(splat(distance)) & rise.abs().simd_le(splat(tolerance));
            edges_in(is_near.to_bitmask() as u8 & used).any(|lane| group.get(lane).kind == FaceKind::Floor)
        })
    }

    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.at >= self.length - LENGTH_EPSILON
    }

    /// Whether the walker has come far enough on floor for that to be a foothold.
    #[inline]
    pub fn has_foothold(&self) -> bool {
        self.on_floor >= self.metrics.foothold
    }

    /// Where a walk that cannot go on is said to end: at the ledge that the walker came over if it is below its last
    /// foothold, and otherwise where it stands.
    pub fn dead_end(&self) -> WalkEnd {
        let here = self.stop(self.ground.face, self.climbed > 0.0);
        self.drop_off.filter(|_| self.climbed < 0.0).unwrap_or(here)
    }

    #[inline]
    fn stop(&self, face: u32, is_wall: bool) -> WalkEnd {
        WalkEnd { at: self.at, y: self.y, face, is_wall }
    }

    /// Walks to the end of the line, or onto the next segment of ground. Says whether it passed over a foothold.
    ///
    /// Each call either leaves a segment behind for good or steps up, so a walk ends.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<bool, WalkEnd> {
        let (until, event) = self.next_event();
        let is_foothold = self.follow_ground(until)?;
        match event {
            WalkEvent::Wall(face) => return Err(self.stop(face, true)),
            WalkEvent::StepUp(group, lane) => self.step_onto(group.get(lane))?,
            WalkEvent::End if self.has_arrived() => {}
            WalkEvent::End => match self.ground_ahead() {
                Some(segment) => self.step_onto(segment)?,
                None if self.ground.kind == FaceKind::Floor => return Err(self.stop(self.ground.face, false)),
                None => return Err(self.dead_end()),
            },
        }
        Ok(is_foothold)
    }

    /// The next event, and its distance along the line.
    #[inline(always)]
    fn next_event(&self) -> (f32, WalkEvent<'a>) {
        let end = greater(lesser(self.ground.span[1], self.length), self.at);
        let (mut first, mut event, mut highest) = (end + LENGTH_EPSILON, WalkEvent::End, 0.0);
        for (group, used) in self.profile.groups() {
            let Some(contacts) = self.first_contacts(group, used, end) else { continue };
            for lane in edges_in(contacts.lanes) {
                let (at, above) = (contacts.at[lane], contacts.above[lane]);
                // At one place the highest step comes first, since it may take the walker over the rest.
                if (group.is_up[lane] != 0.0) & (above <= self.metrics.climb) {
                    if (at < first - LENGTH_EPSILON) | ((at <= first + LENGTH_EPSILON) & (above > highest)) {
                        (first, event, highest) = (at, WalkEvent::StepUp(group, lane), above);
                    }
                } else if (at < first - LENGTH_EPSILON) | ((at < end) & matches!(event, WalkEvent::End)) {
                    (first, event, highest) = (at, WalkEvent::Wall(group.face[lane] as u32), 0.0);
                }
            }
        }
        (lesser(first, end), event)
    }

    /// Where four segments first come between the walker's feet and its head, if any of those in `used` does so before
    /// `end`.
    #[inline(always)]
    fn first_contacts(&self, group: &SegmentLanes, used: u8, end: f32) -> Option<Contacts> {
        let (lanes, splat, BakeMetrics { climb, height, .. }) = (f32x4::from_array, f32x4::splat, *self.metrics);
        let (start, stop) = (lanes(group.span[0]), lanes(group.span[1]));
        let (from, to) = (start.fast_max(splat(self.at)), stop.fast_min(splat(end)));
        let is_vertical = (stop - start).simd_le(splat(LENGTH_EPSILON));
        let is_ahead = from.simd_le(to) & (is_vertical | stop.simd_gt(splat(self.at + LENGTH_EPSILON)));
        let own = |at: f32x4| lanes(group.heights[0]) + lanes(group.gradient) * (at - start).fast_max(f32x4::ZERO);
        let ground = |at: f32x4| {
            (at - self.ground.span[0]).fast_max(f32x4::ZERO) * self.ground.gradient + self.ground.heights[0]
        };
        let above = [own(from) - ground(from), is_vertical.select(lanes(group.heights[1]), own(to)) - ground(to)];
        let least = lanes(group.is_up).simd_gt(f32x4::ZERO).select(splat(lesser(LEAST_STEP, climb)), splat(climb));
        let is_high = above[0].fast_max(above[1]).simd_ge(least);
        let candidates = (is_ahead & is_high).to_bitmask() as u8 & used & !group.lanes_of(self.ground.face);
        if candidates == 0 {
            return None;
        }
        let spans = Spans::WHOLE.between(above, [least, splat(height)]);
        let rise = (above[0] + (above[1] - above[0]) * spans.start).fast_max(least);
        let rises_here = spans.start.simd_gt(f32x4::ZERO) & above[0].simd_lt(least);
        Some(Contacts {
            lanes: candidates & spans.nonempty().to_bitmask() as u8,
            at: (from + (to - from) * spans.start).to_array(),
            above: rises_here.select(least, rise).to_array(),
        })
    }

    /// Moves along the present segment as far as `until`. Returns whether the walker then has a foothold.
    #[inline(always)]
    fn follow_ground(&mut self, until: f32) -> Result<bool, WalkEnd> {
        let (y, run) = (self.ground.height(until), until - self.at);
        if self.ground.kind == FaceKind::Floor {
            (self.at, self.y, self.on_floor) = (until, y, self.on_floor + run);
            let is_foothold = self.has_foothold();
            if is_foothold || self.climbed >= 0.0 {
                self.drop_off = Some(self.stop(self.ground.face, false));
            }
            if is_foothold {
                self.climbed = 0.0;
            }
            return Ok(is_foothold);
        }
        let (rise, room) = (y - self.y, self.metrics.climb - self.climbed);
        if rise > room && rise > 0.0 {
            let fraction = greater(room / rise, 0.0);
            (self.at, self.y) = (self.at + run * fraction, self.y + rise * fraction);
            return Err(self.stop(self.ground.face, true));
        }
        let start = self.stop(self.ground.face, false);
        (self.at, self.y, self.climbed, self.on_floor) = (until, y, self.climbed + rise, 0.0);
        if self.climbed < -self.metrics.climb { Err(self.drop_off.unwrap_or(start)) } else { Ok(false) }
    }

    /// The highest ground within a step of where the present segment ends.
    #[inline]
    fn ground_ahead(&self) -> Option<ProfileSegment> {
        let (lanes, splat, mut best) = (f32x4::from_array, f32x4::splat, None::<(bool, f32, ProfileSegment)>);
        for (group, used) in self.profile.groups() {
            let cracks = lanes(group.span[0]) - self.at;
            let y = lanes(group.heights[0]) + lanes(group.gradient) * (-cracks).fast_max(f32x4::ZERO);
            let is_near = lanes(group.is_up).simd_gt(f32x4::ZERO)
                & lanes(group.span[1]).simd_gt(splat(self.at + LENGTH_EPSILON))
                & cracks.simd_le(splat(self.metrics.padding))
                & (y - self.y).abs().simd_le(splat(self.metrics.climb));
            for lane in edges_in(is_near.to_bitmask() as u8 & used) {
                let (segment, y, is_here) =
                    (group.get(lane), y.as_array()[lane], cracks.as_array()[lane] <= LENGTH_EPSILON);
                // Steep faces have no padding, so the walker itself crosses the cracks beside them.
                let is_padded = (segment.kind == FaceKind::Floor) & (self.ground.kind == FaceKind::Floor);
                if (is_here | !is_padded) && best.is_none_or(|best| (is_here, y) > (best.0, best.1)) {
                    best = Some((is_here, y, segment));
                }
            }
        }
        best.map(|best| best.2)
    }

    #[inline(always)]
    fn step_onto(&mut self, segment: ProfileSegment) -> Result<(), WalkEnd> {
        let step = segment.height(self.at) - self.y;
        if self.climbed + step > self.metrics.climb {
            return Err(self.stop(segment.face, true));
        }
        if self.climbed + step < -self.metrics.climb {
            return Err(self.drop_off.unwrap_or(self.stop(self.ground.face, false)));
        }
        if step.abs() > SEAM_HEIGHT {
            self.on_floor = 0.0;
        }
        let overlap = lesser(self.ground.span[1], segment.span[1]) - greater(self.ground.span[0], segment.span[0]);
        self.has_met_overlap |= overlap > 4.0 * self.metrics.padding;
        self.heights.1 = [lesser(self.heights.1[0], self.y), greater(self.heights.1[1], self.y)];
        (self.ground, self.y, self.climbed) = (segment, self.y + step, self.climbed + step);
        self.largest_step = greater(self.largest_step, step.abs());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::bake_settings::BakeSettings;

    /// Walks 2 m from height 0 over level faces, each given as a span, a height and a kind. The agent climbs 0.4 m.
    /// Returns the final height, or where the walk ended and whether at a wall.
    fn walk(faces: &[([f32; 2], f32, FaceKind)]) -> Result<f32, (f32, bool)> {
        let metrics = BakeMetrics::new(&BakeSettings { climb: 0.4, ..BakeSettings::for_agent(0.5, 2.0) });
        let segment = |(&(span, y, kind), face)| ProfileSegment { span, heights: [y; 2], gradient: 0.0, face, kind };
        let mut profile = Profile::default();
        faces.iter().zip(0..).for_each(|face| profile.push(segment(face)));
        let start = WalkStart { face: 0, kind: FaceKind::Floor, y: 0.0 };
        let mut walker = ProfileWalker::new(&profile, 2.0, start, 0.0, &metrics);
        while !walker.has_arrived() {
            walker.advance().map_err(|end| (end.at, end.is_wall))?;
        }
        Ok(walker.y)
    }

    #[test]
    fn a_change_of_height_is_a_step_a_wall_or_a_ledge() {
        // The floors overlap a little, as their padding makes them do in a bake.
        let onto = |y: f32| walk(&[([0.0, 1.125], 0.0, FaceKind::Floor), ([1.0, 2.0], y, FaceKind::Floor)]);
        assert_eq!([0.25, -0.25, 0.5, -0.5].map(onto), [Ok(0.25), Ok(-0.25), Err((1.0, true)), Err((1.125, false))]);
    }

    #[test]
    fn steps_add_up_unless_a_foothold_parts_them() {
        let stairs = |tread_end: f32| {
            let floors = [([0.0, 1.0], 0.0), ([1.0, tread_end], 0.25), ([tread_end, 2.0], 0.5)];
            walk(&floors.map(|(span, y)| (span, y, FaceKind::Floor)))
        };
        assert_eq!([1.25, 1.0625].map(stairs), [Ok(0.5), Err((1.0625, true))]);
    }

    #[test]
    fn a_ceiling_stops_the_walker_only_below_its_head() {
        let under = |y: f32| walk(&[([0.0, 2.0], 0.0, FaceKind::Floor), ([1.0, 2.0], y, FaceKind::Down)]);
        assert_eq!([2.0, 1.9].map(under), [Ok(0.0), Err((1.0, true))]);
    }
}
