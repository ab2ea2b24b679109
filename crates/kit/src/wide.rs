//! Reading and writing 128-bit integers, eight digits at a time.

use super::digits::{write_group, write_integer, GROUP};
use super::{Input, Output, Readable, Writable};
use std::convert::{TryFrom, TryInto};

const EACH_BYTE: u64 = u64::MAX / 0xff;
const POWERS_OF_TEN: [u64; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];

impl_readable!(u128, i128 => |input| input.scanner().number(parse_wide));
impl_writable!(u128 => |self, out| write_wide(out, false, *self));
impl_writable!(i128 => |self, out| write_wide(out, *self < 0, self.unsigned_abs()));

#[inline]
fn parse_wide<T: TryFrom<i128>>(text: &[u8]) -> Option<(T, usize)> {
    let sign_len = usize::from(text[0] == b'-');
    let (mut value, mut len) = (0u128, sign_len);
    let (digits, non_digits) = loop {
        let digits = u64::from_le_bytes(text[len..][..8].try_into().unwrap()) ^ (EACH_BYTE * b'0' as u64);
        // The top bit of each byte that is above nine.
        let non_digits = (digits.wrapping_add(EACH_BYTE * (0x80 - 10)) | digits) & (EACH_BYTE * 0x80);
        if non_digits != 0 {
            break (digits, non_digits);
        }
        value = value.wrapping_mul(GROUP.into()).wrapping_add(join(digits).into());
        len += 8;
    };
    let count = non_digits.trailing_zeros() as usize / 8;
    // Two shifts, because one cannot move all 64 bits out.
    let last_digits = join(digits << 8 << (8 * (7 - count)));
    value = value.wrapping_mul(POWERS_OF_TEN[count].into()).wrapping_add(last_digits.into());
    len += count;
    // `str::parse` knows what to do with `-0`, and with a number that may be too large.
    if !(1..=38).contains(&(len - sign_len)) || value < sign_len as u128 {
        return None;
    }
    Some((T::try_from(value as i128 * (1 - 2 * sign_len as i128)).ok()?, len))
}

/// The number that eight digits spell. The first digit is the lowest byte.
#[inline(always)]
fn join(digits: u64) -> u64 {
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// A division of 128 bits is slow, so this has only one.
fn write_wide(out: &Output, is_negative: bool, value: u128) {
    const THREE_GROUPS: u128 = (GROUP as u128).pow(3);
    if value <= u64::MAX.into() {
        return write_integer(out, is_negative, value as u64);
    }
    let (top, rest) = ((value / THREE_GROUPS) as u64, value % THREE_GROUPS);
    // Two groups are 10^16, which is 2^16 times 5^16.
    let middle = (rest >> 16) as u64 / 5u64.pow(16);
    let low = (rest as u64).wrapping_sub(middle.wrapping_mul(GROUP * GROUP));
    write_integer(out, is_negative, if top > 0 { top } else { middle });
    out.fill(|room| {
        let len = if top > 0 { write_group(room, 0, middle) } else { 0 };
        let len = write_group(room, len, low / GROUP);
        write_group(room, len, low % GROUP)
    });
}
