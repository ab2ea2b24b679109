// The quick conversions of plain numbers.
//
// Each gets a token's length and its `tail`, the 32 bytes that end where it ends. It may decline
// any token, and `Input::parse` then gives the value or finds the fault.

#[inline(always)]
fn unsigned<T: TryFrom<u64>>(tail: &[u8], len: usize) -> Option<T> {
    let n = match len {
        1..=16 => digits(tail, len)?,
        17..=19 => digits(&tail[..16], len - 16)? * 10u64.pow(16) + digits(tail, 16)?,
        _ => return None,
    };
    n.try_into().ok()
}

#[inline(always)]
fn signed<T: TryFrom<i64>>(tail: &[u8], len: usize) -> Option<T> {
    let (sign, len) = split_sign(tail, len)?;
    (sign * unsigned::<i64>(tail, len)?).try_into().ok()
}

/// Up to 15 digits and their power of ten are both exact, so one division rounds correctly.
#[inline]
fn float(tail: &[u8], len: usize) -> Option<f64> {
    let (sign, len) = split_sign(tail, len).filter(|(_, len)| (2..=16).contains(len))?;
    let (mut places, mut scale) = (0, 1);
    while places < len && tail[31 - places] != b'.' {
        (places, scale) = (places + 1, scale * 10);
    }
    let whole = digits(&tail[..31 - places], len.checked_sub(places + 1)?)?;
    let n = whole * scale + digits(tail, places)?;
    Some(n as i64 as f64 / (sign * scale as i64) as f64)
}

/// The sign, as 1 or -1, and the length of what follows it.
fn split_sign(tail: &[u8], len: usize) -> Option<(i64, usize)> {
    let minus = *tail.get(32usize.checked_sub(len)?)? == b'-';
    Some(([1, -1][minus as usize], len - minus as usize))
}
