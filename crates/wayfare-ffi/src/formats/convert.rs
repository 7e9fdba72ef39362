//! Converts options for `wayfare-formats`, and what it returns.

use wayfare::DVec3;
use wayfare_formats::{BakeFinding, ReadError, WriteError};

use crate::debug::findings::{Entry, Finding, FindingKind, FindingsHandle, Severity};
use crate::enums::{Named, copy_fields, snake_case};
use crate::formats::options::{BakeOptions, Picture, ReadOptions, Texts};
use crate::handles::insert;
use crate::math::{Origin, Vec3, unless_negative};
use crate::pointers::{optional, optional_text, read, slice, text, texts};
use crate::status::{CallError, CallResult, Status};

impl From<ReadError> for CallError {
    fn from(error: ReadError) -> Self {
        let status = match error {
            ReadError::Io { .. } => Status::Io,
            ReadError::Options(_) => Status::InvalidValue,
            _ => Status::InvalidFile,
        };
        Self(status, error.to_string())
    }
}

impl From<WriteError> for CallError {
    fn from(error: WriteError) -> Self {
        let is_bad_input = error.error.kind() == std::io::ErrorKind::InvalidInput;
        Self(if is_bad_input { Status::InvalidValue } else { Status::Io }, error.to_string())
    }
}

/// Reads how to read level files, in the form that also says which options are not given.
unsafe fn read_level_overrides(options: *const ReadOptions) -> CallResult<wayfare_formats::BakeOptions> {
    let (given, mut own) = (read("options", options)?, wayfare_formats::BakeOptions::default());
    own.up = [None, Some(wayfare_formats::Up::Y), Some(wayfare_formats::Up::Z)][given.up as usize];
    own.mask = [None, Some(false), Some(true)][given.mask as usize];
    [own.scale, own.heightmap, own.cell] =
        [given.scale, given.heightmap, given.cell].map(|value| if value < 0.0 { None } else { Some(value) });
    for rule in slice("options.areas", given.areas, given.area_count)? {
        let (pattern, area) = (text("the pattern of a rule", rule.pattern)?, text("the area of a rule", rule.area)?);
        own.areas.push(wayfare_formats::AreaRule::new(pattern, area));
    }
    let patterns = |name, list: Texts| texts(name, list.items, list.count);
    (own.ignore, own.only) = (patterns("options.ignore", given.ignore)?, patterns("options.only", given.only)?);
    own.unwalkable = patterns("options.unwalkable", given.unwalkable)?;
    own.two_sided = patterns("options.two_sided", given.two_sided)?;
    own.buffer_folder = optional_text("options.buffer_folder", given.buffer_folder)?.map(Into::into);
    own.gltf_scene = optional_text("options.gltf_scene", given.gltf_scene)?.map(Into::into);
    Ok(own)
}

pub unsafe fn read_read_options(options: *const ReadOptions) -> CallResult<wayfare_formats::ReadOptions> {
    let (given, mut own) = (read_level_overrides(options)?, wayfare_formats::ReadOptions::default());
    copy_fields!(own = given: areas, ignore, only, unwalkable, two_sided, buffer_folder, gltf_scene, heightmap, cell);
    (own.scale, own.up, own.mask) =
        (given.scale.unwrap_or(own.scale), given.up.unwrap_or(own.up), given.mask.unwrap_or(own.mask));
    Ok(own)
}

pub unsafe fn read_bake_options(options: *const BakeOptions) -> CallResult<wayfare_formats::BakeOptions> {
    let given = read("options", options)?;
    let mut own = read_level_overrides(given.read)?;
    [own.radius, own.height, own.climb, own.slope] =
        [given.radius, given.height, given.climb, given.slope].map(unless_negative);
    [own.gap, own.min_island_area, own.tile_size, own.around_agents] =
        [given.gap, given.min_island_area, given.tile_size, given.around_agents].map(unless_negative);
    [own.drop_height, own.jump_distance, own.jump_height, own.link_spacing] =
        [given.drop_height, given.jump_distance, given.jump_height, given.link_spacing].map(unless_negative);
    (own.threads, own.fixed_radius) = (given.threads.try_into().ok(), given.fixed_radius.then_some(true));
    own.bounds = optional(given.bounds.cast::<[Origin; 2]>()).map(|corners| corners.map(Into::into));
    own.keep_from =
        slice("options.keep_from", given.keep_from, given.keep_from_count)?.iter().map(|&point| point.into()).collect();
    Ok(own)
}

/// Reads a picture, which takes the size of `own` if it gives none.
pub unsafe fn read_picture(
    picture: *const Picture,
    mut own: wayfare_formats::Picture,
) -> CallResult<wayfare_formats::Picture> {
    let given = read("picture", picture)?;
    copy_fields!(own = given: yaw, pitch);
    own.size = if given.size == 0 { own.size } else { given.size };
    Ok(own)
}

fn warning(message: &str) -> Entry {
    let (kind, severity, position) = (FindingKind::Other, Severity::Warning, Vec3::default());
    let finding =
        Finding { subject: 0, geometry: 0, position, measure: 0.0, line: 0, kind, severity, has_position: false };
    Entry { finding, message: message.into(), object: String::new(), own: None }
}

pub fn warning_list(warnings: &[String]) -> FindingsHandle {
    FindingsHandle { entries: warnings.iter().map(|message| warning(message)).collect(), origin: DVec3::ZERO }
}

/// Writes a new list of warnings to `out`, unless that is null.
pub unsafe fn put_warnings(out: *mut *mut FindingsHandle, warnings: &[String]) -> CallResult {
    if out.is_null() { Ok(()) } else { insert(out, warning_list(warnings)) }
}

pub fn bake_finding(own: &BakeFinding, origin: DVec3) -> Entry {
    let mut entry = Entry { object: own.name.clone().unwrap_or_default(), ..warning(&own.to_string()) };
    let known = FindingKind::VARIANTS.iter().find(|(_, name)| snake_case(name) == own.kind);
    entry.finding = Finding {
        position: own.position.map(|point| wayfare_formats::to_local(origin, point).into()).unwrap_or_default(),
        line: own.line.unwrap_or(0) as u32,
        kind: known.map_or(FindingKind::Other, |&(kind, _)| kind),
        severity: own.severity.into(),
        has_position: own.position.is_some(),
        ..entry.finding
    };
    entry
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_picture_is_that_of_the_library() {
        // SAFETY: a null picture is allowed.
        let given = unsafe { read_picture(std::ptr::null(), Default::default()) }.unwrap();
        assert_eq!(given, wayfare_formats::Picture::default());
    }
}
