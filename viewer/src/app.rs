//! The viewer's state. It turns clicks and drags into queries and edits, and works out which drawings are out of date.

use std::sync::Arc;

use wayfare::{AgentId, DVec3, Drawing, Vec3};
use wayfare_formats::escape_controls;
use wayfare_formats::to_world;

use crate::camera::Camera;
use crate::document::Document;
use crate::layers::Layers;
use crate::loader::{BakedLevel, LoadedScene};
use crate::pick::PickRay;
use crate::probe::{Probe, QueryKind, QueryResult};
use crate::session::Session;
use crate::tools::{Edit, Tool, ToolOptions};

/// The drawings that make up the view. They are kept apart because they change at different rates.
#[derive(Clone, Copy)]
pub enum DrawingSlot {
    Level,
    World,
    Flow,
    /// The agents, obstacles and findings, which may change at every tick.
    Dynamic,
    QueryResult,
}

/// An obstacle that is being dragged.
struct ObstacleDrag {
    name: String,
    /// The point on the obstacle at which the drag began.
    held: Vec3,
    /// The obstacle's centre when the drag began.
    center: Vec3,
    /// The time in the scene at which the move happens, in seconds.
    time: f64,
}

/// The state that the current drawings were made from. A drawing is made again when its part of this changes.
struct DrawnState {
    baked: Arc<BakedLevel>,
    layers: Layers,
    world: u64,
    tick: u64,
    selected: Option<AgentId>,
}

pub struct App {
    pub session: Session,
    pub camera: Camera,
    pub layers: Layers,
    pub options: ToolOptions,
    pub answer: QueryResult,
    pub selected: Option<AgentId>,
    /// The text in the file box.
    pub file: String,
    /// The result of the last attempt to save or open.
    pub notice: String,
    /// The file that saving has just refused to replace. The user is asked whether to replace it.
    pub refused: Option<String>,
    tool: Tool,
    clicks: Vec<Vec3>,
    drag: Option<ObstacleDrag>,
    drawn: Option<DrawnState>,
    is_rebuilt: bool,
    is_answer_new: bool,
}

impl App {
    pub fn new(document: Document) -> Self {
        let stem = document.path.file_stem().unwrap_or_default().to_string_lossy();
        Self {
            file: document.path.with_file_name(format!("{stem}-edited.toml")).display().to_string(),
            session: Session::new(document),
            camera: Camera::framing(Default::default()),
            layers: Layers::new(),
            options: ToolOptions::new(),
            answer: QueryResult::default(),
            selected: None,
            notice: String::new(),
            refused: None,
            tool: Tool::Query(QueryKind::Path),
            clicks: Vec::new(),
            drag: None,
            drawn: None,
            is_rebuilt: false,
            is_answer_new: false,
        }
    }

    pub fn update(&mut self, seconds: f32) {
        let is_first = self.session.loaded.is_none();
        self.is_rebuilt |= self.session.update(seconds);
        if let Some(loaded) = self.session.loaded.as_ref().filter(|_| is_first) {
            self.camera = Camera::framing(loaded.baked.bounds);
            println!("opened {}", escape_controls(&self.session.document.path.to_string_lossy()));
        }
    }

    /// Returns the drawings that have changed since the last call.
    pub fn fresh_drawings(&mut self) -> Vec<(DrawingSlot, Drawing)> {
        let Some(loaded) = &self.session.loaded else { return Vec::new() };
        let (crowd, is_rebuilt) = (loaded.playback.simulation.crowd(), std::mem::take(&mut self.is_rebuilt));
        // The renderer applies the ceiling, so a change to it needs no new drawing.
        let mut layers = self.layers.clone();
        layers.ceiling = 0.0;
        let (baked, world) = (loaded.baked.clone(), crowd.world().version());
        let now = DrawnState { baked, layers, world, tick: crowd.tick(), selected: self.selected };
        let old = self.drawn.as_ref().filter(|old| Arc::ptr_eq(&old.baked, &now.baked) && old.layers == now.layers);
        let mut fresh = Vec::from_iter(old.is_none().then(|| (DrawingSlot::Level, self.layers.level(&loaded.baked))));
        let old = old.filter(|old| !is_rebuilt && old.world == now.world);
        let is_world_new = old.is_none();
        fresh.extend(is_world_new.then(|| (DrawingSlot::World, self.layers.world(crowd.world()))));
        if old.is_none_or(|old| old.tick / 8 != now.tick / 8) {
            fresh.push((DrawingSlot::Flow, self.layers.flow(crowd)));
        }
        if old.is_none_or(|old| (old.tick, old.selected) != (now.tick, now.selected)) {
            fresh.push((DrawingSlot::Dynamic, self.layers.dynamic(loaded, self.selected)));
        }
        self.drawn = Some(now);
        if is_world_new {
            self.run_query();
        }
        fresh.extend(
            std::mem::take(&mut self.is_answer_new).then(|| (DrawingSlot::QueryResult, self.answer.drawing.clone())),
        );
        fresh
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.tool = tool;
        self.clicks.clear();
        self.run_query();
    }

    /// Runs the current tool's query on the clicks so far.
    pub fn run_query(&mut self) {
        let Some(loaded) = &self.session.loaded else { return };
        let probe = Probe {
            world: loaded.playback.simulation.crowd().world(),
            level: loaded.baked.stage.level.as_ref(),
            agent_type: self.layers.agent_type,
            is_exact: self.options.is_exact,
            clearance: self.options.clearance,
            is_smooth: self.options.is_smooth,
            flier_radius: self.options.flier_radius,
        };
        if self.tool == Tool::Tactics {
            (self.answer, self.is_answer_new) =
                (self.options.tactics.answer(probe.world, probe.mesh(), &self.clicks), true);
            return;
        }
        let kind = if let Tool::Query(kind) = self.tool { kind } else { QueryKind::Measure };
        let lift = Vec3::Y * if kind == QueryKind::Flight { self.options.altitude } else { 0.0 };
        let clicks: Vec<_> = self.clicks.iter().map(|&click| click + lift).collect();
        (self.answer, self.is_answer_new) = (probe.answer(kind, &clicks), true);
    }

    /// Returns the ground under the pointer. Where there is none, it uses a horizontal plane through the level's
    /// middle.
    pub fn ground(&self, ray: PickRay) -> Option<Vec3> {
        let baked = &self.session.loaded.as_ref()?.baked;
        ray.hit(baked.ground.surfaces()).or_else(|| ray.at_height(baked.bounds.0.midpoint(baked.bounds.1).y))
    }

    pub fn click(&mut self, ray: PickRay) {
        let (Some(loaded), Some(ground)) = (&self.session.loaded, self.ground(ray)) else { return };
        let (crowd, selected) = (loaded.playback.simulation.crowd(), self.selected);
        let (origin, door) = (crowd.world().mesh().origin(), door_at(loaded, ray));
        let most_clicks = match self.tool {
            Tool::Query(kind) => kind.clicks(),
            Tool::Tactics => self.options.tactics.most_clicks(),
            _ => 2,
        };
        if self.clicks.len() >= most_clicks {
            self.clicks.clear();
        }
        let (first, at) = (self.clicks.first().map(|&click| to_world(origin, click)), to_world(origin, ground));
        match (self.tool, first, door) {
            (Tool::Select, ..) => self.selected = agent_at(loaded, ray),
            (Tool::Obstacle, ..) => self.edit(|edit| edit.add_obstacle(at)),
            (Tool::Spawn, ..) => self.edit(|edit| edit.spawn(at)),
            (Tool::Send, ..) => {
                self.edit(|edit| edit.send(selected, at));
                self.session.is_playing = true;
            }
            (Tool::Door, None, Some((name, is_open))) => self.edit(|edit| edit.set_door(&name, !is_open)),
            (Tool::Door, Some(first), _) => self.edit(|edit| edit.add_door(first, at)),
            (Tool::Link, Some(first), _) => self.edit(|edit| edit.add_link(first, at)),
            (Tool::Area, Some(first), _) => self.edit(|edit| edit.add_area(first, at)),
            _ => self.clicks.push(ground),
        }
        self.run_query();
        if self.clicks.len() >= most_clicks.min(2) {
            println!("{}", escape_controls(&self.answer.text.replace('\n', "; ")));
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut Edit)) {
        let (time, options) = (self.edit_time(), &self.options);
        self.clicks.clear();
        self.session.edit(|document| change(&mut Edit { document, options, time }));
    }

    /// Returns the time for an edit, in seconds. An event shows only after its tick, so this also advances playback by
    /// one tick, unless the scene is at its start.
    fn edit_time(&mut self) -> f64 {
        let tick = self.session.position.floor();
        self.session.position += f64::from(tick > 0.0);
        self.session.loaded.as_ref().map_or(0.0, |loaded| tick / loaded.playback.simulation.tick_rate())
    }

    /// Starts to drag the obstacle under the pointer, if the obstacle tool is chosen.
    pub fn start_drag(&mut self, ray: PickRay) {
        let Some(loaded) = self.session.loaded.as_ref().filter(|_| self.tool == Tool::Obstacle) else { return };
        let world = loaded.playback.simulation.crowd().world();
        let hits = world.obstacles().filter_map(|(id, obstacle)| {
            let mut own = Drawing::new(world.mesh().origin());
            own.add_obstacles(world, |other| other == id);
            let faces = own.surfaces().iter().filter(|surface| surface.name.starts_with("obstacle"));
            Some((obstacle.name.clone(), ray.hit(faces)?, obstacle.position))
        });
        if let Some((name, held, center)) = hits.min_by(|a, b| a.1.distance(ray.eye).total_cmp(&b.1.distance(ray.eye)))
        {
            self.session.push_undo();
            self.drag = Some(ObstacleDrag { name, held, center, time: self.edit_time() });
        }
    }

    /// Moves the obstacle that is being dragged, and returns whether there is one.
    pub fn drag_to(&mut self, ray: PickRay) -> bool {
        let Some(drag) = &self.drag else { return false };
        if let Some(to) = ray.at_height(drag.held.y) {
            let to = to_world(self.origin(), drag.center + to - drag.held);
            let mut edit = Edit { document: &mut self.session.document, options: &self.options, time: drag.time };
            edit.move_obstacle(&drag.name, to);
            self.session.rebuild();
        }
        true
    }

    pub fn end_drag(&mut self) {
        self.drag = None;
    }

    pub fn origin(&self) -> DVec3 {
        self.session.loaded.as_ref().map_or(DVec3::ZERO, |loaded| loaded.baked.ground.origin())
    }
}

fn agent_at(loaded: &LoadedScene, ray: PickRay) -> Option<AgentId> {
    ray.first(loaded.playback.simulation.crowd().agents().map(|agent| {
        let own = agent.settings();
        let waist = if own.fly { 0.0 } else { own.height / 2.0 };
        (agent.id(), agent.position() + Vec3::Y * waist, own.radius.max(0.8 * waist))
    }))
}

/// Returns the name of the door under the pointer, and whether it is open.
fn door_at(loaded: &LoadedScene, ray: PickRay) -> Option<(String, bool)> {
    let doors = loaded.playback.simulation.crowd().world().doors();
    ray.first(doors.map(|(_, door)| ((door.name.clone(), door.open), door.position, 1.5)))
}
