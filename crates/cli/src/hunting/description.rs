//! What is known about a problem's input: its layout, and its limits or a guess at them.

use std::path::PathBuf;

use anyhow::Result;
use solder_hunt::{Boldness, FactError, Facts, Input, LayoutError, MOST_VALUES, Misfit};
use solder_judge::{Blanks, Case};

use crate::files;
use crate::suite::Suite;
use crate::ui::{self, SourceLine, text};
use crate::workspace::target::Target;

/// A guess reads the samples many times, so it leaves out a package's large tests.
const LARGEST_SAMPLE: u64 = 32 << 10;
const MOST_SAMPLES: usize = 20;

/// The lines after this one are still a guess. Only the user can say that they are right.
const GUESS_HEADING: &str =
    "# Guessed from the samples. Correct the lines below, then delete this one.";

pub struct Description {
    /// The limits from the file, or several guesses from the most careful one.
    pub limits: Vec<Limits>,
    file: PathBuf,
    /// The text of the file, if there is one.
    written: Option<String>,
    /// The guessed lines that are not in the file.
    unsaved: String,
}

pub struct Limits {
    pub facts: Facts,
    /// The lines that solder has added itself.
    pub guessed: String,
    /// The guess goes well beyond the samples.
    pub is_bold: bool,
}

impl Limits {
    pub fn is_guess(&self) -> bool {
        !self.guessed.is_empty()
    }
}

pub fn constraints_file(target: &Target) -> PathBuf {
    match &target.problem {
        Some(problem) => problem.dir.join("constraints.txt"),
        None => target.file.with_extension("constraints.txt"),
    }
}

/// For the inputs that `stress` saves, but that are not tests.
pub fn own_folder(target: &Target) -> PathBuf {
    match &target.problem {
        Some(problem) => problem.dir.join("stress"),
        None => target.file.with_extension("stress"),
    }
}

/// With CR alone, a comment would hide all the lines after it.
fn with_line_feeds(text: String) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn small_samples(suite: &Suite) -> Result<Vec<Case>> {
    let is_small = |case: &Case| {
        case.input
            .metadata()
            .is_ok_and(|it| it.len() <= LARGEST_SAMPLE)
    };
    Ok(suite
        .samples()?
        .into_iter()
        .filter(is_small)
        .take(MOST_SAMPLES)
        .collect())
}

/// The input as the solver gets it.
pub fn text_of(case: &Case) -> Result<String> {
    let mut bytes = Vec::new();
    case.copy_input(Blanks::Trim, &mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

impl Description {
    pub fn of(target: &Target, suite: &Suite) -> Result<Self> {
        let cases = small_samples(suite)?;
        let texts = cases.iter().map(text_of).collect::<Result<Vec<_>>>()?;
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        let learned = solder_hunt::learn(&files::read(&target.file)?, &texts);
        let (layout, samples) = learned.map_err(|error| match error {
            LayoutError::Sample(at) => {
                let reason = format!("its reads do not fit {}", ui::shown(&cases[at].input));
                needs_generator(target, &reason)
            }
            other => needs_generator(target, &other.to_string()),
        })?;
        if samples.is_empty() {
            return Err(needs_generator(
                target,
                "it has no sample to check the solver's reads on",
            ));
        }
        let file = constraints_file(target);
        let written = file
            .exists()
            .then(|| files::read_bounded(&file).map(with_line_feeds))
            .transpose()?;
        let mut description = Self {
            limits: Vec::new(),
            file,
            written,
            unsaved: String::new(),
        };
        let parse = |text: &str| Facts::parse(&layout, text).map_err(|it| description.refusal(it));
        let (mut limits, unsaved);
        if let Some(text) = &description.written {
            let facts = parse(text)?;
            description.check_samples(&facts, &samples, &cases)?;
            unsaved = solder_hunt::fill_gaps(&facts, text, &samples);
            limits = vec![Limits {
                facts: parse(&format!("{text}\n{unsaved}"))?,
                guessed: saved_guess(text) + &unsaved,
                is_bold: false,
            }];
        } else {
            limits = Vec::new();
            for boldness in [Boldness::Careful, Boldness::SmallSizes, Boldness::Bold] {
                let guessed = solder_hunt::guess(&layout, &samples, boldness);
                let (facts, is_bold) = (parse(&guessed)?, boldness == Boldness::Bold);
                limits.push(Limits {
                    facts,
                    guessed,
                    is_bold,
                });
            }
            limits.dedup_by(|one, other| one.guessed == other.guessed);
            unsaved = limits[0].guessed.clone();
        }
        let tries =
            [1, 10, 30, 100].map(|size| solder_hunt::small(&limits[0].facts, 0, size).err());
        if let Some(misfits) = tries.into_iter().collect::<Option<Vec<_>>>() {
            return Err(description.cannot_generate(misfits[0]));
        }
        (description.limits, description.unsaved) = (limits, unsaved);
        Ok(description)
    }

    /// The samples say nothing about how large an input can be.
    pub fn written_limits(&self) -> Result<&Limits> {
        self.written.as_ref().map(|_| &self.limits[0]).ok_or_else(|| {
            ui::failure(
                format!("--extreme needs the limits of the input, in {}", ui::shown(&self.file)),
                "paste them from the statement, or start from a guess with `solder stress --save-guess`",
            )
        })
    }

    /// Adds the guessed lines to the file, and returns its path.
    pub fn save_guess(self) -> Result<PathBuf> {
        let old = self.written.as_deref().unwrap_or_default();
        let gap = if old.is_empty() || old.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        if !self.unsaved.is_empty() {
            let added = format!("{gap}{GUESS_HEADING}\n{}", self.unsaved);
            match self.written {
                Some(_) => files::replace(
                    &self.file,
                    &(old.to_owned() + &files::with_line_endings_of(old, &added)),
                )?,
                None => files::create(&self.file, &added)?,
            }
        }
        Ok(self.file)
    }

    pub fn cannot_generate(&self, misfit: Misfit) -> anyhow::Error {
        let generator = "or write a generator; `solder add-module generator` starts one";
        match misfit {
            Misfit::TooLarge => ui::failure(
                format!(
                    "these limits allow an input of more than {} values, which takes too much memory",
                    text::grouped(MOST_VALUES)
                ),
                format!(
                    "lower them in {}, or add a total such as `sum n <= 2*10^5`",
                    ui::shown(&self.file)
                ),
            ),
            Misfit::Fact(line) if self.line(line).is_some() => ui::failure_at(
                self.line(line),
                "solder cannot make an input that meets this line and the others",
                format!("compare it with the statement, {generator}"),
            ),
            _ => ui::failure(
                "solder cannot make an input that fits the solver's reads",
                format!("give the limits in {}, {generator}", ui::shown(&self.file)),
            ),
        }
    }

    fn check_samples(&self, facts: &Facts, samples: &[Input], cases: &[Case]) -> Result<()> {
        for (sample, case) in samples.iter().zip(cases) {
            if let Err(Misfit::Fact(line @ 1..)) = facts.check(sample) {
                return Err(self.refusal(FactError {
                    line,
                    message: format!("{} breaks this line", ui::shown(&case.input)),
                    remedy: "write the values as they stand in the input, where an index usually starts at 1".into(),
                }));
            }
        }
        Ok(())
    }

    fn refusal(&self, error: FactError) -> anyhow::Error {
        ui::failure_at(self.line(error.line), error.message, error.remedy)
    }

    fn line(&self, number: usize) -> Option<SourceLine> {
        let text = self
            .written
            .as_ref()?
            .lines()
            .nth(number.checked_sub(1)?)?
            .trim_end();
        Some(SourceLine {
            path: self.file.clone(),
            number,
            column: 1,
            text: text.into(),
            highlight: 0..text.len(),
        })
    }
}

fn saved_guess(text: &str) -> String {
    let lines = text.lines().map(str::trim);
    let guessed = lines.skip_while(|&line| line != GUESS_HEADING);
    guessed
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .flat_map(|line| [line, "\n"])
        .collect()
}

fn needs_generator(target: &Target, reason: &str) -> anyhow::Error {
    ui::failure(
        format!(
            "{} has no generator, and needs one: {reason}",
            target.name()
        ),
        "`solder add-module generator` starts one; --generator takes any program \
         that gets a seed and a size from 1 to 100, and prints an input",
    )
}
