//! Reading an `f64` with SSE2, which every x86-64 CPU has.

use super::{Input, Readable};
use std::arch::x86_64::*;

/// Each of these is exact in an `f64`.
const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// The 16 bytes at `16 - n` are a mask of the first `n`.
static MASKS: [[u8; 16]; 2] = [[0xff; 16], [0; 16]];

impl_readable!(f64 => |input| input.scanner().number(parse_float));

/// Takes up to 15 digits. An `f64` holds those and their power of ten exactly, so one division
/// rounds correctly.
#[inline(always)]
fn parse_float(text: &[u8]) -> Option<(f64, usize)> {
    let sign_len = usize::from(text[0] == b'-');
    // SAFETY: the first load is of a slice of 16 bytes. `first` stays in `MASKS`, as `count` is at most 16.
    unsafe {
        let first = |count: usize| _mm_loadu_si128(MASKS.as_ptr().cast::<u8>().add(16 - count).cast());
        let position = |marks| (_mm_movemask_epi8(marks) | 1 << 16).trailing_zeros() as usize;
        let bytes = _mm_loadu_si128(text[sign_len..][..16].as_ptr().cast());
        let len = position(_mm_cmplt_epi8(bytes, _mm_set1_epi8(b'!' as i8)));
        let point = position(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(b'.' as i8))).min(len);

        // The whole part moves one place to the right, over the point. Zeros fill both ends.
        let digits = _mm_and_si128(_mm_sub_epi8(bytes, _mm_set1_epi8(b'0' as i8)), first(len));
        let scale = POWERS_OF_TEN.get(15usize.checked_sub(point)?)?;
        let whole = _mm_slli_si128(_mm_and_si128(digits, first(point)), 1);
        let digits = _mm_or_si128(whole, _mm_andnot_si128(first(point + 1), digits));
        let has_other_byte = _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(i8::MAX - 9))) != 0;
        if has_other_byte || (point == 0 && len <= 1) {
            return None;
        }

        let twos = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
        let fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
        let eights = _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10_000));
        let eights = _mm_cvtsi128_si64(eights);
        let magnitude = (eights as u32 as i64 * 100_000_000 + (eights >> 32)) as f64 / scale;
        // A branch on the sign would often be guessed wrong.
        Some((f64::from_bits(magnitude.to_bits() | (sign_len as u64) << 63), sign_len + len))
    }
}
