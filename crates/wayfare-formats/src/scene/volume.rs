//! A scene's `[volume]`, which is the space that fliers move in, and its bake.

use wayfare::{BakeSettings, DVec3, Level, Progress, Vec3, Volume, VolumeRegion, VolumeSettings};

use super::script::Script;
use super::span::TableSpan;
use super::table::Table;
use crate::error::ParseError;
use crate::origin::{WorldBounds, to_local};

const BOX_KEYS: &[&str] = &["center", "size", "cell"];

#[derive(Clone, Debug)]
pub(super) struct VolumeSpec {
    whole: RegionSpec,
    max_radius: Option<f32>,
    refine: bool,
    radii: Option<Vec<f32>>,
    regions: Vec<RegionSpec>,
    /// Whether the level is baked for walkers too.
    pub(super) has_ground: bool,
}

/// A box with a cell size: the whole volume, or one `[[volume.region]]`.
#[derive(Clone, Debug)]
struct RegionSpec {
    span: TableSpan,
    center: DVec3,
    size: Vec3,
    cell: f32,
}

impl RegionSpec {
    fn read(table: &Table<'_>, cell: f32) -> Result<Self, ParseError> {
        Ok(Self { span: table.span.clone(), center: table.require("center")?, size: table.require("size")?, cell })
    }

    fn region(&self, origin: DVec3) -> Result<VolumeRegion, ParseError> {
        let region = VolumeRegion::new(to_local(origin, self.center), self.size, self.cell);
        region.validate().map(|()| region).map_err(|error| self.span.locate(error))
    }
}

impl VolumeSpec {
    pub(super) fn read(root: &Table<'_>) -> Result<Option<Self>, ParseError> {
        let Some(value) = root.value("volume") else { return Ok(None) };
        let table = value.table(&[BOX_KEYS, &["max_radius", "refine", "radii", "region", "ground"]])?;
        Ok(Some(Self {
            whole: RegionSpec::read(
                &table,
                table.get("cell")?.unwrap_or(VolumeSettings::new(Vec3::ZERO, Vec3::ONE).cell),
            )?,
            max_radius: table.get("max_radius")?,
            refine: table.get("refine")?.unwrap_or(true),
            radii: table.get("radii")?,
            regions: table.each("region", &[BOX_KEYS], |region| RegionSpec::read(region, region.require("cell")?))?,
            has_ground: table.get("ground")?.unwrap_or(true),
        }))
    }

    pub(super) fn span(&self) -> &TableSpan {
        &self.whole.span
    }

    /// Makes a level without triangles whose origin suits the volume, for a scene that names no level.
    pub(super) fn empty_level(&self) -> Result<Level, ParseError> {
        let half = self.whole.size.as_dvec3().abs() / 2.0;
        let extent = WorldBounds::EMPTY.with(self.whole.center - half).with(self.whole.center + half);
        // A box that is out of range is refused by name when it is baked.
        let origin = extent.origin().unwrap_or(self.whole.center);
        Level::with_origin(origin).map_err(|error| self.span().fault("center", error.to_string()))
    }

    /// Bakes the whole volume.
    pub(super) fn bake(
        &self,
        level: &Level,
        script: &Script,
        ground: &BakeSettings,
        progress: &Progress,
    ) -> Result<Volume, ParseError> {
        let settings = self.settings(level, script, ground)?;
        Volume::bake_with(level, &settings, progress).map(|baked| baked.0).map_err(|error| self.span().locate(error))
    }

    /// The settings to bake with. Unless the scene gives `radii`, openings are refined for the radii of the script's
    /// fliers. The threads are those of the `ground`, and the box is cut to its bounds.
    pub(super) fn settings(
        &self,
        level: &Level,
        script: &Script,
        ground: &BakeSettings,
    ) -> Result<VolumeSettings, ParseError> {
        let whole = self.whole.region(level.origin())?;
        let mut settings = VolumeSettings::new(whole.center, whole.size);
        (settings.cell, settings.threads) = (whole.cell, ground.threads);
        if let Some((low, high)) = ground.bounds {
            let (min, max) = (low.max(whole.center - whole.size / 2.0), high.min(whole.center + whole.size / 2.0));
            if !min.cmplt(max).all() {
                return Err(self.span().fault("center", "the volume lies outside the bounds of the bake"));
            }
            (settings.center, settings.size) = (min.midpoint(max), max - min);
        }
        settings.max_radius = self.max_radius.unwrap_or(settings.max_radius);
        settings.refine = self.refine;
        settings.radii = self.radii.clone().unwrap_or_else(|| smaller_radii(script, settings.max_radius));
        settings.regions = self.regions.iter().map(|part| part.region(level.origin())).collect::<Result<_, _>>()?;
        settings.validate().map(|()| settings).map_err(|error| self.span().locate(error))
    }
}

/// Returns the distinct radii below `most` that the script's fliers have. If there are too many, it keeps the largest.
fn smaller_radii(script: &Script, most: f32) -> Vec<f32> {
    let radii = script.groups.iter().filter(|group| group.flies()).map(|group| group.radius());
    let mut radii = Vec::from_iter(radii.filter(|radius| (0.0..most).contains(radius)));
    radii.sort_by(|a, b| b.total_cmp(a));
    radii.dedup();
    radii.truncate(wayfare::limits::MAX_RADII);
    radii
}
