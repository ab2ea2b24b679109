//! Turns a token into a value: plain numbers at once, and all else by `str::parse`.
//!
//! The quick conversions get the token's length and its `tail`, the 32 bytes that end where it
//! ends. They may decline any token, and `parse` then gives the value or finds the fault.

use crate::arch::digits;
use std::{any::type_name, str};

/// An empty token stands for the end of the input.
#[track_caller]
pub fn parse<T: str::FromStr>(token: &[u8]) -> T {
    assert!(!token.is_empty(), "the input ended; expected {}", type_name::<T>());
    let Ok(Ok(value)) = str::from_utf8(token).map(str::parse) else {
        let shown = String::from_utf8_lossy(&token[..token.len().min(200)]);
        panic!("cannot read {shown:?} as {}", type_name::<T>());
    };
    value
}

#[inline]
pub fn unsigned<T: TryFrom<u64>>(tail: &[u8], len: usize) -> Option<T> {
    let n = match len {
        1..=16 => digits(tail, len)?,
        17..=19 => digits(&tail[..16], len - 16)? * 10u64.pow(16) + digits(tail, 16)?,
        _ => return None,
    };
    n.try_into().ok()
}

#[inline]
pub fn signed<T: TryFrom<i64>>(tail: &[u8], len: usize) -> Option<T> {
    let (sign, len) = split_sign(tail, len)?;
    (sign * unsigned::<i64>(tail, len)?).try_into().ok()
}

/// Up to 15 digits and their power of ten are both exact, so one division rounds correctly.
#[inline]
pub fn float(tail: &[u8], len: usize) -> Option<f64> {
    let (sign, len) = split_sign(tail, len).filter(|(_, len)| (2..=16).contains(len))?;
    let places = (0..len).find(|i| tail[31 - i] == b'.')?;
    let scale = 10u64.pow(places as u32);
    let n = digits(&tail[..31 - places], len - places - 1)? * scale + digits(tail, places)?;
    Some(n as i64 as f64 / (sign * scale as i64) as f64)
}

/// The sign, as 1 or -1, and the length of what follows it.
#[inline]
fn split_sign(tail: &[u8], len: usize) -> Option<(i64, usize)> {
    let minus = *tail.get(32usize.checked_sub(len)?)? == b'-';
    Some(([1, -1][minus as usize], len - minus as usize))
}
