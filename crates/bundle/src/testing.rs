//! Small programs for the stages' own tests. They need neither cargo nor rustc.

use std::cell::RefCell;
use std::path::PathBuf;

use bumpalo::Bump;
use solder_toolchain::Cache;
use tempfile::TempDir;

use crate::defs::{Defs, Inputs, MissingInputs, Role, Tree};
use crate::ids::NodeId;
use crate::options::{Edition, JudgeCompiler, Options, Pruning};
use crate::progress::Progress;
use crate::project::{Dependency, Project, Target, TargetKind};
use crate::prune::{Liveness, prune};
use crate::refs::Scans;
use crate::source::Error;
use crate::start::{self, Solver};

/// A binary that depends on one library, which is called `lib`.
pub struct Sample {
    pub options: Options,
    arena: Bump,
    project: Project,
    cache: Cache,
    _folder: TempDir,
}

impl Sample {
    pub fn new(main: &str, library: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let write = |name: &str, text: &str| -> PathBuf {
            fs_err::write(folder.path().join(name), text).unwrap();
            start::real_path(&folder.path().join(name)).unwrap()
        };
        let options = Options::new(write("main.rs", main), folder.path().join("cache"));
        let cache = Cache::new(&options.cache_dir);
        let mut project = Project::around(&options.file, &options, &Progress::default()).unwrap();
        let mut package = project.own().clone();
        package.name = "lib".into();
        package.library = Some(Target {
            name: "lib".into(),
            root: write("lib.rs", library),
            edition: package.edition,
            kind: TargetKind::Library,
        });
        project.packages.push(package);
        project.packages[0].dependencies.push(Dependency {
            name: "lib".into(),
            package: 1,
            platform: None,
            features: Vec::new(),
        });
        Self {
            options,
            arena: Bump::new(),
            project,
            cache,
            _folder: folder,
        }
    }

    pub fn set_judges_rust(&mut self, rust_minor: Option<u32>) {
        let compiler = JudgeCompiler {
            rust_minor,
            rustc: None,
        };
        for edition in [Edition::E2021, Edition::E2024] {
            self.options.compilers.insert(edition, compiler.clone());
        }
    }

    fn inputs(&self) -> Inputs<'_> {
        Inputs {
            arena: &self.arena,
            options: &self.options,
            project: &self.project,
            cache: &self.cache,
            missing: Box::leak(Box::new(RefCell::new(MissingInputs::new(
                &self.project,
                &self.cache,
            )))),
        }
    }

    pub fn load(&self) -> (Defs<'_>, Solver<'_>) {
        let (defs, solver) = start::load(self.inputs(), &self.options.file);
        (defs, solver.unwrap())
    }

    pub fn bundle(&self) -> Result<String, Error> {
        crate::run(
            self.inputs(),
            &self.options.file,
            |_| (),
            |bundle, _| bundle.source,
        )
    }

    pub fn prune(&self) -> (Defs<'_>, Solver<'_>, Liveness<'_>) {
        let (mut defs, solver) = self.load();
        let liveness = prune(
            &mut defs,
            &mut Scans::default(),
            &solver.roots,
            Pruning::Pruned,
        );
        (defs, solver, liveness)
    }
}

/// The first loaded item with this name that is not an import.
#[track_caller]
pub fn item(tree: &Tree, name: &str) -> NodeId {
    let is_it = |&id: &NodeId| tree[id].name() == name && !matches!(tree[id].role, Role::Import(_));
    tree.node_ids(0)
        .find(is_it)
        .expect("an item with this name")
}
