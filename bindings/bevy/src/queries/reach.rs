//! The ground within some cost of a point, and the choice of a place on it.

use wayfare::{Candidate, Coordinates, Error, Path, Reach, Vec3};

use super::sight::NavSight;

/// The library's [`Reach`], with the game's positions in and out.
#[derive(Debug)]
pub struct NavReach {
    pub(super) reach: Reach,
    pub(super) coordinates: Coordinates,
}

impl NavReach {
    /// The library's own reach, as for drawing it, and the conversion to and from its positions.
    pub fn local(&mut self) -> (&mut Reach, Coordinates) {
        (&mut self.reach, self.coordinates)
    }

    /// As [`Reach::area`].
    pub fn area(&mut self) -> f64 {
        self.reach.area()
    }

    /// As [`Reach::contains`].
    pub fn contains(&self, point: Vec3) -> Result<bool, Error> {
        self.reach.contains(self.coordinates.to_local(point))
    }

    /// As [`Reach::cost_at`].
    pub fn cost_at(&self, point: Vec3) -> Result<Option<f32>, Error> {
        self.reach.cost_at(self.coordinates.to_local(point))
    }

    /// The path to a point, with no further search; `None` if the point is out of range.
    pub fn path(&mut self, to: Vec3) -> Result<Option<Path>, Error> {
        let mut path = Path::default();
        let is_in_range = self.reach.path_into(self.coordinates.to_local(to), &mut path)?;
        Ok(is_in_range.then(|| self.coordinates.path_to_game(path)))
    }

    /// As [`Reach::outlines`].
    pub fn outlines(&mut self) -> Vec<Vec<Vec3>> {
        let to_game = |outline: &[Vec3]| outline.iter().map(|&point| self.coordinates.to_game(point)).collect();
        self.reach.outlines().map(to_game).collect()
    }

    /// As [`Reach::candidates`].
    pub fn candidates(&mut self, spacing: f32, seed: u64) -> Result<Vec<Candidate>, Error> {
        Ok(self.reach.candidates(spacing, seed)?.iter().map(|&place| to_game(place, self.coordinates)).collect())
    }

    /// As [`Reach::best`].
    pub fn best(
        &mut self,
        spacing: f32,
        seed: u64,
        mut score: impl FnMut(&Candidate) -> Option<f32>,
    ) -> Result<Option<Candidate>, Error> {
        let best = self.reach.best(spacing, seed, |&place| score(&to_game(place, self.coordinates)))?;
        Ok(best.map(|place| to_game(place, self.coordinates)))
    }

    /// As [`Reach::cheapest`].
    pub fn cheapest(&mut self, mut accepts: impl FnMut(Vec3) -> bool) -> Option<Candidate> {
        let cheapest = self.reach.cheapest(|point| accepts(self.coordinates.to_game(point)));
        cheapest.map(|place| to_game(place, self.coordinates))
    }

    /// As [`Reach::cover`].
    pub fn cover(
        &mut self,
        sight: &NavSight,
        threats: &[Vec3],
        eye: f32,
        margin: f32,
    ) -> Result<Option<Candidate>, Error> {
        let threats = Vec::from_iter(threats.iter().map(|&threat| self.coordinates.to_local(threat)));
        Ok(self.reach.cover(&sight.sight, &threats, eye, margin)?.map(|place| to_game(place, self.coordinates)))
    }
}

fn to_game(mut place: Candidate, coordinates: Coordinates) -> Candidate {
    place.location.position = coordinates.to_game(place.location.position);
    place
}
