//! Moves a level to the origin of a navmesh, so that the two can be compared.

use std::borrow::Cow;

use glam::{Affine3A, DVec3};

use super::Level;
use crate::error::Error;

impl Level {
    /// The level relative to another origin. Along each axis its own origin must be either that one or zero.
    pub(crate) fn relative_to(&self, origin: DVec3) -> Result<Cow<'_, Self>, Error> {
        let own = self.origin;
        if own == origin {
            return Ok(Cow::Borrowed(self));
        }
        let refusal = || Error::value("level", format!("has its origin at {own}, and the mesh at {origin}"));
        if !(own.cmpeq(origin) | own.cmpeq(DVec3::ZERO)).all() {
            return Err(refusal());
        }
        let mut moved = Self { origin, areas: self.areas.clone(), ..Self::default() };
        let shift = Affine3A::from_translation((own - origin).as_vec3());
        self.instances.iter().try_for_each(|mesh| moved.add(mesh, shift).map(drop)).map_err(|_| refusal())?;
        Ok(Cow::Owned(moved))
    }
}
