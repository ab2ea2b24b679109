//! The last lines of a stress run.

use std::time::Duration;

use solder_judge::Limits;

use super::styles::{BOLD, GREEN};
use crate::config::limits::TimeLimit;
use crate::hunting::extreme::{ShapedRun, Slowness, Summary};
use crate::hunting::search::Worst;
use crate::ui::text;

pub fn no_failure(worst: &Worst, elapsed: Duration) -> String {
    let (cases, seconds) = (text::grouped(worst.cases), elapsed.as_secs_f64());
    let mut line = format!("{GREEN}no failure{GREEN:#} in {cases} cases ({seconds:.1} s)");
    if let Some((time, sample)) = worst.slowest {
        let (time, seed, size) = (time.as_millis(), sample.seed, sample.size);
        line += &format!("; the slowest took {time} ms, with --seed {seed} --size {size}");
    }
    line + "\n"
}

pub fn extreme_failure(run: &ShapedRun, slowness: Option<&Slowness>) -> String {
    let line = match (slowness, &run.size) {
        (Some(Slowness { growth, seconds }), Some((name, size))) => {
            let seconds = match *seconds {
                ..10.0 => format!("about {seconds:.1} s"),
                ..1e5 => format!("about {} s", text::grouped(seconds.round() as usize)),
                _ => "more than a day".into(),
            };
            let (growth, size) = (growth.formula(name), text::grouped(*size));
            format!(
                "{}, time grows as {growth}: {seconds} at {name} = {size}",
                run.shape
            )
        }
        _ => format!("the solver fails {}", described(run)),
    };
    format!("{BOLD}{line}{BOLD:#}\n")
}

pub fn extreme_summary(summary: &Summary, limits: &Limits) -> String {
    let usage = |run: &ShapedRun| run.tried.judgement.run.usage;
    let megabytes = |bytes: u64| bytes.div_ceil(1 << 20);
    let answers = match summary.compared {
        0 => "their answers are not checked".into(),
        count => format!("the reference agrees on {count} of them"),
    };
    format!(
        "{GREEN}no failure{GREEN:#} in {} of the largest inputs; {answers}\n\
         most time:   {} ms of {}, {}\n\
         most memory: {} MB of {} MB, {}\n",
        summary.inputs,
        usage(&summary.slowest).cpu.as_millis(),
        TimeLimit(limits.time),
        described(&summary.slowest),
        megabytes(usage(&summary.largest).memory),
        megabytes(limits.memory),
        described(&summary.largest),
    )
}

fn described(run: &ShapedRun) -> String {
    match &run.size {
        Some((name, size)) => format!("{}, at {name} = {}", run.shape, text::grouped(*size)),
        None => run.shape.into(),
    }
}
