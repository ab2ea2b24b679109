//! Types that can be matched, from impl headers, symbols and rustc's errors. Only the last name of a
//! path counts, so a match is a good guess. rustc and the proof have the last word.

use rustc_hash::FxHashMap;

use crate::limits;
use crate::syntax::Tokens;
use crate::syntax::lex::lex;
use crate::syntax::types::{self as written, Form};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// It could not be read, so it may be any type.
    Unknown,
    /// A type parameter of an impl.
    Parameter(String),
    /// `&T`, `[T]` and tuples have a name too. So does a trait.
    Named(String, Vec<Type>),
}

/// The type that each parameter has matched.
pub type Bindings = FxHashMap<String, Type>;

/// What the names in a header mean. Text from rustc has neither parameters nor aliases.
#[derive(Clone, Copy, Default)]
pub struct Scope<'s> {
    parameters: &'s [&'s str],
    aliases: Option<&'s Aliases<'s>>,
    /// How many types and aliases are around this place. The count stops a cycle of aliases.
    depth: usize,
}

pub type Aliases<'a> = FxHashMap<&'a str, Alias<'a>>;

pub enum Alias<'a> {
    /// `type Digit = u64;`
    Type(written::Type<'a>),
    /// `use std::cmp::Reverse as Min;`
    Name(&'a str),
    /// It has parameters, or several meanings.
    Unknown,
}

impl PartialEq for Alias<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Type(ours), Self::Type(theirs)) => ours.words(None) == theirs.words(None),
            (Self::Name(ours), Self::Name(theirs)) => ours == theirs,
            _ => matches!((self, other), (Self::Unknown, Self::Unknown)),
        }
    }
}

impl<'s> Scope<'s> {
    pub fn new(parameters: &'s [&'s str], aliases: &'s Aliases<'s>) -> Self {
        Self {
            parameters,
            aliases: Some(aliases),
            depth: 0,
        }
    }

    pub fn parse(self, tokens: Tokens) -> Type {
        self.type_of(&written::Type::parse(tokens))
    }

    pub fn type_of(mut self, written: &written::Type) -> Type {
        self.depth += 1;
        let parts = || {
            let parts = written.parts.iter();
            let types = parts.filter(|part| !matches!(part.form, Form::Labelled(_)));
            types.map(|part| self.type_of(part)).collect()
        };
        match written.form {
            _ if self.depth > limits::NESTING => Type::Unknown,
            Form::Path(ref path) => match path.head().text {
                head if head != "Self" && !self.parameters.contains(&head) => {
                    self.named(path.last().text, parts())
                }
                head if path.segments.len() == 1 => Type::Parameter(head.into()),
                _ => Type::Unknown,
            },
            Form::Reference { is_mutable: true } => Type::Named("&mut".into(), parts()),
            Form::Reference { is_mutable: false } => Type::Named("&".into(), parts()),
            Form::Tuple => Type::Named(format!("({})", written.parts.len()), parts()),
            Form::Array => Type::Named(format!("[{}]", written.parts.len()), parts()),
            Form::Object => Type::plain("dyn"),
            Form::Literal(text) if text.chars().all(is_in_word) => Type::plain(text),
            _ => Type::Unknown,
        }
    }

    /// The type with this name, or the one that it is an alias for.
    pub fn named(mut self, name: &str, arguments: Vec<Type>) -> Type {
        match self.aliases.and_then(|aliases| aliases.get(name)) {
            None => Type::Named(name.into(), arguments),
            Some(&Alias::Name(real)) => Type::Named(real.into(), arguments),
            Some(Alias::Type(real)) => {
                self.parameters = &[];
                self.type_of(real)
            }
            Some(Alias::Unknown) => Type::Unknown,
        }
    }

    /// A bound for each trait of `A + B`.
    pub fn bounds_on(self, bounded: &Type, traits: &written::Type) -> Vec<Bound> {
        let traits = traits.terms().iter().map(|term| self.type_of(term));
        let named = traits.filter(|of_trait| of_trait.name().is_some());
        named.map(|of_trait| bounded.bound(of_trait)).collect()
    }

    pub fn bounds<'a>(self, all: impl IntoIterator<Item = written::Bound<'a>>) -> Vec<Bound> {
        let read = |one: written::Bound| self.bounds_on(&self.type_of(&one.bounded), &one.traits);
        all.into_iter().flat_map(read).collect()
    }
}

/// Gives `read` the tokens of a symbol, or of a piece of code in one of rustc's messages. There are
/// none if the text is not Rust.
pub fn read_printed<T>(text: &str, read: impl FnOnce(Tokens) -> T) -> T {
    let (mut code, mut braces) = (String::new(), 0);
    for c in text.chars() {
        match c {
            // A type without a name may have any text, as in `{closure@C:\main.rs:1:9}`.
            '{' => braces += 1,
            '}' => {
                braces -= 1;
                code.extend((braces == 0).then_some('_'));
            }
            _ if braces > 0 => {}
            // As two tokens, `<<` can start a list and its first type.
            '<' => code.push_str("< "),
            _ => code.push(c),
        }
    }
    read(lex(&bumpalo::Bump::new(), &code, 0).unwrap_or_default())
}

impl Type {
    /// A type or a trait without arguments.
    pub fn plain(name: &str) -> Self {
        Self::Named(name.into(), Vec::new())
    }

    /// The outermost name, without references.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name, target) if name.starts_with('&') => target.first()?.name(),
            Self::Named(name, _) => Some(name),
            Self::Unknown | Self::Parameter(_) => None,
        }
    }

    /// The bound `self: of_trait`.
    pub fn bound(&self, of_trait: Self) -> Bound {
        let bounded = self.clone();
        Bound { bounded, of_trait }
    }

    pub fn arguments(&self) -> &[Self] {
        match self {
            Self::Named(_, arguments) => arguments,
            Self::Unknown | Self::Parameter(_) => &[],
        }
    }

    /// Whether `actual` may be this type. An argument that only one side has is a default.
    pub fn fits(&self, actual: &Self, bindings: &mut Bindings) -> bool {
        match (self, actual) {
            (Self::Unknown, _) | (_, Self::Unknown) => true,
            (Self::Parameter(name), _) => match bindings.get(name) {
                Some(bound) => bound.clone().fits(actual, &mut Bindings::default()),
                None => bindings.insert(name.clone(), actual.clone()).is_none(),
            },
            (Self::Named(ours, patterns), Self::Named(theirs, arguments)) => {
                let mut pairs = patterns.iter().zip(arguments);
                // rustc prints the value of a constant, and the source may have its name.
                theirs.starts_with(|c: char| c.is_ascii_digit())
                    && !ours.starts_with(|c: char| c.is_ascii_digit())
                    || ours == theirs
                        && pairs.all(|(pattern, argument)| pattern.fits(argument, bindings))
            }
            (Self::Named(..), Self::Parameter(_)) => false,
        }
    }

    /// A parameter that has no binding becomes unknown.
    pub fn with(&self, bindings: &Bindings) -> Self {
        match self {
            Self::Unknown => Self::Unknown,
            Self::Parameter(name) => bindings.get(name).cloned().unwrap_or(Self::Unknown),
            Self::Named(name, arguments) => {
                let arguments = arguments.iter().map(|argument| argument.with(bindings));
                Self::Named(name.clone(), arguments.collect())
            }
        }
    }
}

/// `Type: Trait<..>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bound {
    pub bounded: Type,
    pub of_trait: Type,
}

impl Bound {
    /// Reads `T: A + B` as rustc prints it. Any other text has no bounds.
    pub fn parse_printed(text: &str) -> Vec<Self> {
        read_printed(text, |tokens| {
            Scope::default().bounds(written::Bound::parse(tokens))
        })
    }

    pub fn with(&self, bindings: &Bindings) -> Self {
        Self {
            bounded: self.bounded.with(bindings),
            of_trait: self.of_trait.with(bindings),
        }
    }
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(header: &str, actual: &str) -> bool {
        let arena = bumpalo::Bump::new();
        let tokens = |text| lex(&arena, text, 0).ok().unwrap();
        let digit = Alias::Type(written::Type::parse(tokens("u64")));
        let aliases = Aliases::from_iter([("Digit", digit)]);
        let actual = read_printed(actual, |tokens| Scope::default().parse(tokens));
        let header = Scope::new(&["T"], &aliases).parse(tokens(header));
        header.fits(&actual, &mut Bindings::default())
    }

    #[test]
    fn a_type_that_has_no_name_fits_anything_and_hides_no_other() {
        let actual = r"Map<<A as B>::f, main::f::{closure#0}, {closure@C:\main.rs:1:9}, u8>";
        assert!(fits("Map<X, Y, Z, u8>", actual));
        assert!(!fits("Map<X, Y, Z, u16>", actual));
    }

    #[test]
    fn a_header_fits_the_types_that_rustc_prints() {
        assert!(fits(
            "& 'a mut crate :: Big < 'a , T >",
            "&mut main::num::Big<'_, [u8; 4]>"
        ));
        assert!(fits("Vec < Digit >", "alloc::vec::Vec<u64, Global>"));
        assert!(fits("[ T ; SIZE ]", "[fn(u8) -> u8; 16]"));
        assert!(fits("< T as Pair > :: First", "u8"));
        assert!(!fits("Vec < Digit >", "Vec<u32>"));
        assert!(!fits("& Big", "Big"));
        assert!(!fits("( T , u8 )", "(u8, u8, u8)"));
    }

    #[test]
    fn a_parameter_stands_for_one_type() {
        assert!(fits("( T , T )", "(u8, u8)"));
        assert!(!fits("( T , T )", "(u8, &u8)"));
    }

    #[test]
    fn each_trait_of_a_bound_is_read() {
        let bounds =
            Bound::parse_printed("for<'a> &'a a::B: Add<u8, Output = u8> + 'a + ?Sized + c::D");
        let names = |bound: &Bound| {
            format!(
                "{:?} {:?} {}",
                bound.bounded.name(),
                bound.of_trait.name(),
                bound.of_trait.arguments().len()
            )
        };
        let read: Vec<_> = bounds.iter().map(names).collect();
        assert_eq!(
            read,
            [r#"Some("B") Some("Add") 1"#, r#"Some("B") Some("D") 0"#]
        );
    }
}
