//! A volume as bytes.

use std::sync::Arc;

use glam::DVec3;

use super::frame::Frame;
use super::octree::{Octree, Volume};
use super::sealed::Pockets;
use super::settings::{VolumeRegion, VolumeSettings};
use super::span::Span;
use super::tree::{Cube, Node};
use crate::error::Error;
use crate::file::{FileWriter, MESH, Reader, TILE, Tag, Writer, damaged, require, sections, stored};
use crate::level::check_origin;

pub const VOLUME: Tag = *b"volm";

impl Volume {
    /// The volume alone as a `.nav` file. A [`World`](crate::World)'s file has its volume too.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = FileWriter::new();
        file.section(VOLUME, |out| write_volume(out, self));
        file.finish()
    }

    /// Reads the volume of a `.nav` file. Any damaged byte is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let found = sections(bytes, &[MESH, TILE])?.into_iter().find(|section| section.0 == VOLUME);
        let cause = "the file has no volume for fliers; bake it from a scene that has a [volume]";
        read_volume(&mut found.ok_or_else(|| Error::InvalidFile(cause.into()))?.1)
    }
}

pub fn write_volume(out: &mut Writer, volume: &Volume) {
    let (Octree { frame, base, root, pockets }, settings) = (&*volume.0, volume.settings());
    out.put(&frame.origin.to_array());
    out.put(&(VolumeRegion::new(settings.center, settings.size, settings.cell), settings.max_radius));
    out.put(&settings.regions);
    write_tree(out, root);
    out.option(Some(base).filter(|base| *base != root), write_tree);
    out.put(&**pockets);
}

pub fn read_volume(input: &mut Reader) -> Result<Volume, Error> {
    let origin = check_origin(DVec3::from(input.get::<[f64; 3]>()?)).map_err(damaged)?;
    let (VolumeRegion { center, size, cell }, max_radius, regions) = input.get()?;
    let frame =
        Frame::new(&VolumeSettings { center, size, cell, max_radius, regions, threads: 0 }, origin).map_err(damaged)?;
    let read_tree = |input: &mut Reader| input.u8().and_then(|kind| read_node(input, &frame, frame.root, kind.into()));
    let (root, base, pockets) = (read_tree(input)?, input.option(read_tree)?, input.get::<Pockets>()?);
    require(pockets.runs.iter().all(|run| (run.1 as usize) < pockets.spans.len()), "a pocket is missing")?;
    let base = base.unwrap_or_else(|| root.clone());
    Ok(Volume(Arc::new(Octree { frame: Arc::new(frame), base, root, pockets: Arc::new(pockets) })))
}

fn kind(node: &Node) -> u16 {
    match node {
        Node::Free => 0,
        Node::Solid => 1,
        Node::Brick(_) => 2,
        Node::Branch(_) => 3,
    }
}

fn write_tree(out: &mut Writer, root: &Node) {
    out.u8(kind(root) as u8);
    write_node(out, root);
}

fn write_node(out: &mut Writer, node: &Node) {
    match node {
        Node::Free | Node::Solid => {}
        Node::Brick(bits) => out.u64(*bits),
        Node::Branch(children) => {
            out.u16(children.iter().rev().fold(0, |kinds, child| kinds << 2 | kind(child)));
            children.iter().for_each(|child| write_node(out, child));
        }
    }
}

fn read_node(input: &mut Reader, frame: &Frame, cube: Cube, kind: u16) -> Result<Node, Error> {
    if kind < 2 {
        return Ok(Node::uniform(kind == 1));
    }
    require(frame.is_brick(cube) == (kind == 2), "a cell of its volume has the wrong size")?;
    if kind == 2 {
        return input.u64().map(Node::brick);
    }
    let (kinds, mut children) = (input.u16()?, [const { Node::Free }; 8]);
    for (k, child) in children.iter_mut().enumerate() {
        *child = read_node(input, frame, cube.child(k), kinds >> (2 * k) & 3)?;
    }
    Ok(Node::branch(children))
}

stored! {
    VolumeRegion { center, size, cell };
    Span { min, max };
    Pockets { runs, spans };
}
