//! Finds the variables and the labels that code declares.
//!
//! This reads tokens and not syn's tree, because the code may be a part of an expression, the output
//! of a macro, or of edition 2015.

use super::token::{is_any_at, is_at, skip_angles, split_outside_angles};
use super::{Kind, Token, Tokens};

/// The names that patterns bind at any depth, and the labels. A name that starts with a capital
/// letter counts as a constant.
pub fn bindings<'a>(code: Tokens<'a>) -> Vec<&'a Token<'a>> {
    let mut found = Vec::new();
    in_code(code, &mut found);
    found
}

/// Whether the lifetime at the front of `tokens` declares a label.
pub fn is_label(tokens: Tokens) -> bool {
    matches!(tokens, [_, colon, next, ..]
        if colon.is(":") && next.is_any(&["loop", "while", "for", "{"]))
}

fn in_code<'a>(tokens: Tokens<'a>, found: &mut Vec<&'a Token<'a>>) {
    for (index, token) in tokens.iter().enumerate() {
        let (before, rest) = (&tokens[..index], &tokens[index + 1..]);
        let until = |ends: &[&str]| {
            let end = rest.iter().position(|token| token.is_any(ends));
            &rest[..end.unwrap_or(0)]
        };
        match token.text {
            _ if token.kind == Kind::Lifetime && is_label(&tokens[index..]) => found.push(token),
            "let" => in_pattern(until(&["=", ":", ";"]), found),
            "for" if is_at(rest, until(&["in", ";"]).len(), "in") => {
                in_pattern(until(&["in"]), found)
            }
            "|" if before.last().is_none_or(precedes_operand) => {
                in_parameters(until(&["|"]), found)
            }
            "fn" => {
                let parameters = rest.get(skip_angles(rest, 1));
                in_parameters(parameters.map_or(&[], |group| group.inner), found);
            }
            "=>" => in_pattern(up_to("if", last_arm(before)), found),
            _ => {}
        }
        in_code(token.inner, found);
    }
}

fn precedes_operand(token: &Token) -> bool {
    (token.kind == Kind::Punct && !token.is("?")) || token.is_any(&["move", "return"])
}

/// An arm starts after the comma, or after the block, that ends the arm before it.
fn last_arm(arms: Tokens) -> Tokens {
    let ends_arm =
        |&at: &usize| arms[at].is(",") || (arms[at].is("{") && at > 0 && arms[at - 1].is("=>"));
    &arms[(0..arms.len()).rfind(ends_arm).map_or(0, |end| end + 1)..]
}

fn up_to<'a>(end: &str, tokens: Tokens<'a>) -> Tokens<'a> {
    let mut parts = tokens.split(|token| token.is(end));
    parts.next().unwrap_or_default()
}

fn in_parameters<'a>(parameters: Tokens<'a>, found: &mut Vec<&'a Token<'a>>) {
    for parameter in split_outside_angles(parameters, ",") {
        in_pattern(up_to(":", parameter), found);
    }
}

fn in_pattern<'a>(pattern: Tokens<'a>, found: &mut Vec<&'a Token<'a>>) {
    for (index, token) in pattern.iter().enumerate() {
        let is_path = is_any_at(pattern, index + 1, &["::", "(", "{", "!", ":"])
            || pattern[..index].last().is_some_and(|last| last.is("::"));
        if token.is_ident()
            && !token.is_keyword()
            && !is_path
            && !token.text.starts_with(char::is_uppercase)
        {
            found.push(token);
        }
        in_pattern(token.inner, found);
    }
}

#[cfg(test)]
mod tests {
    use super::bindings;
    use crate::syntax::lex::lex;

    #[test]
    fn patterns_bind_names_and_expressions_do_not() {
        let code = "fn f(a: Map<u8, x>, (b, _): T) {
            let P { x: c, ref d } = x | y;
            'e: for f in &mut x { match x { m::x(g) if x => {} NONE => x, h => |i: x| x } }
        }";
        let arena = bumpalo::Bump::new();
        let found = bindings(lex(&arena, code, 0).ok().unwrap());
        let names: Vec<_> = found.iter().map(|token| token.text).collect();
        assert_eq!(names, ["a", "b", "c", "d", "'e", "f", "g", "h", "i"]);
    }
}
