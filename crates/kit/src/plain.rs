//! What the feature `plain` has in place of `buffer`, `lookahead`, `digits` and `wide`.

use super::{output::check, scanner::*, *};
use std::io::{BufWriter, Write};

pub type Buffer = BufWriter<Box<dyn Write>>;

impl_readable!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize => |input| input.scanner().number(parse_integer));
impl_readable!(u128, i128 => |input| input.parse());
impl_writable!(u128, i128 => |self, out| self.to_string().write(out));

impl Output {
    pub(crate) fn extend(&self, bytes: &[u8]) {
        check(self.0.borrow_mut().write_all(bytes));
    }

    pub(crate) fn send_all(&self) {
        check(Write::flush(&mut *self.0.borrow_mut()));
    }
}

pub fn write_integer(out: &Output, is_negative: bool, mut magnitude: u64) {
    let mut room = [b'-'; 21];
    let text = &mut room[..magnitude.max(1).ilog10() as usize + 2];
    for digit in text[1..].iter_mut().rev() {
        *digit = b'0' + (magnitude % 10) as u8;
        magnitude /= 10;
    }
    out.extend(&text[usize::from(!is_negative)..]);
}

/// Writes a point, and then `decimals` with as many digits as `scale` has zeros.
pub fn write_decimals(out: &Output, decimals: u64, scale: u64) {
    let leading_zeros = scale.ilog10() - decimals.max(1).ilog10() - 1;
    out.extend(&b".000000000000000000"[..=leading_zeros as usize]);
    write_integer(out, false, decimals);
}
