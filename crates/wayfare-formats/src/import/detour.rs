//! Imports Detour tile sets, as RecastDemo saves them. The polygons of all tiles become one mesh, and the off-mesh
//! connections become links.

use wayfare::{Area, Areas, Error, Link, PolygonMesh, Vec3, World};

use super::build::build_mesh;
use super::detour_tile::{self, DetourTile, OffMeshConnection, u32_at};
use crate::error::ParseError;
use crate::origin::{WorldBounds, to_local, to_world};

pub(super) const MAGIC: &[u8] = b"TESM";
const VERSION: u32 = 1;

/// The header has the magic number, the version, the count of tiles and a `dtNavMeshParams`.
const HEADER_BYTES: usize = 40;

/// How far apart Detour lets the two sides of a tile border lie, in metres.
const BORDER_TOLERANCE: f32 = 0.01;

/// The least radius that Wayfare's agents have, in metres. A set that was eroded by less counts as not eroded.
const MIN_RADIUS: f32 = 0.05;

pub(super) fn read(bytes: &[u8], warnings: &mut Vec<String>) -> Result<World, ParseError> {
    let tiles = parse_tiles(bytes)?;
    let vertices = || tiles.iter().flat_map(|tile| &tile.vertices).copied();
    let origin = vertices().map(Vec3::as_dvec3).fold(WorldBounds::EMPTY, WorldBounds::with).origin()?;
    let local = |point: Vec3| to_local(origin, point.as_dvec3());
    let mut polygons = PolygonMesh::new(vertices().map(|vertex| local(snap_to_tile_border(vertex, bytes))));
    polygons.set_origin(origin)?;
    set_agent(&mut polygons, &tiles, warnings)?;
    let mut first = 0;
    for tile in &tiles {
        add_tile(&mut polygons, tile, first, local)?;
        first += tile.vertices.len() as u32;
    }
    let mut world = World::new(build_mesh(&polygons)?);
    for (number, connection) in tiles.iter().flat_map(|tile| &tile.connections).enumerate() {
        add_link(&mut world, connection, number, local)
            .map_err(|error| format!("off-mesh connection {number}: {error}"))?;
    }
    world.publish()?;
    collect_warnings(&tiles, &world, warnings);
    Ok(world)
}

fn parse_tiles(bytes: &[u8]) -> Result<Vec<DetourTile>, String> {
    if !bytes.starts_with(MAGIC) {
        return Err("this is not a little-endian Detour tile set, which begins with `TESM`".into());
    }
    let (header, mut rest) = bytes.split_at_checked(HEADER_BYTES).ok_or("it is cut short within its header")?;
    let (version, count) = (u32_at(header, 4), u32_at(header, 8));
    if version != VERSION {
        return Err(format!("this tile set has version {version:#x}; only RecastDemo's version {VERSION} is read"));
    }
    // Both widths of reference have one version number, so the place of the first tile has to tell them apart.
    let is_narrow = rest.get(8..12) == Some(detour_tile::MAGIC);
    let (entry_bytes, size_at, link_bytes) = if is_narrow { (8, 4, 12) } else { (16, 8, 16) };
    let tile = |number| {
        let place = format!("tile {number} of {count}, at byte {}", bytes.len() - rest.len());
        let size = rest.split_off(..entry_bytes).map(|entry| u32_at(entry, size_at) as usize);
        let data = size.and_then(|size| rest.split_off(..size)).ok_or_else(|| format!("it is cut short in {place}"))?;
        detour_tile::parse(data, link_bytes).map_err(|cause| format!("{place}: {cause}"))
    };
    (1..=count).map(tile).collect()
}

/// Moves a vertex on a tile border onto the set's own grid, since each tile rounds its borders in its own way.
fn snap_to_tile_border(mut vertex: Vec3, header: &[u8]) -> Vec3 {
    for (axis, start_at, size_at) in [(0, 12, 24), (2, 20, 28)] {
        let [start, size] = [start_at, size_at].map(|at| f32::from_bits(u32_at(header, at)));
        let border = start + ((vertex[axis] - start) / size).round() * size;
        if (vertex[axis] - border).abs() <= BORDER_TOLERANCE {
            vertex[axis] = border;
        }
    }
    vertex
}

/// Gives the mesh the agent that the tiles were baked for, or the largest if they differ.
fn set_agent(polygons: &mut PolygonMesh, tiles: &[DetourTile], warnings: &mut Vec<String>) -> Result<(), String> {
    let largest = |k: usize| tiles.iter().map(|tile| tile.agent[k]).fold(0.0, f32::max);
    let [radius, height, climb] = [0, 1, 2].map(largest);
    if radius < MIN_RADIUS {
        return Ok(());
    }
    if tiles.iter().any(|tile| tile.agent != tiles[0].agent) {
        warnings.push(format!("the tiles differ in their agent; the mesh gets radius {radius} and height {height}"));
    }
    // Recast allows a climb as great as the height, and Wayfare does not.
    polygons.set_agent(radius, height, climb.min(0.9 * height)).map_err(|error| format!("the tiles' agent: {error}"))
}

/// Adds a tile's polygons. `first` is the index that the tile's first vertex has in the whole mesh.
fn add_tile(
    polygons: &mut PolygonMesh,
    tile: &DetourTile,
    first: u32,
    local: impl Fn(Vec3) -> Vec3,
) -> Result<(), ParseError> {
    for polygon in tile.polygons.iter().filter(|polygon| polygon.has_flags) {
        let areas = polygons.areas_mut();
        let area = if polygon.is_disabled { disabled_area(areas)? } else { area(areas, polygon.area)? };
        let corners: Vec<u32> = polygon.corners.iter().map(|corner| first + corner).collect();
        let index = polygons.add_polygon(&corners, area);
        for &edge in &polygon.walls {
            polygons.set_wall(index, edge);
        }
        let ground: Vec<[Vec3; 3]> = polygon.ground.iter().map(|triangle| triangle.map(&local)).collect();
        polygons.set_ground(index, &ground);
    }
    Ok(())
}

fn area(areas: &mut Areas, number: u8) -> Result<Area, Error> {
    if number == 0 { Ok(Area::GROUND) } else { areas.define(&format!("detour-{number}")) }
}

fn disabled_area(areas: &mut Areas) -> Result<Area, Error> {
    areas.define("detour-disabled").inspect(|&area| areas.set_included(area, false))
}

fn add_link(
    world: &mut World,
    connection: &OffMeshConnection,
    number: usize,
    local: impl Fn(Vec3) -> Vec3,
) -> Result<(), Error> {
    let mut link = Link::new(local(connection.ends[0]), local(connection.ends[1]));
    (link.name, link.tag) = (format!("connection-{number}"), connection.user_id.into());
    (link.two_way, link.enabled) = (connection.two_way, connection.is_enabled);
    link.snap = link.snap.max(connection.radius).min(100.0);
    link.area = area(world.areas_mut(), connection.area)?;
    world.add_link(link).map(drop)
}

fn collect_warnings(tiles: &[DetourTile], world: &World, warnings: &mut Vec<String>) {
    let unflagged = tiles.iter().flat_map(|tile| &tile.polygons).filter(|polygon| !polygon.has_flags).count();
    if unflagged > 0 {
        warnings.push(format!("polygons without flags, which Detour never enters, are left out: {unflagged}"));
    }
    for end in world.dangling_ends() {
        let place = to_world(world.mesh().origin(), end.position);
        warnings.push(format!("the link {:?} has an end off the mesh, at {place}", end.name));
    }
}
