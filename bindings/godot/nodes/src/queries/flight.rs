//! The object that asks about the air.

use godot::prelude::*;
use wayfare::FlightSearch;
use wayfare_godot_common::{Outcome, WayfareFilter, attempt, count};

use super::path::Path;
use super::points::describe_hit;
use super::published::{Published, View};
use super::search::Search;
use crate::space::{RADIUS, point_or_null};

/// Asks a world's air for paths, casts and free points, for a flier that is a sphere.
///
/// A world's `create_flight_query` makes one. It always sees the newest air.
#[derive(GodotClass)]
#[class(no_init, rename = WayfareFlightQuery3D)]
pub struct FlightQuery {
    /// The flier's radius, up to the world's `flight_max_radius`.
    #[var]
    radius: f32,
    /// The costs, exclusions and keys to ask with, or null for the world's own.
    #[var]
    filter: Option<Gd<WayfareFilter>>,
    /// The least and the greatest height that paths prefer above whatever is below. With zero, any will do.
    #[var]
    altitude: Vector2,
    /// How far a start or a goal may lie from free space. With 0, it is 2 m.
    #[var]
    snap: f32,
    published: Published,
    memory: Option<wayfare::FlightQuery>,
}

#[godot_api]
impl FlightQuery {
    /// Finds a smooth way through the air.
    #[func]
    fn path(&mut self, from: Vector3, to: Vector3) -> Gd<Path> {
        let path = self.ask("path", |query, view, radius| {
            Ok(Path::in_air(view, &query.path(view.space.to_local(from), view.space.to_local(to), radius)?))
        });
        path.unwrap_or_else(Path::new_gd)
    }

    /// Finds a path from each start to the goal of the same index, on this many threads, or on all cores with 0.
    #[func]
    fn paths(
        &mut self,
        from: PackedVector3Array,
        to: PackedVector3Array,
        #[opt(default = 0)] threads: i64,
    ) -> Array<Gd<Path>> {
        let paths = self.ask("paths", |query, view, radius| {
            let paths = query.paths(&view.space.pairs_to_local(&from, &to)?, radius, count("threads", threads)?)?;
            Ok(paths.iter().map(|path| Path::in_air(view, path)).collect())
        });
        paths.unwrap_or_default()
    }

    /// Starts a search that can be spread over several frames. Returns null after an error.
    #[func]
    fn start_search(&mut self, from: Vector3, to: Vector3) -> Option<Gd<Search>> {
        self.ask("start_search", |query, view, radius| {
            let mut search = FlightSearch::new(query.clone());
            search.start(view.space.to_local(from), view.space.to_local(to), radius)?;
            Ok(Search::in_air(search, view))
        })
    }

    /// Says whether there is a way.
    #[func]
    fn is_reachable(&mut self, from: Vector3, to: Vector3) -> bool {
        let answer = self.ask("is_reachable", |query, view, radius| {
            Ok(query.is_reachable(view.space.to_local(from), view.space.to_local(to), radius)?)
        });
        answer.unwrap_or(false)
    }

    /// Says whether the flier has room at a position.
    #[func]
    fn is_free(&mut self, position: Vector3) -> bool {
        self.ask("is_free", |query, view, radius| Ok(query.is_free(view.space.to_local(position), radius)?))
            == Some(true)
    }

    /// Returns the nearest point within `snap` at which the flier has room, or null.
    #[func]
    fn nearest(&mut self, position: Vector3) -> Variant {
        let point = self.ask("nearest", |query, view, radius| {
            Ok(query.nearest(view.space.to_local(position), radius)?.map(|point| view.space.to_game(point)))
        });
        point_or_null(point.flatten())
    }

    /// Returns a point at which the flier has room, or null if there is none. The same seed gives the same point.
    #[func]
    fn random_point(&mut self, seed: i64) -> Variant {
        let point = self.ask("random_point", |query, view, radius| {
            Ok(query.random_point(radius, seed.cast_unsigned())?.map(|point| view.space.to_game(point)))
        });
        point_or_null(point.flatten())
    }

    /// Returns the `position`, `normal` and `distance` at which a flier that goes straight is stopped, or nothing.
    #[func]
    fn sphere_cast(&mut self, from: Vector3, to: Vector3) -> VarDictionary {
        let hit = self.ask("sphere_cast", |query, view, radius| {
            let hit = query.sphere_cast(view.space.to_local(from), view.space.to_local(to), radius)?;
            Ok(hit.map(|hit| describe_hit(view.space, hit.position, hit.normal, hit.distance)))
        });
        hit.flatten().unwrap_or_default()
    }
}

impl FlightQuery {
    pub fn new(published: Published) -> Gd<Self> {
        Gd::from_object(Self {
            radius: RADIUS,
            filter: None,
            altitude: Vector2::ZERO,
            snap: 0.0,
            published,
            memory: None,
        })
    }

    /// Carries out a call on the newest air, and reports its failure.
    fn ask<T>(
        &mut self,
        call: &str,
        work: impl FnOnce(&mut wayfare::FlightQuery, &View, f32) -> Outcome<T>,
    ) -> Option<T> {
        attempt(format_args!("WayfareFlightQuery3D.{call}"), || {
            let volume = self.published.volume()?;
            let query = self.memory.get_or_insert_with(|| volume.query());
            query.set_volume(&volume);
            query.set_snap(if self.snap == 0.0 { wayfare::BatchSettings::default().snap } else { self.snap })?;
            query.set_altitude((self.altitude != Vector2::ZERO).then_some(self.altitude.to_array()))?;
            query.set_filter(&WayfareFilter::resolve(self.filter.as_ref(), self.published.mesh(0.0, 0.0)?.areas())?);
            work(query, &self.published.view(), self.radius)
        })
    }
}
