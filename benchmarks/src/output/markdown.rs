//! Formats results as the tables of `docs/performance.md`.

use crate::report::{Figure, Report, Row};

/// The headings of the columns that every table has.
const COLUMNS: [&str; 6] = ["Case", "Wayfare", "Against", "Its time", "Ratio", "Target"];

/// A table under its heading. Figures get a column each if all that the rows show is in the first, as with levels.
pub fn table(title: &str, rows: &[Row]) -> String {
    let names: Vec<&str> = rows.iter().take(1).flat_map(|row| &row.report.figures).map(|figure| figure.name).collect();
    let is_uniform = rows.iter().flat_map(|row| &row.report.figures).all(|figure| names.contains(&figure.name));
    let header = [&COLUMNS[..], if is_uniform { &names } else { &["Work, Wayfare's / the peer's"] }].concat();
    let mut lines = vec![format!("## {title}\n"), line(&header), format!("|{}", "---|".repeat(header.len()))];
    for row in rows {
        let mut cells = times(row).to_vec();
        if is_uniform {
            cells.extend(names.iter().map(|name| row.report.figure(name).map(both_sides).unwrap_or_default()));
        } else {
            cells.push(listed_figures(&row.report));
        }
        lines.push(line(&cells));
    }
    lines.join("\n") + "\n"
}

fn line(cells: &[impl std::borrow::Borrow<str>]) -> String {
    format!("| {} |", cells.join(" | "))
}

/// The cells under [`COLUMNS`].
fn times(row: &Row) -> [String; 6] {
    let Row { case, target, report } = row;
    let peer = report.peer.as_ref();
    [
        format!("`{case}`{}", if report.faults.is_empty() { "" } else { " FAILED" }),
        report.ours_seconds.map(duration).unwrap_or_default(),
        peer.map(|peer| format!("{} ({})", peer.name, peer.setting)).unwrap_or_default(),
        peer.map(|peer| duration(peer.seconds)).unwrap_or_default(),
        ratio(row).unwrap_or_default(),
        target.map(|target| target.to_string()).unwrap_or_default(),
    ]
}

/// A ratio that is short of its target is bold.
fn ratio(Row { target, report, .. }: &Row) -> Option<String> {
    let speedup = report.speedup()?;
    let mark = if target.is_some_and(|target| speedup < target) { "**" } else { "" };
    let worst = report.worst.as_ref().map(|(level, speedup)| format!("; worst {} (`{level}`)", number(*speedup)));
    Some(format!("{mark}{}{mark}{}", number(speedup), worst.unwrap_or_default()))
}

fn listed_figures(report: &Report) -> String {
    let figures = report.figures.iter().map(|figure| format!("{} {}", figure.name, both_sides(figure)));
    figures.collect::<Vec<_>>().join("; ")
}

fn both_sides(figure: &Figure) -> String {
    figure.peer.map_or_else(|| number(figure.ours), |peer| format!("{} / {}", number(figure.ours), number(peer)))
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{} µs", number(1e6 * seconds)),
        1e-3..1.0 => format!("{} ms", number(1e3 * seconds)),
        _ => format!("{} s", number(seconds)),
    }
}

fn number(value: f64) -> String {
    super::digits(value, 3)
}
