//! The operators and formats that code uses, each of which calls for impls of one std trait.

use super::Pruner;
use super::facts::Fact;
use super::scan::Spot;
use crate::std_names::{INFERRED_INDEX, NEGATION};
use crate::syntax::{Kind, Token, Tokens};

impl<'a> Pruner<'_, 'a> {
    pub(super) fn note_operator(&mut self, tokens: Tokens<'a>, index: usize) {
        let (operator, before) = (tokens[index].text, tokens[..index].last());
        let may_be_infix = before.is_some_and(may_end_operand)
            && tokens.get(index + 1).is_some_and(may_start_operand);
        let may_be_prefix = !before.is_some_and(must_end_operand);
        if operator == "<-" || (operator == "-" && may_be_prefix) {
            self.learn(Fact::Word(NEGATION));
        }
        let is_used = match operator {
            "," | ";" | ":" | "=" | "=>" | "->" | "<" | ">" => false,
            "!" => may_be_prefix,
            _ => may_be_infix,
        };
        if is_used {
            self.learn(Fact::Word(operator));
        }
    }

    pub(super) fn note_index(&mut self, index: Tokens<'a>) {
        if matches!(index, [.., name, _] if name.is_any(&["into", "default"])) {
            self.learn(Fact::Word(INFERRED_INDEX));
        }
    }

    /// `"{WIDE:x} {:1$} {:WIDTH$}"` names two constants and asks for `LowerHex`.
    pub(super) fn scan_format_string(&mut self, literal: &Token<'a>, spot: Spot) {
        let Some(text) = literal.string_value().filter(|text| text.contains('{')) else {
            return;
        };
        let text: &'a str = self.program.arena.alloc_str(&text);
        for (field, _) in text
            .split('{')
            .skip(1)
            .filter_map(|rest| rest.split_once('}'))
        {
            let (argument, format) = field.trim().split_once(':').unwrap_or((field.trim(), ""));
            let counts = format
                .split_inclusive('$')
                .filter_map(|part| part.strip_suffix('$'));
            let counts = counts.filter_map(|part| {
                part.rsplit(|c: char| !c.is_alphanumeric() && c != '_')
                    .next()
            });
            for name in counts
                .map(|name| name.trim_start_matches('0'))
                .chain([argument])
            {
                self.scan_name(name, &[], false, spot);
            }
            let radixes = ["{:b}", "{:o}", "{:x}", "{:X}", "{:e}", "{:E}"];
            if let Some(radix) = radixes
                .into_iter()
                .find(|radix| format.ends_with(&radix[2..3]))
            {
                self.learn(Fact::Word(radix));
            }
        }
    }
}

fn must_end_operand(token: &Token) -> bool {
    match token.kind {
        Kind::Ident => token.is_segment(),
        Kind::RawIdent | Kind::Literal => true,
        _ => token.is("?"),
    }
}

fn may_end_operand(token: &Token) -> bool {
    match token.kind {
        Kind::Punct => token.is_any(&["?", ">", ">>", ".."]),
        Kind::Ident => token.is_segment() || token.is_any(&["true", "false"]),
        _ => true,
    }
}

fn may_start_operand(token: &Token) -> bool {
    !token.is_any(&[",", ";", "=", ">", "where", "for", "=>"])
}
