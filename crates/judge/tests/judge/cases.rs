use solder_judge::{find_cases, save_case};

/// Each case found among `files`, as `NAME EXPECTED-FILE`.
fn found(files: &str) -> Vec<String> {
    let dir = tempfile::tempdir().unwrap();
    for file in files.split_whitespace().map(|file| dir.path().join(file)) {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, "").unwrap();
    }
    let cases = find_cases(dir.path()).unwrap().into_iter().map(|case| {
        let expected = case
            .expected
            .as_ref()
            .map(|path| path.strip_prefix(&dir).unwrap());
        let expected =
            expected.map_or("-".into(), |path| path.to_string_lossy().replace('\\', "/"));
        format!("{} {expected}", case.name)
    });
    cases.collect()
}

#[test]
fn oj() {
    assert_eq!(
        found(
            "s-10.in s-10.out s-2.in s-2.out v1.5.in v1.5.out lone.in .s-3.in s-2.in~ \
             #s-2.in# notes.txt"
        ),
        ["lone -", "s-2 s-2.out", "s-10 s-10.out", "v1.5 v1.5.out"]
    );
}

#[test]
fn library_checker() {
    assert_eq!(
        found("in/a_00.in out/a_00.out gen/a_00.in"),
        ["a_00 out/a_00.out"]
    );
}

#[test]
fn kattis() {
    let files = "data/secret/g/1.in data/secret/g/1.ans data/sample/1.in \
                 data/sample/1.ans data/invalid_input/1.in";
    assert_eq!(
        found(files),
        [
            "sample/1 data/sample/1.ans",
            "secret/g/1 data/secret/g/1.ans"
        ]
    );
    assert_eq!(
        found(&files.replace("data/", "")),
        ["sample/1 sample/1.ans", "secret/g/1 secret/g/1.ans"]
    );
}

#[test]
fn a_saved_case_is_found_in_every_layout_and_never_overwrites() {
    for folder in ["", "in", "data/sample"] {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(dir.path().join(folder)).unwrap();
        for input in ["a", "b", "a"] {
            save_case(dir.path(), input.as_bytes(), Some(b"answer")).unwrap();
        }
        let read = |path| std::fs::read_to_string(path).unwrap();
        let cases = find_cases(dir.path()).unwrap().into_iter();
        let saved: Vec<_> = cases
            .map(|case| read(case.input) + &read(case.expected.unwrap()))
            .collect();
        assert_eq!(saved, ["aanswer", "banswer"]);
    }
}
