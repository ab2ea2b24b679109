//! Skips the other problems in the solver's library, so that thousands of them cost nothing.
//!
//! A problem is registered by these two lines at the root. Until a path leads to one, they are
//! blanked before the file is lexed.
//!
//! ```text
//! #[path = "1697/mod.rs"]
//! pub mod p1697;
//! ```

use std::collections::BTreeSet;

#[derive(Default)]
pub struct Registry {
    /// The modules that an earlier attempt found a path to.
    pub wanted: BTreeSet<String>,
    /// The names that were blanked, each between two newlines.
    skipped: String,
}

impl Registry {
    /// `root` without the problems that are neither wanted nor in `solver_folder`.
    pub fn narrow(&mut self, root: &str, solver_folder: &str) -> String {
        let mut narrowed = String::with_capacity(root.len());
        let mut rest = root;
        self.skipped.push('\n');
        while !rest.is_empty() {
            let has_attribute = narrowed.ends_with("]\n");
            match registration(rest) {
                Some((folder, name, after))
                    if folder != solver_folder && !has_attribute && !self.wanted.contains(name) =>
                {
                    self.skipped.extend([name, "\n"]);
                    narrowed.push_str("\n\n");
                    rest = after;
                }
                _ => {
                    let (line, after) =
                        rest.split_at(rest.find('\n').map_or(rest.len(), |end| end + 1));
                    narrowed.push_str(line);
                    rest = after;
                }
            }
        }
        narrowed
    }

    /// Notes that `name` was looked for at the root.
    pub fn ask_for(&mut self, name: &str) {
        if self.skipped.len() > 1 && self.skipped.contains(&format!("\n{name}\n")) {
            self.wanted.insert(name.to_owned());
        }
    }
}

/// The folder and module of the registration at the front of `text`, and the text after it.
fn registration(text: &str) -> Option<(&str, &str, &str)> {
    let (folder, rest) = text.strip_prefix("#[path = \"")?.split_once('/')?;
    let (name, rest) = rest.strip_prefix("mod.rs\"]\npub mod ")?.split_once(';')?;
    Some((folder, name, rest.strip_prefix('\n')?)).filter(|_| !folder.contains('\n'))
}
