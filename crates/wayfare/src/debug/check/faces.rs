//! Looks at a level's own triangles near a place, to tell which object is behind what a bake did there.

use glam::{Vec2, Vec3};

use super::finding::Finding;
use crate::bake::{MeshInstance, RIM_CONTACT, SolidKind, TiledLevel};
use crate::level::GeometryId;
use crate::math::geometry::{Plane, exact_orientation, height_range, to_xz};
use crate::mesh::TileCoord;

/// One triangle of the level.
#[derive(Clone, Copy)]
pub struct Face<'a> {
    /// This is `None` for a mesh that was supplied for a tile.
    pub id: Option<GeometryId>,
    pub instance: &'a MeshInstance,
    pub triangle: usize,
}

impl<'a> Face<'a> {
    /// The triangles of one instance.
    pub fn all_of(id: Option<GeometryId>, instance: &'a MeshInstance) -> impl Iterator<Item = Self> + Clone {
        (0..instance.mesh().triangles().len()).map(move |triangle| Self { id, instance, triangle })
    }

    /// The triangles of some instances whose bounding boxes reach into a box.
    pub fn in_box(
        instances: impl Iterator<Item = (Option<GeometryId>, &'a MeshInstance)>,
        (min, max): (Vec3, Vec3),
    ) -> Vec<Self> {
        let mut faces = Vec::new();
        for (id, instance) in instances.filter(|(_, it)| it.bounds.0.cmple(max).all() && it.bounds.1.cmpge(min).all()) {
            instance.bvh().in_box((min, max), |triangle| faces.push(Self { id, instance, triangle }));
        }
        faces
    }

    /// The triangles that the bake of a tile sees, in a level that is sorted into tiles.
    pub fn near(level: &'a TiledLevel, coord: TileCoord) -> impl Iterator<Item = Self> {
        level.entries_near(coord).iter().filter_map(|&(number, triangle)| {
            Some(Self {
                id: Some(GeometryId(number)),
                instance: level.instance(number as usize)?,
                triangle: triangle as usize,
            })
        })
    }

    pub fn corners(&self) -> [Vec3; 3] {
        self.instance.mesh().corners(self.triangle)
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        let [a, b, c] = self.corners();
        (a.min(b).min(c), a.max(b).max(c))
    }

    pub fn middle(&self) -> Vec3 {
        self.corners().iter().sum::<Vec3>() / 3.0
    }

    /// The normal, whose length is the face's area in square metres.
    pub fn area_vector(&self) -> Vec3 {
        let [a, b, c] = self.corners();
        (b - a).cross(c - a) / 2.0
    }

    /// Whether the face looks in a direction, to within the angle whose cosine is given.
    pub fn looks(&self, direction: Vec3, cosine: f32) -> bool {
        let normal = self.area_vector();
        normal.dot(direction) > 0.0 && normal.dot(direction) >= cosine * normal.length()
    }

    pub fn solid(&self) -> SolidKind {
        self.instance.solid(self.triangle)
    }

    pub fn is_unwalkable(&self) -> bool {
        self.instance.mesh().is_unwalkable(self.triangle)
    }

    pub fn name(&self) -> Option<&'a str> {
        self.instance.mesh().name(self.triangle)
    }

    /// What a message calls the face: its object's name in quotes, or else these words.
    pub fn called(&self, unnamed: &str) -> String {
        self.name().map_or_else(|| unnamed.to_owned(), |name| format!("{name:?}"))
    }

    /// Marks the face's object as the cause of a finding.
    pub fn blamed_for(&self, finding: Finding) -> Finding {
        Finding { geometry: self.id, object: self.name().map(str::to_owned), ..finding }
    }

    /// Where a vertical line meets the face. A line through a shared edge meets exactly one of the faces beside it.
    pub fn hit(self, at: Vec2) -> Option<Hit<'a>> {
        let is_right = |a: Vec2, b: Vec2| {
            if (a.x, a.y) < (b.x, b.y) { exact_orientation(a, b, at) < 0.0 } else { exact_orientation(b, a, at) >= 0.0 }
        };
        let corners = self.corners();
        let [a, b, c] = corners.map(to_xz);
        let is_up = is_right(a, b);
        (is_right(b, c) == is_up && is_right(c, a) == is_up && exact_orientation(a, b, c) != 0.0).then(|| {
            let [low, high] = height_range(corners.map(|corner| corner.y));
            // The plane of a face that is all but vertical may give no number.
            let y = Some(Plane::through(corners).height(at)).filter(|y| y.is_finite()).unwrap_or(low);
            Hit { face: self, y: y.clamp(low, high), is_up }
        })
    }
}

/// The instances of a level, with their ids.
pub fn instances(level: &TiledLevel) -> impl Iterator<Item = (Option<GeometryId>, &MeshInstance)> + Clone {
    (0..level.len()).filter_map(|number| Some((Some(GeometryId(number as u32)), &**level.instance(number)?)))
}

/// Where a vertical line meets a face.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub face: Face<'a>,
    pub y: f32,
    pub is_up: bool,
}

/// All that a vertical line meets, from the top down.
pub struct Column<'a> {
    at: Vec2,
    pub hits: Vec<Hit<'a>>,
}

impl<'a> Column<'a> {
    pub fn new(faces: impl Iterator<Item = Face<'a>>, at: Vec2) -> Self {
        let mut hits = Vec::from_iter(faces.filter_map(|face| face.hit(at)));
        hits.sort_by(|a, b| b.y.total_cmp(&a.y));
        Self { at, hits }
    }

    /// The hits above `low` and not above `high`, from the top down.
    pub fn between(&self, low: f32, high: f32) -> impl DoubleEndedIterator<Item = Hit<'a>> {
        self.hits.iter().copied().filter(move |hit| low < hit.y && hit.y <= high)
    }

    /// The top of the closed solid that holds this height, if one does.
    pub fn closed_solid_over(&self, y: f32) -> Option<Hit<'a>> {
        let closed = self.between(y, f32::INFINITY).filter(|hit| hit.face.solid() == SolidKind::Closed);
        first_exit(closed.rev())
    }

    /// The top of the solid that holds ground at this height, if one does. What is within `climb` above the ground is
    /// a step, and no part of a solid.
    pub fn solid_over(&self, ground: f32, climb: f32) -> Option<Hit<'a>> {
        let above = || self.between(ground + climb, f32::INFINITY).rev();
        let in_open_shell = |hit: Hit<'a>| {
            let SolidKind::Open(rim) = hit.face.solid() else { return None };
            let own = above().filter(|other| other.face.solid() == hit.face.solid());
            first_exit(own).filter(|_| ground >= rim.height(self.at) - RIM_CONTACT)
        };
        self.closed_solid_over(ground + climb).or_else(|| above().find_map(in_open_shell))
    }
}

/// Where a line that rises through these hits first leaves more solids than it has entered, if it ends up so.
fn first_exit<'a>(hits: impl Iterator<Item = Hit<'a>>) -> Option<Hit<'a>> {
    let (mut winding, mut exit) = (0, None);
    for hit in hits {
        winding += if hit.is_up { 1 } else { -1 };
        exit = exit.or((winding > 0).then_some(hit));
    }
    exit.filter(|_| winding > 0)
}
