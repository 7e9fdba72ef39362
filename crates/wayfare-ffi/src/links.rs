//! Links, which join points that the mesh does not connect.

use wayfare::{AgentType, LeapSettings, Link, LinkId};

use crate::filter::bits;
use crate::handles::{id_in, id_out, with};
use crate::level::{LevelHandle, area, copy_level};
use crate::math::{Vec3, unless_negative};
use crate::pointers::{growable, put, put_default, read, struct_size};
use crate::status::{CallResult, Status};
use crate::world::{WorldHandle, edit, edit_at};

/// How a link is used. Lengths are metres. A null pointer stands for the defaults.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LinkSettings {
    pub struct_size: u32,
    /// The link's area, whose cost multiplies the link's. A filter that excludes the area does not take the link.
    pub area: u32,
    /// A value for the game's own use. Paths and events give it back.
    pub tag: u64,
    pub width: f32,
    /// The cost in metres of plain ground. A negative value uses the link's length.
    pub cost: f32,
    /// How long a crossing takes. With a negative value, the agent crosses at its own speed.
    pub seconds: f32,
    /// An end attaches to mesh this near, plus the agent's radius.
    pub snap: f32,
    /// How many agents may be on the link at once, or 0 for no limit.
    pub capacity: u32,
    /// A bit for each agent type that may use it.
    pub agent_types: u32,
    pub two_way: bool,
    /// Whether the game moves agents over it, and completes or cancels each crossing.
    pub manual: bool,
    pub enabled: bool,
}

growable!(LinkSettings { two_way <= true, manual <= true, enabled <= true });

impl Default for LinkSettings {
    fn default() -> Self {
        let Link { tag, width, snap, two_way, manual, enabled, .. } = Link::new([0.0; 3], [0.0; 3]);
        Self {
            struct_size: struct_size::<Self>(),
            area: 0,
            tag,
            width,
            cost: -1.0,
            seconds: -1.0,
            snap,
            capacity: 0,
            agent_types: u32::MAX,
            two_way,
            manual,
            enabled,
        }
    }
}

impl LinkSettings {
    fn link(self, from: wayfare::Vec3, to: wayfare::Vec3) -> CallResult<Link> {
        let mut link = Link::new(from, to);
        (link.area, link.tag, link.width, link.snap) = (area(self.area)?, self.tag, self.width, self.snap);
        (link.cost, link.seconds) = (unless_negative(self.cost), unless_negative(self.seconds));
        (link.two_way, link.manual, link.enabled) = (self.two_way, self.manual, self.enabled);
        link.capacity = Some(self.capacity).filter(|&capacity| capacity > 0);
        link.agent_types =
            bits(self.agent_types).map(|bit| AgentType::from_index(bit as usize)).collect::<Result<_, _>>()?;
        Ok(link)
    }
}

/// Fills in the defaults, which give a two-way link for every agent type. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_link_settings(out: *mut LinkSettings, size: usize) -> Status {
    put_default(out, size)
}

/// Adds a link between any two points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_add_link(
    world: *mut WorldHandle,
    from: Vec3,
    to: Vec3,
    settings: *const LinkSettings,
    id: *mut u64,
) -> Status {
    with(world, |world| {
        let [from, to] = [from, to].map(|end| world.coordinates().to_local(end));
        Ok(put(id, id_out(world.0.world_mut().add_link(read("settings", settings)?.link(from, to)?)?.to_bits())))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_move_link(world: *mut WorldHandle, id: u64, from: Vec3, to: Vec3) -> Status {
    edit_at(world, |world, coordinates| {
        let id = id_in(id, LinkId::from_bits);
        let mut link = world.link(id)?.clone();
        (link.from, link.to) = (coordinates.to_local(from), coordinates.to_local(to));
        world.set_link(id, link)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_set_link_enabled(world: *mut WorldHandle, id: u64, enabled: bool) -> Status {
    edit(world, |world| world.set_link_enabled(id_in(id, LinkId::from_bits), enabled))
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_remove_link(world: *mut WorldHandle, id: u64) -> Status {
    edit(world, |world| world.remove_link(id_in(id, LinkId::from_bits)))
}

/// Generates links for every agent type, down ledges and over gaps of up to these many metres, and gives their count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_generate_links(
    world: *mut WorldHandle,
    level: *mut LevelHandle,
    drop_height: f32,
    jump_distance: f32,
    count: *mut usize,
) -> Status {
    with(world, |world| {
        let settings = LeapSettings::new(drop_height, jump_distance);
        Ok(put(count, world.0.world_mut().add_generated_links(&copy_level(level)?, &settings)?.len()))
    })
}
