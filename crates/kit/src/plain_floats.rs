//! Reading an `f64` with the feature `plain`, or on a CPU that is not x86-64.

use super::{Input, Readable};

impl_readable!(f64 => |input| input.scanner().number(parse_float));

/// Takes up to 15 digits. An `f64` holds those and their power of ten exactly, so one division
/// rounds correctly.
#[inline]
fn parse_float(text: &[u8]) -> Option<(f64, usize)> {
    let sign_len = usize::from(text[0] == b'-');
    let (mut digits, mut count, mut scale, mut has_point) = (0i64, 0, 1i64, false);
    let mut len = sign_len;
    loop {
        match text[len] {
            digit @ b'0'..=b'9' if count < f64::DIGITS => {
                digits = digits * 10 + i64::from(digit - b'0');
                scale *= if has_point { 10 } else { 1 };
                count += 1;
            }
            b'.' if !has_point => has_point = true,
            _ => break,
        }
        len += 1;
    }
    (count > 0).then_some((digits as f64 / scale as f64 * [1.0, -1.0][sign_len], len))
}
