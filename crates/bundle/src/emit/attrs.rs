//! Writes attributes, less those that are decided, idle or only for a crate of its own.

use super::Printer;
use super::tokens::Context;
use crate::cfg::{Truth, combine, evaluate};
use crate::ids::NodeId;
use crate::program::{Extern, Supply, Treatment};
use crate::syntax::attr::{Attr, AttrStyle, Meta};
use crate::syntax::item::ItemKind;
use crate::syntax::token::{any_suffix, arguments};
use crate::syntax::{Kind, Tokens};

/// What an attribute is on, where that decides whether it stays.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Code,
    /// The root of a binary, whose lint levels would reach the libraries too.
    Binary,
    /// The root of a library, which becomes a module.
    Library,
    /// An `extern crate` that can import no macros where it ends up.
    MovedExternCrate,
}

/// What is left of one attribute within a `cfg_attr`.
struct Part<'a> {
    guards: Vec<String>,
    content: Content<'a>,
}

enum Content<'a> {
    AsWritten(Meta<'a>),
    Cfg(String),
}

impl<'a> Printer<'_, 'a> {
    pub(super) fn inner_attributes(&mut self, module: NodeId, attrs: Tokens<'a>) {
        let holder = match self.program.nodes[module].parent {
            Some(_) => Holder::Code,
            None if self.treatment == Treatment::Solver => Holder::Binary,
            None => Holder::Library,
        };
        Attr::all(attrs).for_each(|attr| self.attribute_on(attr, holder));
    }

    pub(super) fn outer_attributes(&mut self, id: NodeId, attrs: Tokens<'a>) {
        let is_moved = self.program.nodes[id].is(ItemKind::ExternCrate)
            && match self.program.extern_crate(id) {
                Extern::Crate(krate) => {
                    !self.is_own() || self.program.crates[krate].supply == Supply::Bundled
                }
                Extern::Sysroot(_) => !self.is_own(),
            };
        let holder = if is_moved {
            Holder::MovedExternCrate
        } else {
            Holder::Code
        };
        Attr::all(attrs).for_each(|attr| self.attribute_on(attr, holder));
    }

    pub(super) fn attribute(&mut self, attr: Attr<'a>, context: Context) {
        if context == Context::Code {
            return self.attribute_on(attr, Holder::Code);
        }
        let (rewrites, start) = (&self.program.rewrites, &attr.tokens[0]);
        let is_used =
            rewrites.used_docs.contains(&start.lo) || rewrites.used_docs.contains(&start.hi);
        // A repetition needs its variables, and a matcher its attributes.
        let is_plain = attr.is_doc_comment()
            || (context == Context::Arguments && attr.meta.name() == "doc")
            || (rewrites.applied_attrs.contains(&start.lo)
                && !any_suffix(attr.tokens, &mut |rest| rest[0].is("$")));
        if is_plain && !is_used && self.is_idle(attr.meta, Holder::Code) {
            self.delete(attr.tokens);
        } else {
            self.attribute_as_written(attr);
        }
    }

    fn attribute_as_written(&mut self, attr: Attr<'a>) {
        let [hash, rest @ ..] = attr.tokens else {
            return;
        };
        if let Some(comment) = self
            .program
            .sources
            .text(hash.span())
            .filter(|_| hash.kind == Kind::Doc)
        {
            self.advance(hash.lo);
            self.page.comment(comment, Some(hash.lo));
            self.cursor = hash.hi;
        } else {
            self.copy(hash);
            self.walk(rest, Context::Arguments);
        }
    }

    fn attribute_on(&mut self, attr: Attr<'a>, holder: Holder) {
        let (mut parts, mut is_changed) = (Vec::new(), false);
        self.unpack(attr.meta, &[], holder, &mut parts, &mut is_changed);
        if !is_changed {
            return self.attribute_as_written(attr);
        }
        self.delete(attr.tokens);
        let (end, origin) = (self.cursor, Some(attr.tokens[0].lo));
        for Part { guards, content } in parts {
            let bang = if attr.style == AttrStyle::Inner {
                "!"
            } else {
                ""
            };
            let (opening, closing) = match guards.is_empty() {
                true => (format!("#{bang}["), "]"),
                false => (
                    format!("#{bang}[cfg_attr({}, ", combine("all", guards)),
                    ")]",
                ),
            };
            self.page.put(&opening, origin);
            match content {
                Content::Cfg(predicate) => {
                    self.page.put(&format!("cfg({predicate})"), origin);
                }
                Content::AsWritten(meta) => {
                    self.cursor = meta.written[0].lo;
                    self.walk(meta.written, Context::Arguments);
                }
            }
            self.page.put(closing, origin);
            self.page.space();
        }
        self.cursor = end;
    }

    fn unpack(
        &self,
        meta: Meta<'a>,
        guards: &[String],
        holder: Holder,
        parts: &mut Vec<Part<'a>>,
        is_changed: &mut bool,
    ) {
        let mut decide = |predicate| {
            evaluate(predicate, &mut |option| {
                self.program
                    .option(option, self.krate())
                    .inspect(|_| *is_changed = true)
            })
        };
        let content = match meta.name() {
            "cfg" => match decide(meta.list()) {
                Truth::Known(true) => None,
                Truth::Known(false) => Some(Content::Cfg("any()".into())),
                Truth::Open(rest) => Some(Content::Cfg(rest)),
            },
            "cfg_attr" => {
                let (predicate, guarded) = meta.guarded();
                let guards = match decide(predicate) {
                    Truth::Known(false) => return,
                    Truth::Known(true) => guards.to_vec(),
                    Truth::Open(rest) => [guards, &[rest]].concat(),
                };
                return guarded
                    .for_each(|meta| self.unpack(meta, &guards, holder, parts, is_changed));
            }
            _ => (!self.is_idle(meta, holder)).then_some(Content::AsWritten(meta)),
        };
        *is_changed |= content.is_none();
        parts.extend(content.map(|content| Part {
            guards: guards.to_vec(),
            content,
        }));
    }

    /// Whether the bundle behaves the same without the attribute, and is better for it.
    fn is_idle(&self, meta: Meta<'a>, holder: Holder) -> bool {
        let is_library = self.treatment == Treatment::Library;
        match (meta.name(), holder) {
            // `#[doc = include_str!(..)]` would look for its file on the judge.
            ("doc", _) => {
                !self.keeps_comments() || any_suffix(meta.tokens, &mut |rest| rest[0].is("!"))
            }
            ("allow" | "expect", _) => {
                is_library && arguments(meta.list()).all(|lint| is_for_other_tools(lint))
            }
            ("no_implicit_prelude", _) => false,
            (_, Holder::Library) | ("path", _) | ("macro_use", Holder::MovedExternCrate) => true,
            ("deny" | "forbid" | "recursion_limit" | "warn", Holder::Binary) => true,
            (
                "clippy" | "deny" | "deprecated" | "diagnostic" | "forbid" | "must_use" | "rustfmt"
                | "warn",
                _,
            ) => is_library,
            _ => false,
        }
    }
}

fn is_for_other_tools(lint: Tokens) -> bool {
    lint[0].is_any(&[
        "clippy",
        "rustdoc",
        "reason",
        "missing_docs",
        "dead_code",
        "deprecated",
    ]) || lint[0].text.starts_with("unused")
}
