//! std as a shared library. A program that uses it links in half the time.

use std::env::{self, consts::DLL_SUFFIX};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use crate::cache::Cache;
use crate::tool;
use crate::toolchain::Toolchain;

/// Where the system looks for shared libraries.
const SEARCH_PATH: &str = if cfg!(windows) {
    "PATH"
} else if cfg!(target_os = "macos") {
    "DYLD_LIBRARY_PATH"
} else {
    "LD_LIBRARY_PATH"
};

/// What a program needs in order to find its toolchain's std when it starts.
#[derive(Clone, Debug)]
pub struct SharedStd {
    pub variable: &'static str,
    pub value: OsString,
}

impl SharedStd {
    /// Makes rustc link std in this way. That rules out LTO, so libraries need no bitcode either.
    pub const FLAGS: [&str; 2] = ["-Cprefer-dynamic", "-Cembed-bitcode=no"];

    /// `None` if the toolchain has no such library, or if it cannot be used with `flags`.
    pub fn find(toolchain: &Toolchain, flags: &[String], cache: &Cache) -> Option<Self> {
        let needs_own_std = ["lto", "panic", "crt-static", "--target"];
        if (flags.iter()).any(|flag| needs_own_std.iter().any(|word| flag.contains(word))) {
            return None;
        }
        let key = Cache::key(&("shared std", &toolchain.rustc, toolchain.description()));
        let is_there = |file: &PathBuf| file.is_file();
        let file = cache.memo(&key, is_there, || library_of(toolchain).ok_or(()));
        let others = env::var_os(SEARCH_PATH).unwrap_or_default();
        // An empty entry would stand for the current folder.
        let others = env::split_paths(&others).filter(|dir| !dir.as_os_str().is_empty());
        let folder = file.ok()?.parent()?.to_owned();
        Some(Self {
            variable: SEARCH_PATH,
            value: env::join_paths([folder].into_iter().chain(others)).ok()?,
        })
    }
}

fn library_of(toolchain: &Toolchain) -> Option<PathBuf> {
    let output = tool::output_of(Command::new(&toolchain.rustc).arg("--print=target-libdir"));
    let folder = String::from_utf8(output.ok()?.stdout).ok()?;
    let is_std = |name: &str| {
        name.trim_start_matches("lib").starts_with("std-") && name.ends_with(DLL_SUFFIX)
    };
    let mut files = std::fs::read_dir(folder.trim()).ok()?.flatten();
    let file = files.find(|file| file.file_name().to_str().is_some_and(is_std))?;
    Some(file.path())
}
