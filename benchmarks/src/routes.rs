//! Finds and times the same paths with each library.

use std::hint::black_box;

use anyhow::Result;
use wayfare::{Filter, Location, NavMesh, Path, PathStatus, Query, Vec3};

use crate::report::{Report, agree};
use crate::timing::{Clock, Sides, time_sides, time_sides_checked};
use crate::{detour, points};

/// One library at one setting, with a list of starts and goals.
pub trait Router {
    /// Whether the path between the pair of this index reaches its goal, and its corners.
    fn route(&mut self, pair: usize) -> Result<(bool, &[Vec3])>;

    fn setting(&self) -> String {
        String::new()
    }
}

/// A path that was kept for checking.
pub struct Route {
    pub complete: bool,
    pub corners: Vec<Vec3>,
}

impl Route {
    /// Seen from above, since the meshes differ in height.
    pub fn length(&self) -> f64 {
        self.corners.windows(2).map(|leg| f64::from((leg[1] - leg[0]).with_y(0.0).length())).sum()
    }
}

/// The paths of our side, and of the peer at its fastest setting if it ran.
pub struct Routes {
    pub ours: Vec<Route>,
    pub peer: Option<Vec<Route>>,
}

impl Routes {
    /// The mean on each side of `measure`, which is given a pair's index and its path.
    pub fn mean(&self, measure: impl Fn(usize, &Route) -> f64) -> (f64, Option<f64>) {
        self.each_side(|routes| {
            routes.iter().enumerate().map(|(k, r)| measure(k, r)).sum::<f64>() / routes.len() as f64
        })
    }

    /// How many paths on each side pass `test`, which is given a pair's index and its path.
    pub fn count(&self, test: impl Fn(usize, &Route) -> bool) -> (usize, Option<usize>) {
        self.each_side(|routes| routes.iter().enumerate().filter(|&(k, route)| test(k, route)).count())
    }

    fn each_side<T>(&self, figure: impl Fn(&[Route]) -> T) -> (T, Option<T>) {
        (figure(&self.ours), self.peer.as_deref().map(&figure))
    }
}

/// Finds `pairs` paths on each side to keep them, then times them. A peer's setting counts only if it completes as many
/// as we do, with a total length within the fraction `tolerance` of ours.
pub fn time_routers(
    sides: Sides,
    pairs: usize,
    ours: &mut impl Router,
    (peer_name, peers): (&'static str, &mut [impl Router]),
    tolerance: f64,
) -> Result<(Report, Routes)> {
    let peers = if sides == Sides::Both { peers } else { &mut [] };
    let our_routes = keep(ours, pairs)?;
    let mut peer_routes = peers.iter_mut().map(|peer| keep(peer, pairs)).collect::<Result<Vec<_>>>()?;
    let classes = vec![0; peers.len()];
    let peer = |setting: usize| Ok((setting, time(&mut peers[setting], pairs)?.1));
    let does_work = |_: &(), &setting: &usize| are_alike(&our_routes, &peer_routes[setting], tolerance);
    let timings = time_sides_checked(sides, || time(ours, pairs), &classes, peer, does_work)?;
    let report = Report::new(&timings, pairs, peer_name, |setting| peers[setting].setting());
    Ok((report, Routes { ours: our_routes, peer: timings.peer.map(|best| peer_routes.swap_remove(best.setting)) }))
}

/// The seconds for one path, in the best of several runs without a peer.
pub fn time_alone(router: &mut impl Router, pairs: usize) -> Result<f64> {
    Ok(time_sides(Sides::Both, || time(router, pairs), 0, |_| Ok(((), 0.0)))?.ours.seconds / pairs as f64)
}

fn are_alike(ours: &[Route], peer: &[Route], tolerance: f64) -> bool {
    let complete = |routes: &[Route]| routes.iter().filter(|route| route.complete).count();
    let length = |routes: &[Route]| routes.iter().map(Route::length).sum();
    complete(ours) == complete(peer) && agree(length(ours), length(peer), tolerance)
}

fn time(router: &mut impl Router, pairs: usize) -> Result<((), f64)> {
    Clock::Cpu.time(|| (0..pairs).try_for_each(|pair| black_box(router.route(pair)).map(drop)))
}

pub fn keep(router: &mut impl Router, pairs: usize) -> Result<Vec<Route>> {
    (0..pairs).map(|k| router.route(k).map(|(complete, corners)| Route { complete, corners: corners.into() })).collect()
}

pub struct Ours {
    query: Query,
    pub filter: Filter,
    /// Whether each path gets a new query object.
    pub is_fresh: bool,
    ends: Vec<Location>,
    path: Path,
}

impl Ours {
    pub fn new(mesh: &NavMesh, pairs: &[[Vec3; 2]]) -> Result<Self> {
        let ends = points::locate_ours(mesh, pairs.as_flattened())?;
        Ok(Self { query: mesh.query(), filter: Filter::default(), is_fresh: false, ends, path: Path::default() })
    }
}

impl Router for Ours {
    fn route(&mut self, pair: usize) -> Result<(bool, &[Vec3])> {
        let mut fresh = self.is_fresh.then(|| self.query.mesh().query());
        let query = fresh.as_mut().unwrap_or(&mut self.query);
        query.path_into(self.ends[2 * pair], self.ends[2 * pair + 1], &self.filter, &mut self.path)?;
        Ok((matches!(self.path.status(), PathStatus::Complete), self.path.points()))
    }
}

pub struct Detour<'a> {
    mesh: &'a detour::Mesh,
    pub query: detour::Query<'a>,
    ends: Vec<detour::Location>,
}

impl<'a> Detour<'a> {
    /// A router for each mesh.
    pub fn each(meshes: &'a [detour::Mesh], pairs: &[[Vec3; 2]]) -> Result<Vec<Self>> {
        let router = |mesh| {
            let query = detour::Query::new(mesh)?;
            Ok(Self { mesh, ends: points::locate_peer(&query, pairs.as_flattened())?, query })
        };
        meshes.iter().map(router).collect()
    }
}

impl Router for Detour<'_> {
    fn route(&mut self, pair: usize) -> Result<(bool, &[Vec3])> {
        self.query.path(&self.ends[2 * pair], &self.ends[2 * pair + 1])
    }

    fn setting(&self) -> String {
        self.mesh.setting.clone()
    }
}
