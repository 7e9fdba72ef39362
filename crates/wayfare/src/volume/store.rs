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
use crate::file::{
    Cache, File, FileWriter, MESH, Reader, Section, TILE, Tag, Writer, damaged, groups, require, stored,
};
use crate::level::check_origin;
use crate::work::Workers;

pub const VOLUME: Tag = *b"volm";

/// Raise the version with any change to the layout of [`Pockets`], or to how cells are ranked.
const POCKETS: Cache = Cache { tag: *b"pckt", version: 1 };

impl Volume {
    /// The volume alone as a `.nav` file. A [`World`](crate::World)'s file has its volume too.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = FileWriter::new();
        write_volume(&mut file, self);
        file.finish()
    }

    /// Reads the volume of a `.nav` file. Any damaged byte is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = File::open(bytes)?;
        let sections = file.sections(&[MESH, TILE])?;
        let cause = "the file has no volume for fliers; bake it from a scene that has a [volume]";
        read_volume(groups(&sections, VOLUME).next().ok_or_else(|| Error::InvalidFile(cause.into()))?)
    }
}

pub fn write_volume(file: &mut FileWriter, volume: &Volume) {
    let (Octree { frame, base, root, pockets }, settings) = (&*volume.0, volume.settings());
    file.section(VOLUME, |out| {
        out.put(&frame.origin.to_array());
        out.put(&(VolumeRegion::new(settings.center, settings.size, settings.cell), settings.max_radius));
        out.put(&settings.regions);
        write_tree(out, root);
        out.option(Some(base).filter(|base| *base != root), write_tree);
    });
    file.cache(POCKETS, |out| out.put(&**pockets));
}

/// Takes a `volm` and the sections that follow it.
pub fn read_volume(sections: &[Section]) -> Result<Volume, Error> {
    let input = &mut sections[0].1.clone();
    let frame = read_frame(input)?;
    let read_tree = |input: &mut Reader| input.u8().and_then(|kind| read_node(input, &frame, frame.root, kind.into()));
    let (root, base) = (read_tree(input)?, input.option(read_tree)?);
    let base = base.unwrap_or_else(|| root.clone());
    // Pockets are what the level alone seals off, so they are found before the obstacles are put in.
    let bare = Octree { frame: Arc::new(frame), root: base.clone(), base, pockets: Arc::default() };
    let pockets = match POCKETS.find(sections)? {
        Some(mut input) => read_pockets(&mut input)?,
        None => Pockets::new(&bare, Workers::One),
    };
    Ok(Volume(Arc::new(Octree { root, pockets: Arc::new(pockets), ..bare })))
}

fn read_frame(input: &mut Reader) -> Result<Frame, Error> {
    let origin = check_origin(DVec3::from(input.get::<[f64; 3]>()?)).map_err(damaged)?;
    let (VolumeRegion { center, size, cell }, max_radius, regions) = input.get()?;
    Frame::new(&VolumeSettings { center, size, cell, max_radius, regions, threads: 0 }, origin).map_err(damaged)
}

fn read_pockets(input: &mut Reader) -> Result<Pockets, Error> {
    let pockets: Pockets = input.get()?;
    require(pockets.runs.iter().all(|run| (run.1 as usize) < pockets.spans.len()), "a pocket is missing")?;
    Ok(pockets)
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
