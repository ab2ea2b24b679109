//! The files that solder starts problems and workspaces from.
