//! Generates the C header from `wayfare-ffi` with cbindgen.

use crate::Result;

pub fn header() -> Result<String> {
    let config = cbindgen::Config::from_file("crates/wayfare-ffi/cbindgen.toml")?;
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("crates/wayfare-ffi/src/lib.rs")
        .generate()?
        .write(&mut header);
    // cbindgen puts the prefix for types before constants too, although they have their own.
    Ok(String::from_utf8(header)?.replace("WfWF_", "WF_"))
}
