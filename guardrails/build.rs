//! Finds the skills and rules that the binary embeds. This crate reaches them through links, which
//! `cargo package` follows; in a Windows checkout those are plain files, so the repository's folders serve.

fn main() {
    let folder = if std::path::Path::new("skills").is_dir() { "." } else { ".." };
    let here = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets it");
    println!("cargo::rustc-env=GUARDRAILS_TEXTS={here}/{folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
