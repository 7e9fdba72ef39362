//! The object that holds all the ground in range.

use godot::prelude::*;
use wayfare::Candidate;
use wayfare_godot_common::{Outcome, attempt};

use super::costs::number;
use super::path::Path;
use super::published::View;
use super::query::Asking;
use super::sight::Sight;
use crate::space::{DIMENSION, METRE, Points, Space, Vector};

/// All the ground that can be walked to for some cost.
///
/// A query's `reach` makes one. A place that it returns is a dictionary with a `position` and a `cost`, and is empty if
/// there is no such place.
#[derive(GodotClass)]
#[cfg_attr(feature = "2d", class(no_init, rename = WayfareReach2D))]
#[cfg_attr(feature = "3d", class(no_init, rename = WayfareReach3D))]
pub struct Reach {
    reach: wayfare::Reach,
    view: View,
}

#[godot_api]
impl Reach {
    /// Says whether a position is in range.
    #[func]
    fn contains(&self, position: Vector) -> bool {
        ask("contains", || Ok(self.reach.contains(self.view.space.to_local(position))?))
    }

    /// Returns the cost of the way to a position, or `INF` if that is not in range.
    #[func]
    fn cost_at(&self, position: Vector) -> f32 {
        self.view.space.cost_to_game(ask("cost_at", || Ok(self.reach.cost_at(self.view.space.to_local(position))?)))
    }

    /// Returns the path to a position in range, with no further search.
    #[func]
    fn path_to(&mut self, position: Vector) -> Gd<Path> {
        let mut path = wayfare::Path::default();
        ask("path_to", || Ok(self.reach.path_into(self.view.space.to_local(position), &mut path)?));
        Path::on_ground(&self.view, &path)
    }

    /// Returns how much ground is in range, in square units.
    #[func]
    fn area(&mut self) -> f64 {
        self.reach.area() * f64::from(self.view.space.to_units(1.0)).powi(2)
    }

    /// Returns the edge of the range, as closed lines on the ground.
    #[func]
    fn outlines(&mut self) -> Array<Points> {
        self.reach.outlines().map(|outline| self.view.space.points_to_game(outline)).collect()
    }

    /// Returns places that are spread evenly over the range. The same seed gives the same places.
    #[func]
    fn candidates(&mut self, spacing: f32, #[opt(default = 0)] seed: i64) -> Array<VarDictionary> {
        let space = self.view.space;
        ask("candidates", || {
            let places = self.reach.candidates(space.to_metres(spacing), seed.cast_unsigned())?;
            Ok(places.iter().map(|place| describe(space, Some(*place))).collect())
        })
    }

    /// Returns the candidate that a function rates highest. It is called with a position and its cost, and returns a
    /// number, or null to rule the place out.
    #[func(gd_self)]
    fn best(this: Gd<Self>, spacing: f32, score: Callable, #[opt(default = 0)] seed: i64) -> VarDictionary {
        let (mut reach, space) = Self::detach(&this);
        ask("best", || {
            check(&score)?;
            let rate = |place: &Candidate| {
                number(&score.call(vslice![space.to_game(place.location.position), space.to_units(place.cost)]))
            };
            Ok(describe(space, reach.best(space.to_metres(spacing), seed.cast_unsigned(), rate)?))
        })
    }

    /// Returns the cheapest place for whose position a function returns true.
    #[func(gd_self)]
    fn cheapest(this: Gd<Self>, test: Callable) -> VarDictionary {
        let (mut reach, space) = Self::detach(&this);
        ask("cheapest", || {
            check(&test)?;
            Ok(describe(space, reach.cheapest(|point| test.call(vslice![space.to_game(point)]).booleanize())))
        })
    }

    /// Returns the cheapest place where a point at `eye_height` is hidden from the eyes of every threat. It lies
    /// `margin` inside the shadows, since an agent stops short of its target.
    #[func]
    fn cover(
        &mut self,
        sight: Option<Gd<Sight>>,
        threats: Points,
        #[opt(default = 1.6)] eye_height: f32,
        #[opt(default = 0.5 * METRE)] margin: f32,
    ) -> VarDictionary {
        let space = self.view.space;
        ask("cover", || {
            let sight = sight.ok_or("sight is null")?;
            let threats: Vec<_> = threats.as_slice().iter().map(|&threat| Sight::eye(space, threat)).collect();
            let eye_height = if cfg!(feature = "2d") { Sight::FLAT_EYE_HEIGHT } else { eye_height };
            Ok(describe(space, self.reach.cover(&sight.bind().sight, &threats, eye_height, space.to_metres(margin))?))
        })
    }
}

impl Reach {
    pub fn build(asking: &Asking, from: Vector, within: f32) -> Outcome<Gd<Self>> {
        let mut reach = wayfare::Reach::new(asking.new_query()?);
        reach.build(asking.space().to_local(from), asking.space().to_metres(within), &asking.filter)?;
        Ok(Gd::from_object(Self { reach, view: asking.view.clone() }))
    }

    /// Works on a copy, so that a script's function is free to use the range.
    fn detach(this: &Gd<Self>) -> (wayfare::Reach, Space) {
        let this = this.bind();
        (this.reach.clone(), this.view.space)
    }
}

fn ask<T: Default>(call: &str, work: impl FnOnce() -> Outcome<T>) -> T {
    attempt(format_args!("WayfareReach{DIMENSION}.{call}"), work).unwrap_or_default()
}

fn check(function: &Callable) -> Outcome {
    if function.is_valid() { Ok(()) } else { Err("the function cannot be called".into()) }
}

fn describe(space: Space, place: Option<Candidate>) -> VarDictionary {
    let describe = |place: Candidate| {
        vdict! { "position" => space.to_game(place.location.position), "cost" => space.to_units(place.cost) }
    };
    place.map(describe).unwrap_or_default()
}
