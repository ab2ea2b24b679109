//! Gathers what comes with a bundle: the judge's crates, its inputs and its sizes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::draft::Draft;
use crate::program::{Extern, Program};
use crate::{Diagnostic, ModuleSize, ProvidedCrates};

impl Program<'_> {
    /// The crates that the bundle leaves to the judge, with a warning where it has another version.
    pub fn provided_crates(&mut self) -> ProvidedCrates {
        let used = self
            .rewrites
            .outside
            .iter()
            .filter_map(|target| match target {
                Extern::Crate(krate) => Some(self.crates[*krate].package.clone()),
                Extern::Sysroot(_) => None,
            });
        let used: Vec<_> = used.collect();
        for package in &used {
            let mut releases = self
                .request
                .provided
                .iter()
                .filter(|release| release.name == package.name);
            let is_same =
                |version: &str| format!("{}.", package.version).starts_with(&format!("{version}."));
            if let Some(release) = releases
                .clone()
                .next()
                .filter(|_| !releases.any(|release| is_same(&release.version)))
            {
                let (name, theirs) = (&package.name, &release.version);
                let message = format!(
                    "the judge has {name} {theirs}, but this project uses {}",
                    package.version
                );
                self.warnings.push(Diagnostic::new(
                    message,
                    format!("depend on `{name} = \"={theirs}\"` in Cargo.toml"),
                ));
            }
        }
        ProvidedCrates {
            project: self.project.clone(),
            used,
            cache: self.cache.clone(),
        }
    }

    pub fn sorted_warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.warnings.clone();
        warnings.sort_by_cached_key(|warning| {
            warning
                .place
                .as_ref()
                .map(|place| (place.path.clone(), place.line, place.column))
        });
        warnings.dedup();
        warnings
    }

    pub fn inputs(&self) -> Vec<PathBuf> {
        let files = self
            .sources
            .files()
            .iter()
            .filter(|file| self.crates[file.krate].is_local() && file.path.is_absolute());
        let manifests = self
            .project
            .stamps
            .iter()
            .filter(|stamp| stamp.is_input())
            .map(|stamp| &stamp.path);
        let loaded = self
            .crates
            .ids()
            .map(|id| &self.crates[id])
            .filter(|krate| krate.is_local() && krate.root.is_some());
        let scripts = loaded.filter_map(|krate| krate.package.build_script.as_ref());
        let all = files
            .map(|file| &file.path)
            .chain(&self.data_files)
            .chain(manifests)
            .chain(scripts);
        all.cloned().collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn sizes(&self, draft: &Draft) -> Vec<ModuleSize> {
        let mut bytes = BTreeMap::<_, usize>::new();
        let mut start = 0;
        let ends = draft
            .modules
            .iter()
            .skip(1)
            .map(|&(offset, _)| offset)
            .chain([draft.text.len()]);
        for (&(_, module), end) in draft.modules.iter().zip(ends) {
            *bytes.entry(self.module_label(module)).or_default() +=
                end - std::mem::replace(&mut start, end);
        }
        let mut sizes: Vec<_> = bytes
            .into_iter()
            .map(|(module, bytes)| ModuleSize { module, bytes })
            .collect();
        sizes.sort_by_key(|size| std::cmp::Reverse(size.bytes));
        sizes
    }
}
