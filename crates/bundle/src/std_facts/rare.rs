//! How code can come to use a float, an array, and other parts of Rust that many programs do without.

use crate::syntax::{Kind, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rare {
    Float,
    /// A 128-bit integer.
    Wide,
    Array,
    /// The traits of `std::io`.
    Io,
}

impl Rare {
    pub const ALL: [Self; 4] = [Self::Float, Self::Wide, Self::Array, Self::Io];

    pub fn is_number(self) -> bool {
        matches!(self, Self::Float | Self::Wide)
    }

    pub fn of_number_type(name: &str) -> Option<Self> {
        match name {
            "f32" | "f64" => Some(Self::Float),
            "i128" | "u128" => Some(Self::Wide),
            _ => None,
        }
    }

    /// What may come from `token`. Most functions of std that give such a value say so in their
    /// names, as `as_secs_f64` and `to_le_bytes` do.
    pub fn may_come_from(token: &Token, before: Option<&Token>) -> Option<Self> {
        let text = token.text;
        let is_number = || text.starts_with(|first: char| first.is_ascii_digit());
        match token.kind {
            Kind::Ident | Kind::RawIdent => match text {
                "c_double" | "c_float" => Some(Self::Float),
                "as_micros" | "as_millis" | "as_nanos" | "to_bits" => Some(Self::Wide),
                "io" => Some(Self::Io),
                _ if names_an_array(text) => Some(Self::Array),
                _ if is_float_intrinsic(text) => Some(Self::Float),
                _ => Self::by_suffix(text),
            },
            Kind::Literal if is_number() => {
                let after_digits =
                    text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
                match after_digits.chars().next()? {
                    '.' | 'e' | 'E' => Some(Self::Float),
                    _ => Self::by_suffix(text),
                }
            }
            Kind::Literal if text.starts_with('b') && !text.starts_with("b'") => Some(Self::Array),
            Kind::Group if token.is("[") && !before.is_some_and(takes_brackets) => {
                Some(Self::Array)
            }
            _ => None,
        }
    }

    fn by_suffix(text: &str) -> Option<Self> {
        match text.as_bytes() {
            [.., b'f' | b'F', b'3', b'2'] | [.., b'f' | b'F', b'6', b'4'] => Some(Self::Float),
            [.., b'1', b'2', b'8'] => Some(Self::Wide),
            _ => None,
        }
    }
}

/// Such as `array_windows`, `first_chunk`, `to_le_bytes` and the `octets` of an address.
fn names_an_array(name: &str) -> bool {
    let is_of_address = matches!(name, "octets" | "segments");
    name.contains("array") || name.contains("chunk") || name.ends_with("e_bytes") || is_of_address
}

/// As in `a[i]`, `a[i][j]`, `vec![..]` and `#[inline]`.
fn takes_brackets(before: &Token) -> bool {
    before.is_segment() || before.is_any(&["[", "(", "!", "#"])
}

/// Such as `_mm_set1_pd`.
fn is_float_intrinsic(name: &str) -> bool {
    name.starts_with("_mm")
        && ["_ps", "_pd", "_ss", "_sd"]
            .iter()
            .any(|lanes| name.ends_with(lanes))
}
