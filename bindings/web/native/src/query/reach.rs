//! Movement ranges.

use wayfare::*;

use super::path::{PathOptions, Snap};
use crate::bridge::*;

objects!(Reach = "a Reach");
to_js!(Candidate: |candidate| candidate.location.describe().with("cost", candidate.cost).to_js());

pub fn register(api: &mut Api) {
    api.add("Reach.new", |mesh: Ref<NavMesh>, snap: Snap| snap.query(&mesh).map(Reach::new).map(own));
    api.get("Reach.expansions", Reach::expansions);
    api.add("Reach.area", |mut reach: Mut<Reach>| reach.area());
    api.add("Reach.build", |mut reach: Mut<Reach>, from: Endpoint, within: f32, filter: Filter| {
        reach.build(from, within, &filter)
    });
    api.add("Reach.clear", |mut reach: Mut<Reach>, mesh: Option<Ref<NavMesh>>| {
        let query = reach.clear();
        let Some(mesh) = mesh else { return };
        query.set_mesh(&mesh);
        reach.take_frame_of(&mesh);
    });
    api.add("Reach.contains", |reach: Ref<Reach>, point: Endpoint| reach.contains(point));
    api.add("Reach.costAt", |reach: Ref<Reach>, point: Endpoint| reach.cost_at(point));
    api.add("Reach.pathTo", |mut reach: Mut<Reach>, to: Endpoint, options: PathOptions| {
        let mut path = Path::default();
        let is_in_range = reach.path_into(to, &mut path)?;
        is_in_range.then(|| options.finish(&mut reach.mesh().query(), &mut path)).transpose()
    });
    api.add("Reach.outlines", |mut reach: Mut<Reach>| list(reach.outlines().map(points)));
    api.add("Reach.candidates", |mut reach: Mut<Reach>, spacing: f32, seed: u64| {
        reach.candidates(spacing, seed).map(list)
    });
    api.add("Reach.best", |mut reach: Mut<Reach>, spacing: f32, seed: u64, score: Callback| {
        reach.best(spacing, seed, |candidate| Some(score.number(candidate.to_js())))
    });
    api.add("Reach.cheapest", |mut reach: Mut<Reach>, accept: Callback| {
        reach.cheapest(|point| accept.holds(point.to_js()))
    });
    api.add("Reach.cover", |mut reach: Mut<Reach>, sight: Ref<Sight>, Points(threats), eye: f32, margin: f32| {
        reach.cover(&sight, &threats, eye, margin)
    });
}
