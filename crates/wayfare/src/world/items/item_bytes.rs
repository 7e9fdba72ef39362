//! Stores single items as bytes. An item's values are checked later, when it is added to the store.

use super::link::{Link, LinkKind};
use super::shaped::{AreaVolume, Door, Obstacle};
use crate::error::Error;
use crate::file::{Reader, Writer, damaged, read_area, read_pose, read_shape, write_pose, write_shape};
use crate::world::agent_type::AgentTypes;

/// A kind is stored as its index here, so new ones go at the end.
const LINK_KINDS: [LinkKind; 6] =
    [LinkKind::Other, LinkKind::Jump, LinkKind::Drop, LinkKind::Ladder, LinkKind::Lift, LinkKind::Teleporter];

pub fn write_obstacle(out: &mut Writer, obstacle: &Obstacle) {
    write_pose(out, (obstacle.position, obstacle.rotation));
    out.text(&obstacle.name);
    write_shape(out, &obstacle.shape);
    [obstacle.enabled, obstacle.carves, obstacle.avoided, obstacle.carve_only_when_stationary]
        .into_iter()
        .for_each(|on| out.u8(on.into()));
    out.floats(&[obstacle.move_threshold, obstacle.time_to_stationary]);
}

pub fn read_obstacle(input: &mut Reader) -> Result<Obstacle, Error> {
    let (position, rotation) = read_pose(input)?;
    Ok(Obstacle {
        position,
        rotation,
        name: input.text()?.to_owned(),
        shape: read_shape(input)?,
        enabled: input.bool()?,
        carves: input.bool()?,
        avoided: input.bool()?,
        carve_only_when_stationary: input.bool()?,
        move_threshold: input.f32()?,
        time_to_stationary: input.f32()?,
    })
}

pub fn write_area_volume(out: &mut Writer, volume: &AreaVolume) {
    write_pose(out, (volume.position, volume.rotation));
    write_shape(out, &volume.shape);
    out.u8(volume.area.0);
}

pub fn read_area_volume(input: &mut Reader) -> Result<AreaVolume, Error> {
    let (position, rotation) = read_pose(input)?;
    Ok(AreaVolume { position, rotation, shape: read_shape(input)?, area: read_area(input)? })
}

pub fn write_door(out: &mut Writer, door: &Door) {
    write_pose(out, (door.position, door.rotation));
    out.text(&door.name);
    write_shape(out, &door.shape);
    out.u8(door.open.into());
    out.option(door.key.as_ref(), |out, &key| out.u8(key));
}

pub fn read_door(input: &mut Reader) -> Result<Door, Error> {
    let ((position, rotation), name) = (read_pose(input)?, input.text()?.to_owned());
    Ok(Door {
        position,
        rotation,
        name,
        shape: read_shape(input)?,
        open: input.bool()?,
        key: input.option(Reader::u8)?,
    })
}

pub fn write_link(out: &mut Writer, link: &Link) {
    out.text(&link.name);
    debug_assert!(LINK_KINDS.contains(&link.kind), "every kind of link has a number");
    out.u8(LINK_KINDS.iter().position(|&kind| kind == link.kind).unwrap_or(0) as u8);
    out.points(&[link.from, link.to]);
    [link.two_way.into(), link.enabled.into(), link.area.0].into_iter().for_each(|byte| out.u8(byte));
    out.floats(&[link.width, link.snap]);
    [link.cost, link.seconds].iter().for_each(|value| out.option(value.as_ref(), |out, &value| out.floats(&[value])));
    out.option(link.capacity.as_ref(), |out, &capacity| out.u32(capacity));
    out.u8(link.manual.into());
    out.u32(link.agent_types.0);
    out.u64(link.tag);
}

pub fn read_link(input: &mut Reader) -> Result<Link, Error> {
    Ok(Link {
        name: input.text()?.to_owned(),
        kind: *LINK_KINDS.get(usize::from(input.u8()?)).ok_or_else(|| damaged("a link is of no known kind"))?,
        from: input.point()?,
        to: input.point()?,
        two_way: input.bool()?,
        enabled: input.bool()?,
        area: read_area(input)?,
        width: input.f32()?,
        snap: input.f32()?,
        cost: input.option(Reader::f32)?,
        seconds: input.option(Reader::f32)?,
        capacity: input.option(Reader::u32)?,
        manual: input.bool()?,
        agent_types: AgentTypes(input.u32()?),
        tag: input.u64()?,
    })
}
