//! Keeps the outlines of the tiles that agents have seen, up to a limit, and forgets those that an edit may have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;

use super::outline::{Access, CLOSED, KnownGoal, LinkStop, TileOutline, TileScan};
use crate::crowd::routing::frontier::LoadFrontier;
use crate::crowd::space::point_tolerance;
use crate::math::geometry::to_xz;
use crate::mesh::{LinkId, MeshData, MeshPoint, PolyRef, TileCoord};
use crate::world::{EditedPlace, Link, World, attach_point};

/// At most this many kinds of access have a survey. The one that has gone unused for longest is dropped.
pub const MAX_SURVEYS: usize = 64;
/// A tile remembers the regions of this many goals.
const MAX_GOALS: usize = 64;
/// Goals within this many metres of each other count as one.
const SAME_GOAL: f32 = 0.5;

/// What all agents with one kind of access remember.
#[derive(Clone, Debug)]
pub struct Survey {
    pub access: Access,
    pub outlines: BTreeMap<TileCoord, TileOutline>,
    /// How many outlines have been made.
    pub made: u64,
}

/// A crowd's surveys. The one that was used last comes last, and snapshots share each until it changes.
#[derive(Clone, Debug, Default)]
pub struct Surveys(pub(super) Vec<Arc<Survey>>);

/// One agent type's published mesh, with what is needed to survey it.
#[derive(Clone, Copy)]
pub struct SurveyedMesh<'a> {
    pub world: &'a World,
    pub mesh: &'a MeshData,
    pub frontier: &'a LoadFrontier,
}

impl<'a> SurveyedMesh<'a> {
    /// Whether a tile and the four beside it are baked, so that its outline can be made.
    pub fn is_surveyed(&self, coord: TileCoord) -> bool {
        self.mesh.baked.as_ref().is_some_and(|baked| baked.contains(&coord))
            && (0..4).all(|side| !self.mesh.is_unloaded(coord.beside(side)))
    }

    pub fn coord_of(&self, place: MeshPoint) -> TileCoord {
        self.mesh.linked_tile(place.poly_ref.slot).tile().coord
    }

    /// The links near a tile that agents with this access may take.
    pub fn links(&self, coord: TileCoord, access: Access) -> impl Iterator<Item = (LinkId, &'a Link)> + use<'a> {
        let is_allowed =
            move |link: &Link| link.agent_types.contains(access.agent_type) && access.areas & link.area.bit() != 0;
        self.world.links_near(coord).into_iter().filter(move |(_, link)| is_allowed(link))
    }

    /// Where an end of a link attaches in a tile, or will once the other end is baked.
    pub fn attachment(&self, coord: TileCoord, (id, link): (LinkId, &Link), end: u8) -> Option<MeshPoint> {
        let ((slot, linked), ends) = (self.mesh.linked_tiles.at(coord)?, [link.from, link.to]);
        if let Some(found) = linked.content.ends.iter().find(|it| it.link == id && it.end % 2 == u16::from(end)) {
            return Some(MeshPoint { poly_ref: PolyRef { slot, index: found.poly }, position: found.at });
        }
        let waits = self.mesh.is_unloaded(self.world.mesh().coord_at(ends[usize::from(1 - end)]));
        let reach = link.snap + self.mesh.header.settings.as_ref().map_or(0.0, |agent| agent.radius);
        waits.then(|| attach_point(self.mesh, ends[usize::from(end)], reach))?.filter(|it| it.poly_ref.slot == slot)
    }
}

impl Surveys {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The survey for a kind of access. A new one starts with all that is baked.
    pub fn get_mut(&mut self, access: Access, ground: SurveyedMesh) -> &mut Survey {
        let found = self.0.iter().position(|survey| survey.access == access).map(|at| self.0.remove(at));
        let survey = found.unwrap_or_else(|| {
            let mut survey = Survey { access, outlines: BTreeMap::new(), made: 0 };
            survey.record_all(ground, ground.mesh.baked.iter().flat_map(|baked| baked.iter().copied()));
            Arc::new(survey)
        });
        self.0.drain(..self.0.len().saturating_sub(MAX_SURVEYS - 1));
        self.0.push(survey);
        Arc::make_mut(self.0.last_mut().expect("a survey was just added"))
    }

    /// Forgets what the `edited` places may have changed, and surveys the ground round the `changed` tiles.
    pub fn update(
        &mut self,
        world: &World,
        frontiers: &mut [Option<LoadFrontier>],
        edited: &[EditedPlace],
        changed: &[TileCoord],
    ) {
        for survey in self.0.iter_mut().map(Arc::make_mut) {
            let agent_type = survey.access.agent_type;
            let (Ok(mesh), Some(frontier)) = (world.mesh_for(agent_type), frontiers.get_mut(agent_type.index())) else {
                continue;
            };
            let frontier = frontier.get_or_insert_with(|| LoadFrontier::new(world, agent_type, &mesh.0));
            let ground = SurveyedMesh { world, mesh: &mesh.0, frontier };
            let baked = changed.iter().filter(|&&coord| !mesh.0.is_unloaded(coord));
            let mut coords = BTreeSet::from_iter(baked.flat_map(|coord| coord.around()));
            coords.extend(survey.forget(ground, edited));
            survey.record_all(ground, coords.into_iter());
        }
    }
}

impl Survey {
    /// Forgets the tiles in which edits may have opened a way. Those that can be surveyed again are returned instead.
    fn forget(&mut self, ground: SurveyedMesh, edited: &[EditedPlace]) -> Vec<TileCoord> {
        let (size, mut in_view) = (ground.mesh.header.tile_size, Vec::new());
        if edited.is_empty() {
            return in_view;
        }
        self.outlines.retain(|&coord, outline| {
            // An outline also depends on the tiles beside it.
            let rect = coord.rect(size).grown(size);
            let is_edited = edited.iter().any(|it| (outline.has_cutters || !it.is_cutter) && it.rect.overlaps(rect));
            let is_in_view = is_edited && ground.is_surveyed(coord);
            in_view.extend(is_in_view.then_some(coord));
            !is_edited || is_in_view
        });
        in_view
    }

    /// Records those of these tiles that can be surveyed, and then keeps to the limit.
    fn record_all(&mut self, ground: SurveyedMesh, coords: impl Iterator<Item = TileCoord>) {
        coords.filter(|&coord| ground.is_surveyed(coord)).for_each(|coord| _ = self.record(ground, coord, None));
        let limit = ground.world.around_settings().map_or(0, |settings| settings.remembered_tiles as usize);
        if self.outlines.len() > limit {
            // Forgetting an eighth at a time spreads the cost of finding the oldest. Surveyed tiles are always kept.
            let behind = self.outlines.iter().filter(|&(&coord, _)| !ground.is_surveyed(coord));
            let mut oldest = Vec::from_iter(behind.map(|(&coord, outline)| (outline.number, coord)));
            oldest.sort_unstable();
            oldest.truncate(self.outlines.len() - limit + limit / 8);
            oldest.iter().for_each(|(_, coord)| _ = self.outlines.remove(coord));
        }
    }

    /// Makes a surveyed tile's outline anew, with one more goal if that is given, before and after projection. Returns
    /// the region of each polygon, which is `CLOSED` if no way leads out of the tile from there.
    pub fn record(&mut self, ground: SurveyedMesh, coord: TileCoord, goal: Option<[Vec3; 2]>) -> Vec<u32> {
        let (mut outline, mut regions) = self.outline_of(ground, coord);
        regions.iter_mut().filter(|region| !outline.leads_out_of(**region)).for_each(|region| *region = CLOSED);
        let old = self.outlines.remove(&coord).unwrap_or_default().goals;
        let is_other = |known: &KnownGoal| goal.is_none_or(|[asked, _]| known.asked.distance(asked) > SAME_GOAL);
        let goals = old.into_iter().filter(is_other).map(|known| [known.asked, known.projected]).chain(goal);
        let slot = ground.mesh.linked_tiles.slot(coord);
        for [asked, projected] in goals {
            let place = ground.mesh.locate(projected, 0.5, |at, _, _| Some(at) == slot);
            let place = place.filter(|place| place.at().distance(to_xz(projected)) <= point_tolerance(place.at()));
            let region = place.map(|place| regions[place.poly_ref.index as usize]);
            outline.goals.extend(region.map(|region| KnownGoal { asked, projected, region }));
        }
        outline.goals.drain(..outline.goals.len().saturating_sub(MAX_GOALS));
        if !outline.is_open() || ground.links(coord, self.access).next().is_some() {
            outline.has_cutters = coord.around().any(|near| ground.world.has_cutters_in(near));
            outline.openings.shrink_to_fit();
            self.made += 1;
            self.outlines.insert(coord, TileOutline { number: self.made, ..outline });
        }
        regions
    }

    /// A tile's openings and link ends, and the region of each polygon. Pockets, such as roofs, are left out, so that a
    /// tile with a house in it counts as open.
    fn outline_of(&self, ground: SurveyedMesh, coord: TileCoord) -> (TileOutline, Vec<u32>) {
        let (mesh, mut outline) = (ground.mesh, TileOutline::default());
        let Some((slot, _)) = mesh.linked_tiles.at(coord) else { return (outline, Vec::new()) };
        let TileScan { regions, crossings } = TileScan::new(mesh, slot, self.access);
        let matters = |poly_ref| !ground.frontier.is_pocket(mesh.island(poly_ref));
        for crossing in crossings.iter().filter(|crossing| matters(crossing.poly_ref)) {
            if !outline.openings.last_mut().is_some_and(|last| last.absorb(&crossing.opening, mesh.header.storey_gap)) {
                outline.openings.push(crossing.opening);
            }
        }
        for (link, end) in ground.links(coord, self.access).flat_map(|link| [(link, 0), (link, 1)]) {
            let place = ground.attachment(coord, link, end).filter(|place| matters(place.poly_ref));
            let region = place.map(|place| regions[place.poly_ref.index as usize]).filter(|&region| region != CLOSED);
            outline.stops.extend(region.map(|region| LinkStop { link: link.0, end, region }));
        }
        (outline, regions)
    }

    /// The tile and the region in which a goal was last seen. Projection may have moved it out of the tile `coord`.
    pub fn find_goal(&self, coord: TileCoord, asked: Vec3) -> Option<(TileCoord, u32)> {
        coord.around().find_map(|coord| {
            let known = self.outlines.get(&coord)?.goals.iter().rfind(|it| it.asked.distance(asked) <= SAME_GOAL)?;
            Some((coord, known.region))
        })
    }
}
