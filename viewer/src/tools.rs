//! What a click does to the scene. At time 0 it changes the scene's items; later it becomes an event where it can.

use toml_edit::Value;
use wayfare::{AgentId, DVec3, Vec3};

use crate::document::{Document, number, point};
use crate::probe::QueryKind;
use crate::tactics::TacticOptions;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Query(QueryKind),
    Obstacle,
    Door,
    Link,
    Area,
    Spawn,
    Send,
    Select,
    Tactics,
}

/// Each tool with its label and its hint.
pub const TOOLS: [(Tool, &str, &str); 13] = [
    (Tool::Query(QueryKind::Path), "Path", "Click the start, then the goal."),
    (Tool::Query(QueryKind::Ray), "Ray", "Click the start, then the end."),
    (Tool::Query(QueryKind::Flight), "Flight", "Click below the start, then below the goal."),
    (Tool::Query(QueryKind::Measure), "Measure", "Click both sides of a gap or a step."),
    (Tool::Obstacle, "Obstacle", "Click to place a box. Drag one to move it."),
    (Tool::Door, "Door", "Click a door to open or shut it, or both sides of a gap to add one."),
    (Tool::Link, "Link", "Click both ends."),
    (Tool::Area, "Area", "Click two opposite corners."),
    (Tool::Spawn, "Spawn", "Click to add a crowd."),
    (Tool::Send, "Send", "Click a goal for the selected agent, or else for everybody."),
    (Tool::Select, "Select", "Click an agent, or the ground for none."),
    (Tool::Query(QueryKind::Why), "Why", "Click a place that has no mesh."),
    (Tool::Tactics, "Tactics", "Choose a question to ask."),
];

/// The height of new doors, and how far new areas reach above and below their corners, in metres.
const DOOR_HEIGHT: f64 = 3.0;
const AREA_MARGIN: f64 = 1.0;

pub struct ToolOptions {
    pub is_exact: bool,
    pub clearance: f32,
    pub is_smooth: bool,
    pub altitude: f32,
    pub flier_radius: f32,
    pub size: Vec3,
    pub is_two_way: bool,
    pub area: String,
    pub cost: f32,
    pub count: u32,
    pub flies: bool,
    pub tactics: TacticOptions,
}

impl ToolOptions {
    pub fn new() -> Self {
        Self {
            is_exact: false,
            clearance: 0.0,
            is_smooth: false,
            altitude: 2.0,
            flier_radius: 0.5,
            size: Vec3::splat(2.0),
            is_two_way: true,
            area: "mud".into(),
            cost: 5.0,
            count: 40,
            flies: false,
            tactics: TacticOptions::new(),
        }
    }
}

/// Makes edits at one time in a scene. Points are in the level's own coordinates.
pub struct Edit<'a> {
    pub document: &'a mut Document,
    pub options: &'a ToolOptions,
    pub time: f64,
}

impl Edit<'_> {
    pub fn add_obstacle(&mut self, ground: DVec3) {
        let size = self.options.size.as_dvec3();
        self.add_now("obstacle", [("center", point(ground + DVec3::Y * size.y / 2.0)), ("size", point(size))]);
    }

    pub fn add_link(&mut self, from: DVec3, to: DVec3) {
        self.add_now("link", [("from", point(from)), ("to", point(to)), ("two_way", self.options.is_two_way.into())]);
    }

    fn add_now<const N: usize>(&mut self, kind: &str, keys: [(&str, Value); N]) {
        let name = Value::from(self.document.fresh_name(kind));
        let later = (self.time > 0.0).then(|| ("enabled", false.into()));
        self.document.add(kind, [("name", name.clone())].into_iter().chain(keys).chain(later));
        if self.time > 0.0 {
            self.document.add_event(self.time, [("enable", name)]);
        }
    }

    pub fn move_obstacle(&mut self, name: &str, to: DVec3) {
        if self.time > 0.0 || !self.document.change("obstacle", name, "center", point(to)) {
            self.document.forget_move(name, self.time);
            self.document.add_event(self.time, [("move", name.into()), ("to", point(to))]);
        }
    }

    pub fn set_door(&mut self, name: &str, open: bool) {
        if self.time > 0.0 || !self.document.change("door", name, "open", open.into()) {
            self.document.add_event(self.time, [(if open { "open" } else { "shut" }, name.into())]);
        }
    }

    pub fn add_door(&mut self, a: DVec3, b: DVec3) {
        let (name, along) = (self.document.fresh_name("door"), (b - a).with_y(0.0));
        let keys = [
            ("name", name.as_str().into()),
            ("center", point(a.midpoint(b).with_y(a.y.min(b.y) + DOOR_HEIGHT / 2.0 - AREA_MARGIN / 2.0))),
            ("size", point(DVec3::new(0.3, DOOR_HEIGHT, along.length().max(0.3)))),
            ("yaw", number(along.x.atan2(along.z).to_degrees())),
            ("open", true.into()),
        ];
        self.document.add("door", keys);
        self.set_door(&name, false);
    }

    /// Adds an area between two corners. An area has only one cost, so only the first table with its name holds it.
    pub fn add_area(&mut self, a: DVec3, b: DVec3) {
        let (name, cost) = (self.options.area.as_str(), number(self.options.cost));
        let size = (b - a).abs().max(DVec3::splat(0.1)) + DVec3::Y * 2.0 * AREA_MARGIN;
        let is_new = !self.document.change("area", name, "cost", cost.clone());
        let keys = [("name", name.into()), ("center", point(a.midpoint(b))), ("size", point(size))];
        self.document.add("area", keys.into_iter().chain(is_new.then_some(("cost", cost))));
    }

    pub fn spawn(&mut self, ground: DVec3) {
        let ToolOptions { count, flies, altitude, flier_radius, .. } = *self.options;
        let at = point(ground + DVec3::Y * f64::from(if flies { altitude } else { 0.0 }));
        let keys = [("name", self.document.fresh_name("group").into()), ("count", i64::from(count).into()), ("at", at)];
        let aloft = [("fly", true.into()), ("radius", number(flier_radius))];
        self.document.add("group", keys.into_iter().chain(aloft.into_iter().filter(|_| flies)));
    }

    pub fn send(&mut self, selected: Option<AgentId>, goal: DVec3) {
        let singles = (0..self.document.list("agent").count()).map(|index| Value::from(index as i64));
        let groups = self.document.list("group").filter_map(|group| Some(group.get("name")?.as_str()?.into()));
        let who = selected.map_or_else(|| singles.chain(groups).collect(), |id| vec![Value::from(id.index() as i64)]);
        for agent in who {
            self.document.add_event(self.time, [("agent", agent), ("goal", point(goal))]);
        }
    }
}
