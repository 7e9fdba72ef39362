//! Finds the largest stretch of a level's floor that is one island in every mesh.
//!
//! On real levels the meshes disagree about which stairs and doors are open, so their main islands may not even meet.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use wayfare::{Filter, Level, NavMesh, Vec3};

use crate::detour;
use crate::points::{is_on, on_floors, our_stats, peer_stats};

/// How many points on all the meshes are wanted. They estimate a floor's area to about 1%.
const SAMPLES: usize = 20_000;
/// How many points may be drawn to find them, which ends the search on a level that is hardly walkable.
const TRIES: usize = 50 * SAMPLES;

pub struct SharedFloor {
    /// Seeded points, spread evenly over it in no order.
    pub points: Vec<Vec3>,
    /// In square metres, estimated from the share of our island's points that it holds, and no more than any
    /// peer's island.
    pub area: f64,
}

impl SharedFloor {
    pub fn new<'a>(level: &Level, ours: &NavMesh, peers: impl IntoIterator<Item = &'a detour::Mesh>) -> Result<Self> {
        let (mut query, filter, stats) = (ours.query(), Filter::default(), our_stats(ours));
        let peers = peers.into_iter().map(|mesh| Ok((detour::Query::new(mesh)?, peer_stats(mesh))));
        let peers = peers.collect::<Result<Vec<_>>>()?;
        let islands_at = |point: Vec3| {
            let at = query.nearest(point, &filter).expect("a finite point").filter(|at| is_on(point, at.position))?;
            let theirs = peers.iter().map(|(query, stats)| {
                query.nearest(point).filter(|at| is_on(point, at.position)).map(|at| stats.island_of[&at.polygon])
            });
            Some(((stats.island_of[&at.polygon], theirs.collect::<Option<Vec<_>>>()?), point))
        };
        let mut groups = BTreeMap::<_, Vec<Vec3>>::new();
        for (islands, point) in on_floors(level).take(TRIES).filter_map(islands_at).take(SAMPLES) {
            groups.entry(islands).or_default().push(point);
        }
        let largest = groups.iter().max_by_key(|(_, points)| points.len());
        let ((island, peer_islands), points) = largest.context("the meshes have no floor in common")?;
        let on_island: usize = groups.iter().filter(|(key, _)| key.0 == *island).map(|(_, points)| points.len()).sum();
        let estimate = stats.island_areas[*island] * points.len() as f64 / on_island as f64;
        let limits = peers.iter().zip(peer_islands).map(|((_, stats), &island)| stats.island_areas[island]);
        Ok(Self { points: points.clone(), area: limits.fold(estimate, f64::min) })
    }

    /// A point for each `area_each` square metres, but from 1 to `most`, no two of them within `spacing` metres.
    pub fn scatter(&self, area_each: f64, most: usize, spacing: f32) -> Result<Vec<Vec3>> {
        let (count, mut chosen) = (((self.area / area_each) as usize).clamp(1, most), Vec::<Vec3>::new());
        for &point in &self.points {
            if chosen.len() < count && chosen.iter().all(|other| other.distance(point) > spacing) {
                chosen.push(point);
            }
        }
        ensure!(chosen.len() == count, "the floor has room for only {} of {count} points", chosen.len());
        Ok(chosen)
    }
}
