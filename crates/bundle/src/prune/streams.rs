//! Warns of code that goes around the buffers that the entry point gives a solver.

use super::Pruner;
use super::scan::Spot;
use crate::entry::Stream;
use crate::ids::CrateId;
use crate::syntax::Token;

impl<'a> Pruner<'_, 'a> {
    /// `name` is what std calls the macro or function that `token` stands for.
    pub(super) fn warn_of_bypass(&mut self, name: &str, token: &Token<'a>, spot: Spot) {
        let is_own = self.program.sources.file(token.lo).krate == CrateId::OWN;
        let (stream, harm, remedy) = match name {
            "print" | "println" => (
                Stream::Output,
                "writes ahead of what `out` holds back",
                "use `writeln!(out, ..)`, or `eprintln!` for notes",
            ),
            "exit" => (
                Stream::Output,
                "ends the program before `out` is written",
                "return from `solve` instead",
            ),
            "stdout" if is_own => (
                Stream::Output,
                "writes ahead of what `out` holds back",
                "write through `out` alone",
            ),
            "stdin" if is_own => (
                Stream::Input,
                "misses what `input` has read ahead",
                "read through `input` alone",
            ),
            _ => return,
        };
        if self.program.buffered.contains(&stream) {
            let span = spot
                .site
                .call
                .map_or(token.span(), |(start, end)| start..end);
            self.program.warn(span, format!("`{name}` {harm}"), remedy);
        }
    }
}
