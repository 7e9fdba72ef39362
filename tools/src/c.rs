//! The C header.

use crate::Result;

pub fn header() -> Result<String> {
    let config = cbindgen::Config::from_file("crates/wayfare-ffi/cbindgen.toml")?;
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("crates/wayfare-ffi/src/lib.rs")
        .generate()?
        .write(&mut header);
    // The prefix that types need is also put before constants, which have their own.
    Ok(String::from_utf8(header)?.replace("WfWF_", "WF_"))
}
