//! Parses one Detour tile of version 7, in little-endian byte order.

use wayfare::Vec3;

pub(super) const MAGIC: &[u8] = b"VAND";
const VERSION: u32 = 7;

// These are the sizes of `dtMeshHeader`, `dtPoly`, `dtPolyDetail`, `dtBVNode` and `dtOffMeshConnection`.
const HEADER_BYTES: usize = 100;
const POLYGON_BYTES: usize = 32;
const DETAIL_BYTES: usize = 12;
const TREE_NODE_BYTES: usize = 16;
const CONNECTION_BYTES: usize = 36;

/// Detour's `DT_VERTS_PER_POLYGON`.
const MAX_CORNERS: usize = 6;

/// RecastDemo's `SAMPLE_POLYFLAGS_DISABLED`.
const FLAG_DISABLED: u16 = 0x10;

pub(super) struct DetourTile {
    /// The radius, height and climb that the tile was baked for.
    pub(super) agent: [f32; 3],
    pub(super) vertices: Vec<Vec3>,
    pub(super) polygons: Vec<DetourPolygon>,
    pub(super) connections: Vec<OffMeshConnection>,
}

pub(super) struct DetourPolygon {
    /// Indices of the tile's vertices.
    pub(super) corners: Vec<u32>,
    /// The edges, each by its first corner, that lead neither to a neighbour nor out of the tile.
    pub(super) walls: Vec<usize>,
    /// Detour's area id, from 0 to 63.
    pub(super) area: u8,
    /// No filter of Detour's passes a polygon without flags.
    pub(super) has_flags: bool,
    pub(super) is_disabled: bool,
    pub(super) ground: Vec<[Vec3; 3]>,
}

pub(super) struct OffMeshConnection {
    pub(super) ends: [Vec3; 2],
    pub(super) two_way: bool,
    /// How far from each end it looks for mesh.
    pub(super) radius: f32,
    pub(super) user_id: u32,
    /// Detour's area id, from 0 to 63.
    pub(super) area: u8,
    /// Whether it has flags, and is not disabled.
    pub(super) is_enabled: bool,
}

/// Reads four bytes, which the caller knows to be there.
pub(super) fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

fn u16_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

fn points(bytes: &[u8]) -> Result<Vec<Vec3>, String> {
    let numbers = bytes.as_chunks::<4>().0.as_chunks::<3>().0;
    let points: Vec<Vec3> = numbers.iter().map(|point| point.map(f32::from_le_bytes).into()).collect();
    match points.iter().find(|point| !point.is_finite()) {
        Some(point) => Err(format!("the point {point} is not finite")),
        None => Ok(points),
    }
}

/// Parses a tile. `link_bytes` is the size of a `dtLink`, which depends on the width of the set's references.
pub(super) fn parse(bytes: &[u8], link_bytes: usize) -> Result<DetourTile, String> {
    let (header, mut rest) = bytes.split_at_checked(HEADER_BYTES).ok_or("it is shorter than a tile's header")?;
    if !header.starts_with(MAGIC) || u32_at(header, 4) != VERSION {
        return Err(format!("it is not a Detour tile of version {VERSION}"));
    }
    // Each section follows the last; the header holds its count at byte `at`.
    let mut section = |name: &str, at: usize, size: usize| {
        let count = u32_at(header, at) as usize;
        rest.split_off(..count.saturating_mul(size)).ok_or_else(|| format!("it is too short for its {count} {name}"))
    };
    let vertices = points(section("vertices", 28, 12)?)?;
    let polygons = section("polygons", 24, POLYGON_BYTES)?.as_chunks::<POLYGON_BYTES>().0;
    section("links", 32, link_bytes)?;
    let mut detail = DetailMeshes {
        records: section("detail meshes", 36, DETAIL_BYTES)?.as_chunks().0,
        vertices: points(section("detail vertices", 40, 12)?)?,
        triangles: section("detail triangles", 44, 4)?.as_chunks().0,
        used: 0,
    };
    section("tree nodes", 48, TREE_NODE_BYTES)?;
    let connections = section("off-mesh connections", 52, CONNECTION_BYTES)?.as_chunks().0;
    let connections = connections.iter().map(|record| connection(record, polygons)).collect::<Result<_, _>>()?;
    // The top two bits of the last byte mark the polygons that stand for connections.
    let polygons = polygons.iter().enumerate().filter(|(_, record)| record[31] >> 6 == 0).map(|(number, record)| {
        polygon(record, number, &vertices, &mut detail).map_err(|cause| format!("polygon {number}: {cause}"))
    });
    let polygons = polygons.collect::<Result<_, _>>()?;
    let agent = [64, 60, 68].map(|at| f32::from_bits(u32_at(header, at)));
    Ok(DetourTile { agent, vertices, polygons, connections })
}

fn connection(record: &[u8; CONNECTION_BYTES], polygons: &[[u8; POLYGON_BYTES]]) -> Result<OffMeshConnection, String> {
    let (ends, number) = (points(&record[..24])?, u16_at(record, 28));
    let polygon = polygons.get(usize::from(number));
    let polygon =
        polygon.ok_or_else(|| format!("an off-mesh connection has the polygon {number}, which is missing"))?;
    let flags = u16_at(polygon, 28);
    Ok(OffMeshConnection {
        ends: [ends[0], ends[1]],
        two_way: record[30] & 1 != 0,
        radius: f32::from_bits(u32_at(record, 24)),
        user_id: u32_at(record, 32),
        area: polygon[31] & 0x3f,
        is_enabled: flags != 0 && flags & FLAG_DISABLED == 0,
    })
}

fn polygon(
    record: &[u8; POLYGON_BYTES],
    number: usize,
    vertices: &[Vec3],
    detail: &mut DetailMeshes<'_>,
) -> Result<DetourPolygon, String> {
    let count = usize::from(record[30]);
    if !(3..=MAX_CORNERS).contains(&count) {
        return Err(format!("it has {count} corners, not 3 to {MAX_CORNERS}"));
    }
    let corners: Vec<u32> = (0..count).map(|k| u16_at(record, 4 + 2 * k).into()).collect();
    let outline: Option<Vec<Vec3>> = corners.iter().map(|&corner| vertices.get(corner as usize).copied()).collect();
    let outline =
        outline.ok_or_else(|| format!("its corners {corners:?} are not among the {} vertices", vertices.len()))?;
    Ok(DetourPolygon {
        corners,
        walls: (0..count).filter(|k| u16_at(record, 16 + 2 * k) == 0).collect(),
        area: record[31] & 0x3f,
        has_flags: u16_at(record, 28) != 0,
        is_disabled: u16_at(record, 28) & FLAG_DISABLED != 0,
        ground: detail.ground(number, &outline).ok_or("its height detail is damaged")?,
    })
}

struct DetailMeshes<'a> {
    records: &'a [[u8; DETAIL_BYTES]],
    vertices: Vec<Vec3>,
    triangles: &'a [[u8; 4]],
    /// How many triangles polygons have taken. No two polygons share one, so a tile that asks for more is damaged.
    used: usize,
}

impl DetailMeshes<'_> {
    /// A detail triangle's indices count the polygon's corners first, and then its own detail vertices.
    fn ground(&mut self, polygon: usize, outline: &[Vec3]) -> Option<Vec<[Vec3; 3]>> {
        let record = self.records.get(polygon)?;
        let vertices = self.vertices.get(u32_at(record, 0) as usize..)?.get(..record[8].into())?;
        let triangles = self.triangles.get(u32_at(record, 4) as usize..)?.get(..record[9].into())?;
        self.used = Some(self.used + triangles.len()).filter(|&used| used <= self.triangles.len())?;
        let point = |index: u8| outline.iter().chain(vertices).nth(index.into()).copied();
        triangles.iter().map(|&[a, b, c, _]| Some([point(a)?, point(b)?, point(c)?])).collect()
    }
}
