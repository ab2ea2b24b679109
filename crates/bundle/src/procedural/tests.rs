use bumpalo::Bump;

use super::{Leaf, Position, leaves, print, restore_hygiene};
use crate::ids::CrateId;
use crate::source::Sources;
use crate::syntax::lex::lex;

/// Words that no file has. Those that start with `@` are the macro's own.
fn made(words: &str) -> Vec<Leaf> {
    let leaf = |word: &str| match word.strip_prefix('@').filter(|word| !word.is_empty()) {
        Some(word) => Leaf {
            is_hygienic: true,
            ..Leaf::new(word)
        },
        None => Leaf::new(word),
    };
    words.split(' ').map(leaf).collect()
}

fn hygienic(words: &str) -> String {
    let mut leaves = made(words);
    restore_hygiene(&mut leaves, "");
    let texts: Vec<_> = leaves.into_iter().map(|leaf| leaf.text).collect();
    texts.join(" ")
}

#[test]
fn only_variables_that_clash_are_renamed() {
    assert_eq!(
        hygienic("let ( @a , @b ) = a ; @a . @a ( @b )"),
        "let ( a_1 , b ) = a ; a_1 . a ( b )"
    );
    assert_eq!(
        hygienic("@max ( max )"),
        "max ( max )",
        "a function is not a variable"
    );
}

#[test]
fn every_kind_of_binding_is_found() {
    for binding in [
        "for @a in v { }",
        "| x , @a : u8 | 0",
        "match v { Some ( @a ) => 0 }",
        "fn f ( @a : u8 ) { }",
        "rep ! ( @a , 3 )",
    ] {
        let renamed = hygienic(&format!("{binding} ; a"));
        assert_eq!(renamed, format!("{} ; a", binding.replace("@a", "a_1")));
    }
    assert_eq!(
        hygienic("@'a : loop { break @'a ; break 'a }"),
        "'a_1 : loop { break 'a_1 ; break 'a }"
    );
}

#[test]
fn a_renamed_variable_keeps_its_field_and_its_place_in_a_format() {
    assert_eq!(
        hygienic(
            r#"let @x = x ; P { @x , @y : @x } ; print ! ( @"{x}{{x}}{:x$}{x:0x$.x$}{:ax$}" )"#
        ),
        r#"let x_1 = x ; P { x: x_1 , y : x_1 } ; print ! ( "{x_1}{{x}}{:x_1$}{x_1:0x_1$.x_1$}{:ax$}" )"#
    );
}

#[test]
fn generated_code_is_laid_out_and_copied_code_keeps_its_layout() {
    let (arena, mut sources) = (Bump::new(), Sources::default());
    let text = "{\n    // Why.\n    a+1\n}";
    let start = sources.add("main.rs".into(), text, CrateId::OWN);
    let body = leaves(lex(&arena, text, start).ok().unwrap(), &sources);
    let all = [
        made("fn f ( a : u8 , ) -> u8 { let b ="),
        body,
        made("; b }"),
    ]
    .concat();
    assert_eq!(
        print(&all, Position::Items, &sources).text,
        "fn f(a: u8,) -> u8 {\n    let b = {\n        // Why.\n        a+1\n    };\n    b\n}"
    );
}

#[test]
fn printing_never_joins_or_changes_tokens() {
    for words in [
        "fn f ( ) { match a { 1 => { b } , _ => ( c ) , } ; - - x ; a & & b ; || { 1 } ; }",
        "# [ doc = \"text\" ] pub ( in crate ) struct A < 'a , T : > where T : , { a : & 'a T }",
        "dyn A + 'static",
        "const A : & str = \"one\n\ttwo\" ; m ! { a b $ c < - 1 . 0 }",
    ] {
        let leaves = made(words);
        let text = print(&leaves, Position::Items, &Sources::default()).text;
        let arena = Bump::new();
        let mut sources = Sources::default();
        let start = sources.add("main.rs".into(), &text, CrateId::OWN);
        let again = super::leaves(lex(&arena, &text, start).ok().unwrap(), &sources);
        let joined = |leaves: &[Leaf]| {
            leaves
                .iter()
                .map(|leaf| &*leaf.text)
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(joined(&again), joined(&leaves), "{text}");
    }
}
