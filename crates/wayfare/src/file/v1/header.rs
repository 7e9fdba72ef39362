//! Converts a mesh's header, which gains the gap and the radius that its ground was baked for.

use super::layout::{AREAS, Bytes};
use crate::error::Error;
use crate::file::{Reader, Writer};

/// The bake of version 1 bridged slots of this many metres.
const GAP: f32 = 0.02;

pub struct OldHeader<'a> {
    origin: &'a [u8],
    tile_size: f32,
    storey_gap: f32,
    /// The radius, the height, the climb, the slope and the least area of an island.
    agent: Option<[f32; 5]>,
    areas: &'a [u8],
}

impl<'a> OldHeader<'a> {
    pub fn read(input: &mut Reader<'a>) -> Result<Self, Error> {
        let (origin, tile_size, storey_gap) = (Bytes(24).take(input)?, input.f32()?, input.f32()?);
        Ok(Self { origin, tile_size, storey_gap, agent: input.get()?, areas: AREAS.take(input)? })
    }

    pub fn radius(&self) -> Option<f32> {
        self.agent.map(|agent| agent[0])
    }

    /// `spacing` is that of the height samples in its tiles, if they have any.
    pub fn write(&self, out: &mut Writer, spacing: Option<f32>) {
        out.bytes(self.origin);
        out.floats(&[self.tile_size, self.storey_gap]);
        out.option(self.agent.as_ref(), |out, &agent| {
            out.floats(&agent);
            out.floats(&[GAP, self.baked_radius(agent, spacing)]);
        });
        out.bytes(self.areas);
    }

    /// A mesh that got its radius after baking kept the samples of the radius that was baked, which lay up to two
    /// thirds of that radius apart. So for such a mesh the result can be a little too small.
    fn baked_radius(&self, agent: [f32; 5], spacing: Option<f32>) -> f32 {
        let inherited = spacing.filter(|&spacing| spacing != self.own_spacing(agent));
        inherited.map_or(agent[0], |spacing| (1.5 * spacing).clamp(0.05, 50.0))
    }

    /// The spacing of samples that the bake of version 1 chose for an agent, to the bit.
    fn own_spacing(&self, [radius, height, climb, slope, _]: [f32; 5]) -> f32 {
        let (sin, cos) = libm::sincosf(slope.to_radians());
        let longest = (height.midpoint(climb) - climb) / (1.5 * sin / cos);
        self.tile_size / (self.tile_size / (radius / 1.5).min(longest) - 0.01).ceil().min(2048.0)
    }
}
