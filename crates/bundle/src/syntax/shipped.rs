//! The files of the stream library as the caller ships them. Unedited, they are most of a small
//! program's tokens. So a process lexes them only once.

use std::sync::{Once, OnceLock};
use std::thread;

use bumpalo::Bump;

use super::lex::lex;
use super::{Token, Tokens};
use crate::options::StreamLibrary;
use crate::source::Pos;

struct File {
    text: &'static str,
    tokens: OnceLock<Option<Tokens<'static>>>,
}

/// Lexes the files on another core, while this one finds the solver.
pub fn lex_ahead(library: &'static StreamLibrary) {
    static STARTED: Once = Once::new();
    let lex_all = || files(library).iter().for_each(|file| _ = file.tokens());
    STARTED.call_once(|| _ = thread::Builder::new().spawn(lex_all));
}

/// The tokens of `text` if it is one of the files. Its first byte is at `start`.
pub fn tokens_of<'a>(
    library: &StreamLibrary,
    text: &str,
    start: Pos,
    arena: &'a Bump,
) -> Option<Tokens<'a>> {
    Some(moved(find(library, text)?.tokens()?, start, arena))
}

pub fn is_one(library: &StreamLibrary, text: &str) -> bool {
    find(library, text).is_some()
}

fn find(library: &StreamLibrary, text: &str) -> Option<&'static File> {
    files(library).iter().find(|file| file.text == text)
}

/// A process has only one stream library.
fn files(library: &StreamLibrary) -> &'static [File] {
    static FILES: OnceLock<Vec<File>> = OnceLock::new();
    let unlexed = |text| File {
        text,
        tokens: OnceLock::new(),
    };
    FILES.get_or_init(|| (library.files)().into_iter().map(unlexed).collect())
}

impl File {
    fn tokens(&self) -> Option<Tokens<'static>> {
        *(self.tokens).get_or_init(|| lex(Box::leak(Box::default()), self.text, 0).ok())
    }
}

fn moved<'a>(tokens: Tokens<'static>, offset: Pos, arena: &'a Bump) -> Tokens<'a> {
    arena.alloc_slice_fill_iter(tokens.iter().map(|token| Token {
        inner: moved(token.inner, offset, arena),
        lo: token.lo + offset,
        hi: token.hi + offset,
        ..*token
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moved_tokens_are_those_that_lexing_there_gives() {
        let text = "//! Docs.\nfn é(a: &'static [u8]) { r#in >>= { \"x\" } }";
        let tokens = OnceLock::new();
        let (file, arena) = (File { text, tokens }, Bump::new());
        for start in [1, 5000] {
            let lexed = lex(&arena, text, start).ok().unwrap();
            let moved = moved(file.tokens().unwrap(), start, &arena);
            assert_eq!(format!("{moved:?}"), format!("{lexed:?}"));
        }
    }
}
