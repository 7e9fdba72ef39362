//! Finds the passages ahead of an agent, by measuring across its route at short intervals.

use glam::Vec2;

use crate::crowd::state::{Body, Cast, Ground, Passage, Sky, Space, Walk};
use crate::geometry::{greater, lesser};
use crate::mesh::Place;

/// All in radii. A way is a passage if it has less room for centres than this.
pub const WIDTH: f32 = 10.0;

/// An agent knows its route at least this far ahead, and looks this much further each time.
const AHEAD: f32 = 40.0;
const BATCH: f32 = 16.0;

/// It keeps a passage until it is this far past it, which takes it through those that wait on the other side.
const TRAIL: f32 = 16.0;

/// A longer passage counts as several.
const LONGEST: f32 = 128.0;

/// A wall is at least this thick once the mesh keeps clear of it, so no measure misses it.
const INTERVAL: f32 = 2.0;

/// An agent counts as at least this wide, in metres.
const LEAST_RADIUS: f32 = 0.1;

#[inline]
pub fn look_ahead(cast: Cast, index: usize, body: &mut Body) {
    let (radius, left, lookout) = (greater(cast.specs[index].radius, LEAST_RADIUS), body.remaining, &mut body.lookout);
    if let Some(current) = &lookout.current {
        let past = current.exit - left;
        if past > TRAIL * radius || lookout.next.is_some_and(|next| past > 0.0 && left - next.entry < past) {
            lookout.current = lookout.next.take();
        }
    }
    let (walk, unseen) = (&cast.walks[index], lesser(lookout.unseen.unwrap_or(left), left));
    if body.jostle.has_company && lookout.next.is_none() && unseen > greater(left - AHEAD * radius, walk.beyond) {
        let until = left - (AHEAD + BATCH) * radius;
        let (found, unseen) = match cast.space(index, body) {
            Space::Ground(ground) => scan(&ground, walk, body, [unseen, until], radius),
            Space::Sky(sky) => scan_sky(&sky, walk, body, [unseen, until], radius),
            Space::Void => return,
        };
        let lookout = &mut body.lookout;
        lookout.unseen = Some(unseen);
        *(if lookout.current.is_none() { &mut lookout.current } else { &mut lookout.next }) = found;
    }
}

/// The first passage between two points of the route, each given by what is left there; and where the scan ended.
#[cold]
fn scan(ground: &Ground, walk: &Walk, body: &Body, [mut left, until]: [f32; 2], radius: f32) -> (Option<Passage>, f32) {
    let (mut place, mut found) = (body.place, None::<Passage>);
    for corner in &walk.corners[body.cursor..] {
        let (heading, at_corner) = ((corner.at() - place.at()).normalize_or(Vec2::X), corner.rest + walk.beyond);
        while left > at_corner {
            if found.map_or(left < until, |passage| passage.entry - left > LONGEST * radius) {
                return (found, left);
            }
            let end = ground.trace(place, corner.at() - heading * (left - at_corner), |_| {});
            place = Place { key: end.key, position: crate::geometry::lift(end.at, 0.0) };
            match ground.across(place, heading, WIDTH * radius) {
                Some(across) => {
                    found = Some(widen(found, measure(ground.place(place.key, place.at()), across, left, radius)))
                }
                None if found.is_some() => return (found, left),
                None => {}
            }
            left -= INTERVAL * radius;
        }
        if corner.link.is_some() {
            // The route beyond it is looked at once the agent is there.
            let link = Passage { middle: corner.position, entry: at_corner, exit: at_corner, ..Passage::default() };
            return (found.or(Some(link).filter(|_| left + INTERVAL * radius > at_corner)), walk.beyond);
        }
        let end = ground.trace(place, corner.at(), |_| {});
        place = Place { key: end.key, position: crate::geometry::lift(end.at, 0.0) };
    }
    (found, walk.beyond)
}

/// As `scan`, for a flier.
#[cold]
fn scan_sky(sky: &Sky, walk: &Walk, body: &Body, [mut left, until]: [f32; 2], radius: f32) -> (Option<Passage>, f32) {
    let (mut from, mut found) = (body.position, None::<Passage>);
    for corner in &walk.corners[body.cursor..] {
        let heading = (corner.position - std::mem::replace(&mut from, corner.position)).normalize_or(glam::Vec3::X);
        while left > corner.rest {
            if found.map_or(left < until, |passage| passage.entry - left > LONGEST * radius) {
                return (found, left);
            }
            match sky.across(corner.position - heading * (left - corner.rest), heading, WIDTH * radius) {
                Some((middle, width)) => {
                    found = Some(widen(found, Passage { middle, entry: left, exit: left, width, ..Passage::default() }))
                }
                None if found.is_some() => return (found, left),
                None => {}
            }
            // Only the wall itself is sure to be in the way of a measure, and it may be one cell thick.
            left -= lesser(INTERVAL * radius, radius + sky.volume.settings().cell);
        }
    }
    (found, 0.0)
}

/// A passage of no length.
pub fn measure(place: Place, [a, b]: [Vec2; 2], left: f32, radius: f32) -> Passage {
    let (middle, overhang) =
        (crate::geometry::lift(a.midpoint(b), place.position.y), (b - a).normalize_or_zero() * radius);
    Passage {
        middle,
        entry: left,
        exit: left,
        width: a.distance(b),
        across: [a - overhang, b + overhang],
        height: middle.y,
    }
}

/// Adds the next measure to a passage.
fn widen(passage: Option<Passage>, next: Passage) -> Passage {
    let Some(passage) = passage else { return next };
    // The middle is the mean of the measures, which are evenly spaced.
    let share = (passage.exit - next.exit) / (passage.entry - next.exit + (passage.exit - next.exit));
    let middle = passage.middle + (next.middle - passage.middle) * share;
    Passage { middle, entry: passage.entry, exit: next.exit, ..if next.width < passage.width { next } else { passage } }
}
