//! A build that runs while its caller does other work.

use std::panic;
use std::path::Path;
use std::thread::{self, JoinHandle};

use super::{BuiltCrate, CrateBuild, NotCompiled};
use crate::cache::{Cache, Key};

/// [`CrateBuild::run_incrementally`] on a thread of its own. Dropping this waits for rustc.
pub struct StartedBuild {
    key: Key,
    thread: Option<JoinHandle<Result<BuiltCrate, NotCompiled>>>,
}

impl StartedBuild {
    pub fn new(build: &CrateBuild, program: &Path, cache: &Cache) -> Self {
        let (toolchain, name) = (build.toolchain.clone(), build.name.to_owned());
        let (root, dir) = (build.root.to_owned(), build.dir.to_owned());
        let (overlay, env) = (build.overlay.clone(), build.env.clone());
        let (links, arguments) = (build.links.clone(), build.arguments.to_vec());
        let (program, cache) = (program.to_owned(), cache.clone());
        let run = move || {
            let build = CrateBuild {
                toolchain: &toolchain,
                name: &name,
                root: &root,
                overlay: &overlay,
                dir: &dir,
                env: &env,
                links: &links,
                arguments: &arguments,
            };
            build.run_incrementally(&program, &cache)
        };
        Self {
            key: Cache::key(build),
            thread: thread::Builder::new().spawn(run).ok(),
        }
    }

    /// Waits for the result. `None` if `build` is not the one that was started, or it was taken.
    pub fn finish(&mut self, build: &CrateBuild) -> Option<Result<BuiltCrate, NotCompiled>> {
        let thread = self.thread.take_if(|_| self.key == Cache::key(build))?;
        Some((thread.join()).unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }
}

impl Drop for StartedBuild {
    fn drop(&mut self) {
        self.thread.take().map(JoinHandle::join);
    }
}
