//! Formats results as text.

pub mod json;
pub mod markdown;

/// The value with at least this many significant digits, unless it is a whole number.
fn digits(value: f64, significant: i32) -> String {
    let wanted = f64::from(significant - 1) - value.abs().log10().floor();
    let decimals = if value.fract() == 0.0 { 0.0 } else { wanted.max(0.0) };
    format!("{value:.*}", decimals as usize)
}
