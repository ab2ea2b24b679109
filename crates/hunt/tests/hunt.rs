//! From a solver's source and a sample to inputs, with a closure in the place of the solver.

use solder_hunt::*;

fn solver(body: &str) -> String {
    format!("pub fn solve(input: &mut Input, out: &mut Output) {{ {body} }}")
}

fn facts(body: &str, sample: &str, constraints: &str) -> Result<Facts, FactError> {
    let (layout, samples) = learn(&solver(body), &[sample]).expect(body);
    let facts = Facts::parse(&layout, constraints)?;
    assert_eq!(facts.check(&samples[0]), Ok(()), "{constraints}");
    assert_eq!(samples[0].text(&layout).trim(), sample);
    Ok(facts)
}

fn numbers(text: &str) -> Vec<i128> {
    text.split_whitespace()
        .map(|it| it.parse().unwrap())
        .collect()
}

fn guessed(body: &str, sample: &str) -> String {
    let (layout, samples) = learn(&solver(body), &[sample]).expect(body);
    guess(&layout, &samples, Boldness::Careful)
        .trim()
        .replace('\n', "; ")
}

const LIST: &str = "let n: usize = input.read(); let a: Vec<i64> = input.vec(n);";
const TREE: &str = "let n = input.read(); for (u, v) in input.edges(n - 1) {}";

/// A solver's reads, a sample and the constraints.
#[rustfmt::skip]
const PROBLEMS: &[(&str, &str, &str)] = &[
    (LIST, "3\n1 5 9", "1 ≤ N ≤ 2 × 10^{2}\n0 \\leq A_1 < A_2 < \\ldots < A_N \\leq 1{,}000"),
    (LIST, "3\n2 0 1", "\u{feff}1 <= n <= 99 # size\r\n\r\n0 <= a_i < n (1 ≤ i ≤ n)\r\na is a permutation"),
    (LIST, "2\n-4 3", "2 <= n <= 1e2, |a_i| <= 10⁹\nn is even\nAll values are integers."),
    (LIST, "2\n4 3", "1 <= n <= 9\n1 <= a <= 9\nN and A_i are integers\nA_i are distinct integers"),
    ("let (a, b, c, d, e) = input.read();", "1 2 3 4 5", "0 <= a, b, c, d, e\na + b + c + d + e <= 10^9"),
    (TREE, "3\n1 2\n2 3", "1 <= n <= 300\n1 <= u < v <= n\nu, v is a tree"),
    ("input! { n: usize, p: [Usize1; n - 1] }", "3\n1 2", "2 <= n <= 99\n1 <= p_i < i"),
    ("input! { n: usize, p: [usize; n - 1] }", "3\n0 1", "2 <= n <= 99\n0 <= p_i < i"),
    ("let (h, w) = input.read(); let grid = input.byte_grid(h, w);", "2 3\n.#.\n##.", "1 <= h, w\nHW <= 400\ngrid in \".#\""),
    ("input! { n: usize, m: usize, ab: [(Usize1, Usize1); m] }", "2 1\n1 2",
     "2 <= n <= 30\n0 <= m <= \\frac{n(n-1)}{2}\n1 <= a_i, b_i <= n\nab is a simple connected graph"),
    ("input! { n: usize, a: [u32; n], b: [u32; n] }", "2\n1 2\n3 4", "1 <= n <= 50\n1 <= a_i < b_i <= 200,000"),
    ("input! { n: usize, w: usize, wv: [(usize, i64); n] }", "1 8\n3 30", "1 ≤ N, W ≤ 100\n1 ≤ w_i ≤ W\n1 ≤ v_i ≤ 99"),
    ("input! { n: usize, p: [f64; n] }", "2\n0.25 0.50", "1 <= n <= 9\n0 < p < 1"),
    ("for _ in 0..input.read::<u32>() { input! { a: [u8] } }", "2\n1 7\n2 1 1", "1 <= count <= 50\n1 <= a.len\nsum a.len <= 90\n1 <= a <= 9"),
    ("let [n, q] = input.array(); for _ in 0..q { match input.read::<String>().as_str() {
        \"add\" => { let (i, x): (usize, i64) = input.read(); } _ => { let (l, r) = input.read(); } } }",
     "3 2\nadd 1 5\nask 1 3", "1 <= n, q <= 99\nkind in {add, ask}\n1 <= l <= r <= n\n1 <= x <= 9\n1 <= i <= n"),
];

#[test]
fn every_kind_of_fact_gives_inputs_that_read_back_as_valid() {
    for (body, sample, constraints) in PROBLEMS {
        let facts = facts(body, sample, constraints).expect(constraints);
        let shapes = SHAPES.iter().filter(|shape| shape.suits(&facts));
        let inputs = (1..=100).map(|size| small(&facts, size.into(), size));
        for input in inputs.chain(shapes.map(|&shape| extreme(&facts, shape, 1, 1))) {
            let text = input.expect(constraints).text(&facts.layout);
            let read = Input::read(&facts.layout, &text).unwrap();
            assert_eq!(facts.check(&read), Ok(()), "{text}");
        }
    }
}

#[test]
fn an_input_that_breaks_a_fact_names_its_line() {
    let facts = facts(TREE, "2\n1 2", "1 <= n <= 4\nu, v is a tree").unwrap();
    let check = |text| facts.check(&Input::read(&facts.layout, text).unwrap());
    assert_eq!(check("5 1 2 1 3 1 4 1 5"), Err(Misfit::Fact(1)));
    assert_eq!(check("4 1 2 2 3 3 1"), Err(Misfit::Fact(2)));
}

#[test]
fn a_parent_comes_before_its_child_however_the_statement_counts() {
    let body = "input! { n: usize, p: [usize; n - 1] }";
    for (line, path) in [
        ("1 <= p_i < i", "1 2"),
        ("1 <= p_i <= i", "1 2"),
        ("0 <= p_i < i", "0 1"),
    ] {
        let facts = facts(body, &format!("3\n{path}"), &format!("n = 3\n{line}")).unwrap();
        let largest = extreme(&facts, SHAPES[1], 1, 1).unwrap();
        assert_eq!(largest.text(&facts.layout), format!("3\n{path}\n"));
    }
}

#[test]
fn a_bad_line_is_refused() {
    for (text, line, said) in [
        ("1 <= n <= 9\nn is small", 2, "cannot read"),
        ("\n1 <= k <= 9", 2, "`k` it reads n, a"),
        ("5 <= n\nn <= 4", 2, "no value of `n`"),
        ("n is a tree", 1, "not a list of edges"),
        ("1 <= n <= 1e99", 1, "cannot read"),
        ("All values are distinct integers", 1, "named `All`"),
        ("n is a prime integer", 1, "cannot read"),
        ("|a_i - a_{i+1}| <= 1", 1, "cannot relate"),
        ("a[i+1] <= a[i] + 1", 1, "cannot relate"),
    ] {
        let error = facts(LIST, "1\n1", text).unwrap_err();
        let message = format!("{} {}", error.message, error.remedy);
        assert!(error.line == line && message.contains(said), "{error:?}");
    }
}

#[test]
fn the_largest_input_has_its_limits_or_is_refused() {
    let largest = |limit| {
        let facts = facts(LIST, "1\n1", &format!("1 <= n <= {limit}\n1 <= a <= 7")).unwrap();
        extreme(&facts, SHAPES[1], 1, 1).map(|input| input.text(&facts.layout))
    };
    assert_eq!(largest("3").unwrap(), "3\n7 7 7\n");
    assert_eq!(largest("10^12"), Err(Misfit::TooLarge));
}

#[test]
fn a_guess_has_what_holds_in_the_samples() {
    assert_eq!(
        guessed(TREE, "5\n1 2\n3 1\n4 3\n3 5"),
        "2 <= n <= 10; 1 <= u <= n; 1 <= v <= n; u != v; u, v is a tree"
    );
    assert_eq!(
        guessed(
            "let n: usize = input.read(); let s = input.bytes();",
            "3\n#.#"
        ),
        "2 <= n <= 10; s in \"#.\"; |s| = n"
    );
}

#[test]
fn a_tree_that_the_limits_leave_out_is_guessed() {
    let (layout, samples) = learn(&solver(TREE), &["3\n1 2\n3 1"]).unwrap();
    let gaps = |text: &str| fill_gaps(&Facts::parse(&layout, text).unwrap(), text, &samples);
    let limits = "2 <= n <= 9\n1 <= u, v <= n";
    assert_eq!(gaps(limits), "u, v is a tree\n");
    assert_eq!(gaps(&format!("{limits}\nu, v is a tree")), "");
}

#[test]
fn a_formula_that_keeps_doubling_is_forgotten() {
    let body = format!("{LIST} {}", "let n = n * n;".repeat(100));
    assert!(learn(&solver(&body), &["1\n1"]).is_ok());
}

#[test]
fn reads_that_cannot_be_followed_give_no_layout() {
    let error = |body| learn(&solver(body), &["1 2"]).unwrap_err();
    assert_eq!(error("stdin().read_line(&mut line);"), LayoutError::NoReads);
    assert_eq!(
        error("loop { let x: u8 = input.read(); }"),
        LayoutError::Unclear(1)
    );
    assert_eq!(error("let x: u8 = input.read();"), LayoutError::Sample(0));
}

/// A solver that fails if the closure is true of an input's numbers.
struct Smallest(fn(&[i128]) -> bool, String);

impl Attempt for Smallest {
    fn fails(&mut self, input: &[u8]) -> bool {
        let text = String::from_utf8(input.into()).unwrap();
        let fails = self.0(&numbers(&text));
        if fails {
            self.1 = text;
        }
        fails
    }

    fn is_over(&self) -> bool {
        false
    }
}

#[test]
fn a_tree_stays_a_tree_while_it_is_reduced() {
    let facts = facts(TREE, "2\n1 2", "1 <= n <= 99\nu, v is a tree").unwrap();
    let has_fork = |all: &[i128]| {
        all.iter()
            .any(|v| all[1..].iter().filter(|&u| u == v).count() > 2)
    };
    let failing = Input::read(&facts.layout, "7 1 2 2 3 3 4 4 5 4 6 6 7").unwrap();
    let mut smallest = Smallest(has_fork, String::new());
    reduce_input(&facts, failing, 1, &mut smallest);
    assert_eq!(numbers(&smallest.1).len(), 7);
    assert_eq!(
        facts.check(&Input::read(&facts.layout, &smallest.1).unwrap()),
        Ok(())
    );
}

#[test]
fn choices_are_removed_and_lowered() {
    let mut generate = |values: &[u64], _| {
        let choice = |at| Choice {
            value: values.get(at).map_or(0, |&it: &u64| it.min(99)),
            most: 99,
        };
        let choices = Vec::from_iter((0..=choice(0).value as usize).map(choice));
        let input = String::from_iter(choices.iter().map(|it| format!("{} ", it.value))).into();
        Some(Generated { input, choices })
    };
    let mut smallest = Smallest(|all| all[1..].iter().any(|&it| it >= 50), String::new());
    let failing = generate(&[5, 3, 8, 77, 1, 9], 0).unwrap();
    reduce_choices(failing, &mut generate, &mut smallest);
    assert_eq!(smallest.1, "1 50 ");
}

#[test]
fn a_generator_is_steered_only_to_inputs_that_it_can_print() {
    // Each of its lines has the sum of two choices, so it never prints a value above 8.
    let mut generate = |values: &[u64], _| {
        let choice = |at| Choice {
            value: values.get(at).map_or(0, |&it: &u64| it.min(4)),
            most: 4,
        };
        let choices = Vec::from_iter((0..=2 * choice(0).value as usize).map(choice));
        let sums =
            (choices[1..].chunks(2)).map(|pair| format!("{}\n", pair[0].value + pair[1].value));
        let input = String::from_iter(sums).into();
        Some(Generated { input, choices })
    };
    let failing = generate(&[4, 2, 2, 2, 2, 2, 2, 2, 1], 0).unwrap();
    let mut smallest = Smallest(|all| all.iter().sum::<i128>() == 15, String::new());
    assert!(steer(&failing, b"15\n", &mut generate, &mut smallest).is_none());
    let found = steer(&failing, b"8\n7\n", &mut generate, &mut smallest).unwrap();
    assert!(numbers(&smallest.1).len() < 4);
    assert_eq!(found.input, smallest.1.as_bytes());
}

#[test]
fn steering_asks_for_no_large_input_and_gives_up_on_a_goal_that_is_too_short() {
    let (mut runs, mut longest) = (0, 0);
    let mut generate = |values: &[u64], _| {
        let (value, most) = (values[0], 200_000);
        (runs, longest) = (runs + 1, longest.max(value));
        Some(Generated {
            input: "0 ".repeat(5 + value as usize).into(),
            choices: vec![Choice { value, most }],
        })
    };
    let failing = generate(&[0], 0).unwrap();
    let mut smallest = Smallest(|_| true, String::new());
    assert!(steer(&failing, b"0 0 0", &mut generate, &mut smallest).is_none());
    assert!(runs < 2000 && longest < 1000, "{runs} {longest}");
}

#[test]
fn growth_is_a_power_of_the_size() {
    let growth = Growth::fit(&[(1e3, 0.001), (2e3, 0.01), (4e3, 0.043), (8e3, 0.16)]).unwrap();
    assert_eq!(
        (growth.formula("n"), growth.seconds_at(8e4).round()),
        ("n²".into(), 16.0)
    );
    assert_eq!(Growth::fit(&[(1e3, 0.001), (2e3, 0.5)]), None);
}
