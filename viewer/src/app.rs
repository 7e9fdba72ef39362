//! The viewer's state, and what the pointer does to it.

use std::sync::Arc;

use wayfare::{AgentId, DVec3, Drawing, Vec3};
use wayfare_formats::escape_controls;
use wayfare_formats::to_world;

use crate::camera::Camera;
use crate::document::Document;
use crate::layers::Layers;
use crate::loader::{Baked, Loaded};
use crate::pick::Sight;
use crate::probe::{Answer, Probe, Question};
use crate::session::Session;
use crate::tools::{Edit, Options, Tool};

/// The drawings on show, apart because they change at different rates.
#[derive(Clone, Copy)]
pub enum Slot {
    Level,
    World,
    Flow,
    Cast,
    Answer,
}

/// An obstacle in the hand.
struct Grip {
    name: String,
    /// The point that was taken hold of, and the obstacle's centre then.
    held: Vec3,
    center: Vec3,
    time: f64,
}

/// What the drawings were made from.
struct Drawn {
    baked: Arc<Baked>,
    layers: Layers,
    world: u64,
    tick: u64,
    selected: Option<AgentId>,
}

pub struct App {
    pub session: Session,
    pub camera: Camera,
    pub layers: Layers,
    pub options: Options,
    pub answer: Answer,
    pub selected: Option<AgentId>,
    /// What is typed into the file box, and what came of it.
    pub file: String,
    pub notice: String,
    /// The name that saving has just refused to replace, and that the user is asked about.
    pub refused: Option<String>,
    tool: Tool,
    clicks: Vec<Vec3>,
    grip: Option<Grip>,
    drawn: Option<Drawn>,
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
            options: Options::new(),
            answer: Answer::default(),
            selected: None,
            notice: String::new(),
            refused: None,
            tool: Tool::Ask(Question::Path),
            clicks: Vec::new(),
            grip: None,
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

    /// Those that have changed since the last call.
    pub fn fresh_drawings(&mut self) -> Vec<(Slot, Drawing)> {
        let Some(loaded) = &self.session.loaded else { return Vec::new() };
        let (crowd, is_rebuilt) = (loaded.playback.simulation.crowd(), std::mem::take(&mut self.is_rebuilt));
        // The ceiling is applied in drawing.
        let mut layers = self.layers.clone();
        layers.ceiling = 0.0;
        let (baked, world) = (loaded.baked.clone(), crowd.world().version());
        let now = Drawn { baked, layers, world, tick: crowd.tick(), selected: self.selected };
        let old = self.drawn.as_ref().filter(|old| Arc::ptr_eq(&old.baked, &now.baked) && old.layers == now.layers);
        let mut fresh = Vec::from_iter(old.is_none().then(|| (Slot::Level, self.layers.level(&loaded.baked))));
        let old = old.filter(|old| !is_rebuilt && old.world == now.world);
        let is_world_new = old.is_none();
        fresh.extend(is_world_new.then(|| (Slot::World, self.layers.world(crowd.world()))));
        if old.is_none_or(|old| old.tick / 8 != now.tick / 8) {
            fresh.push((Slot::Flow, self.layers.flow(crowd)));
        }
        if old.is_none_or(|old| (old.tick, old.selected) != (now.tick, now.selected)) {
            fresh.push((Slot::Cast, self.layers.cast(loaded, self.selected)));
        }
        self.drawn = Some(now);
        if is_world_new {
            self.ask();
        }
        fresh.extend(std::mem::take(&mut self.is_answer_new).then(|| (Slot::Answer, self.answer.drawing.clone())));
        fresh
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.tool = tool;
        self.clicks.clear();
        self.ask();
    }

    /// Answers the clicks so far.
    pub fn ask(&mut self) {
        let Some(loaded) = &self.session.loaded else { return };
        let probe = Probe {
            world: loaded.playback.simulation.crowd().world(),
            level: loaded.baked.stage.level.as_ref(),
            agent_type: self.layers.agent_type,
            is_exact: self.options.is_exact,
            flier_radius: self.options.flier_radius,
        };
        let question = if let Tool::Ask(question) = self.tool { question } else { Question::Measure };
        let lift = Vec3::Y * if question == Question::Flight { self.options.altitude } else { 0.0 };
        let clicks: Vec<_> = self.clicks.iter().map(|&click| click + lift).collect();
        (self.answer, self.is_answer_new) = (probe.answer(question, &clicks), true);
    }

    /// The ground under the pointer; where there is none, the plane at the level's middle.
    pub fn ground(&self, sight: Sight) -> Option<Vec3> {
        let baked = &self.session.loaded.as_ref()?.baked;
        sight.hit(baked.ground.surfaces()).or_else(|| sight.at_height(baked.bounds.0.midpoint(baked.bounds.1).y))
    }

    pub fn click(&mut self, sight: Sight) {
        let (Some(loaded), Some(ground)) = (&self.session.loaded, self.ground(sight)) else { return };
        let (crowd, selected) = (loaded.playback.simulation.crowd(), self.selected);
        let (origin, door) = (crowd.world().mesh().origin(), door_at(loaded, sight));
        if self.clicks.len() == 2 {
            self.clicks.clear();
        }
        let (first, at) = (self.clicks.first().map(|&click| to_world(origin, click)), to_world(origin, ground));
        match (self.tool, first, door) {
            (Tool::Select, ..) => self.selected = agent_at(loaded, sight),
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
        self.ask();
        if self.clicks.len() == 2 {
            println!("{}", escape_controls(&self.answer.text.replace('\n', "; ")));
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut Edit)) {
        let (time, options) = (self.moment(), &self.options);
        self.clicks.clear();
        self.session.edit(|document| change(&mut Edit { document, options, time }));
    }

    /// The time for an edit. An event shows only after its tick, so this goes on by one.
    fn moment(&mut self) -> f64 {
        let tick = self.session.position.floor();
        self.session.position += f64::from(tick > 0.0);
        self.session.loaded.as_ref().map_or(0.0, |loaded| tick / loaded.playback.simulation.tick_rate())
    }

    /// Takes hold of the obstacle under the pointer, if the tool is for that.
    pub fn grab(&mut self, sight: Sight) {
        let Some(loaded) = self.session.loaded.as_ref().filter(|_| self.tool == Tool::Obstacle) else { return };
        let world = loaded.playback.simulation.crowd().world();
        let hits = world.obstacles().filter_map(|(id, obstacle)| {
            let mut own = Drawing::new(world.mesh().origin());
            own.add_obstacles(world, |other| other == id);
            let faces = own.surfaces().iter().filter(|surface| surface.name.starts_with("obstacle"));
            Some((obstacle.name.clone(), sight.hit(faces)?, obstacle.position))
        });
        if let Some((name, held, center)) =
            hits.min_by(|a, b| a.1.distance(sight.eye).total_cmp(&b.1.distance(sight.eye)))
        {
            self.session.remember();
            self.grip = Some(Grip { name, held, center, time: self.moment() });
        }
    }

    /// Moves the obstacle in the hand. Returns whether there is one.
    pub fn carry(&mut self, sight: Sight) -> bool {
        let Some(grip) = &self.grip else { return false };
        if let Some(to) = sight.at_height(grip.held.y) {
            let to = to_world(self.origin(), grip.center + to - grip.held);
            let mut edit = Edit { document: &mut self.session.document, options: &self.options, time: grip.time };
            edit.move_obstacle(&grip.name, to);
            self.session.rebuild();
        }
        true
    }

    pub fn release(&mut self) {
        self.grip = None;
    }

    pub fn origin(&self) -> DVec3 {
        self.session.loaded.as_ref().map_or(DVec3::ZERO, |loaded| loaded.baked.ground.origin())
    }
}

fn agent_at(loaded: &Loaded, sight: Sight) -> Option<AgentId> {
    sight.first(loaded.playback.simulation.crowd().agents().map(|agent| {
        let own = agent.settings();
        let waist = if own.fly { 0.0 } else { own.height / 2.0 };
        (agent.id(), agent.position() + Vec3::Y * waist, own.radius.max(0.8 * waist))
    }))
}

/// Its name, and whether it is open.
fn door_at(loaded: &Loaded, sight: Sight) -> Option<(String, bool)> {
    let doors = loaded.playback.simulation.crowd().world().doors();
    sight.first(doors.map(|(_, door)| ((door.name.clone(), door.open), door.position, 1.5)))
}
