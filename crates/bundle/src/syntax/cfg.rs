//! `cfg` predicates, such as `all(unix, feature = "fast")`, and the attributes that they guard.
//!
//! Nothing here knows which options are set. The caller says that, and gets back the part of the
//! predicate that is still open.

use std::fmt;
use std::ops::Not;

use cargo_metadata::cargo_platform::{Cfg, CfgExpr, Platform};

use super::attr::Meta;
use super::extent::{self, Grammar};
use super::token::{arguments, is_at};
use super::{Kind, Token, Tokens};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Predicate {
    Known(bool),
    /// `unix` or `target_os = "linux"`.
    Option {
        key: String,
        value: Option<String>,
        spelling: String,
    },
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// A form that only rustc understands, as it was written.
    Other(String),
}

impl Predicate {
    pub fn key_is(key: &str, value: &str) -> Self {
        Self::Option {
            key: key.into(),
            value: Some(value.into()),
            spelling: format!("{key} = {value:?}"),
        }
    }

    pub fn of_option(option: Tokens) -> Self {
        match key_and_value(option) {
            Some((key, value)) => Self::Option {
                key: key.into(),
                value,
                spelling: spell(option),
            },
            None => Self::Other(spell(option)),
        }
    }

    /// The predicate of cargo's `[target.'cfg(..)']`. `None` if the table names one platform.
    pub fn of_target_table(name: &str) -> Option<Self> {
        match name.parse().ok()? {
            Platform::Cfg(expression) => Some(Self::from(&expression)),
            Platform::Name(_) => None,
        }
    }

    /// `all(..)`, without the parts that are known.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false, Self::All)
    }

    /// `any(..)`, without the parts that are known.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true, Self::Any)
    }

    /// One part with the value `decisive` gives the whole predicate that value.
    fn join(
        parts: impl IntoIterator<Item = Self>,
        decisive: bool,
        operator: fn(Vec<Self>) -> Self,
    ) -> Self {
        let parts = parts.into_iter();
        let mut open: Vec<_> = parts
            .filter(|part| *part != Self::Known(!decisive))
            .collect();
        match open.len() {
            _ if open.contains(&Self::Known(decisive)) => Self::Known(decisive),
            0 => Self::Known(!decisive),
            1 => open.remove(0),
            _ => operator(open),
        }
    }

    /// What is left of this predicate when `holds` gives the values of some options.
    pub fn given(&self, holds: &impl Fn(&str, Option<&str>) -> Option<bool>) -> Self {
        match self {
            Self::Option { key, value, .. } => {
                holds(key, value.as_deref()).map_or_else(|| self.clone(), Self::Known)
            }
            Self::Not(inner) => !inner.given(holds),
            Self::All(parts) => Self::all(parts.iter().map(|part| part.given(holds))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.given(holds))),
            Self::Known(_) | Self::Other(_) => self.clone(),
        }
    }

    /// `None` if its value is known.
    pub fn if_open(self) -> Option<Self> {
        (!matches!(self, Self::Known(_))).then_some(self)
    }
}

impl Not for Predicate {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Known(holds) => Self::Known(!holds),
            open => Self::Not(Box::new(open)),
        }
    }
}

impl From<&CfgExpr> for Predicate {
    fn from(expression: &CfgExpr) -> Self {
        let option = |key: &str, value| Self::Option {
            key: key.into(),
            value,
            spelling: expression.to_string(),
        };
        match expression {
            CfgExpr::Not(inner) => !Self::from(&**inner),
            CfgExpr::All(parts) => Self::All(parts.iter().map(Self::from).collect()),
            CfgExpr::Any(parts) => Self::Any(parts.iter().map(Self::from).collect()),
            CfgExpr::Value(Cfg::Name(key)) => option(key.as_str(), None),
            CfgExpr::Value(Cfg::KeyPair(key, value)) => option(key.as_str(), Some(value.clone())),
            _ => Self::Other(expression.to_string()),
        }
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (operator, parts) = match self {
            Self::Option { spelling, .. } | Self::Other(spelling) => return f.write_str(spelling),
            // Only Rust 1.88 and later have `cfg(true)` and `cfg(false)`.
            Self::Known(true) => ("all", &[][..]),
            Self::Known(false) => ("any", &[][..]),
            Self::Not(inner) => ("not", std::slice::from_ref(&**inner)),
            Self::All(parts) => ("all", &parts[..]),
            Self::Any(parts) => ("any", &parts[..]),
        };
        let parts: Vec<_> = parts.iter().map(Self::to_string).collect();
        write!(f, "{operator}({})", parts.join(", "))
    }
}

/// Reads `key` or `key = "value"`.
pub fn key_and_value<'a>(option: Tokens<'a>) -> Option<(&'a str, Option<String>)> {
    match option {
        [key] if key.is_ident() => Some((key.text, None)),
        [key, equals, value] if key.is_ident() && equals.is("=") => {
            Some((key.text, Some(value.string_value()?)))
        }
        _ => None,
    }
}

/// Reads `predicate`, and asks `holds` about every option in it.
pub fn evaluate<'a>(
    predicate: Tokens<'a>,
    holds: &mut impl FnMut(Tokens<'a>) -> Option<bool>,
) -> Predicate {
    let predicate = arguments(predicate).next().unwrap_or_default();
    let [operator, operands] = predicate else {
        return holds(predicate).map_or_else(|| Predicate::of_option(predicate), Predicate::Known);
    };
    let mut parts: Vec<_> = arguments(operands.inner)
        .map(|operand| evaluate(operand, holds))
        .collect();
    match operator.text {
        "not" if parts.len() == 1 => !parts.remove(0),
        "all" => Predicate::all(parts),
        "any" => Predicate::any(parts),
        _ => Predicate::Other(spell(predicate)),
    }
}

/// The attributes that `meta` stands for, each with the open predicates of the `cfg_attr`s around
/// it. `cfg_attr(unix, a, cfg_attr(test, b))` gives only `a`, under `unix`, if `test` is off.
pub fn unpack<'a>(
    meta: Meta<'a>,
    holds: &mut impl FnMut(Tokens<'a>) -> Option<bool>,
) -> Vec<(Meta<'a>, Vec<Predicate>)> {
    if meta.name() != "cfg_attr" {
        return vec![(meta, Vec::new())];
    }
    let mut parts = arguments(meta.list());
    let guard = match evaluate(parts.next().unwrap_or_default(), holds) {
        Predicate::Known(false) => return Vec::new(),
        guard => guard.if_open(),
    };
    let within = parts.flat_map(|part| unpack(Meta::new(part), holds));
    within
        .map(|(meta, inner)| (meta, guard.iter().cloned().chain(inner).collect()))
        .collect()
}

/// One `predicate => code` of a `cfg_select!`.
pub struct Arm<'a> {
    pub predicate: Tokens<'a>,
    /// A pair of braces, or an expression. It is never empty.
    pub code: Tokens<'a>,
}

impl<'a> Arm<'a> {
    pub fn parse_all(mut tokens: Tokens<'a>) -> Vec<Self> {
        let mut arms = Vec::new();
        while let Some(arrow) = tokens.iter().position(|token| token.is("=>")) {
            let (predicate, rest) = (&tokens[..arrow], &tokens[arrow + 1..]);
            let length = match is_at(rest, 0, "{") {
                true => 1,
                false => extent::length(Grammar::StatementExpr, rest).unwrap_or(rest.len()),
            };
            let code = &rest[..length];
            arms.extend((length > 0).then_some(Self { predicate, code }));
            tokens = &rest[length + usize::from(is_at(rest, length, ","))..];
        }
        arms
    }

    pub fn braces(&self) -> Option<&'a Token<'a>> {
        self.code.first().filter(|first| first.is("{"))
    }
}

/// The tokens as text, with a space between each two.
pub fn spell(tokens: Tokens) -> String {
    let spell_one = |token: &Token| match token.kind {
        Kind::Group => format!(
            "{}{}{}",
            token.text,
            spell(token.inner),
            token.closing_bracket()
        ),
        Kind::Fragment(_) => spell(token.inner),
        _ => token.spelling(),
    };
    tokens.iter().map(spell_one).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::{Meta, Predicate, Tokens, evaluate, unpack};
    use crate::syntax::lex::lex;

    fn test_is_off(option: Tokens) -> Option<bool> {
        option[0].is("test").then_some(false)
    }

    #[test]
    fn only_the_open_part_of_a_predicate_is_left() {
        let arena = bumpalo::Bump::new();
        for (written, left) in [
            ("all(unix, not(test))", "unix"),
            ("all(unix, test)", "any()"),
            ("any(a=r\"b\", test, not(c),)", "any(a = r\"b\", not(c))"),
            ("version(\"1.80\")", "version (\"1.80\")"),
        ] {
            let tokens = lex(&arena, written, 0).ok().unwrap();
            assert_eq!(evaluate(tokens, &mut test_is_off).to_string(), left);
        }
    }

    #[test]
    fn nested_guards_are_listed_from_the_outside() {
        let arena = bumpalo::Bump::new();
        let written = "cfg_attr(x, a, cfg_attr(test, b), cfg_attr(y, c))";
        let meta = Meta::new(lex(&arena, written, 0).ok().unwrap());
        let found: Vec<_> = unpack(meta, &mut test_is_off)
            .into_iter()
            .map(|(meta, guards)| format!("{} if {}", meta.name(), Predicate::all(guards)))
            .collect();
        assert_eq!(found, ["a if x", "c if all(x, y)"]);
    }

    #[test]
    fn a_target_table_is_printed_as_cargo_has_it() {
        let written = r#"all(any(unix), not(target_arch = "x86"))"#;
        let predicate = Predicate::of_target_table(&format!("cfg({written})")).unwrap();
        assert_eq!(predicate.to_string(), written);
        let on_arm = predicate.given(&|_, processor| processor.map(|name| name == "arm"));
        assert_eq!(on_arm.to_string(), "unix");
        assert_eq!(Predicate::of_target_table("x86_64-pc-windows-gnu"), None);
    }
}
