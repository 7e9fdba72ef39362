//! A world as a whole: baking, files, snapshots, geometry, tiles and drawing.

use std::sync::Mutex;

use numpy::ndarray::{Array2, Array3};
use numpy::{IntoPyArray, PyArray2, PyArray3};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfare::{
    AgentType, Coloring, Coordinates, Crowd, DVec3, Drawing, Error, GeometryId, Progress, TileCoord, TileData, Vec3,
    Volume, WorldReader,
};

use crate::arrays::{self, ArrayLike, Points};
use crate::error::{CallResult, refuse};
use crate::level::{Level, mesh};
use crate::options::{bake_settings, volume_settings};

/// A world: its meshes, its volume if it has one, its obstacles, doors and links, and its agents.
///
/// Every call releases the interpreter lock. Queries use the newest published version and never wait. Other calls take
/// turns.
#[pyclass(module = "wayfare", frozen)]
pub struct World {
    crowd: Mutex<Crowd>,
    pub reader: WorldReader,
    /// The caller's positions are relative to this.
    origin: DVec3,
}

/// A whole simulation at one moment. It shares meshes with its world, so it is cheap to take.
#[pyclass(module = "wayfare", frozen)]
pub struct Snapshot {
    state: wayfare::Snapshot,
    /// The origin of a world that is made from it.
    origin: Option<DVec3>,
}

impl World {
    /// Wraps a crowd. If no origin is given, it is chosen as for a loaded world.
    fn new(crowd: Crowd, origin: Option<DVec3>) -> Result<Self, Error> {
        let origin = Coordinates::game_origin(origin, crowd.world().mesh().origin())?;
        Ok(Self { reader: crowd.world().reader(), crowd: Mutex::new(crowd), origin })
    }

    pub fn make(
        py: Python,
        origin: Option<[f64; 3]>,
        make: impl FnOnce() -> Result<wayfare::World, Error> + Send,
    ) -> CallResult<Self> {
        Ok(py.detach(|| Self::new(Crowd::new(make()?), origin.map(Into::into)))?)
    }

    pub fn coordinates(&self) -> Coordinates {
        Coordinates::new(self.origin, self.reader.mesh().origin())
    }

    /// Converts a position from the caller's coordinates to the library's.
    pub fn local(&self, position: [f32; 3]) -> Vec3 {
        self.coordinates().to_local(position)
    }

    pub fn local_points(&self, name: &str, array: &ArrayLike<f32>) -> CallResult<Vec<Vec3>> {
        let coordinates = self.coordinates();
        Ok(arrays::points(name, array)?.into_iter().map(|point| coordinates.to_local(point)).collect())
    }

    /// Converts positions from the library's coordinates to an array in the caller's.
    pub fn game_points<'py>(&self, py: Python<'py>, points: Vec<Vec3>) -> Points<'py> {
        let coordinates = self.coordinates();
        arrays::points_out(py, &Vec::from_iter(points.into_iter().map(|point| coordinates.to_game(point))))
    }

    pub fn crowd<T: Send>(
        &self,
        py: Python,
        call: impl FnOnce(&mut Crowd) -> Result<T, Error> + Send,
    ) -> CallResult<T> {
        let result = py.detach(|| self.crowd.lock().ok().map(|mut crowd| call(&mut crowd)));
        Ok(result.ok_or_else(|| refuse("an earlier fault broke this world"))??)
    }

    pub fn edit<T: Send>(
        &self,
        py: Python,
        call: impl FnOnce(&mut wayfare::World) -> Result<T, Error> + Send,
    ) -> CallResult<T> {
        self.crowd(py, |crowd| call(crowd.world_mut()))
    }
}

type Colored<'py> = (Bound<'py, PyArray3<f32>>, Bound<'py, PyArray2<u8>>);

fn colored<'py, const N: usize>(py: Python<'py>, items: Vec<([Vec3; N], [u8; 3])>) -> Colored<'py> {
    let corners = Array3::from_shape_fn((items.len(), N, 3), |(item, corner, axis)| items[item].0[corner][axis]);
    (
        corners.into_pyarray(py),
        Array2::from_shape_fn((items.len(), 3), |(item, part)| items[item].1[part]).into_pyarray(py),
    )
}

#[pymethods]
impl World {
    /// Bakes a mesh for each of `agents`, which become the agent types from 0, and a volume for fliers if one is given.
    #[staticmethod]
    #[pyo3(signature = (level, agents = None, *, volume = None))]
    fn bake(
        py: Python,
        level: &Level,
        agents: Option<Vec<Bound<PyDict>>>,
        volume: Option<Bound<PyDict>>,
    ) -> CallResult<Self> {
        let (agents, volume) = (bake_settings(agents)?, volume.as_ref().map(volume_settings).transpose()?);
        Self::make(py, Some(level.0.origin().into()), || {
            wayfare::World::bake_with_volume(&level.0, &agents, volume.as_ref(), &Progress::new())
        })
    }

    /// Adds or replaces the volume.
    fn bake_volume(&self, py: Python, level: &Level, volume: Bound<PyDict>) -> CallResult {
        let settings = volume_settings(&volume)?;
        self.edit(py, |world| world.set_volume(Volume::bake(&level.0, &settings)?))
    }

    /// Reads the bytes of a .nav file. Positions are the level's own, or relative to `origin` if that is given.
    /// A file whose origin is over 32,768 m from zero, where a float32 is too coarse, keeps that by default.
    #[staticmethod]
    #[pyo3(signature = (data, *, origin = None))]
    fn from_bytes(py: Python, data: &[u8], origin: Option<[f64; 3]>) -> CallResult<Self> {
        Self::make(py, origin, || wayfare::World::from_bytes(data))
    }

    /// A .nav file, which keeps every id but has no agents. Edits must be published first.
    fn to_bytes(&self, py: Python) -> CallResult<Vec<u8>> {
        self.edit(py, |world| world.to_bytes())
    }

    /// Applies all edits in one step. `step` does this itself.
    fn publish(&self, py: Python) -> CallResult {
        self.edit(py, |world| world.publish().map(drop))
    }

    /// The point of the game's world that all positions here are relative to.
    #[getter]
    fn origin(&self) -> (f64, f64, f64) {
        self.origin.into()
    }

    /// The number of polygons in the first agent type's mesh.
    #[getter]
    fn polygon_count(&self) -> usize {
        self.reader.mesh().polygon_count()
    }

    fn snapshot(&self, py: Python) -> CallResult<Snapshot> {
        self.crowd(py, |crowd| Ok(Snapshot { state: crowd.snapshot(), origin: Some(self.origin) }))
    }

    /// Restores a snapshot, from earlier or later. Ids mean what they did then.
    fn restore(&self, py: Python, snapshot: &Snapshot) -> CallResult {
        self.crowd(py, |crowd| {
            crowd.restore(&snapshot.state);
            Ok(())
        })
    }

    #[staticmethod]
    fn from_snapshot(py: Python, snapshot: &Snapshot) -> CallResult<Self> {
        Ok(py.detach(|| Self::new(Crowd::from_snapshot(&snapshot.state), snapshot.origin))?)
    }

    /// Gives a loaded or merged world the level that it was baked from, so that its geometry can be edited.
    /// It keeps its earlier edits and their ids. Another level is refused.
    fn set_level(&self, py: Python, level: &Level) -> CallResult {
        self.edit(py, |world| world.set_level(&level.0))
    }

    /// Adds geometry, as `Level.add` does. The next publish bakes the tiles near it.
    #[pyo3(signature = (vertices, triangles, transform = None, area = None))]
    fn add_geometry(
        &self,
        py: Python,
        vertices: ArrayLike<f32>,
        triangles: ArrayLike<i64>,
        transform: Option<ArrayLike<f32>>,
        area: Option<ArrayLike<i64>>,
    ) -> CallResult<u64> {
        let (mesh, transform) = (mesh(&vertices, &triangles, area)?, arrays::transform(transform)?);
        let transform = self.coordinates().transform_to_local(transform);
        self.edit(py, |world| world.add_geometry(&mesh, transform).map(GeometryId::to_bits))
    }

    fn remove_geometry(&self, py: Python, id: u64) -> CallResult {
        self.edit(py, |world| world.remove_geometry(GeometryId::from_bits(id)))
    }

    /// The X and Z of each loaded tile.
    fn tiles(&self, py: Python) -> CallResult<Vec<(i32, i32)>> {
        self.edit(py, |world| Ok(world.tiles().iter().map(|coord| (coord.x, coord.z)).collect()))
    }

    /// One tile as a file, for `load_tile`; None if it is empty or is not loaded.
    fn tile(&self, py: Python, x: i32, z: i32) -> CallResult<Option<Vec<u8>>> {
        self.edit(py, |world| Ok(world.tile(TileCoord { x, z }).map(|tile| tile.to_bytes())))
    }

    fn load_tile(&self, py: Python, data: &[u8]) -> CallResult {
        self.edit(py, |world| world.load_tile(TileData::from_bytes(data)?))
    }

    fn unload_tile(&self, py: Python, x: i32, z: i32) -> CallResult {
        self.edit(py, |world| {
            world.unload_tile(TileCoord { x, z });
            Ok(())
        })
    }

    /// Lines of shape (n, 2, 3) and triangles of shape (m, 3, 3), each with their sRGB colours.
    #[pyo3(signature = (*, mesh = true, items = true, agents = true, agent_type = 0))]
    fn draw<'py>(
        &self,
        py: Python<'py>,
        mesh: bool,
        items: bool,
        agents: bool,
        agent_type: usize,
    ) -> CallResult<(Colored<'py>, Colored<'py>)> {
        let (agent, mut drawing) = (AgentType::from_index(agent_type)?, Drawing::new(self.origin));
        self.crowd(py, |crowd| {
            let (world, own) = (crowd.world(), crowd.world().mesh_for(agent)?);
            mesh.then(|| drawing.add_mesh(own, Coloring::Areas));
            items.then(|| drawing.add_items(world, agent));
            agents.then(|| drawing.add_agents(crowd));
            Ok(())
        })?;
        let lines = drawing.lines().iter().flat_map(|set| set.segments.iter().map(|&ends| (ends, set.color)));
        let triangles =
            drawing.surfaces().iter().flat_map(|set| set.triangles.iter().map(|&corners| (corners, set.color)));
        Ok((colored(py, lines.collect()), colored(py, triangles.collect())))
    }
}

#[pymethods]
impl Snapshot {
    /// Returns the snapshot as a self-contained file.
    fn to_bytes(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.state.to_bytes())
    }

    /// Reads a snapshot file. A world that is made from it has the same coordinates as after `World.from_bytes`.
    #[staticmethod]
    #[pyo3(signature = (data, *, origin = None))]
    fn from_bytes(py: Python, data: &[u8], origin: Option<[f64; 3]>) -> CallResult<Self> {
        Ok(Self { state: py.detach(|| wayfare::Snapshot::from_bytes(data))?, origin: origin.map(Into::into) })
    }
}
