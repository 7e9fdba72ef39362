//! Writes a volume to a file, and reads it back. Reading checks every node against the volume's settings.

use std::sync::Arc;

use glam::DVec3;

use super::aabb::Aabb;
use super::bake::MAX_HALVINGS;
use super::convex::ItemShape;
use super::frame::VolumeFrame;
use super::geometry::IndexedGeometry;
use super::items::{ItemAccess, VolumeItem, VolumeItemDef, VolumeItemKind, VolumeItems};
use super::node::{Cube, OctreeNode};
use super::octree::{Octree, Volume};
use super::pockets::Pockets;
use super::settings::{VolumeRegion, VolumeSettings};
use super::tiles::{BakedTiles, TileGrid};
use crate::bake::{MeshInstance, SolidKind, TriangleSolids};
use crate::carve::PlacedShape;
use crate::error::Error;
use crate::file::{
    CacheSection, FileReader, FileWriter, MESH, Reader, Section, TILE, Tag, Writer, damaged, find_section, require,
    section_groups,
};
use crate::file::{
    read_areas, read_coord, read_pose, read_shape, stored, stored_variants, write_areas, write_pose, write_shape,
};
use crate::level::area::Areas;
use crate::level::{TriMesh, check_origin, check_point};

pub const VOLUME: Tag = *b"volm";
const UNFILTERED: Tag = *b"unfl";
const AIR_TILES: Tag = *b"airt";

/// The section that caches the pockets. Raise its version with any change to the layout of [`Pockets`], or to the
/// cells' Morton codes.
const POCKETS: CacheSection = CacheSection { tag: *b"pckt", version: 1 };

impl Volume {
    /// Saves the volume alone as a `.nav` file. A [`World`](crate::World)'s file includes its volume too.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = FileWriter::new();
        write_volume(&mut file, self);
        file.finish()
    }

    /// Reads the volume of a `.nav` file. Any damaged byte is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = FileReader::open(bytes)?;
        let sections = file.sections(&[MESH, TILE])?;
        let cause = "the file has no volume for fliers; bake it from a scene that has a [volume]";
        read_volume(section_groups(&sections, VOLUME).next().ok_or_else(|| Error::InvalidFile(cause.into()))?)
    }
}

pub fn write_volume(file: &mut FileWriter, volume: &Volume) {
    let (Octree { frame, base, root, pockets, surfaces, items, areas, .. }, settings) = (&*volume.0, volume.settings());
    debug_assert!(volume.0.access == ItemAccess::default(), "a variant is made again, and never stored");
    file.section(VOLUME, |out| {
        out.put(&frame.origin.to_array());
        out.put(&(VolumeRegion::new(settings.center, settings.size, settings.cell), settings.max_radius));
        out.put(&settings.regions);
        out.put(&(settings.refine, frame.refinement));
        out.put(&settings.radii);
        write_tree(out, root);
        out.option(Some(base).filter(|base| *base != root), write_tree);
        // Tiles store their own surfaces.
        out.list(if volume.0.tiles.is_some() { &[] } else { &surfaces.instances[..] }, |out, instance| {
            write_surface(out, instance)
        });
        out.list(&items.all, |out, item| write_item(out, &item.def));
        out.option(Some(&**areas).filter(|areas| **areas != Areas::default()), write_areas);
    });
    volume.0.unfiltered.iter().for_each(|level| file.section(UNFILTERED, |out| write_tree(out, level)));
    volume.0.tiles.iter().for_each(|tiles| file.section(AIR_TILES, |out| write_tiles(out, tiles)));
    file.cache(POCKETS, |out| out.put(&**pockets));
}

/// Reads a volume from a `volm` section and the sections that follow it.
pub fn read_volume(sections: &[Section]) -> Result<Volume, Error> {
    let input = &mut sections[0].1.clone();
    let frame = read_frame(input)?;
    let read_tree = |input: &mut Reader| input.u8().and_then(|kind| read_node(input, &frame, frame.root, kind.into()));
    let (root, base) = (read_tree(input)?, input.option(read_tree)?);
    let mut surfaces = input.list(read_surface)?;
    let items =
        Arc::new(VolumeItems::new(input.list(|input| Ok(Arc::new(VolumeItem::new(read_item(input)?, &frame))))?));
    let areas = Arc::new(input.option(read_areas)?.unwrap_or_default());
    let unfiltered = find_section(sections, UNFILTERED).map(|mut input| read_tree(&mut input)).transpose()?;
    // Pockets are what the level alone seals off, so they are found before the items are put in.
    let bare = Octree { unfiltered, ..Octree::new(frame, base.unwrap_or_else(|| root.clone())) };
    let tiles = find_section(sections, AIR_TILES).map(|input| read_tiles(input, &bare.frame)).transpose()?;
    surfaces.extend(tiles.iter().flat_map(|tiles| tiles.surfaces.values().flatten().cloned()));
    let surfaces = Arc::new(IndexedGeometry::new(surfaces));
    let pockets = Arc::new(match POCKETS.find(sections)? {
        Some(mut input) => read_pockets(&mut input)?,
        None if tiles.is_some() => Pockets::default(),
        None => Pockets::new(&bare),
    });
    Ok(Volume(Arc::new(Octree { root, tiles, pockets, surfaces, items, areas, ..bare })))
}

fn read_frame(input: &mut Reader) -> Result<VolumeFrame, Error> {
    let origin = check_origin(DVec3::from(input.get::<[f64; 3]>()?)).map_err(damaged)?;
    let (VolumeRegion { center, size, cell }, max_radius, regions) = input.get()?;
    let (refine, refinement, radii) = input.get()?;
    require(refinement <= MAX_HALVINGS, "its volume is refined too often")?;
    let settings = VolumeSettings { center, size, cell, max_radius, refine, radii, regions, threads: 0 };
    VolumeFrame::new(&settings, origin, refinement).map_err(damaged)
}

fn write_tiles(out: &mut Writer, tiles: &BakedTiles) {
    out.put(&tiles.grid.tile_size);
    out.list(&Vec::from_iter(&tiles.surfaces), |out, &(coord, surfaces)| {
        out.put(coord);
        out.option(surfaces.as_deref(), write_surface);
    });
}

fn read_tiles(mut input: Reader, frame: &Arc<VolumeFrame>) -> Result<Arc<BakedTiles>, Error> {
    let grid = TileGrid::new(frame.clone(), input.get()?).map_err(damaged)?;
    let surfaces = input.list(|input| Ok((read_coord(input, grid.tile_size)?, input.option(read_surface)?)))?;
    Ok(Arc::new(BakedTiles { grid, surfaces: surfaces.into_iter().collect() }))
}

fn write_surface(out: &mut Writer, instance: &MeshInstance) {
    let mesh = instance.mesh();
    out.put(&instance.bounds);
    out.list(mesh.vertices(), |out, &vertex| out.put(&(check_point(vertex).unwrap_or_default() + 0.0)));
    out.list(mesh.triangles(), |out, triangle| out.put(triangle));
    (0..mesh.triangles().len()).for_each(|triangle| out.put(&(instance.solid(triangle) != SolidKind::None)));
}

fn read_surface(input: &mut Reader) -> Result<Arc<MeshInstance>, Error> {
    let (bounds, vertices) = (input.get()?, input.list(|input| check_point(input.get()?).map_err(damaged))?);
    let (mesh, mut solids) =
        (TriMesh::new(vertices, input.get::<Vec<[u32; 3]>>()?).map_err(damaged)?, TriangleSolids::default());
    for _ in mesh.triangles() {
        solids.push(if input.bool()? { SolidKind::Closed } else { SolidKind::None });
    }
    let mut instance = MeshInstance::with_solids(Arc::new(mesh), solids);
    instance.bounds = bounds;
    Ok(Arc::new(instance))
}

fn write_item(out: &mut Writer, VolumeItemDef { id, kind: role, geometry: block }: &VolumeItemDef) {
    out.put(&(*id, *role));
    write_pose(out, (block.position, block.rotation));
    write_shape(out, &block.shape);
}

fn read_item(input: &mut Reader) -> Result<VolumeItemDef, Error> {
    let ((id, role), (position, rotation), shape) = (input.get()?, read_pose(input)?, read_shape(input)?);
    PlacedShape::new(&shape, position, rotation).map_err(damaged)?;
    Ok(VolumeItemDef { id, kind: role, geometry: ItemShape { shape, position, rotation } })
}

fn read_pockets(input: &mut Reader) -> Result<Pockets, Error> {
    let pockets: Pockets = input.get()?;
    require(pockets.runs.iter().all(|run| (run.1 as usize) < pockets.aabbs.len()), "a pocket is missing")?;
    Ok(pockets)
}

/// Returns the two bits that a file stores for a node's kind.
fn kind(node: &OctreeNode) -> u16 {
    match node {
        OctreeNode::Free => 0,
        OctreeNode::Solid => 1,
        OctreeNode::Brick(_) => 2,
        OctreeNode::Branch(_) | OctreeNode::Bricks(_) => 3,
    }
}

fn write_tree(out: &mut Writer, root: &OctreeNode) {
    out.u8(kind(root) as u8);
    write_node(out, root);
}

fn write_node(out: &mut Writer, node: &OctreeNode) {
    match node {
        OctreeNode::Free | OctreeNode::Solid => {}
        OctreeNode::Brick(bits) => out.u64(*bits),
        OctreeNode::Branch(_) | OctreeNode::Bricks(_) => {
            let children: [OctreeNode; 8] = std::array::from_fn(|k| node.child(k));
            out.u16(children.iter().rev().fold(0, |kinds, child| kinds << 2 | kind(child)));
            children.iter().for_each(|child| write_node(out, child));
        }
    }
}

fn read_node(input: &mut Reader, frame: &VolumeFrame, cube: Cube, kind: u16) -> Result<OctreeNode, Error> {
    if kind < 2 {
        return Ok(OctreeNode::uniform(kind == 1));
    }
    let fits = if kind == 2 {
        frame.is_brick(cube)
    } else {
        !frame.is_brick(cube) || cube.level + frame.refinement > frame.coarse + 2
    };
    require(fits, "a cell of its volume has the wrong size")?;
    if kind == 2 {
        return input.u64().map(OctreeNode::brick);
    }
    let (kinds, mut children) = (input.u16()?, [const { OctreeNode::Free }; 8]);
    for (k, child) in children.iter_mut().enumerate() {
        *child = read_node(input, frame, cube.child(k), kinds >> (2 * k) & 3)?;
    }
    Ok(OctreeNode::branch(children))
}

stored_variants! {
    VolumeItemKind { 0 Obstacle, 1 Door(lock), 2 Area(area) }
}

stored! {
    VolumeRegion { center, size, cell };
    Aabb { min, max };
    ItemAccess { keys, excluded };
    Pockets { runs, aabbs };
}
