//! Finds test cases in the layouts of oj, Library Checker and Kattis.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// An input file, and the output expected for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The input's path below the tests' folder, with `/` and no extension.
    pub name: String,
    pub input: PathBuf,
    pub expected: Option<PathBuf>,
}

/// Every `NAME.in` below `dir`, in natural order.
pub fn find_cases(dir: &Path) -> io::Result<Vec<Case>> {
    fs_err::read_dir(dir)?;
    let data = dir.join("data");
    let mut cases = Vec::new();
    if is_kattis_data(&data) {
        // Its other folders hold inputs that are invalid on purpose.
        for group in ["sample", "secret"].map(|group| data.join(group)) {
            if group.is_dir() {
                collect(&group, &data, &mut cases)?;
            }
        }
    } else if dir.join("in").is_dir() {
        // A Library Checker problem has more `.in` files under `gen`, which are not cases.
        collect(&dir.join("in"), &dir.join("in"), &mut cases)?;
    } else {
        collect(dir, dir, &mut cases)?;
    }
    cases.sort_by(|a, b| natord::compare(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
    Ok(cases)
}

fn is_kattis_data(dir: &Path) -> bool {
    dir.join("sample").is_dir() || dir.join("secret").is_dir()
}

fn collect(dir: &Path, names_from: &Path, cases: &mut Vec<Case>) -> io::Result<()> {
    let entries = WalkDir::new(dir)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            let skipped =
                name.starts_with(['.', '#']) || name == "invalid_input" || name == "invalid_output";
            entry.depth() == 0 || !skipped
        });
    for entry in entries {
        let entry = entry?;
        let input = entry.path();
        if entry.file_type().is_file()
            && input.extension().is_some_and(|extension| extension == "in")
        {
            let name = input
                .strip_prefix(names_from)
                .unwrap_or(input)
                .with_extension("");
            let parts: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
            cases.push(Case {
                name: parts.join("/"),
                input: input.into(),
                expected: expected_for(input),
            });
        }
    }
    Ok(())
}

fn expected_for(input: &Path) -> Option<PathBuf> {
    let in_folder = input.parent().filter(|folder| folder.ends_with("in"));
    let in_out_folder = in_folder
        .zip(input.file_name())
        .map(|(folder, name)| folder.with_file_name("out").join(name));
    [Some(input.to_owned()), in_out_folder]
        .into_iter()
        .flatten()
        .flat_map(|path| ["out", "ans"].map(|extension| path.with_extension(extension)))
        .find(|path| path.is_file())
}
