//! Reads the elements of accessors, which may be strided, quantized or sparse.

use std::collections::BTreeMap;

use super::buffers::Buffers;
use super::schema::{Accessor, Sparse, SparsePart, Unsigned, entry};

/// The most elements of an accessor that no bytes back, so that a tiny file cannot ask for a vast amount of work.
const MAX_IMPLICIT_ZEROS: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) enum ComponentType {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl ComponentType {
    pub(super) fn new(Unsigned(code): Unsigned) -> Result<Self, String> {
        match code {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(format!("{code} is not a component type")),
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn read(self, b: &[u8]) -> f64 {
        match self {
            Self::I8 => b[0].cast_signed().into(),
            Self::U8 => b[0].into(),
            Self::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            Self::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            Self::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Self::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        }
    }

    /// Maps the whole range of an integer type to -1..=1 or 0..=1.
    pub(super) fn normalize(self, value: f64) -> f64 {
        let most = match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => f64::from(u32::MAX),
            Self::F32 => return value,
        };
        (value / most).max(-1.0)
    }
}

/// Reads elements of `N` numbers on demand, since many primitives may each use a little of one accessor.
pub(super) struct AccessorReader<'a, const N: usize> {
    /// An accessor without a buffer view has zeros wherever `replaced` has no element.
    dense: Option<StridedElements<'a, N>>,
    replaced: BTreeMap<usize, [f64; N]>,
    normalize_as: Option<ComponentType>,
    pub(super) count: usize,
}

impl<'a, const N: usize> AccessorReader<'a, N> {
    pub(super) fn new(buffers: &'a Buffers<'_>, index: Unsigned) -> Result<Self, String> {
        let accessor = entry(&buffers.document.accessors, "accessor", index)?;
        Self::check(buffers, accessor).map_err(|cause| format!("accessor {}: {cause}", index.0))
    }

    fn check(buffers: &'a Buffers<'_>, accessor: &Accessor) -> Result<Self, String> {
        let wanted = match N {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            16 => "MAT4",
            _ => unreachable!("no accessor of {N} numbers is read"),
        };
        if accessor.element_type != wanted {
            return Err(format!("its type is {:?} where {wanted} is needed", accessor.element_type));
        }
        let (component, count) = (ComponentType::new(accessor.component_type)?, accessor.count.0);
        let dense = accessor
            .buffer_view
            .map(|view| StridedElements::new(buffers.view(view)?, accessor.byte_offset, component, count));
        let replaced = accessor.sparse.as_ref().map(|sparse| replacements(buffers, sparse, component, count));
        let (dense, replaced) = (dense.transpose()?, replaced.transpose()?.unwrap_or_default());
        if dense.is_none() && (replaced.is_empty() || count - replaced.len() > MAX_IMPLICIT_ZEROS) {
            return Err("it has no data; only Draco and meshopt compression are read".into());
        }
        Ok(Self { dense, replaced, normalize_as: accessor.normalized.then_some(component), count })
    }

    pub(super) fn get(&self, index: usize) -> [f64; N] {
        debug_assert!(index < self.count);
        let dense = || self.dense.as_ref().map_or([0.0; N], |run| run.get(index));
        let values = self.replaced.get(&index).copied().unwrap_or_else(dense);
        self.normalize_as.map_or(values, |component| values.map(|value| component.normalize(value)))
    }
}

/// Reads the elements that a sparse accessor replaces, by their indices.
fn replacements<const N: usize>(
    buffers: &Buffers<'_>,
    sparse: &Sparse,
    component: ComponentType,
    count: usize,
) -> Result<BTreeMap<usize, [f64; N]>, String> {
    let SparsePart { buffer_view, byte_offset, component_type } = sparse.indices;
    let indices = StridedElements::<1>::new(
        buffers.view(buffer_view)?,
        byte_offset,
        ComponentType::new(component_type)?,
        sparse.count.0,
    )?;
    let values = StridedElements::new(
        buffers.view(sparse.values.buffer_view)?,
        sparse.values.byte_offset,
        component,
        sparse.count.0,
    )?;
    let pair = |k| match indices.get(k)[0] as usize {
        index if index < count => Ok((index, values.get(k))),
        index => Err(format!("it replaces element {index}, of only {count}")),
    };
    (0..sparse.count.0).map(pair).collect()
}

/// Evenly spaced elements, known to lie within their bytes.
struct StridedElements<'a, const N: usize> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
}

impl<'a, const N: usize> StridedElements<'a, N> {
    fn new(
        (view, stride): (&'a [u8], usize),
        offset: Unsigned,
        component: ComponentType,
        count: usize,
    ) -> Result<Self, String> {
        let size = N * component.size();
        let stride = if stride == 0 { size } else { stride };
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        match view.get(offset.0..) {
            _ if stride < size => Err(format!("its stride of {stride} bytes is less than an element's {size}")),
            Some(bytes) if bytes.len() >= needed => Ok(Self { bytes, stride, component }),
            _ => {
                Err(format!("its {count} elements from byte {} do not fit its view of {} bytes", offset.0, view.len()))
            }
        }
    }

    fn get(&self, index: usize) -> [f64; N] {
        std::array::from_fn(|k| self.component.read(&self.bytes[index * self.stride + k * self.component.size()..]))
    }
}
