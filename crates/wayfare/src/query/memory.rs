//! Hands the memory of a dropped query object on to the next one that its thread makes.
//!
//! That memory includes what has been worked out of a mesh, which is kept if the mesh is the same. No answer depends on it.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Weak};

use super::height_cache::HeightCache;
use crate::mesh::filter::FilterRules;
use crate::mesh::{MeshData, NavMesh};
use crate::search::{CorridorStep, Planner, StringPuller};

/// A large field of a query object, boxed so that it is handed on without being copied. It is `None` only while the
/// query object is being dropped.
#[derive(Clone)]
pub struct Recycled<T>(Option<Box<T>>);

impl<T> Deref for Recycled<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().expect("a query object has its parts")
    }
}

impl<T> DerefMut for Recycled<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("a query object has its parts")
    }
}

pub struct QueryMemory {
    /// The mesh that the caches are for. A weak reference keeps its address from being reused, without keeping it
    /// alive.
    mesh: Weak<MeshData>,
    pub planner: Recycled<Planner>,
    pub steps: Vec<CorridorStep>,
    pub puller: Recycled<StringPuller>,
    pub heights: HeightCache,
}

thread_local! {
    static SPARE: Cell<Option<QueryMemory>> = const { Cell::new(None) };
}

impl QueryMemory {
    /// The thread's spare memory, or else new memory, made ready for a mesh.
    #[inline]
    pub fn take(mesh: &NavMesh, rules: &FilterRules) -> Self {
        let Some(mut spare) = SPARE.try_with(Cell::take).ok().flatten() else {
            let (planner, puller) =
                (Recycled(Some(Box::new(Planner::new(rules.clone())))), Recycled(Some(Box::default())));
            return Self { mesh: Weak::new(), planner, steps: Vec::new(), puller, heights: HeightCache::default() };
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
        planner: &mut Recycled<Planner>,
        puller: &mut Recycled<StringPuller>,
        steps: Vec<CorridorStep>,
        heights: HeightCache,
    ) {
        let (planner, puller) = (Recycled(planner.0.take()), Recycled(puller.0.take()));
        // A thread that is ending has nobody to leave them to.
        _ = SPARE
            .try_with(|place| place.set(Some(Self { mesh: Arc::downgrade(&mesh.0), planner, steps, puller, heights })));
    }
}
