//! Areas, obstacles, doors and links. An edit takes effect at the next step or publish.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfare::{Area, AreaVolume, AreaVolumeId, Door, DoorId, LeapSettings, Link, LinkId, Obstacle, ObstacleId, Quat};

use crate::error::{CallResult, refuse};
use crate::level::{Level, Shape};
use crate::options::apply;
use crate::world::World;

fn obstacle(mut obstacle: Obstacle, options: Option<&Bound<PyDict>>) -> CallResult<Obstacle> {
    apply!(options, obstacle: name rotation enabled carves avoided move_threshold carve_only_when_stationary time_to_stationary);
    Ok(obstacle)
}

fn link(mut link: Link, options: Option<&Bound<PyDict>>) -> CallResult<Link> {
    apply!(options, link: name two_way width area cost seconds capacity manual agent_types enabled snap tag);
    Ok(link)
}

#[pymethods]
impl World {
    /// Defines an area, or changes its default cost per metre and whether it may be entered, and gives its number.
    #[pyo3(signature = (name, cost = 1.0, *, included = true))]
    fn define_area(&self, py: Python, name: &str, cost: f32, included: bool) -> CallResult<usize> {
        self.edit(py, |world| {
            let area = world.areas_mut().define_with_cost(name, cost)?;
            world.areas_mut().set_included(area, included);
            Ok(area.index())
        })
    }

    /// The number of an area.
    fn area(&self, py: Python, name: &str) -> CallResult<usize> {
        let found = self.edit(py, |world| Ok(world.areas().find(name)))?;
        found.map(Area::index).ok_or_else(|| refuse(format!("no area is called {name:?}")))
    }

    /// The id of the obstacle, door or link of this name.
    fn item(&self, py: Python, name: &str) -> CallResult<u64> {
        self.edit(py, |world| Ok(world.find_item(name)))?.ok_or_else(|| refuse(format!("no item is called {name:?}")))
    }

    /// Gives an area to the ground inside a shape. Rotations are quaternions: x, y, z, w.
    #[pyo3(signature = (shape, position, area, *, rotation = None))]
    fn add_area_volume(
        &self,
        py: Python,
        shape: &Shape,
        position: [f32; 3],
        area: usize,
        rotation: Option<[f32; 4]>,
    ) -> CallResult<u64> {
        let mut volume = AreaVolume::new(shape.0.clone(), self.local(position), Area::from_index(area)?);
        volume.rotation = rotation.map_or(Quat::IDENTITY, Quat::from_array);
        self.edit(py, |world| world.add_area_volume(volume).map(AreaVolumeId::to_bits))
    }

    fn remove_area_volume(&self, py: Python, id: u64) -> CallResult {
        self.edit(py, |world| world.remove_area_volume(AreaVolumeId::from_bits(id)).map(drop))
    }

    #[pyo3(signature = (shape, position, **options))]
    fn add_obstacle(
        &self,
        py: Python,
        shape: &Shape,
        position: [f32; 3],
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<u64> {
        let obstacle = obstacle(Obstacle::new(shape.0.clone(), self.local(position)), options)?;
        self.edit(py, |world| world.add_obstacle(obstacle).map(ObstacleId::to_bits))
    }

    /// Changes the options that are given.
    #[pyo3(signature = (id, **options))]
    fn set_obstacle(&self, py: Python, id: u64, options: Option<&Bound<PyDict>>) -> CallResult {
        let id = ObstacleId::from_bits(id);
        let obstacle = obstacle(self.edit(py, |world| world.obstacle(id).cloned())?, options)?;
        self.edit(py, |world| world.set_obstacle(id, obstacle))
    }

    /// Moves an obstacle. If no rotation is given, it keeps the one that it has.
    #[pyo3(signature = (id, position, rotation = None))]
    fn move_obstacle(&self, py: Python, id: u64, position: [f32; 3], rotation: Option<[f32; 4]>) -> CallResult {
        let id = ObstacleId::from_bits(id);
        self.edit(py, |world| {
            world.move_obstacle(
                id,
                self.local(position),
                rotation.map_or(world.obstacle(id)?.rotation, Quat::from_array),
            )
        })
    }

    fn remove_obstacle(&self, py: Python, id: u64) -> CallResult {
        self.edit(py, |world| world.remove_obstacle(ObstacleId::from_bits(id)).map(drop))
    }

    /// Adds a door. A shut door blocks the way, except for filters that hold its key.
    #[pyo3(signature = (shape, position, **options))]
    fn add_door(
        &self,
        py: Python,
        shape: &Shape,
        position: [f32; 3],
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<u64> {
        let mut door = Door::new(shape.0.clone(), self.local(position));
        apply!(options, door: name rotation open key);
        self.edit(py, |world| world.add_door(door).map(DoorId::to_bits))
    }

    fn set_door_open(&self, py: Python, id: u64, open: bool) -> CallResult {
        self.edit(py, |world| world.set_door_open(DoorId::from_bits(id), open))
    }

    fn remove_door(&self, py: Python, id: u64) -> CallResult {
        self.edit(py, |world| world.remove_door(DoorId::from_bits(id)).map(drop))
    }

    #[pyo3(signature = (start, end, **options))]
    fn add_link(&self, py: Python, start: [f32; 3], end: [f32; 3], options: Option<&Bound<PyDict>>) -> CallResult<u64> {
        let link = link(Link::new(self.local(start), self.local(end)), options)?;
        self.edit(py, |world| world.add_link(link).map(LinkId::to_bits))
    }

    /// Changes the options that are given.
    #[pyo3(signature = (id, **options))]
    fn set_link(&self, py: Python, id: u64, options: Option<&Bound<PyDict>>) -> CallResult {
        let id = LinkId::from_bits(id);
        let link = link(self.edit(py, |world| world.link(id).cloned())?, options)?;
        self.edit(py, |world| world.set_link(id, link))
    }

    fn remove_link(&self, py: Python, id: u64) -> CallResult {
        self.edit(py, |world| world.remove_link(LinkId::from_bits(id)).map(drop))
    }

    /// Adds drops down ledges and jumps over gaps up to these many metres, and gives their ids.
    #[pyo3(signature = (level, *, drop_height = 0.0, jump_distance = 0.0))]
    fn generate_links(&self, py: Python, level: &Level, drop_height: f32, jump_distance: f32) -> CallResult<Vec<u64>> {
        let ids =
            self.edit(py, |world| world.add_generated_links(&level.0, &LeapSettings::new(drop_height, jump_distance)))?;
        Ok(ids.into_iter().map(LinkId::to_bits).collect())
    }
}
