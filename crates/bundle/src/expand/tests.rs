use bumpalo::Bump;

use super::{Rules, fill_template, find_rule};
use crate::ids::CrateId;
use crate::options::Edition;
use crate::syntax::lex::lex;
use crate::syntax::token::walk;

/// The words and brackets that a call makes. `None` if no rule matches.
fn expand(rules: &str, arguments: &str) -> Option<String> {
    let arena = Bump::new();
    let tokens = |text| lex(&arena, text, 0).ok().unwrap();
    let rules = Rules::parse(&arena, tokens(rules), CrateId::OWN, Edition::E2021).unwrap();
    let found = find_rule(&rules, &arena, tokens(arguments))?;
    let made = fill_template(&arena, &rules, &found, (&[], &[]), &mut 1000)?;
    let mut words = Vec::new();
    walk(made, &mut |token| {
        words.extend(Some(token.text).filter(|text| !text.is_empty()))
    });
    Some(words.join(" "))
}

#[test]
fn the_first_rule_that_matches_is_taken() {
    let rules = "($a:ident) => { name }; ($a:expr) => { expression };";
    assert_eq!(expand(rules, "x").unwrap(), "name");
    assert_eq!(expand(rules, "x + 1").unwrap(), "expression");
    assert_eq!(expand(rules, "x, y"), None);
}

#[test]
fn nested_repetitions_repeat_the_outer_variable() {
    let rules = "($($t:ident: $($v:literal),*);*) => { $($($t $v)*)* };";
    assert_eq!(expand(rules, "a: 1, 2; b: 3").unwrap(), "a 1 a 2 b 3");
}
