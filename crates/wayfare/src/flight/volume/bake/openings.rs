//! Finds the openings that a flier could just pass, and that cells of the usual size might close. Lengths are metres.
//!
//! At points spread over the surfaces, a ball that touches the surface there is shrunk until no other surface is inside
//! it (Ma, Bae and Choi, 2012). The ball then touches a second surface, and its diameter is the width of the way. A
//! narrow way is an opening unless a flier could as well keep to where it is wider: out of a wedge, or round a pinch.

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use crate::bake::MeshInstance;
use crate::flight::volume::VolumeSettings;
use crate::flight::volume::aabb::Aabb;
use crate::flight::volume::frame::VolumeFrame;
use crate::flight::volume::geometry::IndexedGeometry;
use crate::limits::MAX_SURFACE_CELLS;
use crate::math::geometry::{ceil, greater, lesser};
use crate::tasks::{Progress, Workers};

/// The most times that a cell is halved at an opening.
pub const MAX_HALVINGS: u32 = 3;

/// Refining stops short of making more than about this many cells.
const MAX_REFINED_CELLS: f64 = MAX_SURFACE_CELLS as f64 / 8.0;

/// The way between two surfaces may narrow to an opening if the cosine between their normals is under this, so that
/// they meet at about a right angle or less.
const SQUARE: f32 = 0.1;
/// Two surfaces face each other as parallel walls if the cosine between their normals is under this.
const PARALLEL: f32 = -0.95;

/// A third surface closes a wedge if the cosine between the direction out of the wedge and the direction to that
/// surface is over this. A floor therefore does not close the corner of a room.
const BEHIND: f32 = 0.3;

/// The most times that a ball is moved to where the way is narrower.
const DESCENTS: usize = 4;

/// The test for a pinch looks for room on a ring round the ball, whose radius is this many times `ample`.
const RING: f32 = 3.0;

/// The most cells by which a surface grows: a cell's diagonal.
const GROWTH: f32 = 1.75;

/// A ball has found its size long before it has shrunk this often.
const STEPS: usize = 12;

/// How many triangles are looked at in one piece of work, and how many points.
const BATCH: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Opening {
    /// The lowest and highest corner of the box to refine.
    pub bounds: (Vec3, Vec3),
    /// How often the cell is to be halved there.
    pub halvings: u32,
}

/// Returns the frame that allows the most refining within the limits. Each opening stands for two squares of surface,
/// with a side of `spacing` metres.
pub fn refined(plain: VolumeFrame, openings: &[Opening], spacing: f32) -> VolumeFrame {
    let (settings, across) = (&plain.settings, f64::from(spacing / plain.settings.cell));
    let cells = |most: u32| {
        let shares = openings.iter().map(|opening| 1u64 << (2 * opening.halvings.min(most)));
        2.0 * across * across * shares.sum::<u64>() as f64
    };
    let affordable = (1..=MAX_HALVINGS).rev().filter(|&most| settings.refine && cells(most) <= MAX_REFINED_CELLS);
    affordable.filter_map(|most| VolumeFrame::new(settings, plain.origin, most).ok()).next().unwrap_or(plain)
}

/// A large instance is measured in strips of about this many points a side.
const STRIP_POINTS: f32 = 1e6;
/// Each strip costs a pass over the instance's triangles, so there are at most this many.
const MAX_STRIPS: i32 = 256;

/// Finds openings, with lengths that follow from the volume's settings.
pub struct OpeningFinder {
    cell: f32,
    /// The radii of the declared fliers, largest first.
    radii: Vec<f32>,
    /// The radius of a ball that leaves room for every flier, however much the cells thicken the surfaces.
    ample: f32,
    /// The distance between the points that are measured on a surface.
    pub spacing: f32,
}

impl OpeningFinder {
    pub fn new(settings: &VolumeSettings) -> Self {
        let mut radii = [&settings.radii[..], &[settings.max_radius]].concat();
        radii.sort_by(|a, b| b.total_cmp(a));
        let (cell, spacing) = (settings.cell, greater(1.5 * radii[radii.len() - 1], settings.cell));
        Self { cell, ample: radii[0] + GROWTH * cell, spacing, radii }
    }

    /// How far from its point an opening's ball can reach.
    fn reach(&self) -> f32 {
        4.0 * self.ample
    }

    /// How far from a surface the cells can depend on it.
    pub fn influence(&self) -> f32 {
        self.reach() + (RING + 3.0) * self.ample + 3.0 * self.spacing
    }

    /// Finds all openings that reach into the boxes `wanted`, and perhaps others.
    pub fn find(
        &self,
        geometry: &IndexedGeometry,
        wanted: &[Aabb],
        workers: Workers,
        progress: &Progress,
    ) -> Vec<Opening> {
        let wanted: Vec<Aabb> = wanted.iter().map(|aabb| aabb.grown(self.reach() + 3.0 * self.spacing)).collect();
        let of_strip = |instance: &MeshInstance, wanted: &[Aabb]| {
            // An edit beside a large terrain should cost only what it touches.
            let is_whole = wanted.iter().any(|aabb| aabb.holds(instance.bounds.0) && aabb.holds(instance.bounds.1));
            let part = (!is_whole).then(|| instance.subset(&triangles_in(instance, wanted)));
            let points = self.points(part.as_ref().unwrap_or(instance), wanted);
            let batches: Vec<_> = points.chunks(BATCH).collect();
            let measure = |batch: &&[[Vec3; 2]]| {
                let points = batch.iter().filter(|_| progress.check().is_ok());
                points.filter_map(|&[at, normal]| self.measure(geometry, at, normal)).collect::<Vec<_>>()
            };
            workers.map(&batches, measure).concat()
        };
        let of_instance = |instance: &std::sync::Arc<MeshInstance>| {
            Vec::from_iter(self.strips(instance, &wanted).flat_map(|wanted| of_strip(instance, &wanted)))
        };
        workers.map(&geometry.instances, of_instance).concat()
    }

    /// Cuts the boxes `wanted` across an instance's longest side, so that the points of one strip take little memory.
    fn strips(&self, instance: &MeshInstance, wanted: &[Aabb]) -> impl Iterator<Item = Vec<Aabb>> {
        let (min, size) = (instance.bounds.0, instance.bounds.1 - instance.bounds.0);
        let (axis, face) = (size.max_position(), (size * size.yzx()).max_element());
        let count = ceil(face / (self.spacing * self.spacing * STRIP_POINTS)).clamp(1, MAX_STRIPS);
        let border = move |k: i32| match k {
            0 => f32::NEG_INFINITY,
            _ if k == count => f32::INFINITY,
            _ => min[axis] + size[axis] * k as f32 / count as f32,
        };
        let strips = (0..count).map(move |k| {
            let cut = |mut aabb: Aabb| {
                (aabb.min[axis], aabb.max[axis]) =
                    (greater(aabb.min[axis], border(k)), lesser(aabb.max[axis], border(k + 1)));
                (aabb.min[axis] <= aabb.max[axis]).then_some(aabb)
            };
            Vec::from_iter(wanted.iter().copied().filter_map(cut))
        });
        strips.filter(|boxes| !boxes.is_empty())
    }

    /// Returns points on an instance, with their normals: one for each cube of a lattice, and for each of the six axis
    /// directions that a surface faces there.
    fn points(&self, instance: &MeshInstance, wanted: &[Aabb]) -> Vec<[Vec3; 2]> {
        let (mut points, mut taken) = (Vec::new(), FxHashSet::<(IVec3, usize)>::default());
        let mut offer = |at: Vec3, normal: Vec3| {
            let axis = normal.abs().max_position();
            let key = (cube_of(at, self.spacing), 2 * axis + usize::from(normal[axis] < 0.0));
            if wanted.iter().any(|aabb| aabb.holds(at)) && taken.insert(key) {
                points.push([at, normal]);
            }
        };
        for triangle in 0..instance.mesh().triangles().len() {
            let corners @ [a, b, c] = instance.mesh().corners(triangle);
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            let is_closed = instance.is_closed(triangle);
            self.cover(corners, wanted, &mut |at| {
                offer(at, normal);
                if !is_closed {
                    offer(at, -normal);
                }
            });
        }
        // A hole in a surface without thickness has no face that looks across it, so open edges get points too.
        for (ends @ [from, to], third) in instance.open_edges() {
            let Some(outward) = (from - third).cross(to - from).cross(from - to).try_normalize() else { continue };
            self.cover([ends[0], ends[1], from.midpoint(to)], wanted, &mut |at| offer(at, outward));
        }
        points
    }

    /// Visits the middles of the pieces of a triangle, which is cut across its longest side until they are small.
    fn cover(&self, corners: [Vec3; 3], wanted: &[Aabb], visit: &mut impl FnMut(Vec3)) {
        let lengths = [0, 1, 2].map(|k| corners[k].distance_squared(corners[(k + 1) % 3]));
        let longest = Vec3::from(lengths).max_position();
        let [a, b, c] = [0, 1, 2].map(|k| corners[(longest + k) % 3]);
        // Far from the origin, rounding keeps a side from getting any shorter.
        let middle = a.midpoint(b);
        if lengths[longest] <= 4.0 * self.spacing * self.spacing || middle == a || middle == b {
            return visit((a + b + c) / 3.0);
        }
        if !wanted.iter().any(|aabb| aabb.overlaps(Aabb::around(corners).grown(self.spacing))) {
            return;
        }
        let is_sliver = (c - a).cross(b - a).length_squared() < lengths[longest] * 0.25 * self.spacing * self.spacing;
        if is_sliver {
            // Cutting would make slivers without end, so it is followed along its length.
            let (count, foot) =
                ((lengths[longest].sqrt() / self.spacing) as u32, (c - a).dot(b - a) / lengths[longest]);
            for share in (0..count).map(|k| (k as f32 + 0.5) / count as f32) {
                let across =
                    if share < foot { a.lerp(c, share / foot) } else { c.lerp(b, (share - foot) / (1.0 - foot)) };
                visit(a.lerp(b, share).midpoint(across));
            }
            return;
        }
        self.cover([a, middle, c], wanted, visit);
        self.cover([middle, b, c], wanted, visit);
    }

    /// Finds the opening in front of a point of a surface, if there is one.
    fn measure(&self, geometry: &IndexedGeometry, at: Vec3, normal: Vec3) -> Option<Opening> {
        // Any second surface that matters reaches into this ball, which is quick to search because it keeps off the
        // first surface.
        let (height, least) = (1.4 * self.ample, greater(self.least(), 0.1 * self.cell));
        let lowest = Vec2::new(least, height - (1.0 - SQUARE) * least).length();
        if !geometry.is_near(at + normal * height, greater(1.12 * self.ample, lowest)) {
            return None;
        }
        let mut ball = self.shrink(geometry, at, normal)?;
        for _ in 0..DESCENTS {
            let widest = if ball.cosine() < PARALLEL { Some(ball) } else { self.widen(geometry, ball) };
            if let Some((widest, halvings @ 1..)) = widest.map(|widest| (widest, self.halvings(&widest))) {
                let reach = widest.radius + self.spacing;
                let opening = Opening { bounds: (widest.centre - reach, widest.centre + reach), halvings };
                return (!self.is_pinch(geometry, &widest)).then_some(opening);
            }
            // Between the two points that it touches, the way is narrower.
            let middle = ball.centre - (ball.normals[0] + ball.normals[1]) * (ball.radius / 2.0);
            let way = geometry
                .nearest(middle, ball.radius)
                .filter(|_| ball.cosine() > PARALLEL && ball.radius > self.least())?;
            ball = self
                .shrink(geometry, middle + way, (-way).try_normalize()?)
                .filter(|ball| ball.centre.distance(at) + ball.radius < self.reach())?;
        }
        None
    }

    /// The radius of the smallest flier.
    fn least(&self) -> f32 {
        self.radii[self.radii.len() - 1]
    }

    /// Finds the largest empty ball that touches a point of a surface. Returns `None` if the ball is ample or tiny, or
    /// if its two surfaces do not face each other.
    fn shrink(&self, geometry: &IndexedGeometry, at: Vec3, normal: Vec3) -> Option<MedialBall> {
        let (mut radius, mut other) = (self.ample, None);
        for _ in 0..STEPS {
            let Some(way) = geometry.nearest(at + normal * radius, 0.995 * radius) else { break };
            let chord = normal * radius + way;
            radius =
                Some(chord.length_squared() / (2.0 * chord.dot(normal))).filter(|&radius| radius > self.cell / 64.0)?;
            other = (normal * radius - chord).try_normalize();
        }
        Some(MedialBall { centre: at + normal * radius, radius, normals: [normal, other?] })
            .filter(|ball| ball.cosine() < SQUARE)
    }

    /// The most metres that cells can take from a ball's radius. A surface that is square to the grid grows least.
    fn growth(&self, ball: &MedialBall) -> f32 {
        0.55 * self.cell * (ball.normals[0].abs() + ball.normals[1].abs()).element_sum()
    }

    /// How often the cell must be halved to leave room for each flier that fits the ball.
    fn halvings(&self, ball: &MedialBall) -> u32 {
        let spares = self.radii.iter().map(|flier| ball.radius - flier).filter(|&spare| spare > self.cell / 32.0);
        let needed = |spare: f32| (0..MAX_HALVINGS).find(|&k| self.growth(ball) <= spare * (1 << k) as f32);
        spares.map(|spare| needed(spare).unwrap_or(MAX_HALVINGS)).max().unwrap_or(0)
    }

    /// Backs a ball out from between its two surfaces, growing it, until a third is in its way. Returns `None` if the
    /// ball first gets to where cells of the usual size leave room.
    fn widen(&self, geometry: &IndexedGeometry, ball: MedialBall) -> Option<MedialBall> {
        let (outward, enough) = ((ball.normals[0] + ball.normals[1]) / 2.0, self.radii[0] + self.growth(&ball));
        let centre = |radius: f32| ball.centre + outward * ((radius - ball.radius) / outward.length_squared());
        let is_free = |radius: f32| !geometry.is_near(centre(radius), 0.97 * radius);
        let least = greater(ball.radius, self.least());
        // A ball that is large enough may already have left the opening behind.
        let tries = [1.0, 2.0, 3.0].map(|thirds| least + (enough - least) * (thirds / 3.0));
        let mut radii = [least, tries.into_iter().filter(|_| enough > least).find(|&radius| !is_free(radius))?];
        if !is_free(least) {
            return None;
        }
        for _ in 0..5 {
            let middle = radii[0].midpoint(radii[1]);
            radii[usize::from(!is_free(middle))] = middle;
        }
        let third = geometry.nearest(centre(radii[1]), radii[1])?.normalize_or_zero();
        let widest = MedialBall { centre: centre(radii[0]), radius: 0.985 * radii[0], ..ball };
        (third.dot(outward.normalize()) > BEHIND).then_some(widest)
    }

    /// Whether there is ample room all round a ball, as between two boulders, so that no flier needs to pass through
    /// it.
    fn is_pinch(&self, geometry: &IndexedGeometry, ball: &MedialBall) -> bool {
        const TURN: Vec2 = Vec2::new(0.866_025_4, 0.5);
        let (u, v) = (ball.normals[0] - ball.normals[1]).normalize().any_orthonormal_pair();
        let ring = std::iter::successors(Some(Vec2::X * RING * self.ample), |spoke| Some(TURN.rotate(*spoke)));
        ring.take(12).all(|spoke| !geometry.is_near(ball.centre + u * spoke.x + v * spoke.y, self.ample))
    }
}

/// An empty ball that touches two surfaces.
#[derive(Clone, Copy)]
struct MedialBall {
    centre: Vec3,
    radius: f32,
    /// The unit vector from each of the two points of contact to the centre.
    normals: [Vec3; 2],
}

impl MedialBall {
    fn cosine(&self) -> f32 {
        self.normals[0].dot(self.normals[1])
    }
}

/// Returns at least the triangles that touch some boxes, in order.
fn triangles_in(instance: &MeshInstance, boxes: &[Aabb]) -> Vec<usize> {
    let mut triangles = Vec::new();
    boxes.iter().for_each(|aabb| instance.bvh().in_box((aabb.min, aabb.max), |triangle| triangles.push(triangle)));
    triangles.sort_unstable();
    triangles.dedup();
    triangles
}

#[inline]
fn cube_of(point: Vec3, side: f32) -> IVec3 {
    // `floor` is a function call on some targets, so this truncates and corrects negative values.
    let scaled = point / side;
    scaled.as_ivec3() - IVec3::select(scaled.cmplt(Vec3::ZERO), IVec3::ONE, IVec3::ZERO)
}
