//! The scenes, generators, oracles and judges that Wayfare's tests and benchmarks share.
//!
//! - An *oracle* works out the right answer to a query by brute force, with none of the library's code.
//! - A *judge* generates a scene from a seed, runs the library on it, and lists the faults that it finds. There is one
//!   each for [`bake`], [`paths`], [`flight`] and [`traffic`].
//! - The other modules are helpers. Most tests import them through the [`prelude`].

pub mod allocator;
pub mod assertions;
pub mod bake;
pub mod crowd_sim;
pub mod filters;
pub mod flight;
pub mod geometry;
pub mod oracles;
pub mod paths;
pub mod prelude;
pub mod primitive;
pub mod queries;
pub mod random;
pub mod scenes;
pub mod sections;
pub mod traffic;

/// What a test returns so that it can use `?` on the library's calls.
pub type TestResult = Result<(), wayfare::Error>;

/// Returns a value after a change to it. The library's settings and items cannot be built with `..`.
pub fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}
