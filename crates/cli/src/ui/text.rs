//! Prepares text for the terminal: escaping, suggestions and tables.

use unicode_width::UnicodeWidthStr;

/// Escapes characters that control a terminal, reorder a line or are invisible. Tabs and line feeds
/// stay.
pub fn safe(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if (controls_display(c) || is_invisible(c)) && !matches!(c, '\t' | '\n') {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// [`safe`] text that also stays on one line.
pub fn safe_line(text: &str) -> String {
    safe(text).replace('\n', "\\n").replace('\t', " ")
}

fn controls_display(c: char) -> bool {
    // Line separators, and the overrides and isolates of bidirectional text.
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// These often appear in a sample that was copied from a web page.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{200b}' | '\u{feff}')
}

/// The few names in `known` that are most like `wanted`.
pub fn similar<'a, S: AsRef<str>>(wanted: &str, known: &'a [S]) -> Vec<&'a str> {
    let wanted = wanted.to_lowercase();
    let similarity = |name: &str| strsim::jaro_winkler(&wanted, &name.to_lowercase());
    let mut near: Vec<&str> = known
        .iter()
        .map(AsRef::as_ref)
        .filter(|name| similarity(name) > 0.75)
        .collect();
    near.sort_by(|a, b| similarity(b).total_cmp(&similarity(a)));
    near.truncate(3);
    near
}

/// Suggests the [`similar`] names. If there is none, a short list is shown in full.
pub fn suggestion<S: AsRef<str>>(wanted: &str, known: &[S]) -> Option<String> {
    const SHORT_LIST: usize = 10;
    let all: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    let near = similar(wanted, known);
    if !near.is_empty() {
        Some(format!("did you mean {}?", alternatives(&near)))
    } else if (1..=SHORT_LIST).contains(&all.len()) {
        Some(format!("choose {}", alternatives(&all)))
    } else {
        None
    }
}

fn alternatives(names: &[&str]) -> String {
    match names {
        [rest @ .., last] if !rest.is_empty() => format!("`{}` or `{last}`", rest.join("`, `")),
        _ => format!("`{}`", names.concat()),
    }
}

/// A count with a comma between thousands.
pub fn grouped(count: usize) -> String {
    indicatif::HumanCount(count as u64).to_string()
}

/// How many columns of a terminal the widest of these takes, as a [`safe_line`].
pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    let widths = texts.into_iter().map(|text| safe_line(text).width());
    widths.max().unwrap_or(0)
}

/// A [`safe_line`] that fills at least `width` columns.
pub fn padded(text: &str, width: usize) -> String {
    let line = safe_line(text);
    let missing = width.saturating_sub(line.width());
    line + &" ".repeat(missing)
}

/// Rows with their columns lined up.
pub fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|column| widest(rows.iter().map(|row| &row[column])));
    let line = |row: &[String; COLUMNS]| {
        let cells = row.iter().zip(widths);
        let line: String = cells
            .map(|(cell, width)| padded(cell, width) + "  ")
            .collect();
        line.trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped_and_others_kept() {
        assert_eq!(
            safe("a\x1b[2J\r\u{9b}\u{202e}"),
            r"a\u{1b}[2J\r\u{9b}\u{202e}"
        );
        assert_eq!(safe("숨바꼭질\t\"3\"\n"), "숨바꼭질\t\"3\"\n");
        assert_eq!(safe("5\u{a0}17"), r"5\u{a0}17");
        assert_eq!(safe_line("a\nb"), r"a\nb");
    }

    #[test]
    fn columns_line_up_after_wide_and_escaped_characters() {
        let rows =
            [["숨바", "1"], ["\u{a0}", "2"], ["e\u{301}", "3"]].map(|row| row.map(String::from));
        assert_eq!(table(&rows), "숨바    1\n\\u{a0}  2\ne\u{301}       3\n");
    }

    #[test]
    fn the_nearest_name_comes_first() {
        let known = ["13549", "1697x3", "1697"];
        assert_eq!(
            suggestion("1679", &known).unwrap(),
            "did you mean `1697` or `1697x3`?"
        );
        assert_eq!(suggestion("zzz", &["bfs"]).unwrap(), "choose `bfs`");
        assert_eq!(suggestion::<&str>("zzz", &[]), None);
    }
}
