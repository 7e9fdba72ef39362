//! Lists a crate's public API, one item a line, so that a change to it shows in a diff.

use std::process::Command;

use crate::Result;

pub fn listing(package: &str) -> Result<String> {
    // Rustdoc's JSON is an unstable feature. Naming the crate in `RUSTC_BOOTSTRAP` unlocks it for that crate alone, so
    // no dependency is built again.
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
    // Of the traits that the compiler implements, only `Send` and `Sync` are promised, so these are left out.
    let is_incidental = |line: &String| {
        ["Freeze", "Unpin", "UnwindSafe", "StructuralPartialEq"]
            .iter()
            .any(|name| line.contains(&format!("{name} for ")))
    };
    let is_derived = |line: &String| {
        ["::clone(", "::fmt(", "::eq(", "::hash<", "::cmp(", "::partial_cmp("].iter().any(|name| line.contains(name))
    };
    Ok(api.items().map(|item| format!("{item}\n")).filter(|line| !is_incidental(line) && !is_derived(line)).collect())
}
