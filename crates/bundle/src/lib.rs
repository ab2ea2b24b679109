//! Bundles a program into one file.

mod diagnostic;
mod request;

pub use diagnostic::{Cause, Diagnostic, Error, Place};
pub use request::{Edition, Entry, Layout, Notices, Pruning, Release, Request};
