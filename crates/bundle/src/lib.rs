//! Bundles a program into one file.

mod diagnostic;
mod output;
mod request;

use std::{ffi::OsString, path::Path};

pub use diagnostic::{Cause, Diagnostic, Error, Place};
pub use output::{Bundle, ModuleSize, Step};
pub use request::{Edition, Entry, Layout, Notices, Pruning, Release, Request};

#[derive(Clone, Debug)]
pub struct SourceMap;

impl SourceMap {
    pub fn locate(&self, _line: usize, _column: usize) -> Option<Place> {
        None
    }
}

#[derive(Clone, Debug)]
pub struct ProvidedCrates;

impl ProvidedCrates {
    pub fn is_empty(&self) -> bool {
        true
    }

    pub fn rustc_arguments(&self, _rustc: &Path) -> Result<Vec<OsString>, Error> {
        Ok(Vec::new())
    }
}

/// So far this takes only a self-contained file, and returns it unchanged.
pub fn bundle(request: &Request) -> Result<Bundle, Error> {
    let source = fs_err::read_to_string(&request.file).map_err(|error| Error {
        cause: Cause::Environment,
        diagnostic: Box::new(Diagnostic {
            message: error.to_string(),
            place: None,
            remedy: "check the path".into(),
        }),
    })?;
    Ok(Bundle {
        sizes: vec![ModuleSize {
            module: "main".into(),
            bytes: source.len(),
        }],
        source,
        edition: Edition::E2021,
        source_map: SourceMap,
        warnings: Vec::new(),
        inputs: vec![request.file.clone()],
        why: Vec::new(),
        provided: ProvidedCrates,
    })
}
