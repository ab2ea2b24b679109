//! Tests of the real binary on throwaway workspaces, a module for each feature.

mod judges;
mod sandbox;
mod settings;
