//! The agents, as flat arrays with one index.

use super::body::Body;
use super::ground::Ground;
use super::mind::Mind;
use super::sky::Sky;
use super::space::Space;
use super::walk::Walk;
use crate::avoidance::{NearLists, Touches};
use crate::crowd::api::{Agent, AgentId, AgentState};
use crate::error::Error;
use crate::flight::volume::Volume;
use crate::math::geometry::greater;
use crate::mesh::NavMesh;
use crate::mesh::filter::Filter;

#[derive(Clone, Debug, Default)]
pub struct Agents {
    /// By agent type: the version that the agents' places are on.
    pub meshes: Vec<NavMesh>,
    pub volume: Option<Volume>,
    /// How many steps have begun, and the seconds of the last.
    pub tick: u64,
    pub dt: f32,
    pub specs: Vec<Agent>,
    pub bodies: Vec<Body>,
    pub walks: Vec<Walk>,
    pub minds: Vec<Mind>,
    /// The indices of despawned agents.
    pub free: Vec<u32>,
    /// As of each agent's last choice of velocity.
    pub touches: Vec<Touches>,
    /// The neighbours of walkers, and of fliers, as of the last search for them.
    pub near: [NearLists; 2],
    /// By agent: it stands with nothing near that moves, so it costs nothing until neighbours are next sought.
    pub is_asleep: Vec<bool>,
    /// Somebody has been added, changed or put elsewhere since neighbours were last sought.
    pub has_news: bool,
    /// As of the last news.
    pub census: Census,
}

/// What there is among all agents.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// The largest radius of a walker, and of a flier.
    pub widest: [f32; 2],
    /// The highest number.
    pub lowest_priority: u8,
    pub has_walkers: bool,
    pub has_fliers: bool,
}

impl Census {
    pub fn of(agents: &[Agent]) -> Self {
        agents.iter().fold(Self::default(), |all, agent| Self {
            widest: [0, 1]
                .map(|k| greater(all.widest[k], if k == usize::from(agent.fly) { agent.radius } else { 0.0 })),
            lowest_priority: all.lowest_priority.max(agent.priority),
            has_walkers: all.has_walkers || !agent.fly,
            has_fliers: all.has_fliers || agent.fly,
        })
    }
}

/// An agent seeks its neighbours, and chooses its velocity among them, at least once in this many seconds.
const CHOICE_SECONDS: f32 = 0.101;

/// How many ticks that is. Agents take turns over them.
fn choice_ticks(dt: f32) -> u32 {
    ((CHOICE_SECONDS / dt) as u32).max(1)
}

/// What no parallel phase of a tick changes.
#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub meshes: &'a [NavMesh],
    pub volume: Option<&'a Volume>,
    pub tick: u64,
    pub dt: f32,
    pub specs: &'a [Agent],
    pub walks: &'a [Walk],
    pub census: &'a Census,
    /// How many ticks pass between an agent's choices, and which of them this is.
    pub period: u32,
    pub phase: u32,
    /// How many such periods have passed.
    pub round: u32,
}

/// What the parallel phases change, each only of its own agent.
pub struct Parts<'a> {
    pub bodies: &'a mut [Body],
    pub minds: &'a mut [Mind],
    pub touches: &'a mut [Touches],
    pub near: &'a mut [NearLists; 2],
    pub is_asleep: &'a mut [bool],
}

impl<'a> Cast<'a> {
    /// The seconds between an agent's choices.
    #[inline]
    pub fn interval(&self) -> f32 {
        self.period as f32 * self.dt
    }

    /// Whether an agent chooses in this tick. Eight in a row do so together, which a processor predicts well.
    #[inline]
    pub fn is_turn_of(&self, index: usize) -> bool {
        index as u32 / 8 % self.period == self.phase
    }

    /// Whether an agent does now what it does at one choice in `rounds`.
    #[inline]
    pub fn is_round_of(&self, index: usize, rounds: u32) -> bool {
        self.round.wrapping_add(index as u32 / 32).is_multiple_of(rounds)
    }

    #[inline]
    pub fn space(&self, index: usize, body: &Body) -> Space<'a> {
        match self.specs[index].fly {
            true => self.sky(index).map_or(Space::Void, Space::Sky),
            false => Space::Ground(self.ground(index, body)),
        }
    }

    #[inline]
    pub fn sky(&self, index: usize) -> Option<Sky<'a>> {
        Sky::new(self.volume, &self.specs[index])
    }

    /// As [`firm_ground`](Self::firm_ground), for a flier.
    #[inline]
    pub fn firm_sky(&self, index: usize, body: &Body) -> Option<Sky<'a>> {
        let (sky, agent) = (self.sky(index)?, &self.specs[index]);
        if !agent.wait_at_doors || sky.tree().access.keys == 0 {
            return Some(sky);
        }
        let keyless = Sky { volume: self.volume?.filtered(&Filter { keys: 0, ..agent.filter.clone() }), ..sky };
        Some(if keyless.at(body.position).is_some() { keyless } else { sky })
    }

    /// The ground that an agent steers on, which leaves out what is much dearer than its route.
    #[inline(always)]
    pub fn ground(&self, index: usize, body: &Body) -> Ground<'a> {
        let (mesh, filter) = (&self.meshes[body.kind.index()], &self.specs[index].filter);
        match body.dearest {
            Some(dearest) => Ground::up_to(mesh, filter, dearest, body.place.key),
            None => Ground::new(mesh, filter),
        }
    }

    /// The ground that an agent's steps keep to. To one that waits at doors, a shut door is a wall however others push.
    #[inline(always)]
    pub fn firm_ground(&self, index: usize, body: &Body) -> Ground<'a> {
        let ground = self.ground(index, body);
        if self.specs[index].wait_at_doors { ground.without_keys(body.place.key) } else { ground }
    }

    #[inline(always)]
    pub fn whole_ground(&self, index: usize, body: &Body) -> Ground<'a> {
        Ground::new(&self.meshes[body.kind.index()], &self.specs[index].filter)
    }
}

impl Agents {
    pub fn split(&mut self) -> (Cast<'_>, Parts<'_>) {
        let Self { meshes, volume, tick, dt, specs, walks, bodies, minds, touches, near, is_asleep, census, .. } = self;
        let (volume, period) = (volume.as_ref(), choice_ticks(*dt));
        let (round, phase) = ((*tick / u64::from(period)) as u32, (*tick % u64::from(period)) as u32);
        let cast = Cast { meshes, volume, tick: *tick, dt: *dt, specs, walks, census, period, phase, round };
        (cast, Parts { bodies, minds, touches, near, is_asleep })
    }

    /// Has neighbours sought in the next tick, and those who sleep looked at again.
    pub fn disturb(&mut self) {
        self.has_news = true;
    }

    /// Doubling would leave up to half of a large crowd's memory unused.
    pub fn push(&mut self, agent: Agent, body: Body, walk: Walk, mind: Mind) {
        fn push<T>(items: &mut Vec<T>, item: T) {
            if items.len() == items.capacity() {
                items.reserve_exact(items.len() / 64 + 16);
            }
            items.push(item);
        }
        push(&mut self.specs, agent);
        push(&mut self.bodies, body);
        push(&mut self.walks, walk);
        push(&mut self.minds, mind);
        push(&mut self.touches, Touches::default());
        push(&mut self.is_asleep, false);
        self.disturb();
    }

    /// As `clone_from`, keeping its memory.
    pub fn copy(&mut self, other: &Self) {
        let Self {
            meshes,
            volume,
            tick,
            dt,
            specs,
            bodies,
            walks,
            minds,
            free,
            touches,
            near,
            is_asleep,
            has_news,
            census,
        } = other;
        (self.has_news, self.census) = (*has_news, *census);
        self.touches.clone_from(touches);
        self.near.iter_mut().zip(near).for_each(|(own, other)| own.copy(other));
        self.is_asleep.clone_from(is_asleep);
        (self.volume, self.tick, self.dt) = (volume.clone(), *tick, *dt);
        self.meshes.clone_from(meshes);
        self.specs.clone_from(specs);
        self.bodies.clone_from(bodies);
        self.minds.clone_from(minds);
        self.free.clone_from(free);
        self.walks.resize(walks.len(), Walk::default());
        self.walks.iter_mut().zip(walks).for_each(|(walk, other)| walk.copy(other));
    }

    /// As [`Cast::is_turn_of`].
    pub fn is_turn_of(&self, index: usize) -> bool {
        let period = u64::from(choice_ticks(self.dt));
        index as u64 / 8 % period == self.tick % period
    }

    /// Whether an agent stands, and makes way for nobody.
    pub fn is_firm(&self, index: usize) -> bool {
        let body = &self.bodies[index];
        let is_standing = body.state == AgentState::OnMesh && body.velocity.length_squared() < 0.01;
        is_standing && (body.is_stopped || self.specs[index].never_yields())
    }

    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    pub fn id(&self, index: usize) -> AgentId {
        AgentId { index: index as u32, generation: self.minds[index].generation }
    }

    pub fn index(&self, id: AgentId) -> Result<usize, Error> {
        let mind = self.minds.get(id.index()).filter(|mind| mind.is_alive && mind.generation == id.generation);
        mind.map(|_| id.index()).ok_or(Error::StaleId)
    }

    pub fn mesh(&self, index: usize) -> &NavMesh {
        &self.meshes[self.bodies[index].kind.index()]
    }

    #[inline]
    pub fn space(&self, index: usize) -> Space<'_> {
        Space::new(&self.specs[index], self.mesh(index), self.volume.as_ref())
    }

    #[inline]
    pub fn ground(&self, index: usize) -> Ground<'_> {
        Ground::new(self.mesh(index), &self.specs[index].filter)
    }
}
