//! Turns proc-macro2's tokens into ours. Ours know their position, and an operator such as `>>=` is
//! one token, as it is in rustc.

use std::fmt::{self, Write};
use std::ops::Range;

use bumpalo::Bump;
use proc_macro2::{Spacing, TokenStream, TokenTree};
use unicode_normalization::UnicodeNormalization;

use super::{Kind, Token, Tokens, trivia};
use crate::limits;
use crate::source::{Cause, Diagnostic, Pos};

/// Why a text is not a token tree, and where.
pub struct LexError {
    pub cause: Cause,
    pub diagnostic: Box<Diagnostic>,
    pub span: Range<Pos>,
}

impl LexError {
    fn over_limit(span: Range<Pos>, message: String, remedy: &str) -> Self {
        Self {
            cause: Cause::Refused,
            diagnostic: Diagnostic::new(message, remedy).into(),
            span,
        }
    }
}

/// Lexes `text`, whose first byte is at `start`.
pub fn lex<'a>(arena: &'a Bump, text: &'a str, start: Pos) -> Result<Tokens<'a>, LexError> {
    let mut lexer = Lexer {
        arena,
        text,
        start,
        cursor: text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len(),
        pending: Vec::new(),
        count: 0,
    };
    let stream: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
        let offset = error.span().byte_range().start.min(text.len());
        let width = text[offset..].chars().next().map_or(0, char::len_utf8);
        LexError {
            cause: Cause::Source,
            diagnostic: describe_lex_error(&text[offset..]).into(),
            span: lexer.span(offset..offset + width),
        }
    })?;
    lexer.sequence(stream, 0)
}

fn describe_lex_error(rest: &str) -> Diagnostic {
    let (message, remedy) = match rest.chars().next() {
        Some(open @ ('(' | '[' | '{')) => (format!("this `{open}` is never closed"), "close it"),
        Some(close @ (')' | ']' | '}')) => (
            format!("this `{close}` closes nothing that is open"),
            "check the brackets before it",
        ),
        Some('/') => (
            "this comment is malformed or never closed".into(),
            "end it with `*/`",
        ),
        Some(first) if first.is_ascii_alphanumeric() || matches!(first, '"' | '\'') => (
            "this literal is malformed or never closed".into(),
            "check its quotes and escapes",
        ),
        Some(stray) => (
            format!("{stray:?} cannot start a token"),
            "retype or remove it",
        ),
        None => (
            "the file ends too early".into(),
            "check its brackets and quotes",
        ),
    };
    Diagnostic::new(format!("syntax error: {message}"), remedy)
}

/// Whether rustc joins the adjacent operators `left` and `right` into one token.
pub fn glues(left: &str, right: char) -> bool {
    match right {
        '=' => matches!(
            left,
            "=" | "<"
                | ">"
                | "!"
                | "+"
                | "-"
                | "*"
                | "/"
                | "%"
                | "^"
                | "&"
                | "|"
                | "<<"
                | ">>"
                | ".."
        ),
        '>' => matches!(left, "=" | ">" | "-"),
        '<' | '-' => left == "<",
        '.' => matches!(left, "." | ".."),
        '&' | '|' | ':' => left.len() == 1 && left.starts_with(right),
        _ => false,
    }
}

struct Lexer<'a> {
    arena: &'a Bump,
    text: &'a str,
    start: Pos,
    /// The end of the last token.
    cursor: usize,
    /// The tokens of every group that is still open.
    pending: Vec<Token<'a>>,
    /// How many tokens there are so far.
    count: usize,
}

impl<'a> Lexer<'a> {
    fn span(&self, bytes: Range<usize>) -> Range<Pos> {
        self.start + bytes.start as Pos..self.start + bytes.end as Pos
    }

    fn token(&self, kind: Kind, bytes: Range<usize>) -> Token<'a> {
        Token::new(kind, &self.text[bytes.clone()], self.span(bytes))
    }

    /// Skips whitespace and comments, then takes `length` bytes and returns their range.
    /// proc-macro2 can give each token's position, but that takes longer than the lexing itself.
    fn take(&mut self, length: usize) -> Range<usize> {
        let start = self.text.len() - trivia::skip_to_doc(&self.text[self.cursor..]).len();
        self.cursor = start + length;
        start..self.cursor
    }

    fn sequence(&mut self, stream: TokenStream, depth: usize) -> Result<Tokens<'a>, LexError> {
        let base = self.pending.len();
        let mut trees = stream.into_iter().peekable();
        while let Some(tree) = trees.next() {
            let mut bytes = self.take(length(&tree));
            self.count += 1;
            if self.count > limits::TOKENS {
                return Err(too_many_tokens(self.span(bytes)));
            }
            let token = match tree {
                TokenTree::Group(group) => {
                    if depth >= limits::NESTING {
                        return Err(too_deep(self.span(bytes)));
                    }
                    // While the group exists, its stream is shared, and would be copied.
                    let stream = group.stream();
                    drop(group);
                    let inner = self.sequence(stream, depth + 1)?;
                    let end = self.take(1).end;
                    let span = self.span(bytes.start..end);
                    Token::new(Kind::Group, &self.text[bytes], span).with_inner(inner)
                }
                TokenTree::Ident(_) => self.identifier(bytes),
                TokenTree::Literal(_) => self.token(Kind::Literal, bytes),
                TokenTree::Punct(hash)
                    if hash.as_char() == '#' && &self.text[bytes.clone()] == "/" =>
                {
                    let mut rest = &self.text[bytes.start..];
                    trivia::take(&mut rest);
                    self.cursor = self.text.len() - rest.len();
                    self.doc_comment(&mut trees, self.span(bytes.start..self.cursor));
                    continue;
                }
                TokenTree::Punct(quote) if quote.as_char() == '\'' => {
                    self.cursor += trees.next().map_or(0, |name| length(&name));
                    self.token(Kind::Lifetime, bytes.start..self.cursor)
                }
                TokenTree::Punct(mut last) => {
                    while last.spacing() == Spacing::Joint
                        && let Some(TokenTree::Punct(next)) = trees.peek()
                        && glues(&self.text[bytes.clone()], next.as_char())
                    {
                        last = next.clone();
                        bytes.end += 1;
                        trees.next();
                    }
                    self.cursor = bytes.end;
                    self.token(Kind::Punct, bytes)
                }
            };
            self.pending.push(token);
        }
        let tokens = self.arena.alloc_slice_copy(&self.pending[base..]);
        self.pending.truncate(base);
        Ok(tokens)
    }

    fn identifier(&self, bytes: Range<usize>) -> Token<'a> {
        let mut token = self.token(Kind::Ident, bytes);
        if let Some(name) = token.text.strip_prefix("r#") {
            (token.kind, token.text) = (Kind::RawIdent, name);
        }
        // rustc normalizes names to NFC, so `é` is the same whether it is one code point or two.
        if !token.text.is_ascii() {
            token.text = self.arena.alloc_str(&token.text.nfc().collect::<String>());
        }
        token
    }

    /// proc-macro2 turns a doc comment into `#[doc = ".."]`. This reads the tokens after the `#`.
    fn doc_comment(&mut self, trees: &mut impl Iterator<Item = TokenTree>, span: Range<Pos>) {
        let zero_width = |kind, text| Token::new(kind, text, span.end..span.end);
        self.pending.push(Token::new(Kind::Doc, "#", span.clone()));
        for tree in trees {
            let TokenTree::Group(group) = tree else {
                self.pending.push(zero_width(Kind::Punct, "!"));
                continue;
            };
            let value = group
                .stream()
                .into_iter()
                .last()
                .map(|value| value.to_string());
            let inner = self.arena.alloc([
                zero_width(Kind::Ident, "doc"),
                zero_width(Kind::Punct, "="),
                zero_width(
                    Kind::Literal,
                    self.arena.alloc_str(&value.unwrap_or_default()),
                ),
            ]);
            self.pending
                .push(zero_width(Kind::Group, "[").with_inner(inner));
            break;
        }
    }
}

/// A token's length in bytes. For a group, this is the length of its opening bracket.
fn length(tree: &TokenTree) -> usize {
    match tree {
        TokenTree::Ident(name) => printed_length(name),
        TokenTree::Literal(literal) => printed_length(literal),
        TokenTree::Group(_) | TokenTree::Punct(_) => 1,
    }
}

/// `to_string` would allocate for each token.
fn printed_length(token: &impl fmt::Display) -> usize {
    struct Counter(usize);
    impl fmt::Write for Counter {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.len();
            Ok(())
        }
    }
    let mut counter = Counter(0);
    _ = write!(counter, "{token}");
    counter.0
}

pub fn too_many_tokens(span: Range<Pos>) -> LexError {
    let millions = limits::TOKENS / 1_000_000;
    let message = format!("the source has more than the limit of {millions} million tokens");
    let remedy = "compute large tables at run time, or write them as one string";
    LexError::over_limit(span, message, remedy)
}

fn too_deep(span: Range<Pos>) -> LexError {
    let message = format!("brackets nest deeper than the limit of {}", limits::NESTING);
    let remedy = "move the inner part into a function or a variable";
    LexError::over_limit(span, message, remedy)
}

/// Refuses an expression so long that syn, which recurses on each operator, could run out of stack.
pub fn check_expression_length(tokens: Tokens, enclosing: usize) -> Result<(), LexError> {
    let mut length = enclosing;
    let (mut open_angles, mut in_parameters, mut length_at_if) = (0, false, enclosing);
    for (index, token) in tokens.iter().enumerate() {
        let (before, next) = (tokens[..index].last(), tokens.get(index + 1));
        // A comma ends an expression, but not between the `<` and `>` of a type, and not between
        // the bars of a closure.
        let starts_generics =
            token.is("<") && before.is_some_and(|last| last.is_ident() || last.is("::"));
        open_angles = (open_angles + i32::from(starts_generics) + token.angles().min(0)).max(0);
        if token.is("|") {
            let follows_operand = before.is_some_and(|last| {
                last.is_segment()
                    || last.is("?")
                    || matches!(last.kind, Kind::Literal | Kind::Group)
            });
            in_parameters = !in_parameters && !follows_operand;
        }
        // A block ends a statement, unless an operator follows it.
        let goes_on = next.is_some_and(|next| {
            next.is("as") || (next.kind == Kind::Punct && !next.is_any(&["#", ","]))
        });
        if token.is("if") {
            (length_at_if, length) = (length, length + 1);
        } else if token.is("{") && next.is_some_and(|next| next.is("else")) {
            // syn reads a chain of `else if` in a loop.
            length = length_at_if;
        } else if token.is("else") {
            continue;
        } else if token.is_any(&[";", "=>"]) || (token.is("{") && !goes_on) {
            (length, length_at_if, open_angles, in_parameters) = (enclosing, enclosing, 0, false);
        } else if token.is(",") && !in_parameters && open_angles < limits::NESTING as i32 {
            length = enclosing;
        } else if token.kind == Kind::Punct || token.is_keyword() || token.is_group() {
            length += 1;
        }
        if length > limits::EXPRESSION_TOKENS {
            let limit = limits::EXPRESSION_TOKENS;
            let message = format!("this expression is longer than the limit of {limit} operators");
            let remedy = "split it into several statements";
            return Err(LexError::over_limit(token.span(), message, remedy));
        }
        check_expression_length(token.inner, length)?;
    }
    Ok(())
}
