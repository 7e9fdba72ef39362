//! The layers that the user can switch on and off, and the drawings that show them.

use wayfare::{AgentId, AgentType, Coloring, Crowd, Drawing, Insight, Surface, World};

use crate::loader::{BakedLevel, LoadedScene};

#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Level,
    Polygons,
    Areas,
    Islands,
    Tiles,
    Links,
    Obstacles,
    Graph,
    Flow,
    Octree,
    Agents,
    Findings,
    Faces,
    Samples,
    Barriers,
}

/// Each layer with its label, in the order of the enum, which indexes `Layers::shown`.
pub const NAMES: [(Layer, &str); 15] = [
    (Layer::Level, "Level"),
    (Layer::Polygons, "Polygons"),
    (Layer::Areas, "Areas"),
    (Layer::Islands, "Islands"),
    (Layer::Tiles, "Tiles"),
    (Layer::Links, "Links"),
    (Layer::Obstacles, "Obstacles"),
    (Layer::Graph, "Coarse graph"),
    (Layer::Flow, "Flow fields"),
    (Layer::Octree, "Octree"),
    (Layer::Agents, "Agents"),
    (Layer::Findings, "Check"),
    (Layer::Faces, "Bake 1: slopes"),
    (Layer::Samples, "Bake 2: samples"),
    (Layer::Barriers, "Bake 3: edges"),
];

#[derive(Clone, PartialEq)]
pub struct Layers {
    shown: [bool; NAMES.len()],
    pub agent_type: AgentType,
    /// Nothing above this height shows.
    pub ceiling: f32,
    /// The height at which the octree's free leaves show.
    pub slice: f32,
}

impl Layers {
    pub fn new() -> Self {
        let usual = [Layer::Level, Layer::Polygons, Layer::Areas, Layer::Links, Layer::Obstacles, Layer::Agents];
        let shown = NAMES.map(|(layer, _)| usual.contains(&layer));
        Self { shown, agent_type: AgentType::default(), ceiling: f32::INFINITY, slice: 2.0 }
    }

    pub fn shows(&self, layer: Layer) -> bool {
        self.shown[layer as usize]
    }

    pub fn switch(&mut self, layer: Layer) -> &mut bool {
        &mut self.shown[layer as usize]
    }

    pub fn level(&self, baked: &BakedLevel) -> Drawing {
        let mut drawing = Drawing::new(baked.ground.origin());
        let settings = baked.stage.world.mesh_for(self.agent_type).ok().and_then(|mesh| mesh.settings());
        match (&baked.stage.level, settings) {
            (Some(level), Some(settings)) if self.shows(Layer::Faces) => _ = drawing.add_faces(level, settings),
            // A mesh that stands in for a level is not drawn twice.
            _ if self.shows(Layer::Level) && baked.ground.surfaces().iter().any(Surface::is_solid) => {
                return baked.ground.clone();
            }
            _ => {}
        }
        drawing
    }

    pub fn world(&self, world: &World) -> Drawing {
        let mesh = world.mesh_for(self.agent_type).unwrap_or(world.mesh());
        let mut drawing = Drawing::new(mesh.origin());
        let colorings = [(Layer::Islands, Coloring::Islands), (Layer::Areas, Coloring::Areas)];
        if self.shows(Layer::Polygons) {
            drawing.add_mesh(mesh, colorings.iter().find(|by| self.shows(by.0)).map_or(Coloring::Plain, |by| by.1));
        }
        let insights = [
            (Layer::Tiles, Insight::Tiles),
            (Layer::Graph, Insight::Graph),
            (Layer::Samples, Insight::Samples),
            (Layer::Barriers, Insight::Barriers),
        ];
        for (_, insight) in insights.into_iter().filter(|insight| self.shows(insight.0)) {
            drawing.add_insight(mesh, insight);
        }
        if self.shows(Layer::Links) {
            drawing.add_links(world, self.agent_type);
        }
        if let Some(volume) = world.volume().filter(|_| self.shows(Layer::Octree)) {
            drawing.add_bounds(volume).add_cells(volume, self.slice);
        }
        drawing
    }

    pub fn flow(&self, crowd: &Crowd) -> Drawing {
        let mut drawing = Drawing::new(crowd.world().mesh().origin());
        if self.shows(Layer::Flow) {
            crowd.flow_fields().for_each(|field| _ = drawing.add_flow_field(&field));
        }
        drawing
    }

    /// Draws what may change at every tick: the obstacles, the agents and the findings.
    pub fn dynamic(&self, loaded: &LoadedScene, selected: Option<AgentId>) -> Drawing {
        let crowd = loaded.playback.simulation.crowd();
        let mut drawing = Drawing::new(crowd.world().mesh().origin());
        if self.shows(Layer::Obstacles) {
            drawing.add_obstacles(crowd.world(), |_| true);
        }
        if self.shows(Layer::Agents) {
            drawing.add_agents(crowd);
        }
        if let Some(agent) = selected {
            // An undo may have removed the selected agent.
            drawing.add_agent_details(crowd, agent).ok();
        }
        drawing.add_findings(&loaded.findings);
        drawing
    }
}
