//! Reads and lexes source files, and checks the syntax of the user's own.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::ids::CrateId;
use crate::program::{Body, Program};
use crate::sources::{self, Pos};
use crate::syntax::lex::{self, LexError};
use crate::{Cause, Edition, Error, limits};

impl<'a> Program<'a> {
    /// Reads the file that the source at `wanted_at` asks for.
    pub fn read_file(
        &mut self,
        path: &Path,
        krate: CrateId,
        wanted_at: Option<Range<Pos>>,
    ) -> Result<Body<'a>, Error> {
        let text =
            sources::read_source(path).map_err(|error| self.locate(error, krate, wanted_at))?;
        self.add_source(path.to_owned(), &text, krate)
    }

    /// Gives an error about a file the crate's name and, if it has no place, that of the request.
    pub fn locate(&self, mut error: Error, krate: CrateId, wanted_at: Option<Range<Pos>>) -> Error {
        if error.diagnostic.place.is_none() {
            error.diagnostic.place = wanted_at.and_then(|span| self.place(span));
        }
        if krate != CrateId::OWN {
            error.diagnostic.message +=
                &format!(" (in crate `{}`)", self.crates[krate].package.name);
        }
        error
    }

    pub fn add_source(
        &mut self,
        path: PathBuf,
        text: &str,
        krate: CrateId,
    ) -> Result<Body<'a>, Error> {
        if self.sources.len() + text.len() > limits::TOTAL_BYTES {
            let message = format!(
                "{} takes the source past the limit of 1 GiB",
                path.display()
            );
            return Err(crate::Diagnostic::new(message, "depend on less").blame(Cause::Refused));
        }
        let text: &'a str = self.arena.alloc_str(text);
        let lo = self.sources.add(path, text, krate);
        self.token_budget += 10 * text.len();
        let lexed = lex::lex(self.arena, text, lo).map_err(|error| self.lex_error(error))?;
        lex::check_expression_length(lexed.tokens, 0).map_err(|error| self.lex_error(error))?;
        // syn knows only the syntax of recent editions.
        if self.crates[krate].is_local() && self.crates[krate].edition >= Edition::E2021 {
            self.loading.unchecked.insert(lo, lexed.stream);
        }
        Ok(Body {
            tokens: lexed.tokens,
            lo,
            hi: lo + text.len() as Pos,
        })
    }

    fn lex_error(&self, error: LexError) -> Error {
        self.diagnostic(
            error.span,
            error.diagnostic.message,
            error.diagnostic.remedy,
        )
        .blame(error.cause)
    }

    /// Has syn parse the file of items that holds `within`, once.
    pub fn check_syntax(&mut self, within: Pos) -> Result<(), Error> {
        let file = self.sources.file(within);
        let Some(stream) = self.loading.unchecked.remove(&file.start) else {
            return Ok(());
        };
        let Err(error) = syn::parse2::<syn::File>(stream) else {
            return Ok(());
        };
        let end = file.text.trim_end().len();
        let bytes = Some(error.span().byte_range())
            .filter(|bytes| !bytes.is_empty())
            .unwrap_or(end..end);
        let span = file.start + bytes.start as Pos..file.start + bytes.end as Pos;
        let remedy = "mend it here or just before; `cargo check` explains it at length";
        Err(self
            .diagnostic(span, format!("syntax error: {error}"), remedy)
            .blame(Cause::Source))
    }

    /// Runs `load` with `path` on the list of open files, unless that makes a cycle.
    pub fn with_open_file<T>(
        &mut self,
        path: &Path,
        wanted_at: Range<Pos>,
        load: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.open_file(path, wanted_at)?;
        let loaded = load(self);
        self.close_file();
        loaded
    }

    pub fn open_file(&mut self, path: &Path, wanted_at: Range<Pos>) -> Result<(), Error> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if self.loading.open_files.contains(&real) {
            let message = format!("{} is in a cycle: it leads back to itself", path.display());
            let remedy = "remove this `mod` or `include!`, and reach those items with `use`";
            return Err(self
                .diagnostic(wanted_at, message, remedy)
                .blame(Cause::Source));
        }
        if self.loading.open_files.len() >= limits::NESTING {
            let message = format!("files nest deeper than the limit of {}", limits::NESTING);
            return Err(self
                .diagnostic(wanted_at, message, "flatten the modules")
                .blame(Cause::Refused));
        }
        self.loading.open_files.push(real);
        Ok(())
    }

    pub fn close_file(&mut self) {
        self.loading.open_files.pop();
    }

    /// The tokens of a file that `include!` puts in place of an expression.
    pub fn included_expression(
        &mut self,
        path: &Path,
        krate: CrateId,
        wanted_at: Range<Pos>,
    ) -> Result<Body<'a>, Error> {
        if let Some(&body) = self.loading.included.get(path) {
            return Ok(body);
        }
        let body = self.read_file(path, krate, Some(wanted_at))?;
        self.loading.unchecked.remove(&body.lo);
        self.loading.included.insert(path.to_owned(), body);
        Ok(body)
    }

    pub fn included_at(&self, file: Pos) -> Body<'a> {
        self.loading
            .included
            .get(&self.sources.file(file).path)
            .copied()
            .unwrap_or_default()
    }
}
