//! Types, bounds and generic parameters, as they are written.

use super::attr::{Attr, AttrStyle};
use super::path::Path;
use super::token::{is_at, skip_angles, split_outside_angles, unwrapped, walk};
use super::{Kind, Token, Tokens};
use crate::limits;

/// A type, a trait or a const argument. Lifetimes are left out.
pub struct Type<'a> {
    pub form: Form<'a>,
    /// The types directly inside this one.
    pub parts: Vec<Self>,
    /// In `A<B<u8>>`, both `A` and `B` end with the token `>>`.
    pub tokens: Tokens<'a>,
}

pub enum Form<'a> {
    /// `a::B<X, Y>`
    Path(Path<'a>),
    Reference {
        is_mutable: bool,
    },
    Pointer {
        is_mutable: bool,
    },
    /// `(X, Y)`, and also `(X)`.
    Tuple,
    /// `[X]` or `[X; N]`
    Array,
    /// `unsafe fn(X) -> Y` or `Fn(X) -> Y`, with the tokens before the parentheses.
    Function(Tokens<'a>),
    /// `dyn X`
    Object,
    /// `X + Y`
    Sum,
    /// `Item = X`, `name: X` or `-> X`, with its first token.
    Labelled(&'a str),
    Literal(&'a str),
    /// `<X as Y>::Z`, a macro call, an expression or anything else. It has no parts.
    Other,
}

impl<'a> Type<'a> {
    /// Reads all of `tokens` as one type.
    pub fn parse(tokens: Tokens<'a>) -> Self {
        Self::parse_nested(tokens, 0)
    }

    fn parse_nested(tokens: Tokens<'a>, depth: usize) -> Self {
        let tokens = without_binder(unwrapped(tokens));
        let outermost = outermost(tokens).filter(|_| depth < limits::NESTING);
        let (form, parts) = outermost.unwrap_or((Form::Other, Vec::new()));
        let parts = parts.into_iter().filter(|part| !is_lifetime(part));
        let parts = parts.map(|part| Self::parse_nested(part, depth + 1));
        let new = |form, parts| Self {
            form,
            parts,
            tokens,
        };
        let parsed = new(form, parts.collect());
        match is_at(tokens, 0, "&&") {
            true => new(Form::Reference { is_mutable: false }, vec![parsed]),
            false => parsed,
        }
    }

    /// What a reference points to.
    pub fn target(&self) -> Option<&Self> {
        let is_reference = matches!(self.form, Form::Reference { .. });
        self.parts.first().filter(|_| is_reference)
    }

    /// The `X` and the `Y` of `X + Y`, or else the whole type.
    pub fn terms(&self) -> &[Self] {
        match self.form {
            Form::Sum => &self.parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// Words that are equal for two types if those are written alike. If `hole` is one of the types
    /// in this tree, it is left out.
    pub fn words(&self, hole: Option<&Self>) -> Vec<&'a str> {
        let mut words = Vec::new();
        self.push_words(hole, &mut words);
        words
    }

    fn push_words(&self, hole: Option<&Self>, words: &mut Vec<&'a str>) {
        if hole.is_some_and(|hole| std::ptr::eq(hole, self)) {
            return words.push("?");
        }
        let mut push_tokens = |tokens| {
            walk(tokens, &mut |token| {
                let is_word = !matches!(token.kind, Kind::Lifetime | Kind::Fragment(_));
                words.extend(is_word.then_some(token.text));
            })
        };
        match self.form {
            Form::Path(ref path) => {
                words.extend((path.global.iter().chain(&path.segments)).map(|token| token.text))
            }
            Form::Reference { is_mutable } => words.push(if is_mutable { "&mut" } else { "&" }),
            Form::Pointer { is_mutable } => words.push(if is_mutable { "*mut" } else { "*const" }),
            Form::Tuple => words.push("("),
            Form::Array => words.push("["),
            Form::Function(head) => push_tokens(head),
            Form::Object => words.push("dyn"),
            Form::Sum => words.push("+"),
            Form::Labelled(label) => words.extend([label, "="]),
            Form::Literal(_) | Form::Other => push_tokens(self.tokens),
        }
        words.push("<");
        for part in &self.parts {
            part.push_words(hole, words);
        }
        words.push(">");
    }
}

/// The form of a type, and the tokens of each of its parts.
fn outermost<'a>(tokens: Tokens<'a>) -> Option<(Form<'a>, Vec<Tokens<'a>>)> {
    let (first, rest) = tokens.split_first()?;
    let list = |tokens, separator| Vec::from_iter(split_outside_angles(tokens, separator));
    Some(match rest {
        _ if first.is_any(&["&", "&&"]) => {
            let rest = &rest[usize::from(is_lifetime(rest.get(..1)?))..];
            let is_mutable = is_at(rest, 0, "mut");
            let target = &rest[usize::from(is_mutable)..];
            (Form::Reference { is_mutable }, vec![target])
        }
        [word, target @ ..] if first.is("*") => {
            let is_mutable = word.is("mut");
            (Form::Pointer { is_mutable }, vec![target])
        }
        [_, ..] if first.is("dyn") => (Form::Object, vec![rest]),
        _ if first.is("->") => (Form::Labelled(first.text), vec![rest]),
        [sign, value @ ..] if first.is_ident() && sign.is_any(&["=", ":"]) => {
            (Form::Labelled(first.text), vec![value])
        }
        [] if first.is("(") => (Form::Tuple, list(first.inner, ",")),
        [] if first.is("[") => (Form::Array, list(first.inner, ";")),
        [] if first.kind == Kind::Literal || first.is_any(&["true", "false"]) => {
            (Form::Literal(first.text), Vec::new())
        }
        _ if split_outside_angles(tokens, "+").next()?.len() < tokens.len() => {
            (Form::Sum, list(tokens, "+"))
        }
        _ => return function(tokens).or_else(|| path(tokens)),
    })
}

fn function<'a>(tokens: Tokens<'a>) -> Option<(Form<'a>, Vec<Tokens<'a>>)> {
    let is_in_head =
        |token: &Token| token.is_ident() || token.is("::") || token.kind == Kind::Literal;
    let (head, rest) = tokens.split_at(tokens.iter().position(|token| !is_in_head(token))?);
    let (parameters, result) = rest.split_first()?;
    (parameters.is("(") && (result.is_empty() || is_at(result, 0, "->"))).then(|| {
        let result = Some(result).filter(|result| !result.is_empty());
        let parts = split_outside_angles(parameters.inner, ",").chain(result);
        (Form::Function(head), parts.collect())
    })
}

fn path<'a>(tokens: Tokens<'a>) -> Option<(Form<'a>, Vec<Tokens<'a>>)> {
    let open = tokens.iter().position(|token| token.angles() > 0);
    let (name, angles) = tokens.split_at(open.unwrap_or(tokens.len()));
    let path = Path::parse(name)?;
    let is_whole = path.length + usize::from(is_at(name, path.length, "::")) == name.len()
        && skip_angles(angles, 0) == angles.len();
    let arguments = match angles.first() {
        // The first argument starts in the middle of `<<` or `<-`, so the list cannot be split.
        Some(open) if !open.is("<") => vec![angles],
        _ => split_outside_angles(inside_angles(angles), ",").collect(),
    };
    is_whole.then_some((Form::Path(path), arguments))
}

/// What stands inside `<..>`. The last token stays if it also closes an inner list, as `>>` can.
pub fn inside_angles(list: Tokens) -> Tokens {
    match list {
        [open, inner @ .., _] if open.is("<") => match inner.iter().map(Token::angles).sum() {
            0 => inner,
            _ => &list[1..],
        },
        _ => &[],
    }
}

pub fn is_lifetime(tokens: Tokens) -> bool {
    matches!(tokens, [only] if only.kind == Kind::Lifetime)
}

/// Takes `for<'a>` off the front.
fn without_binder(tokens: Tokens) -> Tokens {
    match is_at(tokens, 0, "for") {
        true => unwrapped(&tokens[skip_angles(tokens, 1)..]),
        false => tokens,
    }
}

/// `X: Y + Z`
pub struct Bound<'a> {
    pub bounded: Type<'a>,
    pub traits: Type<'a>,
}

impl<'a> Bound<'a> {
    pub fn parse(tokens: Tokens<'a>) -> Option<Self> {
        let [bounded, traits] = Vec::from_iter(split_outside_angles(tokens, ":"))[..] else {
            return None;
        };
        Some(Self {
            bounded: Type::parse(bounded),
            traits: Type::parse(traits),
        })
    }

    /// The bounds in the `<..>` of an item, and in its `where` clause.
    pub fn all(generics: Tokens<'a>, where_clause: Tokens<'a>) -> impl Iterator<Item = Self> {
        let predicates = split_outside_angles(where_clause.get(1..).unwrap_or_default(), ",");
        (declarations(generics).chain(predicates)).filter_map(Self::parse)
    }
}

/// The names of the types and the constants that the `<..>` of an item declares.
pub fn parameters<'a>(generics: Tokens<'a>) -> Vec<&'a str> {
    let names = declarations(generics).filter_map(|declaration| declaration.first());
    let names = names.filter(|name| name.is_segment());
    names.map(|name| name.text).collect()
}

/// Each parameter with its bounds, but without attributes, `const` and its default.
fn declarations<'a>(generics: Tokens<'a>) -> impl Iterator<Item = Tokens<'a>> {
    split_outside_angles(inside_angles(generics), ",").filter_map(|parameter| {
        let (_, rest) = Attr::split(parameter, AttrStyle::Outer);
        split_outside_angles(&rest[usize::from(is_at(rest, 0, "const"))..], "=").next()
    })
}

#[cfg(test)]
mod tests {
    use bumpalo::Bump;

    use super::*;
    use crate::syntax::lex::lex;

    fn tokens<'a>(arena: &'a Bump, text: &'a str) -> Tokens<'a> {
        lex(arena, text, 0).ok().unwrap()
    }

    fn outline(parsed: &Type) -> String {
        let name = match &parsed.form {
            Form::Path(path) => path.last().text,
            Form::Other => "?",
            _ => parsed.words(None)[0],
        };
        match Vec::from_iter(parsed.parts.iter().map(outline)).join(" ") {
            parts if parts.is_empty() => name.into(),
            parts => format!("{name}{{{parts}}}"),
        }
    }

    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(outline(&Type::parse(tokens(&Bump::new(), text))), expected);
    }

    #[test]
    fn each_form_is_read() {
        check("::a::B::<'a, C, 3, true>", "B{C 3 true}");
        check(
            "(&'a mut [A], *const [B; N],)",
            "({&mut{[{A}} *const{[{B N}}}",
        );
        check("for<'a> unsafe fn(a: A, B) -> C", "unsafe{a{A} B ->{C}}");
        check("dyn Fn(A) -> B + Send + 'a", "dyn{+{Fn{A ->{B}} Send}}");
        check("Add<A, Output = B>", "Add{A Output{B}}");
    }

    #[test]
    fn a_joined_token_serves_two_types() {
        check("A<B<C<D>>, E<F>>", "A{B{C{D}} E{F}}");
        check("A<B<C<D> >>", "A{B{C{D}}}");
        check("&&mut A", "&{&mut{A}}");
        check("A<<B as C>::D>", "A{?}");
    }

    #[test]
    fn what_is_not_understood_has_no_parts() {
        for text in ["", "&", "!", "_", "<A as B>::C", "A<B>::C", "a!(B)", "A B"] {
            check(text, "?");
        }
        check("A<{ N }, [B; 8 >> 1]>", "A{? [{B ?}}");
    }

    #[test]
    fn a_very_deep_type_is_cut_off() {
        let text = format!("{}A{}", "A<".repeat(5000), ">".repeat(5000));
        let read = move || outline(&Type::parse(tokens(&Bump::new(), &text)));
        let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
        let outline = thread.spawn(read).unwrap().join().unwrap();
        assert_eq!(outline.matches('A').count(), limits::NESTING);
    }

    #[test]
    fn types_that_differ_only_in_a_hole_have_the_same_words() {
        let arena = Bump::new();
        let [a, b, c] = ["A<'a, B<u8>, C>", "A<(), C>", "A<(), D>"].map(|text| {
            let parsed = Type::parse(tokens(&arena, text));
            parsed.words(parsed.parts.first())
        });
        assert_eq!(a, b);
        assert_ne!(b, c);
    }

    #[test]
    fn parameters_and_their_bounds_are_read() {
        let arena = Bump::new();
        let generics = "<'a, #[cfg(all())] T: A + B<X, Y> = Z, const N: usize, U: C<[V]>>";
        let generics = tokens(&arena, generics);
        assert_eq!(parameters(generics), ["T", "N", "U"]);
        let bounds = Bound::all(generics, tokens(&arena, "where for<'b> &'b T: D,"));
        let show =
            |bound: Bound| format!("{}: {}", outline(&bound.bounded), outline(&bound.traits));
        assert_eq!(
            Vec::from_iter(bounds.map(show)),
            ["T: +{A B{X Y}}", "N: usize", "U: C{[{V}}", "&{T}: D"]
        );
    }
}
