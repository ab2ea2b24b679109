//! Reading whole lines, and looking for the end of the input.

use crate::{Input, Scanner};

impl Input {
    /// Reads a line, without its `\n` or `\r\n`.
    ///
    /// After a token this is the rest of the token's line, less the one blank that ended the token.
    /// If that rest is all white space, it is the next line instead.
    ///
    /// ```
    /// let input = kit::Input::from("2\r\n a b\r\nsay c d\r\n");
    /// assert_eq!(input.read::<u8>(), 2);
    /// assert_eq!(input.line(), " a b");
    /// assert_eq!(input.read::<String>(), "say");
    /// assert_eq!(input.line(), "c d");
    /// ```
    #[track_caller]
    pub fn line(&self) -> String {
        self.next_line().expect("the input ended; expected a line")
    }

    /// Reads all the lines that are left, blank ones too.
    #[track_caller]
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        while let Some(line) = self.next_line() {
            lines.push(line);
        }
        lines
    }

    /// Whether nothing but white space is left. It consumes nothing.
    pub fn at_end(&self) -> bool {
        self.0.borrow_mut().distance_to(|byte| !is_blank(byte)).is_none()
    }

    #[track_caller]
    fn next_line(&self) -> Option<String> {
        let mut scanner = self.0.borrow_mut();
        let previous = scanner.buffer[scanner.start - 1];
        let mut line = scanner.rest_of_line()?;
        if previous != b'\n' && is_blank(&previous) && line.iter().all(is_blank) {
            line = scanner.rest_of_line()?;
        }
        while let [text @ .., b'\r' | b'\n'] = line {
            line = text;
        }
        let Ok(text) = std::str::from_utf8(line) else {
            let shown = String::from_utf8_lossy(&line[..line.len().min(200)]);
            panic!("cannot read {shown:?} as a line: it is not UTF-8");
        };
        Some(text.to_owned())
    }
}

impl Scanner {
    /// Consumes all up to the next `\n`, and that too.
    fn rest_of_line(&mut self) -> Option<&[u8]> {
        let newline = self.distance_to(|&byte| byte == b'\n');
        let len = newline.map_or(self.end - self.start, |before| before + 1);
        let start = self.start;
        self.seek(start + len);
        (len > 0).then(|| &self.buffer[start..][..len])
    }

    /// How many unread bytes come before the first that is `wanted`. All of them stay unread.
    fn distance_to(&mut self, wanted: impl Fn(&u8) -> bool) -> Option<usize> {
        let mut seen = 0;
        loop {
            let unseen = &self.buffer[self.start + seen..self.end];
            if let Some(index) = unseen.iter().position(&wanted) {
                return Some(seen + index);
            }
            seen = self.end - self.start;
            let more = self.refill();
            self.seek(self.start);
            if !more && seen == self.end - self.start {
                return None;
            }
        }
    }
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, 9..=13 | 32)
}
