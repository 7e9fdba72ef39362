//! What a case measured, for people and as JSON.

use std::fmt::Write;

use crate::timing::Race;

/// A case's times, and the figures that show what work each side did.
#[derive(Default)]
pub struct Report {
    /// For one bake or one query.
    ours_seconds: Option<f64>,
    peer: Option<Peer>,
    figures: Vec<Figure>,
    faults: Vec<String>,
}

struct Peer {
    name: &'static str,
    setting: String,
    seconds: f64,
}

struct Figure {
    name: &'static str,
    ours: f64,
    peer: Option<f64>,
}

impl Report {
    /// A time without a peer.
    pub(crate) fn alone(seconds: f64) -> Self {
        Self { ours_seconds: Some(seconds), ..Self::default() }
    }

    /// The times of a race in which each run did `count` things. `setting` names one of the peer's settings.
    pub(crate) fn new<A, B>(
        race: &Race<A, B>,
        count: usize,
        name: &'static str,
        setting: impl Fn(usize) -> String,
    ) -> Self {
        let each = |seconds: f64| seconds / count as f64;
        let peer =
            race.peer.as_ref().map(|best| Peer { name, setting: setting(best.setting), seconds: each(best.seconds) });
        Self { peer, ..Self::alone(each(race.ours.seconds)) }
    }

    /// Shows a figure.
    pub(crate) fn show(&mut self, name: &'static str, ours: f64, peer: Option<f64>) {
        self.figures.push(Figure { name, ours, peer });
    }

    /// Shows a figure, and fails the case if the sides differ by more than the fraction `tolerance` of the larger.
    pub(crate) fn compare(&mut self, name: &'static str, ours: f64, peer: Option<f64>, tolerance: f64) {
        self.show(name, ours, peer);
        let agree = peer.is_none_or(|peer| (ours - peer).abs() <= tolerance * ours.max(peer));
        self.require(agree, &format!("the sides differ by more than {}% in {name}", digits(100.0 * tolerance)));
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

    /// The checks that failed. If there are any, the times compare unlike work.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// A line of times, then a line for each figure.
    pub fn to_text(&self, case: &str) -> String {
        let mut text = case.to_owned();
        if let Some(ours) = self.ours_seconds {
            text = format!("{case:<26} {:>10}", duration(ours));
            if let Some(Peer { name, setting, seconds }) = &self.peer {
                let _ = write!(text, " {:>10} {:>8.2}x  {name} ({setting})", duration(*seconds), seconds / ours);
            }
        }
        for Figure { name, ours, peer } in &self.figures {
            let _ = write!(text, "\n  {name:<24} {:>10}", digits(*ours));
            if let Some(peer) = peer {
                let _ = write!(text, " {:>10}", digits(*peer));
            }
        }
        text
    }

    /// One object on one line. Every string in it is this crate's own plain ASCII.
    pub fn to_json(&self, case: &str) -> String {
        let mut fields = vec![format!(r#""case": {case:?}"#)];
        if let (Some(ours), Some(Peer { name, setting, seconds })) = (self.ours_seconds, &self.peer) {
            let [ours_ms, peer_ms, speedup] = [1e3 * ours, 1e3 * seconds, seconds / ours].map(digits);
            fields.push(format!(r#""peer": {name:?}, "ours_ms": {ours_ms}, "peer_ms": {peer_ms}"#));
            fields.push(format!(r#""speedup": {speedup}, "peer_setting": {setting:?}"#));
        } else if let Some(ours) = self.ours_seconds {
            fields.push(format!(r#""ours_ms": {}"#, digits(1e3 * ours)));
        }
        for Figure { name, ours, peer } in &self.figures {
            fields.push(format!(r#""ours_{name}": {}"#, digits(*ours)));
            fields.extend(peer.map(|peer| format!(r#""peer_{name}": {}"#, digits(peer))));
        }
        fields.push(format!(r#""checks_passed": {}"#, self.faults.is_empty()));
        format!("{{{}}}", fields.join(", "))
    }
}

fn duration(seconds: f64) -> String {
    if seconds < 1e-3 { format!("{} us", digits(1e6 * seconds)) } else { format!("{} ms", digits(1e3 * seconds)) }
}

/// At least four significant digits, as a JSON value.
fn digits(value: f64) -> String {
    if !value.is_finite() {
        return "null".to_owned();
    }
    let decimals = if value.fract() == 0.0 { 0.0 } else { (3.0 - value.abs().log10().floor()).max(0.0) };
    format!("{value:.*}", decimals as usize)
}
