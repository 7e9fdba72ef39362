//! A world without end that is generated tile by tile, and one agent who walks across it.
//!
//! The ground rolls gently. It is divided into square lots, on each of which stands a house, a wall or nothing.

use wayfare::{
    Affine3A, Agent, AgentId, AroundSettings, BakeSettings, Crowd, Error, EventKind, Level, Move, MoveResult, Quat,
    TriMesh, Vec2, Vec3, WantedTile, World,
};

/// The metres between the ground's vertices, and the side of a lot.
const SPACING: f32 = 4.0;
const LOT: f32 = 24.0;
/// The walker's speed, in metres a second.
const SPEED: f32 = 6.0;
/// The walk runs across the grid of tiles, which is the worst case for the tables that hold them.
const HEADING: Vec2 = Vec2::new(0.8, 0.6);

/// The height of the ground at a vertex, which is within a metre of zero. It uses no trigonometry, so that it is the
/// same on every machine.
fn height(x: i32, z: i32) -> f32 {
    let wave = |k: i32, period: i32| (k.rem_euclid(2 * period) - period).abs() as f32 / period as f32 - 0.5;
    wave(x + z / 3, 7) + wave(z - x / 5, 5)
}

/// The squares of a grid that a tile and its margin touch, as the first and the last along X and Z.
fn squares(tile: &WantedTile, size: f32) -> [[i32; 2]; 2] {
    [tile.min - tile.margin, tile.max + tile.margin].map(|corner| (corner / size).floor().to_array().map(|k| k as i32))
}

/// Generates the triangles near a tile.
pub fn triangles(tile: &WantedTile) -> Result<Level, Error> {
    let (mut level, [low, high]) = (Level::new(), squares(tile, SPACING));
    let heights =
        Vec::from_iter((low[1]..=high[1] + 1).flat_map(|z| (low[0]..=high[0] + 1).map(move |x| height(x, z))));
    let ground = TriMesh::heightmap(&heights, (high[0] - low[0] + 2) as usize, SPACING)?;
    level.add(&ground, Affine3A::from_translation(Vec3::new(low[0] as f32, 0.0, low[1] as f32) * SPACING))?;
    let [low, high] = squares(tile, LOT);
    for (x, z) in (low[1]..=high[1]).flat_map(|z| (low[0]..=high[0]).map(move |x| (x, z))) {
        let mut random = fastrand::Rng::with_seed(u64::from(x as u32) << 32 | u64::from(z as u32));
        let size = match random.u32(0..3) {
            0 => [4.0 + 4.0 * random.f32(), 10.0, 4.0 + 4.0 * random.f32()],
            1 => [6.0 + 8.0 * random.f32(), 8.0, 0.5],
            _ => continue,
        };
        // Everything keeps clear of its lot's corners, where walks start and end.
        let at = Vec3::new(x as f32 + 0.35 + 0.3 * random.f32(), 0.0, z as f32 + 0.35 + 0.3 * random.f32()) * LOT;
        let turn = Quat::from_xyzw(0.0, 2.0 * random.f32() - 1.0, 0.0, 1.0).normalize();
        level.add(&TriMesh::cuboid(size)?, Affine3A::from_rotation_translation(turn, at))?;
    }
    Ok(level)
}

/// One agent on its way to a far goal.
pub struct Walk {
    /// The crowd, which has only the walker.
    pub crowd: Crowd,
    /// The walker.
    pub walker: AgentId,
    /// Whether its move has succeeded.
    pub has_arrived: bool,
    ends: [Vec3; 2],
}

impl Walk {
    /// A walk of about this many metres, with the default settings and a radius of 50 m.
    pub fn standard(metres: f32) -> Result<Self, Error> {
        Self::new(metres, &BakeSettings::default(), AroundSettings::new(50.0))
    }

    /// A walk of about this many metres through the origin. The ground round its start is baked.
    pub fn new(metres: f32, agent: &BakeSettings, mut settings: AroundSettings) -> Result<Self, Error> {
        settings.supplied = true;
        let corner = (HEADING * metres / 2.0 / LOT).ceil() * LOT;
        let ends =
            [-corner, corner].map(|at| Vec3::new(at.x, height((at.x / SPACING) as i32, (at.y / SPACING) as i32), at.y));
        let mut crowd = Crowd::new(World::bake_around(&Level::new(), std::slice::from_ref(agent), settings)?);
        let walker = crowd.spawn(Agent::at(ends[0]).speed(SPEED))?;
        crowd.start_move(walker, Move::to(ends[1]))?;
        let mut walk = Self { crowd, walker, has_arrived: false, ends };
        walk.step(0.01).and_then(|()| walk.supply())?;
        let world = walk.crowd.world_mut();
        world.finish_baking().and_then(|()| world.publish())?;
        Ok(walk)
    }

    /// Does the game's part of a frame, which is to generate the tiles that are wanted and hand them in.
    pub fn supply(&mut self) -> Result<(), Error> {
        let world = self.crowd.world_mut();
        world.wanted_tiles().iter().try_for_each(|tile| world.supply_tile(tile.coord, &triangles(tile)?).map(drop))
    }

    /// Steps the crowd.
    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        self.crowd.step(dt)?;
        let is_success = |kind| matches!(kind, EventKind::MoveFinished { result: MoveResult::Success, .. });
        self.has_arrived |= self.crowd.events().iter().any(|event| is_success(event.kind));
        Ok(())
    }

    /// How much of the straight distance is behind the walker, from 0 to 1.
    pub fn share_done(&self) -> Result<f32, Error> {
        let [start, goal] = self.ends;
        Ok((1.0 - self.crowd.agent(self.walker)?.position().distance(goal) / start.distance(goal)).max(0.0))
    }

    /// Whether the walk has taken half as long again as a straight one would.
    pub fn is_overdue(&self) -> bool {
        self.crowd.time() > f64::from(1.5 * self.ends[0].distance(self.ends[1]) / SPEED)
    }
}
