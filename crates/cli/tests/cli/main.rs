//! Tests of the real binary on throwaway workspaces, a module for each feature.

mod bundle;
#[cfg(unix)]
mod copy;
mod help;
mod init;
mod judges;
mod listen;
#[cfg(unix)]
mod manual;
mod new;
mod park;
mod sandbox;
mod settings;
mod snapshot;
mod targets;
