//! A scene's `[volume]`.

use wayfare::{DVec3, Level, Progress, Vec3, Volume, VolumeRegion, VolumeSettings};

use super::script::Script;
use super::spot::Spot;
use super::table::Table;
use crate::error::Fault;
use crate::origin::{Extent, to_local};

const BOX_KEYS: &[&str] = &["center", "size", "cell"];

#[derive(Clone, Debug)]
pub(super) struct VolumeSpec {
    whole: Part,
    max_radius: Option<f32>,
    refine: bool,
    radii: Option<Vec<f32>>,
    regions: Vec<Part>,
    /// Whether the level is baked for walkers too.
    pub(super) has_ground: bool,
}

#[derive(Clone, Debug)]
struct Part {
    spot: Spot,
    center: DVec3,
    size: Vec3,
    cell: f32,
}

impl Part {
    fn read(table: &Table<'_>, cell: f32) -> Result<Self, Fault> {
        Ok(Self { spot: table.spot.clone(), center: table.need("center")?, size: table.need("size")?, cell })
    }

    fn region(&self, origin: DVec3) -> Result<VolumeRegion, Fault> {
        let region = VolumeRegion::new(to_local(origin, self.center), self.size, self.cell);
        region.validate().map(|()| region).map_err(|error| self.spot.blame(error))
    }
}

impl VolumeSpec {
    pub(super) fn read(root: &Table<'_>) -> Result<Option<Self>, Fault> {
        let Some(value) = root.value("volume") else { return Ok(None) };
        let table = value.table(&[BOX_KEYS, &["max_radius", "refine", "radii", "region", "ground"]])?;
        Ok(Some(Self {
            whole: Part::read(&table, table.get("cell")?.unwrap_or(VolumeSettings::new(Vec3::ZERO, Vec3::ONE).cell))?,
            max_radius: table.get("max_radius")?,
            refine: table.get("refine")?.unwrap_or(true),
            radii: table.get("radii")?,
            regions: table.each("region", &[BOX_KEYS], |region| Part::read(region, region.need("cell")?))?,
            has_ground: table.get("ground")?.unwrap_or(true),
        }))
    }

    pub(super) fn spot(&self) -> &Spot {
        &self.whole.spot
    }

    /// With no triangles, round the volume.
    pub(super) fn empty_level(&self) -> Result<Level, Fault> {
        let half = self.whole.size.as_dvec3().abs() / 2.0;
        let extent = Extent::EMPTY.with(self.whole.center - half).with(self.whole.center + half);
        // A box that is out of range is refused by name when it is baked.
        let origin = extent.origin().unwrap_or(self.whole.center);
        Level::with_origin(origin).map_err(|error| self.spot().fault("center", error.to_string()))
    }

    /// Openings are refined for the script's fliers, unless the radii are given.
    pub(super) fn bake(
        &self,
        level: &Level,
        script: &Script,
        threads: usize,
        progress: &Progress,
    ) -> Result<Volume, Fault> {
        let whole = self.whole.region(level.origin())?;
        let mut settings = VolumeSettings::new(whole.center, whole.size);
        (settings.cell, settings.threads) = (whole.cell, threads);
        settings.max_radius = self.max_radius.unwrap_or(settings.max_radius);
        settings.refine = self.refine;
        settings.radii = self.radii.clone().unwrap_or_else(|| smaller_radii(script, settings.max_radius));
        settings.regions = self.regions.iter().map(|part| part.region(level.origin())).collect::<Result<_, _>>()?;
        Volume::bake_with(level, &settings, progress).map(|baked| baked.0).map_err(|error| self.spot().blame(error))
    }
}

/// The radii under `most` that a script's fliers have, the largest of them if there are too many.
fn smaller_radii(script: &Script, most: f32) -> Vec<f32> {
    let radii = script.groups.iter().filter(|group| group.flies()).map(|group| group.radius());
    let mut radii = Vec::from_iter(radii.filter(|radius| (0.0..most).contains(radius)));
    radii.sort_by(|a, b| b.total_cmp(a));
    radii.dedup();
    radii.truncate(wayfare::limits::MAX_RADII);
    radii
}
