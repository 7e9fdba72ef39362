//! Refuses a file that needs a version of glTF, or an extension, without which its geometry could come out wrong.

use serde::Deserialize;
use serde_json::Value;

use crate::text::quote;

/// The extensions that change geometry and are read.
const SUPPORTED_EXTENSIONS: [&str; 5] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
];

/// An extension is named `VENDOR_scope_feature`. These scopes concern looks, sound, animation or metadata.
const HARMLESS_SCOPES: [&str; 12] = [
    "animation",
    "audio",
    "image",
    "light",
    "lights",
    "material",
    "materials",
    "technique",
    "techniques",
    "texture",
    "textures",
    "xmp",
];

/// What a file says that its reader must support.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Requirements {
    asset: Value,
    extensions_required: Option<Vec<String>>,
}

impl Requirements {
    pub(super) fn check(&self) -> Result<(), String> {
        // A later minor version can be read as 2.0, unless `minVersion` says otherwise.
        if let Some(version) = self.version("version").filter(|version| version.trunc() != 2.0) {
            return Err(format!("this is glTF {version:?}; export it as glTF 2"));
        }
        if let Some(version) = self.version("minVersion").filter(|&version| version > 2.0) {
            return Err(format!("it needs a reader of glTF {version:?}; export it as glTF 2.0"));
        }
        match self.extensions_required.iter().flatten().find(|name| !can_read_with(name)) {
            Some(name) => Err(format!(
                "it requires the extension {}, which is not read and may change the geometry; export it without that",
                quote(name)
            )),
            None => Ok(()),
        }
    }

    /// Returns the major and minor parts of a version as one number. Old exporters wrote a number and not a string.
    fn version(&self, key: &str) -> Option<f64> {
        let value = &self.asset[key];
        value.as_f64().or_else(|| value.as_str()?.split('.').take(2).collect::<Vec<_>>().join(".").parse().ok())
    }
}

fn can_read_with(extension: &str) -> bool {
    let scope = extension.split('_').nth(1).unwrap_or_default();
    SUPPORTED_EXTENSIONS.contains(&extension) || HARMLESS_SCOPES.contains(&scope)
}
