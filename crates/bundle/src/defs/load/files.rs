//! Reads and lexes source files, and checks the syntax of the user's own.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::defs::tree::{Body, Tree};
use crate::ids::CrateId;
use crate::limits;
use crate::options::Edition;
use crate::source::{Error, Pos};
use crate::syntax::file::read_source;
use crate::syntax::lex::{self, LexError};
use crate::syntax::shipped;

#[derive(Default)]
pub struct Files {
    /// The files whose items are being loaded, outermost first.
    pub(super) open: Vec<PathBuf>,
    /// Local files whose syntax is not checked yet, by their first position.
    unchecked: FxHashSet<Pos>,
}

impl Files {
    /// Reads the file of items that the source at `wanted_at` asks for.
    pub fn read<'a>(
        &mut self,
        tree: &mut Tree<'a>,
        path: &Path,
        krate: CrateId,
        wanted_at: Range<Pos>,
    ) -> Result<Body<'a>, Error> {
        let text = read_source(path).map_err(|error| tree.locate(error, krate, Some(wanted_at)))?;
        self.add(tree, path.to_owned(), &text, krate)
    }

    /// Adds a file of items.
    pub fn add<'a>(
        &mut self,
        tree: &mut Tree<'a>,
        path: PathBuf,
        text: &str,
        krate: CrateId,
    ) -> Result<Body<'a>, Error> {
        let (body, syntax) = lex_source(tree, path, text, krate)?;
        // syn knows only the syntax of recent editions.
        if syntax == Syntax::Unchecked
            && tree[krate].is_local()
            && tree[krate].edition >= Edition::E2021
        {
            self.unchecked.insert(body.lo);
        }
        Ok(body)
    }

    /// Checks the syntax of the file that holds `within`, with syn. Each file is checked only once.
    pub fn check_syntax(&mut self, tree: &Tree, within: Pos) -> Result<(), Error> {
        let file = tree.sources.file(within);
        if !self.unchecked.remove(&file.start) {
            return Ok(());
        }
        let Err(error) = syn::parse_str::<syn::File>(file.text) else {
            return Ok(());
        };
        let end = file.text.trim_end().len();
        let bytes = Some(error.span().byte_range())
            .filter(|bytes| !bytes.is_empty())
            .unwrap_or(end..end);
        let span = file.start + bytes.start as Pos..file.start + bytes.end as Pos;
        let remedy = "fix the code here or just before it; `cargo check` gives more details";
        Err(tree.source_error(span, format!("syntax error: {error}"), remedy))
    }

    /// Until [`Self::close`] is called, it is an error to open this file again.
    pub fn open(
        &mut self,
        tree: &mut Tree,
        path: &Path,
        wanted_at: Range<Pos>,
    ) -> Result<(), Error> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if self.open.contains(&real) {
            let message = format!("{} is in a cycle: it leads back to itself", path.display());
            let remedy = "remove this `mod` or `include!`, and reach those items with `use`";
            return Err(tree.source_error(wanted_at, message, remedy));
        }
        if self.open.len() >= limits::NESTING {
            let message = format!("files nest deeper than the limit of {}", limits::NESTING);
            return Err(tree.refusal(wanted_at, message, "flatten the modules"));
        }
        if !tree.budget.spend_file() {
            let limit = limits::FILES;
            let message = format!("files are included more often than the limit of {limit} times");
            let remedy = "include each file once, and reach its items with `use`";
            return Err(tree.refusal(wanted_at, message, remedy));
        }
        self.open.push(real);
        Ok(())
    }

    pub fn close(&mut self) {
        self.open.pop();
    }
}

/// The tokens of a file that `include!` puts in place of an expression.
pub fn included_expression<'a>(
    tree: &mut Tree<'a>,
    path: &Path,
    krate: CrateId,
    wanted_at: Range<Pos>,
) -> Result<Body<'a>, Error> {
    if let Some(&body) = tree.included.get(path) {
        tree.budget
            .spend_bytes(path, (body.hi - body.lo) as usize)?;
        return spend_tokens(tree, body).map(|()| body);
    }
    let text = read_source(path).map_err(|error| tree.locate(error, krate, Some(wanted_at)))?;
    let (body, _) = lex_source(tree, path.to_owned(), &text, krate)?;
    tree.included.insert(path.to_owned(), body);
    Ok(body)
}

#[derive(PartialEq)]
pub enum Syntax {
    Valid,
    Unchecked,
}

/// Adds `text` to the sources, and returns its tokens.
pub fn lex_source<'a>(
    tree: &mut Tree<'a>,
    path: PathBuf,
    text: &str,
    krate: CrateId,
) -> Result<(Body<'a>, Syntax), Error> {
    tree.budget.spend_source(&path, text.len())?;
    let text: &'a str = tree.arena.alloc_str(text);
    let lo = tree.sources.add(path, text, krate);
    let library = tree.options.stream_library;
    let (tokens, syntax) = match library.and_then(|it| shipped::tokens_of(it, text, lo, tree.arena))
    {
        Some(tokens) => (tokens, Syntax::Valid),
        None => {
            let tokens = lex::lex(tree.arena, text, lo).map_err(|error| lex_error(tree, error))?;
            lex::check_expression_length(tokens, 0).map_err(|error| lex_error(tree, error))?;
            (tokens, Syntax::Unchecked)
        }
    };
    let body = Body {
        tokens,
        lo,
        hi: lo + text.len() as Pos,
    };
    spend_tokens(tree, body)?;
    Ok((body, syntax))
}

fn spend_tokens(tree: &mut Tree, body: Body) -> Result<(), Error> {
    match tree.budget.spend_tokens(body.tokens) {
        true => Ok(()),
        false => Err(lex_error(tree, lex::too_many_tokens(body.lo..body.lo))),
    }
}

fn lex_error(tree: &Tree, error: LexError) -> Error {
    let (message, remedy) = (error.diagnostic.message, error.diagnostic.remedy);
    tree.diagnostic(error.span, message, remedy)
        .blame(error.cause)
}
