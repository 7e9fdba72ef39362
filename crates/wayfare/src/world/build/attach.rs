//! Attaches links to a mesh.

use glam::Vec3;

use crate::geometry::plan;
use crate::mesh::{LinkEnd, LinkId, Place, TileCoord, Version};
use crate::world::items::Link;

/// Where an end attaches. One that lies in an unloaded tile waits for it, whatever else is near.
pub fn attach_point(mesh: &Version, end: Vec3, reach: f32) -> Option<Place> {
    let is_unloaded = mesh.unloaded.at(TileCoord::containing(plan(end), mesh.header.tile_size)).is_some();
    if is_unloaded { None } else { mesh.locate(end, reach, |_, _, _| true) }
}

/// Both ends of each lane that has mesh at both, each with its tile.
pub fn ends_of(mesh: &Version, id: LinkId, link: &Link, radius: f32) -> Vec<(TileCoord, LinkEnd)> {
    let mut ends = Vec::new();
    for (points, lane) in link.lanes().zip(0..) {
        let [Some(from), Some(to)] = points.map(|end| attach_point(mesh, end, link.snap + radius)) else { continue };
        let tile = |place: Place| mesh.sector(place.key.slot).tile().coord;
        let (cost, area, tag) = (link.cost.unwrap_or(from.position.distance(to.position)), link.area, link.tag);
        for (near, far, end, departs) in [(from, to, 2 * lane, true), (to, from, 2 * lane + 1, link.two_way)] {
            let (poly, at) = (near.key.index, near.position);
            ends.push((tile(near), LinkEnd { link: id, end, poly, at, far: tile(far), cost, area, departs, tag }));
        }
    }
    ends
}

/// The links that a mesh has, as far as it knows them: one for each, spanning its lanes.
pub fn links_of(mesh: &Version) -> Vec<(LinkId, Link)> {
    let mut ends: Vec<&LinkEnd> = mesh.sectors.iter().flat_map(|(_, sector)| &sector.content.ends).collect();
    ends.sort_by_key(|end| (end.link, end.end));
    let link = |ends: &[&LinkEnd]| {
        let &[from, to, ..] = ends else { return None };
        let width = ends.iter().step_by(2).map(|end| 2.0 * end.at.distance(from.at)).fold(0.0, f32::max).min(100.0);
        let cost = Some(from.cost.min(1e6));
        Some((
            from.link,
            Link { two_way: to.departs, width, area: from.area, cost, tag: from.tag, ..Link::new(from.at, to.at) },
        ))
    };
    ends.chunk_by(|a, b| a.link == b.link).filter_map(link).filter(|(_, link)| link.validate().is_ok()).collect()
}
