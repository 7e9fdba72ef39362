//! Generates the C# declarations with csbindgen, and then rewrites them to use .NET's names and safe handles.

use std::fs;

use regex::{Captures, Regex};

use crate::Result;

/// The structs that hold pointers. They are made internal, since the C# library wraps them.
const INTERNAL: &str = "Mesh|Shape";

pub fn declarations() -> Result<String> {
    let mut files =
        fs::read_dir("crates/wayfare-ffi/src")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    let draft = std::env::temp_dir().join(format!("wayfare-{}.cs", std::process::id()));
    (files.iter().fold(csbindgen::Builder::new(), |builder, file| builder.input_extern_file(file)))
        .csharp_namespace("Wayfare")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("wayfare_c")
        .csharp_dll_name_if("(UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("WF_"))
        .generate_csharp_file(&draft)?;
    let mut text = fs::read_to_string(&draft)?;
    fs::remove_file(draft)?;
    for (pattern, replacement) in [
        (
            r"(?s)(    ///[^\n]*\n)*    \[StructLayout[^\n]*\n    public unsafe partial struct \w+Handle\n.*?\n    \}\n\n",
            "",
        ),
        (r"(\w+Handle)\*\*", "out $1"),
        (r"(\w+Handle)\*", "$1"),
        ("public static unsafe partial class Native", "internal static unsafe partial class Native"),
        (&format!(r"public (unsafe partial struct ({INTERNAL}))\b"), "internal $1"),
        (&format!(r"\b({INTERNAL})(\*|\n)"), "Native$1$2"),
        ("public uint struct_size", "internal uint struct_size"),
        // Unity has types of these names.
        (r"(struct |\(|, |public )(Color|Line|Triangle)\b", "${1}Draw$2"),
        (r"(struct |, )Transform\b", "${1}Affine"),
        (r"(struct |, )Event\b", "${1}AgentEvent"),
        (r"public ulong (id|agent|facing_agent);", "public AgentId $1;"),
        ("public ulong link;", "public LinkId link;"),
        (r"(?m) +$", ""),
        (r"\n{3,}", "\n\n"),
    ] {
        text = Regex::new(pattern)?.replace_all(&text, replacement).into_owned();
    }
    let field = Regex::new(r"(?m)^(\s+(?:\[.*\] )?(?:public|internal) (?:fixed )?[\w*]+ )@?(\w+)((?:\[\d+\])?;)$")?;
    Ok(field
        .replace_all(&text, |found: &Captures| format!("{}{}{}", &found[1], pascal_case(&found[2]), &found[3]))
        .into())
}

fn pascal_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}
