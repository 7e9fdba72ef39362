//! Pulls a line taut through a corridor of faces.

use glam::Vec2;

use super::fan::{Side, fan};
use super::refraction::refracted;
use super::trace::tolerance;
use crate::filter::Rules;
use crate::geometry::{closest_on_segment, turn};
use crate::mesh::{FaceKey, Version, portal};

/// The corridor is moved off needless corners at most this often. Each round shortens the line, and a few suffice.
const MAX_ROUNDS: usize = 64;

/// The points at which the cost changes are moved at most this often.
const MAX_REFRACTIONS: usize = 12;

/// A point of the line.
#[derive(Clone, Copy, Debug)]
pub struct Bend {
    pub at: Vec2,
    /// The face in which the line goes on from here.
    pub face: usize,
    /// The side on which the line passes this vertex; `None` at an end, and where the cost changes.
    side: Option<Side>,
}

#[derive(Clone, Debug, Default)]
pub struct Taut {
    /// The corridor: each face a neighbour of the one before.
    pub faces: Vec<FaceKey>,
    pub bends: Vec<Bend>,
    /// The cost of a metre in each face.
    pub rates: Vec<f32>,
    /// The right and left end of the portal after each face.
    portals: Vec<[Vec2; 2]>,
    /// Where the line crosses each portal at which the cost changes.
    pins: Vec<Bend>,
    /// The next corridor, with each face's place in this one if it has any.
    moved: Vec<(FaceKey, usize)>,
    /// The portals and rates of the last corridor.
    spare: (Vec<[Vec2; 2]>, Vec<f32>),
    detour: Vec<FaceKey>,
}

/// Appends a face, unless that only undoes the last step.
pub fn step_to(faces: &mut Vec<FaceKey>, key: FaceKey) {
    step_by(faces, key, |key| key);
}

#[inline]
fn step_by<T: Copy>(faces: &mut Vec<T>, face: T, key: impl Fn(T) -> FaceKey) {
    match faces[..] {
        [.., last] if key(last) == key(face) => {}
        [.., before, _] if key(before) == key(face) => drop(faces.pop()),
        _ => faces.push(face),
    }
}

fn keep(moved: &mut Vec<(FaceKey, usize)>, faces: &[FaceKey], places: std::ops::Range<usize>) {
    places.for_each(|place| step_by(moved, (faces[place], place), |face| face.0));
}

impl Taut {
    /// Fills `bends` from `faces`, which it changes where a corner of the line is not a corner of the walls.
    pub fn pull(&mut self, mesh: &Version, rules: &Rules, from: Vec2, to: Vec2) {
        self.measure(mesh, rules);
        for round in 1.. {
            self.pin(from, to);
            self.thread(from, to);
            for _ in 0..MAX_REFRACTIONS {
                if !self.refract() {
                    break;
                }
                self.thread(from, to);
            }
            if round == MAX_ROUNDS || !self.cut_corners(mesh, rules) {
                break;
            }
            self.adopt_moved(mesh, rules);
        }
    }

    fn measure(&mut self, mesh: &Version, rules: &Rules) {
        self.rates.resize(self.faces.len(), 0.0);
        self.portals.resize(self.faces.len(), Default::default());
        let Some(&last) = self.faces.last() else { return };
        let (mut slot, mut sector) = (last.slot, mesh.sector(last.slot));
        for ((pair, rate), ends) in self.faces.windows(2).zip(&mut self.rates).zip(&mut self.portals) {
            if pair[0].slot != slot {
                (slot, sector) = (pair[0].slot, mesh.sector(pair[0].slot));
            }
            let face = sector.face(pair[0].index);
            (*rate, *ends) =
                (rules.rate_of(face), sector.portal(face, pair[1]).unwrap_or_else(|| [sector.edges(face)[0].at; 2]));
        }
        self.portals.pop();
        self.rates[self.portals.len()] = mesh.rate(last, rules);
    }

    /// Turns to the moved corridor, and measures only what is new in it.
    fn adopt_moved(&mut self, mesh: &Version, rules: &Rules) {
        let (portals, rates) = &mut self.spare;
        std::mem::swap(portals, &mut self.portals);
        std::mem::swap(rates, &mut self.rates);
        self.faces.clear();
        self.faces.extend(self.moved.iter().map(|face| face.0));
        self.rates.clear();
        self.rates.extend(
            self.moved.iter().map(|&(key, old)| rates.get(old).copied().unwrap_or_else(|| mesh.rate(key, rules))),
        );
        self.portals.clear();
        self.portals.extend(self.moved.windows(2).map(|pair| match portals.get(pair[0].1) {
            Some(&known) if pair[1].1 == pair[0].1 + 1 => known,
            _ => portal(mesh.edges(pair[0].0), pair[1].0).unwrap_or([mesh.edges(pair[0].0)[0].at; 2]),
        }));
    }

    fn pin(&mut self, from: Vec2, to: Vec2) {
        self.pins.clear();
        if self.rates.iter().fold(true, |is_even, &rate| is_even & (rate == self.rates[0])) {
            return;
        }
        for face in (1..self.faces.len()).filter(|&face| self.rates[face] != self.rates[face - 1]) {
            let [a, b] = self.portals[face - 1];
            self.pins.push(Bend { at: super::refraction::crossing(from, to, a, b), face, side: None });
        }
    }

    fn thread(&mut self, from: Vec2, to: Vec2) {
        self.bends.clear();
        self.bends.push(Bend { at: from, face: 0, side: None });
        for k in 0..self.pins.len() {
            self.funnel(self.pins[k].at, self.pins[k].face - 1);
            self.bends.push(self.pins[k]);
        }
        self.funnel(to, self.portals.len());
        self.bends.push(Bend { at: to, face: self.portals.len(), side: None });
    }

    /// Appends the corners between the last bend and `to`, which lies in the face `last`.
    fn funnel(&mut self, to: Vec2, mut last: usize) {
        let Some(&Bend { at: mut apex, face: mut next, .. }) = self.bends.last() else { return };
        // Rounding may put an end on the wrong side of a portal that it lies on. This allows less than a ray
        // does, so that a ray agrees with the result.
        let near = tolerance(apex, to) / 3.0;
        let lies_on =
            |point: Vec2, [a, b]: [Vec2; 2]| closest_on_segment(point, a, b).distance_squared(point) <= near * near;
        while next < last && lies_on(apex, self.portals[next]) {
            next += 1;
        }
        while next < last && lies_on(to, self.portals[last - 1]) {
            last -= 1;
        }
        let (mut left, mut right) = ((apex, next), (apex, next));
        while next <= last {
            let [r, l] = if next < last { self.portals[next] } else { [to; 2] };
            next += 1;
            let (corner, side) = if turn(apex, left.0, r) > 0.0 && turn(apex, right.0, r) >= 0.0 {
                (left, Side::Left)
            } else if turn(apex, right.0, l) < 0.0 && turn(apex, left.0, l) <= 0.0 {
                (right, Side::Right)
            } else {
                if turn(apex, right.0, r) >= 0.0 {
                    right = (r, next);
                }
                if turn(apex, left.0, l) <= 0.0 {
                    left = (l, next);
                }
                continue;
            };
            self.bends.push(Bend { at: corner.0, face: corner.1, side: Some(side) });
            (apex, next, left, right) = (corner.0, corner.1, corner, corner);
        }
    }

    /// Moves each pin to where light would cross its portal. Says whether any moved by more than a centimetre.
    fn refract(&mut self) -> bool {
        let (mut pins, mut moved) = (self.pins.iter_mut(), false);
        for k in 1..self.bends.len() - 1 {
            let Some(pin) = self.bends[k].side.is_none().then(|| pins.next()).flatten() else { continue };
            let ([a, b], rates) = (self.portals[pin.face - 1], [self.rates[pin.face - 1], self.rates[pin.face]]);
            let at = refracted(self.bends[k - 1].at, self.bends[k + 1].at, a, b, rates);
            moved |= at.distance_squared(pin.at) > 1e-4;
            (pin.at, self.bends[k].at) = (at, at);
        }
        moved
    }

    /// Fills `moved` with the corridor taken round the other side of each corner that has like ground all round it, as where four
    /// tiles meet. Says whether there was any.
    fn cut_corners(&mut self, mesh: &Version, rules: &Rules) -> bool {
        self.moved.clear();
        let mut copied = 0;
        for bend in &self.bends {
            let Some(side) = bend.side else { continue };
            let touches = |face: &usize| self.portals[*face][usize::from(side == Side::Left)] == bend.at;
            let first = (0..bend.face).rev().take_while(touches).last().unwrap_or(bend.face);
            let last = (bend.face..self.portals.len()).take_while(touches).last().map_or(bend.face, |face| face + 1);
            if first < copied || self.rates[first..=last].iter().any(|&rate| rate != self.rates[first]) {
                continue;
            }
            self.detour.clear();
            let mut blades = fan(mesh, rules, self.faces[first], bend.at, side.other()).map(|blade| blade.key);
            let arrives = blades.find(|&key| {
                self.detour.push(key);
                key == self.faces[last] || mesh.rate(key, rules) != self.rates[first]
            });
            if arrives == Some(self.faces[last]) {
                keep(&mut self.moved, &self.faces, copied..first);
                self.detour.iter().for_each(|&key| step_by(&mut self.moved, (key, usize::MAX), |face| face.0));
                copied = last;
            }
        }
        if self.moved.is_empty() {
            return false;
        }
        keep(&mut self.moved, &self.faces, copied..self.faces.len());
        true
    }
}
