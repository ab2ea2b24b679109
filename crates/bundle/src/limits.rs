//! Bounds on input, far above real code, that keep a bundle from hanging or overflowing the stack.

/// The size of one source or data file.
pub const FILE_BYTES: u64 = 16 << 20;
/// The size of all source files together.
pub const TOTAL_BYTES: usize = 1 << 30;
/// Brackets within brackets, and modules or includes within each other.
pub const NESTING: usize = 256;
/// Tokens in one expression or type, counting the expressions around it.
pub const EXPRESSION_TOKENS: usize = 20_000;
/// Macro calls within macro calls, whatever `#![recursion_limit]` says.
pub const MACRO_DEPTH: usize = 4096;
/// Tokens that all macro calls together may produce, besides ten for each byte of source.
pub const MACRO_TOKENS: usize = 4_000_000;
/// Enough for the deepest input that the limits above allow, in a debug build.
pub const STACK_BYTES: usize = 512 << 20;
