//! Converts between NumPy arrays and the library's types.

use numpy::ndarray::Array2;
use numpy::{AllowTypeChange, IntoPyArray, PyArray2, PyArrayLikeDyn};
use pyo3::prelude::*;
use wayfare::{Affine3A, Vec3};

use crate::error::{CallResult, refuse};

/// Anything that NumPy makes an array of.
pub type ArrayLike<'py, T> = PyArrayLikeDyn<'py, T, AllowTypeChange>;

pub type Points<'py> = Bound<'py, PyArray2<f32>>;

/// Copies an array of shape (n, `N`), so that Python may change the original while the interpreter lock is released.
pub fn rows<T: numpy::Element + Copy, const N: usize>(name: &str, array: &ArrayLike<T>) -> CallResult<Vec<[T; N]>> {
    let view = array.as_array();
    match view.shape() {
        [0] => Ok(Vec::new()),
        &[count, width] if width == N => Ok((0..count).map(|row| std::array::from_fn(|k| view[[row, k]])).collect()),
        shape => Err(refuse(format!("{name} must have the shape (n, {N}), not {shape:?}"))),
    }
}

pub fn points(name: &str, array: &ArrayLike<f32>) -> CallResult<Vec<Vec3>> {
    Ok(rows(name, array)?.into_iter().map(Vec3::from_array).collect())
}

pub fn pairs<T, U>(firsts: Vec<T>, seconds: Vec<U>) -> CallResult<Vec<(T, U)>> {
    if firsts.len() != seconds.len() {
        return Err(refuse(format!("the arrays must have one length, not {} and {}", firsts.len(), seconds.len())));
    }
    Ok(firsts.into_iter().zip(seconds).collect())
}

pub fn points_out<'py>(py: Python<'py>, points: &[Vec3]) -> Points<'py> {
    Array2::from_shape_fn((points.len(), 3), |(row, axis)| points[row][axis]).into_pyarray(py)
}

/// Reads a transform, given as a position or as a matrix of 3 or 4 rows whose last column is the position.
pub fn transform(given: Option<ArrayLike<f32>>) -> CallResult<Affine3A> {
    let Some(view) = given.as_ref().map(|given| given.as_array()) else { return Ok(Affine3A::IDENTITY) };
    match view.shape() {
        [3] => Ok(Affine3A::from_translation(Vec3::new(view[[0]], view[[1]], view[[2]]))),
        [4, 4] if (0..3).any(|column| view[[3, column]] != 0.0) || view[[3, 3]] != 1.0 => {
            Err(refuse("the last row of transform must be 0, 0, 0, 1; is it transposed?"))
        }
        [3 | 4, 4] => Ok(Affine3A::from_cols_array(&std::array::from_fn(|at| view[[at % 3, at / 3]]))),
        shape => Err(refuse(format!("transform must have the shape (3,), (3, 4) or (4, 4), not {shape:?}"))),
    }
}
