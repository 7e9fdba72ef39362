//! Holds what a case measured, and checks that both sides did the same work.

use crate::timing::Timings;

/// A report under the name of its case.
pub struct Row {
    pub case: String,
    /// The least speedup that Wayfare aims for.
    pub target: Option<f64>,
    pub report: Report,
}

/// A case's times, and the figures that show what work each side did.
#[derive(Default)]
pub struct Report {
    /// For one bake or one query.
    pub ours_seconds: Option<f64>,
    pub peer: Option<Peer>,
    pub figures: Vec<Figure>,
    /// In a summary of many levels, the one with the least speedup, and that speedup.
    pub worst: Option<(String, f64)>,
    /// The checks that failed. If there are any, the times compare unlike work.
    pub faults: Vec<String>,
}

#[derive(Clone)]
pub struct Peer {
    pub name: &'static str,
    pub setting: String,
    pub seconds: f64,
}

pub struct Figure {
    pub name: &'static str,
    pub ours: f64,
    pub peer: Option<f64>,
    /// A ratio between the sides has one value, and a summary of many levels gives its geometric mean.
    pub is_ratio: bool,
}

impl Report {
    /// A time without a peer.
    pub(crate) fn alone(seconds: f64) -> Self {
        Self { ours_seconds: Some(seconds), ..Self::default() }
    }

    /// The times of a comparison in which each run did `count` things. `setting` names one of the peer's settings.
    pub(crate) fn new<A, B>(
        timings: &Timings<A, B>,
        count: usize,
        name: &'static str,
        setting: impl Fn(usize) -> String,
    ) -> Self {
        let each = |seconds: f64| seconds / count as f64;
        let peer = timings.peer.as_ref().map(|best| Peer {
            name,
            setting: setting(best.setting),
            seconds: each(best.seconds),
        });
        Self { peer, ..Self::alone(each(timings.ours.seconds)) }
    }

    /// Shows a figure.
    pub(crate) fn show(&mut self, name: &'static str, ours: f64, peer: Option<f64>) {
        self.figures.push(Figure { name, ours, peer, is_ratio: false });
    }

    /// Shows a ratio between the sides, if the peer ran.
    pub(crate) fn show_ratio(&mut self, name: &'static str, ratio: Option<f64>) {
        self.figures.extend(ratio.map(|ours| Figure { name, ours, peer: None, is_ratio: true }));
    }

    /// Shows a figure, and fails the case if the sides differ by more than the fraction `tolerance` of the larger.
    pub(crate) fn compare(&mut self, name: &'static str, ours: f64, peer: Option<f64>, tolerance: f64) {
        self.show(name, ours, peer);
        let holds = peer.is_none_or(|peer| agree(ours, peer, tolerance));
        self.require(holds, &format!("the sides differ by more than {:.1}% in {name}", 100.0 * tolerance));
    }

    /// Shows a count, and fails the case unless it is `wanted` on each side.
    pub(crate) fn count(&mut self, name: &'static str, ours: usize, peer: Option<usize>, wanted: usize) {
        self.show(name, ours as f64, peer.map(|count| count as f64));
        self.require(ours == wanted && peer.is_none_or(|peer| peer == wanted), &format!("{name} should be {wanted}"));
    }

    /// Fails the case with this `fault` unless `holds`.
    pub(crate) fn require(&mut self, holds: bool, fault: &str) {
        if !holds {
            self.faults.push(fault.to_owned());
        }
    }

    pub(crate) fn speedup(&self) -> Option<f64> {
        Some(self.peer.as_ref()?.seconds / self.ours_seconds?)
    }

    pub(crate) fn figure(&self, name: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.name == name)
    }
}

/// Whether two figures differ by at most the fraction `tolerance` of the larger.
pub fn agree(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance * a.max(b)
}
