//! std's macros. Those that read the project or the position are replaced by their value.

use proc_macro2::Literal;

use super::Pruner;
use super::members::Mention;
use super::scan::{Reading, Spot};
use crate::program::Patch;
use crate::syntax::token::{arguments, unwrapped, walk};
use crate::syntax::{Kind, Token, Tokens};
use crate::{Error, sources, std_names};

impl<'a> Pruner<'_, 'a> {
    /// Returns whether the call is replaced.
    pub(super) fn replace_builtin(&mut self, name: &str, call: Tokens<'a>, spot: Spot) -> bool {
        let [first, .., group] = call else {
            return false;
        };
        // As a macro's argument it must not become a literal, which another rule might take.
        let is_argument = spot.site.depth > 0 && spot.site.has_written(first);
        let text = |text: String| Patch::Text {
            end: group.hi,
            text: match is_argument {
                true if text.starts_with('"') => format!("concat!({text})"),
                true if text.starts_with('b') => format!("({text})"),
                _ => text,
            },
        };
        let patch = match name {
            _ if spot.reading == Reading::Loose && has_variable(group.inner) => Ok(None),
            "include" => self.include_expression(group, spot).map(Some),
            "include_str" | "include_bytes" => {
                self.include_data(name, group, spot).map(text).map(Some)
            }
            "env" | "option_env" => Ok(self.variable(name, group, spot).map(text)),
            "line" | "column" | "file" | "module_path" => {
                Ok(self.position(name, call, spot).map(text))
            }
            _ => Ok(None),
        };
        match patch {
            Ok(None) => return false,
            Ok(Some(patch)) if self.program.is_written_whole(call) => {
                self.program.rewrites.patch(first.lo, patch)
            }
            Ok(Some(_)) => {
                let message = format!(
                    "a macro puts this call of `{name}!` together, so it cannot be replaced"
                );
                self.program
                    .refuse(first.span(), message, "write the whole call in one place");
            }
            Err(error) => self.program.fail(error),
        }
        true
    }

    fn include_expression(&mut self, group: &Token<'a>, spot: Spot) -> Result<Patch<'a>, Error> {
        let path = self.program.included_path(group, spot.site)?;
        self.program.open_file(&path, group.span())?;
        let body =
            self.program
                .included_expression(&path, self.program.crate_at(spot.site), group.span());
        if let Ok(body) = &body {
            self.scan(
                body.tokens,
                Spot {
                    site: crate::load::Site {
                        call: None,
                        ..spot.site
                    },
                    ..spot
                },
            );
        }
        self.program.close_file();
        Ok(Patch::Include {
            end: group.hi,
            file: body?.lo,
        })
    }

    fn include_data(&mut self, name: &str, group: &Token<'a>, spot: Spot) -> Result<String, Error> {
        let path = self.program.included_path(group, spot.site)?;
        let literal = match name {
            "include_str" => sources::read_text(&path).map(|text| Literal::string(&text)),
            _ => sources::read_bytes(&path).map(|bytes| Literal::byte_string(&bytes)),
        };
        self.program.data_files.push(path);
        let krate = self.program.crate_at(spot.site);
        literal
            .map(|literal| literal.to_string())
            .map_err(|error| self.program.locate(error, krate, Some(group.span())))
    }

    /// A variable that cargo does not set is left to the judge, as `ONLINE_JUDGE` must be.
    fn variable(&mut self, macro_name: &str, group: &Token<'a>, spot: Spot) -> Option<String> {
        let name = self
            .program
            .constant_string(arguments(group.inner).next()?, spot.site)?;
        let Some(value) = self
            .program
            .cargo_variable(&name, self.program.crate_at(spot.site))
        else {
            if macro_name == "env" {
                let message =
                    format!("the judge compiles with its own value of `{name}`, or with none");
                self.program.warn(
                    group.span(),
                    message,
                    "write the value out, or use `option_env!`",
                );
            }
            return None;
        };
        if name == "OUT_DIR" || name.starts_with("CARGO_MANIFEST_") {
            let message =
                format!("`{name}` is a path on this machine, which the judge does not have");
            self.program.warn(
                group.span(),
                message,
                "carry the file with `include_str!` or `include_bytes!`",
            );
        }
        let literal = Literal::string(&value);
        Some(if macro_name == "env" {
            literal.to_string()
        } else {
            format!("::core::option::Option::Some({literal})")
        })
    }

    /// In a macro's template these differ from call to call, and no one value can stand for them.
    fn position(&mut self, name: &str, call: Tokens<'a>, spot: Spot) -> Option<String> {
        let place = self.program.sources.place(call[0].span());
        match name {
            _ if spot.site.depth > 0
                && !(name == "module_path" && spot.site.has_written(&call[0])) => {}
            "line" => return Some(format!("{}u32", place.line)),
            "column" => return Some(format!("{}u32", place.column)),
            "module_path" => return Some(format!("{:?}", self.program.full_path(spot.site.scope))),
            _ => {}
        }
        self.warn_of_changed_text(&call[call.len() - 3], spot);
        None
    }

    /// Published crates put such text only into their messages.
    pub(super) fn warn_of_changed_text(&mut self, name: &Token<'a>, spot: Spot) {
        let is_local = self.program.crates[self.program.sources.file(name.lo).krate].is_local();
        if is_local && spot.reading != Reading::Report {
            let message = format!(
                "`{}` gives other text in a bundle than in its source",
                name.text
            );
            self.program.warn(
                name.span(),
                message,
                "make sure that the answer does not depend on it",
            );
        }
    }

    pub(super) fn scan_outside_call(&mut self, name: &str, call: Tokens<'a>, spot: Spot) {
        let Some(group) = call.last() else { return };
        let reading = match name {
            "cfg" => {
                self.program
                    .decide(group.inner, self.program.crate_at(spot.site));
                return;
            }
            "stringify" => return self.note_stringified(group.inner, spot),
            _ if std_names::is_report(name) => Reading::Report,
            "write" | "writeln"
                if arguments(group.inner)
                    .take(1)
                    .flatten()
                    .any(|token| token.is("stderr")) =>
            {
                Reading::Report
            }
            _ if std_names::is_macro(name) => Reading::Arguments,
            _ => Reading::Loose,
        };
        self.warn_of_bypass(name, &call[0], spot);
        if matches!(name, "write" | "writeln") {
            self.mention("write_fmt", Mention::Method(Some(1)), spot.site);
        }
        self.program
            .screen_edition(&call[call.len() - 3..], spot.site);
        // After its condition or its two values, an assertion has only a message.
        let checked = match name.trim_start_matches("debug_") {
            "assert" => 1,
            "assert_eq" | "assert_ne" => 2,
            _ => usize::MAX,
        };
        let commas = (0..group.inner.len()).filter(|&index| group.inner[index].is(","));
        let message = commas
            .skip(checked - 1)
            .find(|&comma| group.inner.get(comma + 1).is_some_and(is_literal));
        let (values, message) = group.inner.split_at(message.unwrap_or(group.inner.len()));
        self.scan(values, spot.at_least(reading));
        self.scan(message, spot.at_least(Reading::Report));
        for literal in group.inner.iter().filter(|token| is_literal(token)) {
            self.scan_format_string(literal, spot);
        }
        if let Some(format) = arguments(group.inner)
            .take(2)
            .find(|argument| argument.len() > 2 && argument[0].is("concat"))
            && let Some(text) = self.program.constant_string(format, spot.site)
        {
            let text = self
                .program
                .arena
                .alloc_str(&Literal::string(&text).to_string());
            self.scan_format_string(&Token::new(Kind::Literal, text, group.span()), spot);
        }
    }

    fn note_stringified(&mut self, tokens: Tokens<'a>, spot: Spot) {
        let is_one_word = matches!(unwrapped(tokens), [only] if !only.is_group());
        let rewrites = &mut self.program.rewrites;
        walk(tokens, &mut |token| {
            if token.kind == Kind::Doc || token.lo == token.hi {
                rewrites.used_docs.insert(token.lo);
            }
            if spot.reading != Reading::Report && !matches!(token.kind, Kind::Fragment(_)) {
                rewrites.stringified.insert(token.lo);
                rewrites.spaced.extend(
                    [token.lo, token.hi - 1]
                        .into_iter()
                        .filter(|_| !is_one_word),
                );
            }
        });
    }
}

fn is_literal(token: &Token) -> bool {
    matches!(unwrapped(std::slice::from_ref(token)), [only] if only.kind == Kind::Literal)
}

fn has_variable(tokens: Tokens) -> bool {
    crate::syntax::token::any_suffix(tokens, &mut |rest| {
        matches!(rest[0].kind, Kind::Variable(_))
    })
}
