// The quick conversions of plain numbers.
//
// The token is the last `len` bytes of `text`, and at least 32 come before it. A conversion may
// decline any token, and `Input::parse` then gives the value or finds the fault.

#[inline(always)]
fn unsigned<T: TryFrom<u64>>(text: &[u8], len: usize) -> Option<T> {
    let n = match len {
        1..=16 => digits(text, len)?,
        17..=19 => head(text, len)? * 10u64.pow(16) + digits(text, 16)?,
        _ => return None,
    };
    n.try_into().ok()
}

/// The one to three digits before the last sixteen, for less than `digits` would take.
fn head(text: &[u8], len: usize) -> Option<u64> {
    let four = u32::from_le_bytes(text[text.len() - 20..][..4].try_into().ok()?);
    let v = ((four ^ 0x3030_3030) & !0 << (160 - 8 * len)) as u64;
    // Adding 118 sets the top bit of each byte that is over 9.
    let valid = ((v + 0x7676_7676) | v) & 0x8080_8080 == 0;
    valid.then_some((v >> 8 & 15) * 100 + (v >> 16 & 15) * 10 + (v >> 24))
}

#[inline(always)]
fn signed<T: TryFrom<i64>>(text: &[u8], len: usize) -> Option<T> {
    let (sign, len) = split_sign(text, len);
    (sign * unsigned::<i64>(text, len)?).try_into().ok()
}

/// Up to 15 digits and their power of ten are both exact, so one division rounds correctly.
#[inline]
fn float(text: &[u8], len: usize) -> Option<f64> {
    let (sign, len @ 2..=16) = split_sign(text, len) else { return None };
    let (mut places, mut scale) = (0, 1);
    while places < 16 && text[text.len() - 16..][15 - places] != b'.' {
        (places, scale) = (places + 1, scale * 10);
    }
    let whole = digits(&text[..text.len() - places - 1], len.checked_sub(places + 1)?)?;
    let n = whole * scale + digits(text, places)?;
    Some(n as i64 as f64 / (sign * scale as i64) as f64)
}

/// The sign, as 1 or -1, and the length of what follows it.
fn split_sign(text: &[u8], len: usize) -> (i64, usize) {
    let minus = text[text.len() - len] == b'-';
    ([1, -1][minus as usize], len - minus as usize)
}
