//! Runs a query at one or two clicked points, and gives its result as text and as a drawing.

use std::time::Instant;

use wayfare::{Agent, AgentType, DVec3, Drawing, Error, Filter, Level, NavMesh, PathStatus, Vec3, World};
use wayfare_formats::to_world;

/// How far a click may lie from the mesh, in metres.
const SNAP: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
pub enum QueryKind {
    Path,
    Ray,
    Flight,
    Measure,
    /// Why there is no mesh at one point.
    Why,
}

impl QueryKind {
    /// How many clicks the query takes.
    pub fn clicks(self) -> usize {
        if self == Self::Why { 1 } else { 2 }
    }
}

pub struct Probe<'a> {
    pub world: &'a World,
    pub level: Option<&'a Level>,
    pub agent_type: AgentType,
    pub is_exact: bool,
    pub clearance: f32,
    pub is_smooth: bool,
    pub flier_radius: f32,
}

#[derive(Default)]
pub struct QueryResult {
    pub text: String,
    pub drawing: Drawing,
}

impl Probe<'_> {
    pub fn answer(&self, kind: QueryKind, clicks: &[Vec3]) -> QueryResult {
        let origin = self.world.mesh().origin();
        let found = match (kind, clicks) {
            (QueryKind::Path, &[from, to]) => self.path(from, to),
            (QueryKind::Ray, &[from, to]) => self.ray(from, to),
            (QueryKind::Flight, &[from, to]) => self.flight(from, to),
            (QueryKind::Measure, &[from, to]) => Ok(self.measure(from, to)),
            (QueryKind::Why, &[at]) => self.why(at),
            _ => Ok((String::new(), clicks.to_vec())),
        };
        let (mut text, points) = found.unwrap_or_else(|error| (error.to_string(), Vec::new()));
        let words = if kind == QueryKind::Why { ["at"; 2] } else { ["from", "to"] };
        for (word, &click) in words.iter().zip(clicks) {
            text += &format!("\n{word} {}", format_position(origin, click));
        }
        let mut drawing = Drawing::new(origin);
        drawing.add_path(&points);
        clicks.iter().filter(|_| points.is_empty()).for_each(|&click| _ = drawing.add_path(&[click]));
        QueryResult { text: text.trim_start().into(), drawing }
    }

    pub fn mesh(&self) -> &NavMesh {
        self.world.mesh_for(self.agent_type).unwrap_or(self.world.mesh())
    }

    fn path(&self, from: Vec3, to: Vec3) -> Result<(String, Vec<Vec3>), Error> {
        let (mut query, filter) = (self.mesh().query(), Filter::default());
        let (mut path, time) = timed(|| {
            let mut path =
                if self.is_exact { query.exact_path(from, to, &filter) } else { query.path(from, to, &filter) }?;
            match self.is_smooth {
                true => query.round_corners(&mut path, self.clearance, &filter)?,
                false => query.keep_clearance(&mut path, self.clearance, &filter)?,
            }
            Ok(path)
        })?;
        let mut text = format!("{}, {:.2} m, {time}", status(path.status()), path.length());
        if path.status() != PathStatus::Complete {
            let baked = self.mesh().settings().cloned().unwrap_or_default();
            let agent = Agent::at(from).radius(baked.radius).height(baked.height);
            text.extend(self.world.explain(self.level, &agent, to, SNAP)?.map(|why| format!("\n{why}")));
        }
        query.follow_ground(&mut path)?;
        Ok((text, path.points().to_vec()))
    }

    fn ray(&self, from: Vec3, to: Vec3) -> Result<(String, Vec<Vec3>), Error> {
        let mut query = self.mesh().query();
        let (ray, time) = timed(|| query.raycast(from, to, &Filter::default()))?;
        let word = if ray.blocked { "blocked" } else { "clear" };
        Ok((format!("{word}, {:.2} m, {time}", ray.distance), vec![from, ray.end.position]))
    }

    fn flight(&self, from: Vec3, to: Vec3) -> Result<(String, Vec<Vec3>), Error> {
        let Some(volume) = self.world.volume() else {
            return Ok(("this scene is not baked for flight; see Bake".into(), Vec::new()));
        };
        let mut query = volume.query();
        let (path, time) = timed(|| query.path(from, to, self.flier_radius))?;
        Ok((format!("{}, {:.2} m, {time}", status(path.status()), path.length()), path.points().to_vec()))
    }

    fn why(&self, at: Vec3) -> Result<(String, Vec<Vec3>), Error> {
        let agent_type =
            if self.world.mesh_for(self.agent_type).is_ok() { self.agent_type } else { AgentType::default() };
        let reason = self.world.why_no_mesh(agent_type, at)?;
        Ok((reason.map_or("there is mesh here".into(), |reason| reason.to_string()), vec![at]))
    }

    fn measure(&self, from: Vec3, to: Vec3) -> (String, Vec<Vec3>) {
        let (across, rise) = ((to - from).with_y(0.0).length(), (to.y - from.y).abs());
        let mut text = format!("{across:.2} m across, {rise:.2} m up, {:.2} m in all", from.distance(to));
        if let Some(agent) = self.mesh().settings() {
            let (width, height, climb) = (2.0 * agent.radius, agent.height, agent.climb);
            text += &format!("\nthe agent is {width:.2} m wide and {height:.2} m high, and climbs {climb:.2} m");
        }
        (text, vec![from, to])
    }
}

/// Times a query. It runs twice, because the first run of a new query object also allocates its memory.
pub fn timed<T>(mut work: impl FnMut() -> Result<T, Error>) -> Result<(T, String), Error> {
    let start = work().map(|_| Instant::now())?;
    work().map(|output| (output, format!("{:.1?}", start.elapsed())))
}

pub fn status(status: PathStatus) -> &'static str {
    match status {
        PathStatus::Complete => "complete",
        PathStatus::Partial => "partial",
        _ => "invalid",
    }
}

/// Formats a position in the level's own coordinates, in the form that the command line takes.
pub fn format_position(origin: DVec3, position: Vec3) -> String {
    let DVec3 { x, y, z } = to_world(origin, position);
    format!("{x:.2},{y:.2},{z:.2}")
}
