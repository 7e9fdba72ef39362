//! Compact storage for a value that few agents ever have.

/// An `Option` that is the size of a pointer. It allocates when it is first set, and then keeps that memory.
#[derive(Clone, Debug)]
pub struct Sparse<T>(Option<Box<Option<T>>>);

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Copy> Sparse<T> {
    #[inline]
    pub fn get(&self) -> Option<T> {
        *self.0.as_deref()?
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()?.as_mut()
    }

    pub fn set(&mut self, value: T) {
        **self.0.get_or_insert_default() = Some(value);
    }

    /// Drops the value unless `keeps` is true.
    pub fn keep_if(&mut self, keeps: bool) {
        if !keeps {
            self.take();
        }
    }

    pub fn take(&mut self) -> Option<T> {
        self.0.as_deref_mut()?.take()
    }
}

impl<T> From<Option<T>> for Sparse<T> {
    fn from(value: Option<T>) -> Self {
        Self(value.map(|value| Box::new(Some(value))))
    }
}
