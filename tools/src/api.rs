//! A line for each public item of a crate.

use std::process::Command;

use crate::Result;

pub fn listing(package: &str) -> Result<String> {
    // Rustdoc's JSON is an unstable feature. Naming the crate unlocks it there alone, so no dependency is built again.
    let name = package.replace('-', "_");
    let status = Command::new(env!("CARGO"))
        .args(["rustdoc", "--quiet", "--locked", "--lib", "--package", package])
        .args(["--", "-Z", "unstable-options", "--output-format", "json"])
        .env("RUSTC_BOOTSTRAP", &name)
        .status()?;
    if !status.success() {
        return Err(format!("rustdoc failed on {package}").into());
    }
    let target = std::env::var("CARGO_TARGET_DIR").unwrap_or_else(|_| "target".into());
    let api = public_api::Builder::from_rustdoc_json(format!("{target}/doc/{name}.json"))
        .omit_blanket_impls(true)
        .omit_auto_derived_impls(false)
        .build()?;
    // Of the traits that the compiler implements, these two are promised.
    let is_chance = |line: &String| {
        ["Freeze", "Unpin", "UnwindSafe", "StructuralPartialEq"]
            .iter()
            .any(|name| line.contains(&format!("{name} for ")))
    };
    let is_derived = |line: &String| {
        ["::clone(", "::fmt(", "::eq(", "::hash<", "::cmp(", "::partial_cmp("].iter().any(|name| line.contains(name))
    };
    Ok(api.items().map(|item| format!("{item}\n")).filter(|line| !is_chance(line) && !is_derived(line)).collect())
}
