//! Hands the memory of a dropped query object on to the next one that its thread makes.
//!
//! That memory includes what has been worked out of a mesh, which is kept if the mesh is the same. No answer depends on it.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Weak};

use super::heights::Heights;
use crate::mesh::filter::FilterRules;
use crate::mesh::{MeshData, NavMesh};
use crate::search::{Planner, Step, Taut};

/// A large field of a query object, boxed so that it is handed on without being copied. It is `None` only while the
/// query object is being dropped.
#[derive(Clone)]
pub struct Part<T>(Option<Box<T>>);

impl<T> Deref for Part<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().expect("a query object has its parts")
    }
}

impl<T> DerefMut for Part<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("a query object has its parts")
    }
}

pub struct Spare {
    /// The mesh that the caches are for. A weak reference keeps its address from being reused, without keeping it
    /// alive.
    mesh: Weak<MeshData>,
    pub planner: Part<Planner>,
    pub steps: Vec<Step>,
    pub taut: Part<Taut>,
    pub heights: Heights,
}

thread_local! {
    static SPARE: Cell<Option<Spare>> = const { Cell::new(None) };
}

impl Spare {
    /// The thread's spare memory, or else new memory, made ready for a mesh.
    #[inline]
    pub fn take(mesh: &NavMesh, rules: &FilterRules) -> Self {
        let Some(mut spare) = SPARE.try_with(Cell::take).ok().flatten() else {
            let (planner, taut) = (Part(Some(Box::new(Planner::new(rules.clone())))), Part(Some(Box::default())));
            return Self { mesh: Weak::new(), planner, steps: Vec::new(), taut, heights: Heights::default() };
        };
        spare.planner.reset();
        if spare.mesh.as_ptr() != Arc::as_ptr(&mesh.0) {
            spare.planner.forget_mesh();
            spare.heights.forget_mesh();
        }
        spare
    }

    /// Leaves the parts of a query object of this mesh for the thread's next one.
    pub fn leave(
        mesh: &NavMesh,
        planner: &mut Part<Planner>,
        taut: &mut Part<Taut>,
        steps: Vec<Step>,
        heights: Heights,
    ) {
        let (planner, taut) = (Part(planner.0.take()), Part(taut.0.take()));
        // A thread that is ending has nobody to leave them to.
        _ = SPARE
            .try_with(|place| place.set(Some(Self { mesh: Arc::downgrade(&mesh.0), planner, steps, taut, heights })));
    }
}
