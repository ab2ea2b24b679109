//! What is particular to x86-64, and all of the crate's `unsafe`. `portable.rs` is its stand-in.

use std::arch::x86_64::*;

/// Bit `i` is set where `bytes[i]` is ASCII white space, for the first 64 bytes.
#[inline]
pub fn blanks(bytes: &[u8]) -> u64 {
    // SAFETY: every x86-64 has SSE2, and the load is of a slice of 16 bytes.
    let quarter = |at: usize| unsafe {
        let v = _mm_loadu_si128(bytes[at..at + 16].as_ptr().cast());
        // The addition moves 9..=13, tab to carriage return, to the top of the signed range.
        let tabs = _mm_cmpgt_epi8(_mm_add_epi8(v, _mm_set1_epi8(114)), _mm_set1_epi8(122));
        let spaces = _mm_cmpeq_epi8(v, _mm_set1_epi8(b' ' as i8));
        (_mm_movemask_epi8(_mm_or_si128(tabs, spaces)) as u64) << at
    };
    quarter(0) | quarter(16) | quarter(32) | quarter(48)
}

/// The number that the last `len` of `bytes` spell, if all of those are digits. `len` is at most
/// 16, and `bytes` at least that long.
#[inline]
pub fn digits(bytes: &[u8], len: usize) -> Option<u64> {
    const KEEP: [[u8; 16]; 2] = [[0; 16], [255; 16]];
    // SAFETY: every x86-64 has SSE2, and each load stays within its array or slice.
    unsafe {
        let keep = _mm_loadu_si128(KEEP.as_ptr().cast::<u8>().add(len.min(16)).cast());
        let v = _mm_loadu_si128(bytes[bytes.len() - 16..][..16].as_ptr().cast());
        let v = _mm_and_si128(_mm_sub_epi8(v, _mm_set1_epi8(b'0' as i8)), keep);
        let valid = _mm_movemask_epi8(_mm_adds_epu8(v, _mm_set1_epi8(127 - 9))) == 0;
        // Neighbours merge into numbers of two digits, then four, then eight.
        let v = _mm_srli_epi16(_mm_mullo_epi16(v, _mm_set1_epi16(10 << 8 | 1)), 8);
        let v = _mm_madd_epi16(v, _mm_set1_epi32(1 << 16 | 100));
        let v = _mm_madd_epi16(_mm_packs_epi32(v, v), _mm_set1_epi32(1 << 16 | 10_000));
        let halves = _mm_cvtsi128_si64(v) as u64;
        valid.then_some(halves as u32 as u64 * 100_000_000 + (halves >> 32))
    }
}

/// How many bytes the address space and the main stack may take. Off Linux these are guesses.
pub fn limits() -> [usize; 2] {
    [(9, usize::MAX), (3, 0)].map(|(_resource, guess)| {
        // The soft limit, and then the hard one.
        let pair = std::cell::Cell::new([guess; 2]);
        // SAFETY: this is `getrlimit` of `RLIMIT_AS` or `RLIMIT_STACK` by the C convention. It
        // writes two words. No `extern` block compiles both on Rust 1.70 and as edition 2024.
        #[cfg(target_os = "linux")]
        unsafe {
            std::arch::asm!("call getrlimit", in("edi") _resource, in("rsi") &pair, clobber_abi("C"));
        }
        pair.get()[0]
    })
}

/// Makes new threads allocate from the main heap. glibc would give each a heap of its own, which
/// grows by a system call for every page and reserves 128 MiB of a judge's address space.
pub fn share_heap() {
    // SAFETY: this is `mallopt(M_ARENA_MAX, 1)` by the C convention, and glibc locks around it.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        std::arch::asm!("call mallopt", in("edi") -8, in("esi") 1, clobber_abi("C"));
    }
}

/// Asks for 2 MiB pages where they fit wholly in `spare`, which is about to be filled.
/// Faulting in 4 KiB pages takes longer than reading the input does.
pub fn use_huge_pages<T>(spare: &mut [T]) {
    let range = spare.as_mut_ptr_range();
    let start = (range.start as usize + 0x1f_ffff) & !0x1f_ffff;
    let end = range.end as usize & !0x1f_ffff;
    if start < end {
        // SAFETY: this is `madvise(start, len, MADV_HUGEPAGE)` by the C convention, on memory that
        // is ours. The advice changes no byte of it.
        #[cfg(target_os = "linux")]
        unsafe {
            std::arch::asm!("call madvise", in("rdi") start, in("rsi") end - start, in("edx") 14, clobber_abi("C"));
        }
    }
}
