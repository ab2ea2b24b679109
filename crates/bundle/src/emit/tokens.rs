//! Copies tokens and the text between them, applying the patches.

use super::Printer;
use super::names::spelled;
use super::page::INDENT;
use crate::ids::{CrateId, NodeId};
use crate::program::{Extern, MacroForm, Patch, Supply};
use crate::sources::Pos;
use crate::syntax::attr::Attr;
use crate::syntax::token::is_at;
use crate::syntax::trivia::{self, Trivia};
use crate::syntax::{Fragment, Kind, Token, Tokens};
use crate::{Cause, Edition};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Code,
    /// The arguments of a macro or an attribute, which need not be code.
    Arguments,
    /// The rules of a macro, less the items that nothing uses.
    Rules,
    /// The rules of a macro that nothing calls.
    IdleRules,
}

impl<'a> Printer<'_, 'a> {
    pub(super) fn walk(&mut self, tokens: Tokens<'a>, context: Context) {
        let mut index = 0;
        while index < tokens.len() {
            index += self.step(tokens, index, context);
        }
    }

    /// Returns how many tokens it dealt with.
    fn step(&mut self, tokens: Tokens<'a>, index: usize, context: Context) -> usize {
        let (token, rest) = (&tokens[index], &tokens[index..]);
        let rewrites = &self.program.rewrites;
        if context == Context::Rules
            && let Some(&(end, gate)) = rewrites.cuts.get(&token.lo)
            && !self.program.gates[gate].is_open
        {
            return self.delete(through(rest, end));
        }
        if token.lo < token.hi
            && !matches!(token.kind, Kind::Fragment(_))
            && let Some(length) = rewrites
                .patch_at(token.lo)
                .and_then(|patch| self.patch(rest, patch, context))
        {
            return length;
        }
        if let Some(attr) = Attr::parse(rest) {
            self.attribute(attr, context);
            return attr.tokens.len();
        }
        match token.kind {
            Kind::Group => self.group(token, context_in(&tokens[..index], context)),
            Kind::Fragment(fragment) => self.fragment(token, fragment, context),
            Kind::Crate(krate) => self.replace(
                token.lo,
                token.hi,
                &self.names.root(self.program, Extern::Crate(krate)),
            ),
            _ if self.is_widened_pattern(&tokens[..=index]) => {
                self.replace(token.lo, token.hi, "pat_param")
            }
            _ => self.copy(token),
        }
        if token.is("crate") && index > 0 && tokens[index - 1].is("$") {
            let krate = self.program.sources.file(token.lo).krate;
            if let Some(module) = self.names.module(krate) {
                self.page.put(&format!("::{module}"), Some(token.lo));
            }
        }
        1
    }

    /// From edition 2021 on, `$p:pat` takes all of `a | b`. rustc's lint sees only some such rules.
    fn is_widened_pattern(&self, tokens: Tokens) -> bool {
        let [.., dollar, _, colon, last] = tokens else {
            return false;
        };
        last.is("pat")
            && colon.is(":")
            && dollar.is("$")
            && self.program.edition_of(last) < Edition::E2021
            && self.program.edition >= Edition::E2021
    }

    /// Returns how many tokens the patch stands for, or `None` if it changes nothing.
    fn patch(&mut self, tokens: Tokens<'a>, patch: &Patch<'a>, context: Context) -> Option<usize> {
        let (token, program) = (&tokens[0], self.program);
        let (end, text) = match patch {
            Patch::Unchanged | Patch::Option(false) => return None,
            Patch::Conflict if context == Context::IdleRules => return None,
            Patch::Conflict => return self.refuse_conflict(token),
            Patch::Delete { end } => {
                let length = self.delete(through(tokens, *end));
                // A comment on the same line goes with it.
                self.cursor += trivia::split_after_line(program.sources.after(*end))
                    .0
                    .len() as Pos;
                return Some(length);
            }
            Patch::Module(module) => {
                self.file_module(*module);
                self.cursor = token.hi;
                return Some(1);
            }
            Patch::Include { end, file } => {
                self.included_expression(token, *file);
                self.cursor = *end;
                return Some(through(tokens, *end).len());
            }
            Patch::Text { end, text } => (*end, text.clone()),
            Patch::Root(target, suffix) => {
                let root = self.names.root(program, *target);
                let is_idle_rename = suffix
                    .strip_prefix(" as ")
                    .is_some_and(|name| root.ends_with(&format!("::{name}")));
                (token.hi, if is_idle_rename { root } else { root + suffix })
            }
            Patch::UseFrom(krate) => (
                token.hi,
                format!("use {}::", self.names.root(program, Extern::Crate(*krate))),
            ),
            Patch::Within(krate) => (
                token.hi,
                format!("in {}", self.names.root(program, Extern::Crate(*krate))),
            ),
            Patch::Macro(definition, form) => (token.hi, self.macro_name(*definition, *form)),
            Patch::AlsoExport(definition, name) => (
                token.hi,
                format!(
                    "; pub use {} as {};",
                    self.macro_path(*definition),
                    spelled(name)
                ),
            ),
            Patch::Option(true) => {
                let last = if is_at(tokens, 1, "=") {
                    2 + usize::from(is_at(tokens, 2, "$"))
                } else {
                    0
                };
                (tokens.get(last).unwrap_or(token).hi, "all()".into())
            }
            Patch::ExternCrate { end, target, name } => (*end, self.extern_crate(*target, name)),
        };
        let krate = program.sources.file(token.lo).krate;
        if program.rewrites.stringified.contains(&token.lo) && program.crates[krate].is_local() {
            let message = format!(
                "`stringify!` will print `{text}` here, since the bundle changes this path"
            );
            self.warnings.push(program.diagnostic(
                token.span(),
                message,
                "import the item, and name it without a path",
            ));
        }
        self.replace(token.lo, end, &text);
        Some(through(tokens, end).len())
    }

    fn macro_name(&self, definition: NodeId, form: MacroForm) -> String {
        let path = self.macro_path(definition);
        match form {
            MacroForm::Name => self.names.exported_macro(self.program, definition),
            MacroForm::Path => path,
            MacroForm::Import => format!(
                "{path} as {}",
                spelled(self.program.nodes[definition].name())
            ),
        }
    }

    fn extern_crate(&self, target: Extern<'a>, name: &str) -> String {
        match target {
            Extern::Crate(krate) if self.program.crates[krate].supply == Supply::Provided => {
                format!(
                    "extern crate {}",
                    super::glue::aliased(&self.program.crates[krate].name(), name)
                )
            }
            _ => format!(
                "use {}",
                super::glue::aliased(&self.names.root(self.program, target), name)
            ),
        }
    }

    fn refuse_conflict(&mut self, token: &Token) -> Option<usize> {
        let message =
            "this part of a macro must change in one file, and no one text suits all of its uses";
        let remedy = "write the calls out, or pass this part to the macro whole, as an argument";
        self.error.get_or_insert(
            self.program
                .diagnostic(token.span(), message.into(), remedy)
                .blame(Cause::Refused),
        );
        None
    }

    fn included_expression(&mut self, call: &Token, file: Pos) {
        let body = self.program.included_at(file);
        let (opening, closing) = if body.tokens.len() > 1 {
            ("(", ")")
        } else {
            ("", "")
        };
        self.replace(
            call.lo,
            body.tokens.first().map_or(body.lo, |first| first.lo),
            opening,
        );
        let indent = self.page.indentation();
        let margin = std::mem::replace(&mut self.page.margin, indent);
        self.walk(body.tokens, Context::Code);
        self.page.margin = margin;
        self.page.put(closing, Some(call.lo));
    }

    fn fragment(&mut self, token: &Token<'a>, fragment: Fragment, context: Context) {
        let needs_brackets =
            matches!(fragment, Fragment::Expr | Fragment::Expr2021) && token.inner.len() > 1;
        self.advance(token.lo);
        self.cursor = token.inner.first().map_or(token.lo, |first| first.lo);
        if needs_brackets {
            self.page.put("(", None);
        }
        self.walk(token.inner, context);
        if needs_brackets {
            self.page.put(")", None);
        }
        self.cursor = token.hi;
    }

    fn group(&mut self, group: &Token<'a>, context: Context) {
        self.open(group);
        let mut inner = group.inner;
        if let Some(modules) = self.inner_modules.get(&(group.lo + 1)).cloned() {
            let (attrs, items) = Attr::split(inner, crate::syntax::attr::AttrStyle::Inner);
            let indent = self.page.indentation() + INDENT;
            self.walk(attrs, context);
            self.added_imports(&modules, &indent);
            inner = items;
        }
        self.walk(inner, context);
        self.close(group);
    }

    pub(super) fn open(&mut self, group: &Token<'a>) {
        self.replace(group.lo, group.lo + 1, group.text);
    }

    pub(super) fn close(&mut self, group: &Token<'a>) {
        self.replace(group.hi - 1, group.hi, group.closing_bracket());
    }

    pub(super) fn copy(&mut self, token: &Token<'a>) {
        let is_as_spelled = token.kind != Kind::RawIdent && token.text.len() == token.span().len();
        match self
            .program
            .sources
            .text(token.span())
            .filter(|_| !is_as_spelled && token.lo < token.hi)
        {
            Some(text) if token.kind != Kind::Doc => self.replace(token.lo, token.hi, text),
            _ => self.replace(token.lo, token.hi, token.text),
        }
    }

    /// Writes `text` in place of the source from `lo` to `hi`.
    pub(super) fn replace(&mut self, lo: Pos, hi: Pos, text: &str) {
        self.advance(lo);
        let offset = self.page.put(text, Some(lo));
        if self.program.rewrites.spaced.contains(&lo) {
            self.page.draft.spaced.push(offset);
        }
        self.cursor = hi;
    }

    pub(super) fn delete(&mut self, tokens: Tokens<'a>) -> usize {
        if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            self.advance(first.lo);
            self.cursor = last.hi;
            // `use::a` must not become `usecrate::a`.
            if self
                .page
                .draft
                .text
                .ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | ':'))
            {
                self.page.space();
            }
        }
        tokens.len()
    }

    /// The text from `lo` to `hi`, if it is only blanks and comments.
    pub(super) fn gap(&self, lo: Pos, hi: Pos) -> Option<&'a str> {
        self.program
            .sources
            .text(lo..hi)
            .filter(|gap| trivia::skip(gap).is_empty())
    }

    pub(super) fn advance(&mut self, to: Pos) {
        if self.cursor != to {
            match self.gap(self.cursor, to) {
                Some(gap) => self.trivia(gap),
                None => self.page.space(),
            }
        }
        self.cursor = to;
    }

    pub(super) fn trivia(&mut self, mut text: &str) {
        while let Some(piece) = trivia::take(&mut text) {
            match piece {
                Trivia::Blank(blank) => self.page.blank(blank),
                Trivia::Comment(comment) if self.keeps_comments() => {
                    self.page.comment(comment, None)
                }
                Trivia::Comment(_) => self.page.space(),
            }
        }
    }

    pub(super) fn is_own(&self) -> bool {
        self.krate() == CrateId::OWN
    }
}

/// The tokens up to the one that ends at `end`, with the unseen parts of a doc comment.
fn through<'a>(tokens: Tokens<'a>, end: Pos) -> Tokens<'a> {
    let last = tokens.iter().position(|token| token.hi == end).unwrap_or(0);
    &tokens[..=last]
}

/// The context within the group that follows `before`.
fn context_in(before: Tokens, outer: Context) -> Context {
    match before {
        [.., name, bang] if outer == Context::Code && bang.is("!") && name.is_segment() => {
            Context::Arguments
        }
        [.., word, bang, _] if outer == Context::Code && bang.is("!") && word.is("macro_rules") => {
            Context::Arguments
        }
        _ => outer,
    }
}
