//! Fills a `Lookahead` on an x86-64 CPU that has AVX2.

#![allow(unsafe_op_in_unsafe_fn)]

use super::{lookahead::*, scanner::*};
use std::arch::x86_64::{
    __m256i as Vector, _mm256_add_epi64 as add, _mm256_and_si256 as and, _mm256_cmpeq_epi64 as equal,
    _mm256_loadu_si256 as load, _mm256_mul_epu32 as mul, _mm256_or_si256 as or, _mm256_set1_epi64x as splat,
    _mm256_set1_epi8 as splat_byte, _mm256_sub_epi64 as sub, _mm256_subs_epu8 as excess,
    _mm256_xor_si256 as xor, *,
};

/// Each blank is at the index that its low four bits give.
const BLANKS: [[u8; 16]; 2] = [*b" \0\0\0\0\0\0\0\0\t\n\x0b\x0c\r\0\0"; 2];
const PLACES_FROM_END: [[u8; 16]; 2] = [[15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]; 2];

/// Lists the next blanks, and converts the pieces between them.
///
/// # Safety
/// The CPU must have these features. The loads are in bounds because of the buffer's margins.
#[target_feature(enable = "avx2,bmi1,popcnt")]
pub unsafe fn scan(Scanner { buffer, start, end, ahead, .. }: &mut Scanner) {
    let (mut position, mut count) = (*start, 1);
    ahead.blanks[0] = position - 1;
    while position < *end && count < CAPACITY - 64 {
        let text = buffer[position..][..64].as_ptr();
        let (mut mask, mut slot) = (blank_mask(text) | blank_mask(text.add(32)) << 32, count);
        count += mask.count_ones() as usize;
        // Eight at a time, even if there are fewer, so that the CPU can predict this loop.
        while mask != 0 {
            for blank in &mut ahead.blanks[slot % CAPACITY..][..8] {
                *blank = position + mask.trailing_zeros() as usize;
                mask &= mask.wrapping_sub(1);
            }
            slot += 8;
        }
        position += 64;
    }
    // These pieces have a negative length, so they stay unconverted.
    ahead.blanks[count..][..4].fill(*start - 1);
    ahead.unread = 0..count - 1;
    let mut has_long = false;
    for i in (0..count).step_by(4) {
        let values = convert_four(buffer.as_ptr(), ahead.blanks[i..].as_ptr(), &mut has_long);
        _mm256_storeu_si256(ahead.values[i..].as_mut_ptr().cast(), values);
    }
}

#[inline(always)]
unsafe fn blank_mask(text: *const u8) -> u64 {
    let text = load(text.cast());
    let blanks = _mm256_shuffle_epi8(load(BLANKS.as_ptr().cast()), text);
    _mm256_movemask_epi8(_mm256_cmpeq_epi8(text, blanks)) as u32 as u64
}

/// Converts the four pieces between five blanks, one in each 64-bit lane.
///
/// Only one branch depends on the numbers: `has_long` is for those of more than 16 digits. It stays
/// true for the rest of the list, so the CPU seldom guesses wrong.
#[inline(always)]
unsafe fn convert_four(text: *const u8, blanks: *const usize, has_long: &mut bool) -> Vector {
    let blank = |i| text.add(*blanks.add(i));
    let head = |i| blank(i).add(1).cast::<i64>().read_unaligned();
    let heads = _mm256_set_epi64x(head(3), head(2), head(1), head(0));
    // This is -1 for a piece with a sign, and 0 for the others.
    let minus = equal(and(heads, splat(0xff)), splat(b'-' as i64));
    let last_place = add(sub(load(blanks.add(1).cast()), load(blanks.cast())), sub(minus, splat(2)));
    let (zeros, nines) = (splat_byte(b'0' as i8), splat_byte(9));

    // The last 16 digits of the even pieces and of the odd pieces.
    let mut tails = [zeros; 2];
    for i in [0, 1] {
        let tail = _mm256_loadu2_m128i(blank(i + 3).sub(16).cast(), blank(i + 1).sub(16).cast());
        let last_place = _mm256_shuffle_epi8(last_place, splat_byte(i as i8 * 8));
        let outside = _mm256_cmpgt_epi8(load(PLACES_FROM_END.as_ptr().cast()), last_place);
        tails[i] = _mm256_andnot_si256(outside, xor(tail, zeros));
    }
    let eights = join_pairs(_mm256_packs_epi32(join_fours(tails[0]), join_fours(tails[1])), 10_000);
    let mut values = add(mul(eights, splat(100_000_000)), add(_mm256_srli_epi64(eights, 32), minus));
    // A lane of `errors` is zero if its piece has 1 to 19 digits and nothing else.
    let non_digits = _mm256_packs_epi32(excess(tails[0], nines), excess(tails[1], nines));
    let mut errors = or(non_digits, excess(last_place, splat(18)));

    *has_long |= _mm256_movemask_epi8(_mm256_cmpgt_epi64(last_place, splat(15))) != 0;
    if *has_long {
        // The digits before the last 16 are in `heads`. Turn a `-` into a `0`, and shift out the rest.
        let heads = xor(add(heads, and(minus, splat((b'0' - b'-') as i64))), zeros);
        let top = _mm256_sllv_epi64(heads, mul(sub(splat(16 + 7), sub(last_place, minus)), splat(8)));
        errors = or(errors, excess(top, nines));
        // Times 10^16, in two steps because `mul` takes only 32 bits of each side.
        let top = mul(_mm256_srli_epi64(join_fours(top), 32), splat(2_500_000));
        values = add(values, mul(top, splat(4_000_000_000)));
    }

    // A value is negative here if it is too large, and for `-0`, which unsigned types must refuse.
    let is_valid = equal(or(errors, excess(values, splat(i64::MAX))), splat(0));
    _mm256_blendv_epi8(splat(UNCONVERTED), xor(values, minus), is_valid)
}

/// Joins each two 16-bit lanes, as the digits of a number in this base.
#[inline(always)]
unsafe fn join_pairs(digits: Vector, base: i32) -> Vector {
    _mm256_madd_epi16(digits, _mm256_set1_epi32(1 << 16 | base))
}

/// Joins each four digits in a 32-bit lane.
#[inline(always)]
unsafe fn join_fours(digits: Vector) -> Vector {
    join_pairs(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10)), 100)
}
