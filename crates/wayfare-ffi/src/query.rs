//! Query objects, and points and rays on the ground.

use wayfare::{AgentType, Coordinates, DVec3, FlightPath, FlightQuery, Path, Query, WorldReader};

use crate::filter::{Filter, read_filter};
use crate::handles::{create, lock_object, with};
use crate::math::Vec3;
use crate::pointers::put_sized;
use crate::status::{CallResult, Status, invalid};
use crate::world::WorldHandle;

/// A query object. It uses a world's newest published version, and never waits for the world. Keep one for each thread.
pub struct QueryHandle {
    reader: WorldReader,
    /// The caller's positions are relative to this.
    origin: DVec3,
    agent: AgentType,
    snap: f32,
    pub ground: Query,
    air: Option<FlightQuery>,
    pub path: Path,
    pub flight: FlightPath,
    /// Whether the last path is `flight`.
    pub flew: bool,
}

impl QueryHandle {
    pub fn coordinates(&self) -> Coordinates {
        Coordinates::new(self.origin, self.reader.mesh().origin())
    }

    pub fn ground(&mut self) -> CallResult<&mut Query> {
        self.ground.set_mesh(&self.reader.mesh_for(self.agent)?);
        Ok(&mut self.ground)
    }

    pub fn air(&mut self) -> CallResult<&mut FlightQuery> {
        let volume = self.reader.volume().ok_or_else(|| invalid("the world has no volume"))?;
        let query = self.air.get_or_insert_with(|| volume.query());
        query.set_volume(&volume);
        Ok(query.set_snap(self.snap).map(|()| query)?)
    }
}

/// Creates a query object for one agent type's mesh, and for the volume. Points snap to them within `snap` metres; 2 is
/// usual. The object may outlive the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_query_create(
    world: *mut WorldHandle,
    agent_type: u32,
    snap: f32,
    out: *mut *mut QueryHandle,
) -> Status {
    create(out, || {
        let (reader, origin) = lock_object(world, |world| Ok((world.0.world().reader(), world.1)))?;
        let agent = AgentType::from_index(agent_type as usize)?;
        let mut ground = reader.mesh_for(agent)?.query();
        ground.set_snap(snap)?;
        Ok(QueryHandle {
            reader,
            origin,
            agent,
            snap,
            ground,
            air: None,
            path: Path::default(),
            flight: FlightPath::default(),
            flew: false,
        })
    })
}

/// The result of a query for a point or a ray.
#[repr(C)]
#[derive(Default)]
pub struct Hit {
    pub position: Vec3,
    /// The direction away from the wall or the surface; zero if there is none.
    pub normal: Vec3,
    /// The distance from the point that was given, in metres.
    pub distance: f32,
    /// A ray's length, weighted by area cost.
    pub cost: f32,
    /// Whether a point was found, or a ray was blocked.
    pub found: bool,
}

impl Hit {
    /// Makes a hit. `found` is in the library's coordinates, and `from` is in the caller's.
    pub fn at(found: Option<wayfare::Vec3>, from: Vec3, coordinates: Coordinates) -> Self {
        let hit = |at: wayfare::Vec3| Self {
            position: coordinates.to_game(at).into(),
            distance: at.distance(coordinates.to_local(from)),
            found: true,
            ..Self::default()
        };
        found.map(hit).unwrap_or_default()
    }
}

unsafe fn ask(
    query: *mut QueryHandle,
    filter: *const Filter,
    (out, size): (*mut Hit, usize),
    call: impl FnOnce(&mut Query, &wayfare::Filter, Coordinates) -> Result<Hit, wayfare::Error>,
) -> Status {
    with(query, |query| {
        let coordinates = query.coordinates();
        put_sized(out, size, call(query.ground()?, &read_filter(filter)?, coordinates)?)
    })
}

/// Finds the nearest point of the mesh within the snap distance. Here and below, `size` is the size of the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_nearest(
    query: *mut QueryHandle,
    point: Vec3,
    filter: *const Filter,
    out: *mut Hit,
    size: usize,
) -> Status {
    ask(query, filter, (out, size), |query, filter, coordinates| {
        Ok(Hit::at(query.nearest(coordinates.to_local(point), filter)?.map(|at| at.position), point, coordinates))
    })
}

/// Walks straight along the surface. The position is the furthest that it gets, blocked or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_raycast(
    query: *mut QueryHandle,
    from: Vec3,
    to: Vec3,
    filter: *const Filter,
    out: *mut Hit,
    size: usize,
) -> Status {
    ask(query, filter, (out, size), |query, filter, coordinates| {
        let [from, to] = [from, to].map(|end| coordinates.to_local(end));
        let wayfare::Ray { blocked, end, normal, distance, cost, .. } = query.raycast(from, to, filter)?;
        Ok(Hit {
            position: coordinates.to_game(end.position).into(),
            normal: normal.unwrap_or_default().into(),
            distance,
            cost,
            found: blocked,
        })
    })
}

/// Finds where one frame's movement ends, sliding along walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_slide(
    query: *mut QueryHandle,
    from: Vec3,
    to: Vec3,
    filter: *const Filter,
    out: *mut Hit,
    size: usize,
) -> Status {
    ask(query, filter, (out, size), |query, filter, coordinates| {
        let end = query.slide(coordinates.to_local(from), coordinates.to_local(to), filter)?;
        Ok(Hit::at(Some(end.position), from, coordinates))
    })
}

/// Finds the nearest edge of the mesh within `radius` metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_nearest_wall(
    query: *mut QueryHandle,
    from: Vec3,
    radius: f32,
    filter: *const Filter,
    out: *mut Hit,
    size: usize,
) -> Status {
    ask(query, filter, (out, size), |query, filter, coordinates| {
        let hit = |wall: wayfare::Wall| Hit {
            normal: wall.normal.into(),
            distance: wall.distance,
            ..Hit::at(Some(wall.position), from, coordinates)
        };
        Ok(query.nearest_wall(coordinates.to_local(from), radius, filter)?.map(hit).unwrap_or_default())
    })
}

/// Picks a random point anywhere on the mesh. The same seed gives the same point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_random_point(
    query: *mut QueryHandle,
    seed: u64,
    filter: *const Filter,
    out: *mut Hit,
    size: usize,
) -> Status {
    ask(query, filter, (out, size), |query, filter, coordinates| {
        Ok(Hit::at(query.random_point(filter, seed).map(|at| at.position), Vec3::default(), coordinates))
    })
}

/// Picks a random point that can be reached within `radius` metres. The same seed gives the same point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_random_point_near(
    query: *mut QueryHandle,
    from: Vec3,
    radius: f32,
    seed: u64,
    filter: *const Filter,
    out: *mut Hit,
    size: usize,
) -> Status {
    ask(query, filter, (out, size), |query, filter, coordinates| {
        let found = query.random_point_near(coordinates.to_local(from), radius, filter, seed)?;
        Ok(Hit::at(Some(found.position), from, coordinates))
    })
}
