//! Tokens, and as much of Rust's grammar as bundling needs. Nothing here resolves a name.
//!
//! Only the outline of an item is parsed, and its body stays as tokens. So the same code handles
//! source files, macro arguments and expansions, in every edition.

pub mod attr;
pub mod bindings;
pub mod cfg;
pub mod extent;
pub mod file;
pub mod item;
pub mod let_chain;
pub mod lex;
pub mod path;
pub mod shipped;
pub mod token;
pub mod trivia;
pub mod types;
pub mod use_tree;

pub use token::{Fragment, Kind, Token, Tokens};
