//! A judge's limit on the size of a submission.

use anyhow::Result;
use solder_bundle::{Bundle, Layout, ModuleSize, Pruning, Request};

use crate::profile::Profile;
use crate::report;
use crate::text::grouped;

/// Refuses a bundle that the judge would refuse, and says what could be done about it.
pub fn check(bundle: &Bundle, request: &Request, profile: &Profile) -> Result<()> {
    let unit = profile.source_unit;
    let size = unit.measure(&bundle.source);
    let Some(limit) = profile.source_limit.filter(|&limit| size > limit) else {
        return Ok(());
    };
    let mut remedy = if request.layout == Layout::Minified {
        "it is minified already, so use less of the largest modules".to_owned()
    } else {
        let mut request = request.clone();
        request.layout = Layout::Minified;
        match unit.measure(&solder_bundle::bundle(&request)?.source) {
            size if size <= limit => format!(
                "--minify would fit, at {}; check that the contest allows it",
                grouped(size)
            ),
            size => format!(
                "--minify would not fit either, at {}; use less of the largest modules",
                grouped(size)
            ),
        }
    };
    remedy += match request.pruning {
        Pruning::Pruned => "\n`--why ITEM` shows what keeps an item",
        Pruning::Whole => "\nwithout --no-prune, unused library code is left out",
    };
    let (size, limit, judge) = (grouped(size), grouped(limit), &profile.name);
    Err(report::failure(
        format!("the bundle is {size} {unit}, and {judge} takes {limit}"),
        format!("{remedy}\nbytes by module:{}", breakdown(&bundle.sizes)),
    ))
}

fn breakdown(sizes: &[ModuleSize]) -> String {
    let line = |size: &ModuleSize| format!("\n{:>9}  {}", grouped(size.bytes), size.module);
    sizes.iter().map(line).collect()
}
