//! A query's calls that search for ways.

use godot::prelude::*;
use wayfare_godot_common::{Outcome, attempt, count};

use super::costs::PathCosts;
use super::flow::FlowField;
use super::path::Path;
use super::query::{Asking, Query};
use super::reach::Reach;
use super::route::Route;
use super::search::Search;
use crate::space::{DIMENSION, Points, Vector};

#[godot_api(secondary)]
impl Query {
    /// Finds a way that is nearly the cheapest.
    #[func]
    fn path(&mut self, from: Vector, to: Vector) -> Gd<Path> {
        self.ask_path("path", |asking| find(asking, from, to).map(|()| None))
    }

    /// Finds the same way as `path`, and returns only its points. They are empty if the path is invalid.
    #[func]
    fn path_points(&mut self, from: Vector, to: Vector) -> Points {
        let points = self.ask("path_points", |asking| {
            find(asking, from, to)?;
            asking.shape_path()?;
            Ok(asking.space().points_to_game(asking.path.points()))
        });
        points.unwrap_or_default()
    }

    /// Finds the true shortest way, seen from above. It respects exclusions and doors, but ignores costs.
    #[func]
    fn exact_path(&mut self, from: Vector, to: Vector) -> Gd<Path> {
        self.ask_path("exact_path", |asking| {
            let (from, to) = asking.ends(from, to);
            asking.query.exact_path_into(from, to, &asking.filter, asking.path)?;
            Ok(None)
        })
    }

    /// Finds the way to the cheapest of several goals. The path's `goal_index` says which that is.
    #[func]
    fn path_to_nearest(&mut self, from: Vector, goals: Points) -> Gd<Path> {
        self.ask_path("path_to_nearest", |asking| {
            let (from, goals) = (asking.space().to_local(from), asking.space().points_to_local(&goals));
            Ok(asking.query.path_to_nearest(from, &goals, &asking.filter, asking.path)?)
        })
    }

    /// Finds a way with costs that hold for this call alone, such as those of dangers.
    #[func(gd_self)]
    fn path_with(mut this: Gd<Self>, from: Vector, to: Vector, costs: Option<Gd<PathCosts>>) -> Gd<Path> {
        // The costs may call a script, which is then free to use this query.
        let detached = this.bind_mut().ask("path_with", |asking| {
            Ok((asking.new_query()?, asking.filter.clone(), asking.style.clone(), asking.view.clone()))
        });
        let path = detached.and_then(|(mut query, filter, style, view)| {
            attempt(format_args!("WayfareQuery{DIMENSION}.path_with"), || {
                let costs = costs.ok_or("costs is null")?.bind().clone();
                let mut asking = Asking { query: &mut query, path: &mut Default::default(), filter, style, view };
                costs.find(&mut asking, from, to)?;
                Ok(Path::on_ground(&asking.view, asking.path))
            })
        });
        path.unwrap_or_else(Path::new_gd)
    }

    /// Finds a path from each start to the goal of the same index, on this many threads, or on all cores with 0.
    #[func]
    fn paths(&mut self, from: Points, to: Points, #[opt(default = 0)] threads: i64) -> Array<Gd<Path>> {
        let paths = self.ask("paths", |asking| {
            asking.style.threads = count("threads", threads)?;
            let pairs = asking.space().pairs_to_local(&from, &to)?;
            let paths = asking.query.mesh().paths(&pairs, &asking.filter, &asking.style)?;
            Ok(paths.iter().map(|path| Path::on_ground(&asking.view, path)).collect())
        });
        paths.unwrap_or_default()
    }

    /// Finds the way to the place within a cost that is furthest for the nearest threat to walk to.
    #[func]
    fn flee(&mut self, from: Vector, threats: Points, within: f32) -> Gd<Path> {
        self.ask_path("flee", |asking| {
            let space = asking.space();
            let (threats, within) = (space.points_to_local(&threats), space.to_metres(within));
            asking.query.flee(space.to_local(from), &threats, within, &asking.filter, asking.path)?;
            Ok(None)
        })
    }

    /// Says whether there is a way. That seldom needs a search.
    #[func]
    fn is_reachable(&mut self, from: Vector, to: Vector) -> bool {
        let answer = self.ask("is_reachable", |asking| {
            let (from, to) = asking.ends(from, to);
            Ok(asking.query.is_reachable(from, to, &asking.filter)?)
        });
        answer.unwrap_or(false)
    }

    /// Returns the cost of the way, or `INF` if there is none.
    #[func]
    fn path_cost(&mut self, from: Vector, to: Vector) -> f32 {
        let cost = self.ask("path_cost", |asking| {
            let (from, to) = asking.ends(from, to);
            Ok(asking.space().cost_to_game(asking.query.path_cost(from, to, &asking.filter)?))
        });
        cost.unwrap_or(f32::INFINITY)
    }

    /// Returns the cost of the way to each goal, or `INF` where there is none, from one search.
    #[func]
    fn costs(&mut self, from: Vector, goals: Points) -> PackedFloat32Array {
        let costs = self.ask("costs", |asking| {
            let space = asking.space();
            let costs = asking.query.costs(space.to_local(from), &space.points_to_local(&goals), &asking.filter)?;
            Ok(costs.into_iter().map(|cost| space.cost_to_game(cost)).collect())
        });
        costs.unwrap_or_default()
    }

    /// Finds all the ground that can be walked to for a cost. Returns null after an error.
    #[func]
    fn reach(&mut self, from: Vector, within: f32) -> Option<Gd<Reach>> {
        self.ask("reach", |asking| Reach::build(asking, from, within))
    }

    /// Finds the way to the nearest of some goals from everywhere. Returns null after an error.
    #[func]
    fn flow_field(&mut self, goals: Points) -> Option<Gd<FlowField>> {
        self.ask("flow_field", |asking| FlowField::build(asking, &goals))
    }

    /// Starts a search that can be spread over several frames. Returns null after an error.
    #[func]
    fn start_search(&mut self, from: Vector, to: Vector) -> Option<Gd<Search>> {
        self.ask("start_search", |asking| Search::on_ground(asking, from, to))
    }

    /// Finds a long way in outline, to be worked out piece by piece. Returns null after an error.
    #[func]
    fn route(&mut self, from: Vector, to: Vector) -> Option<Gd<Route>> {
        self.ask("route", |asking| Route::find(asking, from, to))
    }
}

impl Query {
    /// Runs a search that may choose among goals, and shapes its path. An error gives an invalid path.
    fn ask_path(&mut self, call: &str, search: impl FnOnce(&mut Asking) -> Outcome<Option<usize>>) -> Gd<Path> {
        let path = self.ask(call, |asking| {
            let goal = search(asking)?;
            asking.shape_path()?;
            Ok(Path::to_goal(&asking.view, asking.path, goal))
        });
        path.unwrap_or_else(Path::new_gd)
    }
}

fn find(asking: &mut Asking, from: Vector, to: Vector) -> Outcome {
    let (from, to) = asking.ends(from, to);
    Ok(asking.query.path_into(from, to, &asking.filter, asking.path)?)
}
