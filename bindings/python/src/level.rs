//! Levels, shapes and filters.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use wayfare::{Area, TriMesh};

use crate::arrays::{self, ArrayLike, points, rows};
use crate::error::{CallResult, refuse};

/// The triangles that a bake starts from. All positions in it, and in its world, are relative to `origin`.
#[pyclass(module = "wayfare")]
pub struct Level(pub wayfare::Level);

#[pymethods]
impl Level {
    #[new]
    #[pyo3(signature = (origin = [0.0; 3]))]
    fn new(origin: [f64; 3]) -> CallResult<Self> {
        Ok(Self(wayfare::Level::with_origin(origin)?))
    }

    /// Defines an area, or changes its cost per metre, and gives its number. Area 0 is "ground".
    #[pyo3(signature = (name, cost = 1.0))]
    fn define_area(&mut self, name: &str, cost: f32) -> CallResult<usize> {
        Ok(self.0.areas_mut().define_with_cost(name, cost)?.index())
    }

    /// Adds a copy of a mesh, and gives its id. `area` is one number, or one for each triangle.
    #[pyo3(signature = (vertices, triangles, transform = None, area = None))]
    fn add(
        &mut self,
        vertices: ArrayLike<f32>,
        triangles: ArrayLike<i64>,
        transform: Option<ArrayLike<f32>>,
        area: Option<ArrayLike<i64>>,
    ) -> CallResult<u64> {
        Ok(self.0.add(&mesh(&vertices, &triangles, area)?, arrays::transform(transform)?)?.to_bits())
    }

    /// Adds a shape's faces, and gives their id.
    #[pyo3(signature = (shape, transform = None, area = 0))]
    fn add_shape(&mut self, shape: &Shape, transform: Option<ArrayLike<f32>>, area: usize) -> CallResult<u64> {
        Ok(self.0.add(&shape.0.to_mesh()?.with_area(Area::from_index(area)?), arrays::transform(transform)?)?.to_bits())
    }

    #[getter]
    fn origin(&self) -> (f64, f64, f64) {
        self.0.origin().into()
    }

    #[getter]
    fn triangle_count(&self) -> usize {
        self.0.triangle_count()
    }
}

pub fn mesh(
    vertices: &ArrayLike<f32>,
    triangles: &ArrayLike<i64>,
    area: Option<ArrayLike<i64>>,
) -> CallResult<TriMesh> {
    let triangles = rows("triangles", triangles)?;
    if let Some(at) = triangles.iter().position(|corners| corners.iter().any(|&index| u32::try_from(index).is_err())) {
        return Err(refuse(format!("triangle {at} has an index out of range: {:?}", triangles[at])));
    }
    let mesh = TriMesh::new(
        points("vertices", vertices)?,
        triangles.into_iter().map(|corners| corners.map(|index| index as u32)),
    )?;
    let Some(given) = area.as_ref().map(|area| area.as_array()) else { return Ok(mesh) };
    let area =
        |&number: &i64| usize::try_from(number).map_or(Err(refuse("area is negative")), |at| Ok(Area::from_index(at)?));
    let areas = given.iter().map(area).collect::<CallResult<Vec<_>>>()?;
    Ok(if given.ndim() == 0 { mesh.with_area(areas[0]) } else { mesh.with_triangle_areas(areas)? })
}

/// A solid, centred on its item's position.
#[pyclass(module = "wayfare", frozen)]
pub struct Shape(pub wayfare::Shape);

#[pymethods]
impl Shape {
    #[staticmethod]
    fn cuboid(size: [f32; 3]) -> Self {
        Self(wayfare::Shape::cuboid(size))
    }

    #[staticmethod]
    fn cylinder(radius: f32, height: f32) -> Self {
        Self(wayfare::Shape::cylinder(radius, height))
    }

    #[staticmethod]
    fn capsule(radius: f32, height: f32) -> Self {
        Self(wayfare::Shape::capsule(radius, height))
    }

    /// The hull of some points.
    #[staticmethod]
    fn convex(points: ArrayLike<f32>) -> CallResult<Self> {
        Ok(Self(wayfare::Shape::convex(self::points("points", &points)?)))
    }

    /// An outline of X and Z points, which may be concave, with a height.
    #[staticmethod]
    fn prism(outline: ArrayLike<f32>, height: f32) -> CallResult<Self> {
        Ok(Self(wayfare::Shape::prism(rows::<_, 2>("outline", &outline)?, height)))
    }
}

/// Where one query or agent may go, at what cost, and with which keys to doors. Areas are given by their numbers.
#[pyclass(module = "wayfare", frozen)]
pub struct Filter(pub wayfare::Filter);

#[pymethods]
impl Filter {
    #[new]
    #[pyo3(signature = (*, costs = BTreeMap::new(), exclude = vec![], include = vec![], keys = vec![]))]
    fn new(costs: BTreeMap<usize, f32>, exclude: Vec<usize>, include: Vec<usize>, keys: Vec<u8>) -> CallResult<Self> {
        let mut filter = wayfare::Filter::default();
        costs.into_iter().try_for_each(|(area, cost)| filter.set_cost(Area::from_index(area)?, cost))?;
        for (areas, included) in [(include, true), (exclude, false)] {
            areas
                .into_iter()
                .try_for_each(|area| Area::from_index(area).map(|area| filter.set_included(area, included)))?;
        }
        keys.into_iter().try_for_each(|key| filter.set_key(key, true))?;
        Ok(Self(filter))
    }
}
