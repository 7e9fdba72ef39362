//! Formats results as JSON, for programs.

use crate::report::{Figure, Row};

/// One object on one line.
pub fn line(Row { case, report, .. }: &Row) -> String {
    let mut fields = vec![text("case", case)];
    fields.extend(report.peer.as_ref().map(|peer| text("peer", peer.name)));
    fields.extend(report.ours_seconds.map(|seconds| number("ours_ms", 1e3 * seconds)));
    if let (Some(peer), Some(speedup)) = (&report.peer, report.speedup()) {
        fields.extend([number("peer_ms", 1e3 * peer.seconds), number("speedup", speedup)]);
        fields.push(text("peer_setting", &peer.setting));
    }
    if let Some((level, speedup)) = &report.worst {
        fields.extend([text("worst_level", level), number("worst_speedup", *speedup)]);
    }
    for &Figure { name, ours, peer, is_ratio } in &report.figures {
        fields.push(if is_ratio { number(name, ours) } else { number(&format!("ours_{name}"), ours) });
        fields.extend(peer.map(|peer| number(&format!("peer_{name}"), peer)));
    }
    fields.push(format!(r#""checks_passed": {}"#, report.faults.is_empty()));
    format!("{{{}}}", fields.join(", "))
}

fn text(key: &str, value: &str) -> String {
    format!(r#""{key}": {}"#, serde_json::Value::from(value))
}

fn number(key: &str, value: f64) -> String {
    format!(r#""{key}": {}"#, if value.is_finite() { super::digits(value, 4) } else { "null".to_owned() })
}
