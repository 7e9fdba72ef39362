//! What an octree keeps of its [pockets](super::pockets).

use std::sync::Arc;

use super::span::Span;

#[derive(Clone, Debug, Default)]
pub struct Pockets {
    /// From each of these ranks on, free cells are in this pocket.
    pub runs: Arc<[(u64, u32)]>,
    /// A box round each pocket that is still sealed.
    pub spans: Vec<Option<Span>>,
}

impl Pockets {
    /// Forgets the pockets that a change within these boxes may have opened.
    pub fn breach(this: &mut Arc<Self>, dirty: &[Span]) {
        let is_touched = |span: &Span| dirty.iter().any(|dirty| dirty.overlaps(span.grown(0.5)));
        if this.spans.iter().flatten().any(is_touched) {
            Arc::make_mut(this).spans.iter_mut().for_each(|span| _ = span.take_if(|span| is_touched(span)));
        }
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.runs) + size_of_val(&*self.spans)
    }
}
