//! Draws the mesh, the items and the agents with Bevy's gizmos.

use bevy_app::prelude::*;
use bevy_color::{Alpha, Color};
use bevy_ecs::prelude::*;
use bevy_gizmos::AppGizmoBuilder;
use bevy_gizmos::prelude::*;
use bevy_reflect::Reflect;
use wayfare::{AgentType, Coloring, Drawing, Vec3};

use crate::navigation::Navigation;

/// How far lines are raised, in metres, so that they do not flicker in the ground.
const LIFT: Vec3 = Vec3::new(0.0, 0.03, 0.0);

/// Draws the mesh, the items and the agents. It needs Bevy's `GizmoPlugin`, which is among the default ones.
#[derive(Debug, Default)]
pub struct WayfareGizmoPlugin;

/// What is drawn. Change it through `GizmoConfigStore`.
#[derive(Reflect, GizmoConfigGroup, Clone, Debug)]
#[non_exhaustive]
pub struct NavGizmos {
    /// The polygons. Default: on.
    pub mesh: bool,
    /// Obstacles, doors, areas, links and the box of the volume. Default: on.
    pub items: bool,
    /// The agents. Default: on.
    pub agents: bool,
    /// The number of the agent type whose mesh is drawn. Default: 0.
    pub agent_type: usize,
}

impl Default for NavGizmos {
    fn default() -> Self {
        Self { mesh: true, items: true, agents: true, agent_type: 0 }
    }
}

impl Plugin for WayfareGizmoPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<NavGizmos>().add_systems(Update, draw);
    }
}

/// The mesh's drawing, with the generation, version and agent type that it was made for.
type CachedDrawing = ((u64, u64, usize), Drawing);

fn draw(navigation: Res<Navigation>, mut gizmos: Gizmos<NavGizmos>, mut cache: Local<CachedDrawing>) {
    let (shown, Some(crowd)) = (gizmos.config_ext.clone(), navigation.crowd()) else { return };
    let (world, agent) = (crowd.world(), AgentType::from_index(shown.agent_type).unwrap_or_default());
    let (Ok(mesh), true) = (world.mesh_for(agent), gizmos.config.enabled) else { return };
    let (stamp, mut rest) = ((navigation.generation, world.version(), shown.agent_type), Drawing::default());
    if shown.mesh && cache.0 != stamp {
        *cache = (stamp, Drawing::default());
        cache.1.add_mesh(mesh, Coloring::Areas);
    }
    if shown.items {
        rest.add_items(world, agent);
        world.volume().into_iter().for_each(|volume| _ = rest.add_bounds(volume));
    }
    if shown.agents {
        rest.add_agents(crowd);
    }
    let drawings = [Some(&cache.1).filter(|_| shown.mesh), Some(&rest)];
    for lines in drawings.into_iter().flatten().flat_map(Drawing::lines) {
        let color = Color::srgb_u8(lines.color[0], lines.color[1], lines.color[2]).with_alpha(lines.pen.opacity());
        lines.segments.iter().for_each(|&[from, to]| gizmos.line(from + LIFT, to + LIFT, color));
    }
    // Gizmos have no faces, so those of agents and obstacles are shown by their edges.
    for surface in rest.surfaces() {
        let color = Color::srgb_u8(surface.color[0], surface.color[1], surface.color[2]);
        surface.triangles.iter().for_each(|&[a, b, c]| gizmos.linestrip([a, b, c, a], color));
    }
}
