//! Finds ground that a bake has probably lost because its input can be read in two ways.
//!
//! A face that looks down is nearly always a ceiling, so none is reported for that alone. It must also lie where a
//! floor would: level with a ledge of the mesh, over nothing at all, or on top of an empty shell that faces inward.
//! Each suspect is then confirmed by looking along a few columns of the level.

use std::collections::BTreeMap;

use glam::Vec3;

use super::faces::{Column, Face, instances};
use super::finding::{Finding, FindingKind};
use super::no_mesh::has_mesh;
use crate::bake::{BakeMetrics, SolidKind, TiledLevel, looks_z_up};
use crate::error::Error;
use crate::level::GeometryId;
use crate::math::bvh::Bvh;
use crate::math::geometry::{ceil, from_xz, to_xz};
use crate::math::triangle::segment_hit;
use crate::mesh::{Barrier, NavMesh, Tile};
use crate::world::{AgentType, World};

/// How many columns are looked along for each rule, in a tile or in the whole level. It bounds the time taken.
const MAX_COLUMNS: usize = 64;

/// A ledge is probed at points this many radii apart.
const PROBE_SPACING: f32 = 4.0;

/// At most this many shells that face inward are looked at.
const MAX_SHELLS: usize = 1024;

/// The findings so far, by object. Each object is reported once.
type Suspects<'a> = BTreeMap<(Option<GeometryId>, Option<&'a str>), Finding>;

impl World {
    /// Lists the pieces of the level whose ground an agent type has probably lost by mistake: floors that face down,
    /// blocks that are inside out, and a sky that counts as a solid. It also says if the level seems to have Z up.
    /// Ordinary ceilings and rooms are not listed.
    ///
    /// It is much quicker than a bake, so call it after each. A world that lacks its level finds nothing. With edits
    /// that are not yet published this is [`Error::Unfinished`].
    pub fn lost_ground(&self, agent_type: AgentType) -> Result<Vec<Finding>, Error> {
        let mesh = self.mesh_for(agent_type)?;
        if self.has_edits() || self.is_publishing() {
            return Err(Error::Unfinished);
        }
        let (Some(level), Some(agent)) = (self.tiled_level(), mesh.settings()) else { return Ok(Vec::new()) };
        let search = GroundSearch { level, mesh, metrics: BakeMetrics::new(agent) };
        if looks_z_up(search.faces().map(|face| face.corners())) {
            let middle = mesh.bounds().map_or(Vec3::ZERO, |(min, max)| min.midpoint(max));
            let message = |_: &str| "the level seems to have Z up, since it is flat along Z and faces that way".into();
            return Ok(vec![Finding::new(FindingKind::ZUp, mesh.origin(), middle, message)]);
        }
        // Where tiles are baked around agents, a lack of mesh is no sign of a mistake.
        if mesh.0.baked.is_some() {
            return Ok(Vec::new());
        }
        let mut suspects = Suspects::new();
        search.find_solid_sky(&mut suspects);
        search.find_inside_out(&mut suspects);
        mesh.0.linked_tiles.iter().for_each(|(_, linked)| search.find_at_ledges(linked.tile(), &mut suspects));
        search.find_over_nothing(&mut suspects);
        Ok(suspects.into_values().collect())
    }
}

struct GroundSearch<'a> {
    level: &'a TiledLevel,
    mesh: &'a NavMesh,
    metrics: BakeMetrics,
}

impl<'a> GroundSearch<'a> {
    fn faces(&self) -> impl Iterator<Item = Face<'a>> + Clone + use<'a> {
        instances(self.level).flat_map(|(id, instance)| Face::all_of(id, instance))
    }

    fn faces_near(&self, point: Vec3) -> impl Iterator<Item = Face<'a>> + use<'a> {
        Face::near(self.level, self.mesh.coord_at(point))
    }

    fn column(&self, point: Vec3) -> Column<'a> {
        Column::new(self.faces_near(point), to_xz(point))
    }

    fn report(&self, suspects: &mut Suspects<'a>, face: Face<'a>, kind: FindingKind, at: Vec3) {
        let what = face.called("a piece");
        let message = |at: &str| match kind {
            FindingKind::InsideOut => format!("{what} at {at} is inside out, so its top has no mesh"),
            FindingKind::SolidSky => {
                format!("{what} counts as a solid, so the level inside it has no mesh, as at {at}")
            }
            _ => format!("{what} at {at} lies like a floor but faces down, so it has no mesh"),
        };
        let finding = || face.blamed_for(Finding::new(kind, self.mesh.origin(), at, message));
        suspects.entry((face.id, face.name())).or_insert_with(finding);
    }

    /// Whether a face would be a floor if it were turned over, and belongs to no solid and no sky.
    fn is_reversed_floor(&self, face: &Face) -> bool {
        face.solid() == SolidKind::None
            && face.looks(Vec3::NEG_Y, self.metrics.min_normal_y)
            && !face.is_unwalkable()
            && !face.instance.is_in_skybox(face.triangle)
    }

    /// Whether a floor at this point would get mesh that is not there now.
    fn would_gain_mesh(&self, column: &Column, at: Vec3) -> bool {
        let BakeMetrics { climb, height, bounds, .. } = self.metrics;
        bounds.is_none_or(|(min, max)| at.cmpge(min).all() && at.cmple(max).all())
            && column.between(at.y - climb, at.y + height).all(|hit| !hit.is_up && hit.y <= at.y + climb)
            && column.solid_over(at.y, climb).is_none()
    }

    /// Finds reversed floors that go on where the mesh's ground ends at a ledge.
    fn find_at_ledges(&self, tile: &Tile, suspects: &mut Suspects<'a>) {
        let ledges = || tile.geometry.barriers.iter().filter(|barrier| !barrier.solid);
        let faces = ledges().take(1).flat_map(|_| Face::near(self.level, tile.coord));
        let reversed = Vec::from_iter(faces.filter(|face| self.is_reversed_floor(face)));
        if reversed.is_empty() {
            return;
        }
        let (bvh, step) = (Bvh::new(&Vec::from_iter(reversed.iter().map(Face::bounds))), Vec3::Y * self.metrics.climb);
        let mut columns = 0;
        for (edge, outward) in ledges().flat_map(|ledge| self.probes(ledge)) {
            let (beyond, mut found) = (edge + outward * (2.0 * self.metrics.padding + self.metrics.foothold), None);
            bvh.in_box((beyond - step, beyond + step), |k| {
                let hit = reversed[k].hit(to_xz(beyond)).filter(|hit| (hit.y - edge.y).abs() <= step.y);
                found = found.or(hit.filter(|hit| !suspects.contains_key(&(hit.face.id, hit.face.name()))));
            });
            let inside = edge - outward * 1.2 * self.metrics.radius;
            let Some(hit) = found.filter(|_| has_mesh(self.mesh, inside, self.metrics.storey_gap)) else { continue };
            let (at, column) = (beyond.with_y(hit.y), self.column(beyond));
            if self.would_gain_mesh(&column, at) && !self.is_ceiling(&column, at, edge - outward * self.metrics.radius)
            {
                self.report(suspects, hit.face, FindingKind::FlippedFloor, at);
            }
            columns += 1;
            if columns == MAX_COLUMNS {
                return;
            }
        }
    }

    /// Points along a ledge, each with both level directions across it.
    fn probes(&self, &Barrier { ends: [a, b], .. }: &Barrier) -> impl Iterator<Item = (Vec3, Vec3)> + use<> {
        let count = ceil(a.distance(b) / (PROBE_SPACING * self.metrics.radius));
        let across = from_xz(to_xz(b - a).perp().normalize_or_zero(), 0.0);
        let points = (0..count).map(move |k| a + (b - a) * ((k as f32 + 0.5) / count as f32));
        points.flat_map(move |at| [(at, across), (at, -across)])
    }

    /// Whether the face at a point closes a room: it has a floor under it, and a wall hangs from its edge on the way to
    /// `beside`.
    fn is_ceiling(&self, column: &Column, at: Vec3, beside: Vec3) -> bool {
        let under = at.y - self.metrics.storey_gap;
        let has_floor = column.between(f32::NEG_INFINITY, at.y - self.metrics.climb).any(|hit| hit.is_up);
        let crosses = |y: f32| {
            self.faces_near(at).any(|face| segment_hit(face.corners(), [at.with_y(y), beside.with_y(y)]).is_some())
        };
        has_floor && (crosses(under) || crosses(at.y - self.metrics.climb))
    }

    /// Finds the objects whose reversed floors are mostly ceilings over nothing, and are not the underside of anything.
    fn find_over_nothing(&self, suspects: &mut Suspects<'a>) {
        let reversed = self.faces().filter(|face| self.is_reversed_floor(face));
        let (samples, share) = spread_over(reversed);
        let mut objects = BTreeMap::<_, (Vec<Face>, usize)>::new();
        for face in samples {
            let (at, column) = (face.middle(), self.column(face.middle()));
            let is_underside = column.between(at.y, f32::INFINITY).next_back().is_some_and(|hit| hit.is_up);
            let is_lowest = column.hits.last().is_some_and(|hit| hit.y >= at.y - self.metrics.climb);
            let (lost, count) = objects.entry((face.id, face.name())).or_default();
            lost.extend((is_lowest && !is_underside && self.would_gain_mesh(&column, at)).then_some(face));
            *count += 1;
        }
        let least = 16.0 * self.metrics.radius * self.metrics.radius;
        for (lost, count) in objects.into_values() {
            if 2 * lost.len() > count && lost.len() as f32 * share >= least {
                self.report(suspects, lost[0], FindingKind::FlippedFloor, lost[0].middle());
            }
        }
    }

    /// Finds closed shells that face inward, have room on top, and are too low or too empty to be rooms.
    fn find_inside_out(&self, suspects: &mut Suspects<'a>) {
        let shells = instances(self.level).flat_map(|(id, instance)| {
            instance.inward_shells().iter().map(move |shell| (Face { id, instance, triangle: shell.top }, shell))
        });
        let is_wide = |(min, max): (Vec3, Vec3)| to_xz(max - min).min_element() > 3.0 * self.metrics.radius;
        for (top, shell) in
            shells.filter(|(top, shell)| is_wide(shell.bounds) && self.is_reversed_floor(top)).take(MAX_SHELLS)
        {
            let ((min, max), at) = (shell.bounds, top.middle());
            let is_furnished = || {
                let (min, max) = (min + Vec3::new(0.01, -0.01, 0.01), max - 0.01);
                let mut others = self.faces_near(min.midpoint(max)).chain(self.faces_near(at));
                others.any(|face| face.bounds().0.cmpge(min).all() && face.bounds().1.cmple(max).all())
            };
            // A shell that spans the whole mesh is the room in which the game takes place.
            let holds_all = self
                .mesh
                .bounds()
                .is_some_and(|(low, high)| to_xz(low).cmpge(to_xz(min)).all() && to_xz(high).cmple(to_xz(max)).all());
            let is_room = max.y - min.y >= self.metrics.height && (holds_all || is_furnished());
            if !is_room && self.would_gain_mesh(&self.column(at), at) {
                self.report(suspects, top, FindingKind::InsideOut, at);
            }
        }
    }

    /// Finds a solid that holds most of the level's floors. It would be a sky if nothing stuck out of it.
    fn find_solid_sky(&self, suspects: &mut Suspects<'a>) {
        let highest = instances(self.level).max_by(|a, b| a.1.bounds.1.y.total_cmp(&b.1.bounds.1.y));
        let Some((id, (min, max))) = highest.and_then(|(id, instance)| Some((id, instance.outer_solid()?))) else {
            return;
        };
        let is_outer = |face: &Face| face.id == id && face.instance.is_outer(face.triangle);
        let floors = self.faces().filter(|face| !is_outer(face) && face.looks(Vec3::Y, self.metrics.min_normal_y));
        let is_inside = |face: &Face| face.bounds().0.cmpge(min).all() && face.bounds().1.cmple(max).all();
        let (inside, all) =
            floors.clone().fold((0, 0), |(inside, all), face| (inside + usize::from(is_inside(&face)), all + 1));
        if 2 * inside < all {
            return;
        }
        let samples = spread_over(floors.filter(is_inside)).0;
        let hidden = Vec::from_iter(samples.iter().map(Face::middle).filter_map(|at| {
            let top = self.column(at).solid_over(at.y, self.metrics.climb)?;
            (is_outer(&top.face) && top.y - at.y > self.metrics.height).then_some((top.face, at))
        }));
        if 2 * hidden.len() > samples.len() {
            self.report(suspects, hidden[0].0, FindingKind::SolidSky, hidden[0].1);
        }
    }
}

/// Picks faces at even steps through their area. Returns them, and the square metres that each stands for.
fn spread_over<'a>(faces: impl Iterator<Item = Face<'a>>) -> (Vec<Face<'a>>, f32) {
    let faces = Vec::from_iter(faces.map(|face| (face, f64::from(face.area_vector().length()))));
    let share = faces.iter().map(|face| face.1).sum::<f64>() / MAX_COLUMNS as f64;
    let (mut picked, mut passed) = (Vec::new(), 0.0);
    for (face, area) in faces {
        passed += area;
        while picked.len() < MAX_COLUMNS && (picked.len() as f64 + 0.5) * share < passed {
            picked.push(face);
        }
    }
    (picked, share as f32)
}
