//! The functions of `x86.rs` for every other processor.

#[inline]
pub fn blanks(bytes: &[u8]) -> u64 {
    let flags: [u8; 64] = std::array::from_fn(|i| matches!(bytes[i], 9..=13 | 32) as u8);
    flags.chunks(8).rev().fold(0, |mask, flags| {
        // The product gathers the low bit of each byte in its top byte.
        let flags = u64::from_le_bytes(flags.try_into().unwrap());
        mask << 8 | flags.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

#[inline]
pub fn digits(bytes: &[u8], len: usize) -> Option<u64> {
    let push = |n, &byte| Some(n * 10 + char::from(byte).to_digit(10)? as u64);
    bytes[bytes.len() - len..].iter().try_fold(0, push)
}

pub fn limits() -> [usize; 2] {
    [usize::MAX, 0]
}

pub fn share_heap() {}

pub fn use_huge_pages<T>(_: &mut [T]) {}
