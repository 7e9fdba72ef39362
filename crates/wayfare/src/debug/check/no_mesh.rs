//! Says why there is no mesh at a point.
//!
//! It finds the ground that the point stands for, and undoes the making of the mesh from the last stage to the first:
//! obstacles, dropped islands, the bounds, the faces in the point's column, and the barriers within a radius of it.

use glam::Vec3;

use super::faces::{Column, Face, Hit, instances};
use super::finding::{Finding, FindingKind, noun_with_name};
use super::unbaked::missing_tile;
use crate::bake::{BakeMetrics, HEIGHT_SLACK, TiledLevel, UNWALKABLE_DEPTH};
use crate::error::Error;
use crate::level::check_named_point;
use crate::limits::MAX_COORDINATE;
use crate::math::geometry::{closest_on_segment, from_xz, greater, lesser, to_xz};
use crate::math::triangle::closest_to_origin;
use crate::mesh::bake_settings::BakeSettings;
use crate::mesh::{Barrier, NavMesh};
use crate::world::{AgentType, World};

/// How far the mesh may be from the ground in height, in metres.
const HEIGHT_ERROR: f32 = 0.1;

/// A point that is this little under a face is on it, in metres.
const ON_FACE: f32 = 0.05;

/// The most by which the mesh's edge lies further than a radius from a barrier, in radii.
const EDGE_ERROR: f32 = 0.4;

/// Stairs may rise about this many times as fast as the steepest slope that is walked on.
const STAIR_STEEPNESS: f32 = 1.5;

/// At how many heights a barrier is compared with the faces near it, to find the one that makes it.
const PROBES: usize = 16;

impl World {
    /// Says why an agent type has no mesh at a point, and names the object that is the cause; `None` if it has mesh
    /// there. A point in the air stands for the ground under it, up to the agent's height.
    ///
    /// A world that was loaded or merged knows only of obstacles, islands, edges and bounds, until it is
    /// [given its level](Self::set_level). With edits that are not yet published this is [`Error::Unfinished`].
    ///
    /// ```
    /// # use wayfare::*;
    /// let mut level = Level::new();
    /// level.add(&TriMesh::cuboid([20.0, 2.0, 20.0])?, Affine3A::from_translation(-Vec3::Y))?;
    /// level.add(&TriMesh::cuboid([4.0, 0.2, 4.0])?.with_name("awning"), Affine3A::from_translation(Vec3::Y * 1.6))?;
    /// let world = World::bake(&level, &[BakeSettings::default()])?;
    /// let why = world.why_no_mesh(AgentType::default(), Vec3::ZERO)?.unwrap();
    /// assert_eq!((why.kind.name(), why.object.as_deref()), ("low_ceiling", Some("awning")));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn why_no_mesh(&self, agent_type: AgentType, point: impl Into<Vec3>) -> Result<Option<Finding>, Error> {
        let (point, mesh) = (check_named_point("point", point.into())?, self.mesh_for(agent_type)?);
        if self.has_edits() || self.is_publishing() {
            return Err(Error::Unfinished);
        }
        let agent = mesh
            .settings()
            .cloned()
            .unwrap_or_else(|| BakeSettings { tile_size: mesh.tile_size(), ..Default::default() });
        let (metrics, level) = (BakeMetrics::new(&agent), self.tiled_level().filter(|level| !level.agents.is_empty()));
        PointInquiry { world: self, agent_type, mesh, agent, metrics, level, point }.answer()
    }
}

/// The question about one point.
struct PointInquiry<'a> {
    world: &'a World,
    agent_type: AgentType,
    mesh: &'a NavMesh,
    agent: BakeSettings,
    metrics: BakeMetrics,
    level: Option<&'a TiledLevel>,
    point: Vec3,
}

impl<'a> PointInquiry<'a> {
    fn answer(&self) -> Result<Option<Finding>, Error> {
        if let Some((kind, state)) = missing_tile(self.mesh, self.point) {
            // Waiting for a tile beside the bounds would not help. The height of the ground is not known here.
            let beside =
                self.agent.bounds.and_then(|(min, max)| self.out_of_bounds(self.point.with_y(min.y.midpoint(max.y))));
            return Ok(beside.or_else(|| Some(self.finding(kind, format!("its tile is {state}")))));
        }
        let column = Column::new(self.faces_near(self.point), to_xz(self.point));
        let hit = self.ground_in(&column);
        let ground = self.point.with_y(hit.map_or_else(|| self.height_without_level(), |hit| hit.y));
        if [self.point, ground].into_iter().any(|at| has_mesh(self.mesh, at, self.tolerance())) {
            return Ok(None);
        }
        let found = (self.removed_ground(ground, hit)?)
            .or_else(|| self.out_of_bounds(ground))
            .or_else(|| self.fault_in_column(&column, hit))
            .or_else(|| self.near_barrier(ground).filter(|_| hit.is_some() || self.level.is_none()));
        Ok(Some(found.unwrap_or_else(|| self.no_footing(&column, hit))))
    }

    fn finding(&self, kind: FindingKind, cause: String) -> Finding {
        Finding::new(kind, self.mesh.origin(), self.point, |at| format!("there is no mesh at {at}: {cause}"))
    }

    /// Mesh counts as being at a point if it is this near in height, in metres.
    fn tolerance(&self) -> f32 {
        greater(self.metrics.climb, lesser(HEIGHT_ERROR, self.agent.height / 2.0))
    }

    fn faces_near(&self, point: Vec3) -> impl Iterator<Item = Face<'a>> + use<'a> {
        let coord = self.mesh.coord_at(point);
        if self.world.around_settings().is_none() {
            return Vec::from_iter(self.level.into_iter().flat_map(|level| Face::near(level, coord))).into_iter();
        }
        // Such a world does not sort its level into tiles.
        let rect = coord.rect(self.mesh.tile_size()).grown(self.metrics.reach());
        let supplied = self.world.supplied_meshes(coord).iter().map(|instance| (None, &**instance));
        let column = (from_xz(rect.min, -MAX_COORDINATE), from_xz(rect.max, MAX_COORDINATE));
        Face::in_box(self.level.into_iter().flat_map(instances).chain(supplied), column).into_iter()
    }

    /// The face that the point stands for: the first one under it, or whatever lies on that within a step.
    fn ground_in(&self, column: &Column<'a>) -> Option<Hit<'a>> {
        let (y, climb) = (self.point.y, self.metrics.climb);
        let under = column.between(y - self.agent.height, y + ON_FACE).next();
        let first = under.or_else(|| column.between(y, y + climb).next_back())?;
        column.between(first.y - ON_FACE, first.y + climb).find(|hit| hit.is_up).or(Some(first))
    }

    /// The height of the nearest ground under the point that a tile knows of, in a world that lacks its level.
    fn height_without_level(&self) -> f32 {
        let (half, coord) = (self.agent.height / 2.0, self.mesh.coord_at(self.point));
        let stages = self.world.tile_stages(self.agent_type, coord).ok().flatten().filter(|_| self.level.is_none());
        let found = stages.and_then(|stages| stages.baked.polygon_at(self.point - Vec3::Y * half, half));
        found.map_or(self.point.y, |(_, y)| y)
    }

    /// Explains ground that was baked, and then taken away by an obstacle or dropped with its island.
    fn removed_ground(&self, ground: Vec3, hit: Option<Hit>) -> Result<Option<Finding>, Error> {
        let Some(stages) = self.world.tile_stages(self.agent_type, self.mesh.coord_at(ground))? else {
            return Ok(None);
        };
        let [uncut, large, baked] = [stages.uncut, stages.large_islands, stages.baked]
            .map(|tile| tile.polygon_at(ground, self.tolerance()).is_some());
        let what = hit.map_or("the ground".into(), |hit| hit.face.called("the ground"));
        let (kind, cause) = match (uncut, large, baked) {
            (true, ..) => return Ok(self.obstacle(ground)),
            (_, true, _) => (FindingKind::NotKept, format!("{what} cannot be reached from the points to keep from")),
            (_, _, true) => {
                let least = self.agent.min_island_area;
                (
                    FindingKind::SmallIsland,
                    format!("its island on {what} is smaller than {least:.2} m², and was dropped"),
                )
            }
            _ => return Ok(None),
        };
        let finding = self.finding(kind, cause);
        Ok(Some(hit.map_or(finding.clone(), |hit| hit.face.blamed_for(finding))))
    }

    fn obstacle(&self, ground: Vec3) -> Option<Finding> {
        let id = self.world.carving_obstacle_near(self.agent_type, ground)?;
        let name = &self.world.obstacle(id).ok()?.name;
        let cause = format!("{} is carved out of it", noun_with_name("obstacle", name));
        Some(Finding {
            object: (!name.is_empty()).then(|| name.clone()),
            ..self.finding(FindingKind::Obstacle(id), cause)
        })
    }

    fn out_of_bounds(&self, ground: Vec3) -> Option<Finding> {
        let (min, max) = self.agent.bounds?;
        // On a slope, the cut at the top or the bottom of the box may come a little early.
        let is_cut_early = ground.y - min.y < HEIGHT_ERROR || max.y - ground.y < HEIGHT_ERROR;
        let slack = Vec3::Y * HEIGHT_SLACK;
        let is_inside = ground.cmpge(min - slack).all() && ground.cmple(max + slack).all();
        let is_on_slope = || {
            let column = Column::new(self.faces_near(ground), to_xz(ground));
            let face = self
                .ground_in(&column)
                .map(|hit| hit.face)
                .filter(|face| face.looks(Vec3::Y, self.metrics.min_normal_y));
            face.is_some_and(|face| {
                face.bounds().0.y < min.y - HEIGHT_SLACK || face.bounds().1.y > max.y + HEIGHT_SLACK
            })
        };
        (!is_inside || (is_cut_early && is_on_slope()))
            .then(|| self.finding(FindingKind::OutOfBounds, "it is outside the bounds of the bake".into()))
    }

    /// Explains what is wrong with the ground itself, or with what is straight above it.
    fn fault_in_column(&self, column: &Column, hit: Option<Hit>) -> Option<Finding> {
        let BakeMetrics { climb, height, min_normal_y, .. } = self.metrics;
        let y = hit.map_or(self.point.y, |hit| hit.y);
        let blame = |face: Face, kind, cause| Some(face.blamed_for(self.finding(kind, cause)));
        if let Some(Hit { face, .. }) = column.solid_over(y, climb) {
            return blame(face, FindingKind::InsideSolid, format!("it is inside {}", face.called("a solid")));
        }
        let Hit { face: ground, is_up, .. } = hit?;
        let what = ground.called("the ground");
        let mut level_with = column.between(y - UNWALKABLE_DEPTH, y);
        if let Some(Hit { face, .. }) = level_with.find(|hit| hit.is_up && hit.face.is_unwalkable()) {
            return blame(face, FindingKind::Unwalkable, format!("{} is marked unwalkable", face.called("the ground")));
        }
        if !is_up {
            return blame(ground, FindingKind::FacingDown, format!("{what} faces down, so it counts as a ceiling"));
        }
        if let Some(Hit { face, y: top, .. }) =
            column.between(y, y + height).rfind(|hit| hit.is_up || hit.y > y + climb)
        {
            let (height, needed, what) = (top - y, self.agent.height, face.called("the ceiling"));
            let cause = format!("{what} is {height:.2} m above the ground; this agent needs {needed:.2}");
            return blame(face, FindingKind::LowCeiling { height }, cause);
        }
        if ground.looks(Vec3::Y, min_normal_y) {
            return None;
        }
        let normal = ground.area_vector();
        let (degrees, most) = (libm::atan2f(to_xz(normal).length(), normal.y).to_degrees(), self.agent.slope);
        let cause = format!("{what} slopes by {degrees:.1} degrees; this agent walks on up to {most}");
        blame(ground, FindingKind::TooSteep { degrees }, cause)
    }

    /// Explains ground that was eroded from a wall or a ledge.
    fn near_barrier(&self, ground: Vec3) -> Option<Finding> {
        let (at, is_wall) = self.nearest_barrier(ground)?;
        let (distance, radius, face) =
            (to_xz(at - ground).length(), self.agent.radius, self.face_at_barrier(at, is_wall));
        let name = face.and_then(|face| face.name());
        let (kind, what) = match is_wall {
            true => (FindingKind::NearWall { distance }, name.map_or("a wall".into(), |name| format!("{name:?}"))),
            false => (
                FindingKind::NearLedge { distance },
                name.map_or("a ledge".into(), |name| format!("the edge of {name:?}")),
            ),
        };
        let about = if distance < radius { "" } else { "about " };
        let finding =
            self.finding(kind, format!("it is {distance:.2} m from {what}; this agent keeps {about}{radius:.2} away"));
        Some(face.map_or(finding.clone(), |face| face.blamed_for(finding)))
    }

    /// The nearest point of a barrier that can have eroded this ground, and whether the barrier is a wall.
    fn nearest_barrier(&self, ground: Vec3) -> Option<(Vec3, bool)> {
        let tiles = self.mesh.coord_at(ground).around().filter_map(|coord| self.mesh.0.linked_tiles.at(coord));
        let nearest_point = |&Barrier { ends: [a, b], solid }: &Barrier| {
            let at = closest_on_segment(to_xz(ground), to_xz(a), to_xz(b));
            let share = at.distance(to_xz(a)) / greater(to_xz(b - a).length(), 1e-6);
            (from_xz(at, a.y + (b.y - a.y) * lesser(share, 1.0)), solid)
        };
        let distance = |at: Vec3| to_xz(at - ground).length();
        // Only beside the mesh can its edge's error be the cause. The top of a thin wall has no barriers of its own, and
        // must not borrow those of other ground.
        let error = EDGE_ERROR * self.agent.radius;
        let reach = self.agent.radius + self.mesh.0.locate(ground, error, |_, _, _| true).map_or(0.0, |_| error);
        let is_near = |&(at, _): &(Vec3, bool)| {
            let rise = self.metrics.climb + distance(at) * STAIR_STEEPNESS * self.metrics.gradient;
            distance(at) <= reach && (at.y - ground.y).abs() <= lesser(rise, self.metrics.storey_gap)
        };
        let points = tiles.flat_map(|(_, linked)| &linked.tile().geometry.barriers).map(nearest_point);
        points.filter(is_near).min_by(|a, b| a.0.distance_squared(ground).total_cmp(&b.0.distance_squared(ground)))
    }

    /// The face that makes a barrier: for a wall, the nearest that is in the way of the body, and else the nearest floor.
    fn face_at_barrier(&self, at: Vec3, is_wall: bool) -> Option<Face<'a>> {
        let BakeMetrics { climb, height, radius, .. } = self.metrics;
        let (min, max) = (at - Vec3::new(radius, climb, radius), at + Vec3::new(radius, height, radius));
        let gap = |face: &Face, rise: f32| {
            closest_to_origin(face.corners().map(|corner| corner - at - Vec3::Y * rise)).length()
        };
        let rank = |face: Face<'a>| {
            let heights = (0..PROBES).map(|k| climb + (height - climb) * (k as f32 + 0.5) / PROBES as f32);
            let distance = match is_wall {
                false if face.area_vector().y > 0.0 => gap(&face, 0.0),
                true if face.is_unwalkable() => heights.map(|rise| gap(&face, rise)).fold(gap(&face, 0.0), lesser),
                true if face.bounds().1.y > at.y + climb => heights.map(|rise| gap(&face, rise)).fold(f32::MAX, lesser),
                // Steps that add up to a wall are each too low to be in the way.
                _ => radius + gap(&face, climb),
            };
            (face, distance)
        };
        let near =
            self.faces_near(at).filter(|face| face.bounds().0.cmple(max).all() && face.bounds().1.cmpge(min).all());
        near.map(rank).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(face, _)| face)
    }

    /// Explains a point that has no ground, or too little of it for the bake to have traced its edge.
    fn no_footing(&self, column: &Column, hit: Option<Hit>) -> Finding {
        if let Some(Hit { face, .. }) = hit {
            let cause = format!("{} is too narrow there for this agent to stand on", face.called("the ground"));
            return face.blamed_for(self.finding(FindingKind::NarrowGround, cause));
        }
        let cause = match column.between(f32::NEG_INFINITY, self.point.y).next() {
            _ if self.level.is_none() => "nothing was walkable there; only the level can tell why".into(),
            Some(below) => {
                format!("it is in the air, {:.2} m above {}", self.point.y - below.y, below.face.called("the ground"))
            }
            None => "the level has nothing under it".into(),
        };
        self.finding(FindingKind::NothingThere, cause)
    }
}

/// Whether a mesh has a polygon straight above or below a point, within `tolerance` metres.
pub fn has_mesh(mesh: &NavMesh, point: Vec3, tolerance: f32) -> bool {
    let linked = mesh.0.linked_tiles.at(mesh.coord_at(point));
    linked.is_some_and(|(_, linked)| linked.tile().polygon_at(point, tolerance).is_some())
}
