//! The reader against `str::parse` and a model of its lines, on seeded input in random chunks.

use crate::chunks::{attempt, chunked};
use crate::Readable;
use kit::random::Random;
use std::{any::type_name, fmt::Debug, str::FromStr};

const BLANKS: &str = "    \n\n\r\t\x0b\x0c";

/// A token that is a number, or nearly one.
fn token(random: &mut Random) -> String {
    let sign = *random.pick(&["", "", "", "-", "-", "+"]);
    let digits = |random: &mut Random, most| {
        let len = random.int(0..=most);
        random.string(len, "00123456789999")
    };
    let mut text = match random.int(0..6) {
        0 => digits(random, 42),
        1 => digits(random, 21),
        2 | 3 => format!("{}.{}", digits(random, 16), digits(random, 9)),
        // Next to the limit of some integer type.
        _ => {
            let bits = random.pick(&[0, 1, 7, 8, 15, 16, 31, 32, 53, 63, 64, 127, 128]);
            let limit = 1u128.checked_shl(*bits).unwrap_or(0);
            limit.wrapping_add_signed(random.int(-2..=1).into()).to_string()
        }
    };
    if text.is_empty() || random.chance(0.15) {
        // Among these are the neighbours of the digits and of the blanks.
        let stray = random.string(1, "/:.-+e_a\0\x08\x0e\x1f!\x7f°\u{a0}");
        text.insert_str(random.int(0..=text.len()), &stray);
    }
    format!("{sign}{text}")
}

/// `bad_share` is the share of tokens to keep among those that `T` refuses.
fn reads_as_parse_does<T: Readable + FromStr + Debug>(seed: u64, count: usize, bad_share: f64) {
    let mut random = Random::new(seed);
    let mut tokens: Vec<_> = (0..count).map(|_| token(&mut random)).collect();
    tokens.retain(|token| token.parse::<T>().is_ok() || random.chance(bad_share));
    let mut text = String::new();
    for token in &tokens {
        let gap = *random.pick(&[1, 1, 1, 1, 1, 1, 2, 2, 3, 70]);
        text += &(random.string(gap, BLANKS) + token);
    }
    for input in chunked(&text, seed) {
        for token in &tokens {
            let refusal = |_| format!("cannot read {token:?} as {}", type_name::<T>());
            let expected = token.parse::<T>().map_err(refusal);
            // `Debug` tells any two floats apart, zeros of either sign too.
            assert_eq!(format!("{:?}", attempt(|| input.read::<T>())), format!("{expected:?}"));
        }
        let ending = format!("the input ended; expected {}", type_name::<T>());
        assert_eq!(attempt(|| input.read::<T>()).unwrap_err(), ending);
    }
}

fn every_type_reads_as_parse_does(count: usize, bad_share: f64) {
    macro_rules! checks {
        ($($type:ty)*) => { [$(reads_as_parse_does::<$type>),*] };
    }
    let checks = checks!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 char String);
    std::thread::scope(|scope| {
        for (seed, check) in (0..).zip(checks) {
            scope.spawn(move || check(seed, count, bad_share));
        }
    });
}

#[test]
fn good_tokens() {
    every_type_reads_as_parse_does(500, 0.0);
}

#[test]
fn bad_tokens_among_good_ones() {
    every_type_reads_as_parse_does(500, 0.5);
}

#[test]
#[ignore = "slow: run `just slow`"]
fn many_good_tokens() {
    every_type_reads_as_parse_does(6000, 0.0);
}

#[test]
#[ignore = "slow: run `just slow`"]
fn many_bad_tokens_among_good_ones() {
    every_type_reads_as_parse_does(6000, 0.5);
}

#[test]
fn every_byte_at_every_place_of_a_number() {
    for byte in (0..=255).filter(|&byte| !BLANKS.as_bytes().contains(&byte)) {
        for place in 0..19 {
            let mut token = *b"1234567890123456789";
            token[place] = byte;
            let expected = String::from_utf8_lossy(&token).parse::<i64>().ok();
            // Four tokens are converted at a time, so try each of the four positions.
            let before = place % 4;
            let text = ["1 ".repeat(before).as_bytes(), &token[..], b" "].concat();
            let input = crate::Input::new(std::io::Cursor::new(text));
            input.vec::<u8>(before);
            assert_eq!(attempt(|| input.read::<i64>()).ok(), expected, "{token:?}");
        }
    }
}

/// A list with no number of more than 16 digits is converted in a shorter way.
#[test]
fn a_number_of_every_length_among_short_ones() {
    for (len, sign) in (1..=40).flat_map(|len| [(len, ""), (len, "-")]) {
        let number = format!("{sign}{}", &"9123456780".repeat(4)[..len]);
        for place in 0..8 {
            let mut tokens = ["-12"; 12];
            tokens[place] = &number;
            let input = crate::Input::from(&tokens.join(" "));
            for token in tokens {
                assert_eq!(attempt(|| input.read::<i64>()).ok(), token.parse().ok(), "{tokens:?}");
            }
        }
    }
}

#[test]
fn lists_that_are_full_of_tokens_or_of_blanks() {
    for (token, count) in [("7 ", 2000), ("-7\r\n", 2000), (&format!("7{}", " ".repeat(2500)), 9)] {
        for input in chunked(token.repeat(count), 1) {
            assert_eq!(input.vec::<i8>(count), vec![token.trim().parse::<i8>().unwrap(); count]);
            assert!(input.at_end());
        }
    }
}

/// What the documentation promises, on a whole string.
struct Model<'a> {
    rest: &'a str,
    mid_line: bool,
}

impl<'a> Model<'a> {
    fn trimmed(text: &str) -> &str {
        text.trim_start_matches(|c| BLANKS.contains(c))
    }

    fn token(&mut self) -> &'a str {
        let text = Self::trimmed(self.rest);
        let (token, rest) = text.split_once(|c| BLANKS.contains(c)).unwrap_or((text, ""));
        (self.rest, self.mid_line) = (rest, !text[token.len()..].starts_with('\n'));
        token
    }

    fn char(&mut self) -> char {
        let text = Self::trimmed(self.rest);
        let first = text.chars().next().unwrap();
        let rest = &text[first.len_utf8()..];
        if rest.is_empty() || Self::trimmed(rest) != rest {
            self.token();
        } else {
            (self.rest, self.mid_line) = (rest, false);
        }
        first
    }

    fn line(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        self.rest = rest;
        if std::mem::take(&mut self.mid_line) && Self::trimmed(line).is_empty() {
            return self.line();
        }
        Some(line.trim_end_matches('\r'))
    }
}

#[test]
fn tokens_lines_and_the_end_in_any_order() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let len = random.int(0..400) >> random.int(0..8);
        let alphabet = *random.pick(&["12 \n", "1é  \t\r\n\n", "1234567890123456789 \r\n"]);
        let text = random.string(len, alphabet);
        let mark = *random.pick(&["", "\u{feff}"]);
        for input in chunked(format!("{mark}{text}"), seed) {
            let mut model = Model { rest: &text, mid_line: false };
            for _ in 0..random.int(0..60) {
                let ended = Model::trimmed(model.rest).is_empty();
                match random.int(0..5) {
                    0 => assert_eq!(input.at_end(), ended, "{text:?}"),
                    _ if ended => {}
                    1 => assert_eq!(Some(input.line().as_str()), model.line(), "{text:?}"),
                    2 => assert_eq!(input.char(), model.char(), "{text:?}"),
                    _ => match model.token() {
                        token if token.parse::<u64>().is_ok() => {
                            assert_eq!(Ok(input.read::<u64>()), token.parse(), "{text:?}")
                        }
                        token => assert_eq!(input.bytes(), token.as_bytes(), "{text:?}"),
                    },
                }
            }
            let lines: Vec<_> = std::iter::from_fn(|| model.line()).collect();
            assert_eq!(input.lines(), lines, "{text:?}");
        }
    }
}
