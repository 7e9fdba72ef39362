//! Runs a tactical query on the clicked points, and gives its result as text and as a drawing.

use wayfare::{Danger, Drawing, Error, Filter, Move, NavMesh, Path, PathCosts, Reach, Vec3, World};

use crate::probe::{QueryResult, format_position, status, timed};

#[derive(Clone, Copy, PartialEq)]
pub enum Tactic {
    Range,
    Candidates,
    Costs,
    Flee,
    Sight,
    Cover,
    Danger,
}

/// Each tactic with its label and its hint.
pub const TACTICS: [(Tactic, &str, &str); 7] = [
    (Tactic::Range, "Range", "Click the start."),
    (Tactic::Candidates, "Candidates", "Click the start."),
    (Tactic::Costs, "Costs", "Click the start, then any points. Esc starts again."),
    (Tactic::Flee, "Flee", "Click the start, then any threats. Esc starts again."),
    (Tactic::Sight, "Sight", "Click below both ends of the line."),
    (Tactic::Cover, "Cover", "Click the start, then any threats. Esc starts again."),
    (Tactic::Danger, "Danger", "Click the start, the goal, then any dangers. Esc starts again."),
];

/// The most costs that are listed as text.
const MAX_LISTED: usize = 12;

pub struct TacticOptions {
    pub tactic: Tactic,
    pub within: f32,
    pub spacing: f32,
    pub eye: f32,
    pub danger_radius: f32,
    pub danger_factor: f32,
}

impl TacticOptions {
    pub fn new() -> Self {
        Self { tactic: Tactic::Range, within: 15.0, spacing: 1.5, eye: 1.6, danger_radius: 4.0, danger_factor: 10.0 }
    }

    /// Returns the number of clicks after which the next one starts a new query.
    pub fn most_clicks(&self) -> usize {
        match self.tactic {
            Tactic::Range | Tactic::Candidates => 1,
            Tactic::Sight => 2,
            Tactic::Costs | Tactic::Flee | Tactic::Cover | Tactic::Danger => usize::MAX,
        }
    }

    pub fn answer(&self, world: &World, mesh: &NavMesh, clicks: &[Vec3]) -> QueryResult {
        let mut run =
            Run { options: self, world, mesh, filter: Filter::default(), drawing: Drawing::new(mesh.origin()) };
        run.drawing.add_path(&clicks[..clicks.len().min(1)]);
        let text = match (self.tactic, clicks) {
            (Tactic::Range, &[from]) => run.range(from).map(|(_, text)| text),
            (Tactic::Candidates, &[from]) => run.candidates(from),
            (Tactic::Costs, [from, points @ ..]) if !points.is_empty() => run.costs(*from, points),
            (Tactic::Flee, [from, threats @ ..]) if !threats.is_empty() => run.flee(*from, threats),
            (Tactic::Sight, &[from, to]) => run.sight(from, to),
            (Tactic::Cover, [from, threats @ ..]) if !threats.is_empty() => run.cover(*from, threats),
            (Tactic::Danger, [from, to, centres @ ..]) => run.danger(*from, *to, centres),
            _ => Ok(String::new()),
        };
        QueryResult { text: text.unwrap_or_else(|error| error.to_string()), drawing: run.drawing }
    }
}

/// One query. Each method adds its answer to the drawing, and returns it as text.
struct Run<'a> {
    options: &'a TacticOptions,
    world: &'a World,
    mesh: &'a NavMesh,
    filter: Filter,
    drawing: Drawing,
}

impl Run<'_> {
    fn range(&mut self, from: Vec3) -> Result<(Reach, String), Error> {
        let mut reach = Reach::new(self.mesh.query());
        let ((), time) = timed(|| reach.build(from, self.options.within, &self.filter))?;
        self.drawing.add_reach(&mut reach);
        let text = format!("{:.1} square metres in range, {time}", reach.area());
        Ok((reach, text))
    }

    fn candidates(&mut self, from: Vec3) -> Result<String, Error> {
        let (mut reach, text) = self.range(from)?;
        let candidates = reach.candidates(self.options.spacing, 0)?;
        self.drawing.add_candidates(candidates);
        Ok(format!("{text}\n{} candidates", candidates.len()))
    }

    fn costs(&mut self, from: Vec3, points: &[Vec3]) -> Result<String, Error> {
        let mut query = self.mesh.query();
        let (costs, time) = timed(|| query.costs(from, points, &self.filter))?;
        self.drawing.add_costs(points.iter().copied().zip(costs.iter().copied()));
        let lines = points.iter().zip(costs).rev().take(MAX_LISTED).map(|(&point, cost)| {
            format!("\n{} to {}", cost.map_or("no way".into(), |cost| format!("{cost:.2}")), self.position(point))
        });
        Ok(format!("one search, {time}{}", String::from_iter(lines)))
    }

    fn flee(&mut self, from: Vec3, threats: &[Vec3]) -> Result<String, Error> {
        let (mut query, mut path) = (self.mesh.query(), Path::default());
        self.drawing.add_threats(threats);
        let (place, time) = timed(|| query.flee(from, threats, self.options.within, &self.filter, &mut path))?;
        let place = self.position(place.ok_or(Error::OffMesh)?.position);
        Ok(format!("flees to {place}, cost {:.2}, {time}", self.add_path(path)?))
    }

    fn sight(&mut self, from: Vec3, to: Vec3) -> Result<String, Error> {
        let (sight, line) = (self.world.sight()?, (self.eye_above(from), self.eye_above(to)));
        let (hit, time) = timed(|| sight.first_hit(line.0, line.1))?;
        self.drawing.add_sight_lines([(line, hit)]);
        let word = hit.map_or("clear".into(), |hit| format!("blocked at {}", self.position(hit.position)));
        Ok(format!("{word}, {time}\nfrom {}\nto {}", self.position(line.0), self.position(line.1)))
    }

    fn cover(&mut self, from: Vec3, threats: &[Vec3]) -> Result<String, Error> {
        let eyes = Vec::from_iter(threats.iter().map(|&threat| self.eye_above(threat)));
        self.drawing.add_threats(&eyes);
        let (sight, (mut reach, _), mut path) = (self.world.sight()?, self.range(from)?, Path::default());
        let (found, time) = timed(|| reach.cover(&sight, &eyes, self.options.eye, Move::to(from).accept))?;
        let Some(place) = found.map(|found| found.location) else { return Ok(format!("no cover in range, {time}")) };
        let lines = Vec::from_iter(eyes.iter().map(|&eye| (eye, self.eye_above(place.position))));
        self.drawing.add_sight_lines(lines.iter().copied().zip(sight.first_hits(&lines, 1)?));
        reach.path_into(place, &mut path)?;
        Ok(format!("cover at {}, cost {:.2}, {time}", self.position(place.position), self.add_path(path)?))
    }

    fn danger(&mut self, from: Vec3, to: Vec3, centres: &[Vec3]) -> Result<String, Error> {
        let TacticOptions { danger_radius, danger_factor, .. } = *self.options;
        let dangers = Vec::from_iter(centres.iter().map(|&centre| Danger::new(centre, danger_radius, danger_factor)));
        let (mut query, mut path, costs) = (self.mesh.query(), Path::default(), PathCosts::default().dangers(&dangers));
        self.drawing.add_dangers(&dangers);
        let ((), time) = timed(|| query.path_with(from, to, &self.filter, &costs, &mut path))?;
        let (word, length) = (status(path.status()), path.length());
        Ok(format!("{word}, {length:.2} m, cost {:.2}, {time}", self.add_path(path)?))
    }

    /// Draws a path along the ground, and returns its cost.
    fn add_path(&mut self, mut path: Path) -> Result<f32, Error> {
        self.mesh.query().follow_ground(&mut path)?;
        self.drawing.add_path(path.points());
        Ok(path.cost())
    }

    fn eye_above(&self, ground: Vec3) -> Vec3 {
        ground + Vec3::Y * self.options.eye
    }

    fn position(&self, point: Vec3) -> String {
        format_position(self.mesh.origin(), point)
    }
}
