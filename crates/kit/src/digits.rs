//! Writing an integer, eight digits at a time.

use super::Output;

/// Eight digits make a group.
pub const GROUP: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes(*b"00000000");

/// The text of each index, with four digits. The first digit is the lowest byte.
static FOUR_DIGITS: [u32; 10_000] = {
    let (mut table, mut n) = ([ZEROS as u32; 10_000], 1);
    while n < 10_000 {
        table[n] = table[n / 10] >> 8 | (b'0' as u32 + n as u32 % 10) << 24;
        n += 1;
    }
    table
};

#[inline(always)]
pub fn write_integer(out: &Output, is_negative: bool, magnitude: u64) {
    let sign_len = usize::from(is_negative);
    out.fill(|room| {
        room[0] = b'-';
        sign_len + write_digits(&mut room[sign_len..], magnitude)
    });
}

/// Writes a point, and then `decimals` with as many digits as `scale` has zeros.
#[inline]
pub fn write_decimals(out: &Output, decimals: u64, scale: u64) {
    out.fill(|room| {
        // `scale` puts one more digit before the leading zeros. The point replaces it.
        let len = write_digits(room, scale + decimals);
        room[0] = b'.';
        len
    });
}

/// Writes `value` at the start of `room`, and returns its length. Few branches depend on that length.
#[inline(always)]
fn write_digits(room: &mut [u8], value: u64) -> usize {
    // A number of eight digits takes the second branch, so the CPU seldom guesses wrong for values up to 10^9.
    if value < GROUP / 10 {
        write_first_group(room, value).max(1)
    } else if value < GROUP * GROUP {
        let len = write_first_group(room, value / GROUP);
        write_group(room, len, value % GROUP)
    } else {
        let len = write_first_group(room, value / GROUP / GROUP);
        let len = write_group(room, len, value / GROUP % GROUP);
        write_group(room, len, value % GROUP)
    }
}

/// Leaves out the leading zeros, so the number 0 has no digit.
#[inline]
fn write_first_group(room: &mut [u8], group: u64) -> usize {
    let mut text = [0; 8];
    write_group(&mut text, 0, group);
    let digits = u64::from_le_bytes(text);
    let leading_zeros = (digits ^ ZEROS).trailing_zeros() / 8;
    room[..8].copy_from_slice(&digits.wrapping_shr(8 * leading_zeros).to_le_bytes());
    8 - leading_zeros as usize
}

/// Writes all eight digits after the first `len` bytes, and returns the new length.
#[inline]
pub fn write_group(room: &mut [u8], len: usize, group: u64) -> usize {
    room[len..][..4].copy_from_slice(&FOUR_DIGITS[group as usize / 10_000].to_le_bytes());
    room[len + 4..][..4].copy_from_slice(&FOUR_DIGITS[group as usize % 10_000].to_le_bytes());
    len + 8
}
