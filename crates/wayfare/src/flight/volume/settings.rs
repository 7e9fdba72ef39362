//! The settings of a volume's bake.

use glam::Vec3;

use crate::error::{Error, check_count, check_range, check_threads};
use crate::level::{Level, check_point};
use crate::limits::{MAX_COORDINATE, MAX_RADII, MAX_REGIONS};

/// The box that fliers stay in, and how finely to bake it. Lengths are metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VolumeSettings {
    /// The middle of the box.
    pub center: Vec3,
    /// The sides of the box. They bound a flier's centre, and are not walls.
    pub size: Vec3,
    /// The side of the smallest cell outside any region or opening, from 0.01 to 1000. A wall grows by up to one cell
    /// on each side. Halving this makes a bake four times slower and larger. Default: 0.5.
    pub cell: f32,
    /// The radius of the largest flier, up to 1000. Geometry within this distance of the box is baked too. Default:
    /// 0.5.
    pub max_radius: f32,
    /// Whether to use smaller cells at tight openings, which cells of the usual size might close. The cell is halved up
    /// to three times wherever a flier of `max_radius`, or of one of `radii`, could only just pass. Default: on.
    pub refine: bool,
    /// The radii of up to 16 smaller fliers to refine openings for. Default: none.
    pub radii: Vec<f32>,
    /// Boxes with a finer cell, whatever is in them.
    pub regions: Vec<VolumeRegion>,
    /// How many threads to bake on, up to 1024; 0 means all cores. It never changes the result, and is not saved.
    pub threads: usize,
}

/// A box with a finer cell than the rest of a volume.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VolumeRegion {
    /// The middle of the box.
    pub center: Vec3,
    /// The sides of the box, in metres.
    pub size: Vec3,
    /// The volume's cell is halved until it is no larger than this, in metres.
    pub cell: f32,
}

impl VolumeRegion {
    /// Makes a region whose cells are no larger than `cell`.
    pub fn new(center: impl Into<Vec3>, size: impl Into<Vec3>, cell: f32) -> Self {
        Self { center: center.into(), size: size.into(), cell }
    }

    /// Fails with the name of the first value that is out of range. A bake checks this itself.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("cell", self.cell, 0.01, 1000.0)?;
        check_point(self.center).map_err(|cause| Error::value("center", cause))?;
        self.size.to_array().into_iter().try_for_each(|side| check_range("size", side, 0.01, 1e6).map(drop))?;
        let corner = self.center.abs() + self.size / 2.0;
        check_point(corner).map(drop).map_err(|cause| Error::value("size", format!("gives a corner that {cause}")))
    }
}

impl VolumeSettings {
    /// Makes settings for a box, with the default cell and radius.
    pub fn new(center: impl Into<Vec3>, size: impl Into<Vec3>) -> Self {
        let (center, size, radii, regions) = (center.into(), size.into(), Vec::new(), Vec::new());
        Self { center, size, cell: 0.5, max_radius: 0.5, refine: true, radii, regions, threads: 0 }
    }

    /// Makes default settings for the box round a level's triangles, with `headroom` metres more above them.
    pub fn around(level: &Level, headroom: f32) -> Result<Self, Error> {
        let (min, max) = level.bounds().ok_or_else(|| Error::value("level", "has no triangles"))?;
        let max = max + Vec3::Y * check_range("headroom", headroom, 0.0, MAX_COORDINATE)?;
        Ok(Self::new(min.midpoint(max), max - min))
    }

    /// Fails with the name of the first setting that is out of range. A bake checks this itself.
    pub fn validate(&self) -> Result<(), Error> {
        VolumeRegion::new(self.center, self.size, self.cell).validate()?;
        check_range("max_radius", self.max_radius, 0.0, 1000.0)?;
        check_count("radii", self.radii.len(), MAX_RADII)?;
        self.radii.iter().try_for_each(|&radius| check_range("radii", radius, 0.0, self.max_radius).map(drop))?;
        check_threads(self.threads)?;
        check_count("regions", self.regions.len(), MAX_REGIONS)?;
        self.regions.iter().try_for_each(VolumeRegion::validate)
    }
}
