//! Has cargo build just enough to learn what build scripts print and where libraries land.

use std::collections::BTreeMap;
use std::io::{BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::Message;
use serde::{Deserialize, Serialize};

use super::{Origin, Package, Project, Tool, Toolchain};
use crate::Error;
use crate::cache::Cache;

/// What a build script told cargo.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ScriptOutput {
    /// Each as `name` or `name="value"`.
    pub cfgs: Vec<String>,
    /// With `OUT_DIR`.
    pub env: BTreeMap<String, String>,
    pub native_libraries: Vec<String>,
}

impl Project {
    pub fn script_output(&self, package: &Package, cache: &Cache) -> Result<ScriptOutput, Error> {
        let key = |id: &str| Cache::key(&("script", id, &self.stamps));
        // Only cargo knows which files a local script reads, so it is asked every time.
        if package.origin != Origin::Local
            && let Some(known) = cache.get::<ScriptOutput>(&key(&package.id))
            && known
                .env
                .get("OUT_DIR")
                .is_some_and(|dir| Path::new(dir).exists())
        {
            return Ok(known);
        }
        let host = Toolchain::of(&self.own().dir, cache)?.host;
        let mut command = self.cargo("check", cache);
        // Naming the target tells a script's run for the program from its run for another script.
        command.args(["--target", &host]);
        self.build_until(command, |message| {
            let Message::BuildScriptExecuted(script) = message else {
                return None;
            };
            script
                .out_dir
                .components()
                .find(|part| part.as_str() == host)?;
            let mut env: BTreeMap<_, _> = script.env.into_iter().collect();
            env.insert("OUT_DIR".into(), script.out_dir.into_string());
            let native_libraries = script.linked_libs.iter().map(ToString::to_string).collect();
            let output = ScriptOutput {
                cfgs: script.cfgs,
                env,
                native_libraries,
            };
            cache.put(&key(&script.package_id.repr), &output);
            (script.package_id.repr == package.id).then_some(output)
        })
    }

    /// Builds the libraries of `wanted` with `rustc`, and returns their files in the same order.
    pub fn build_libraries(
        &self,
        wanted: &[&Package],
        rustc: &Path,
        cache: &Cache,
    ) -> Result<Vec<PathBuf>, Error> {
        let mut command = self.cargo("build", cache);
        command.env("RUSTC", rustc);
        let mut files: Vec<Option<PathBuf>> = vec![None; wanted.len()];
        self.build_until(command, |message| {
            let Message::CompilerArtifact(artifact) = message else {
                return None;
            };
            let index = wanted
                .iter()
                .position(|package| package.id == artifact.package_id.repr)?;
            // What a macro or a script depends on is built a second time, unoptimised.
            let is_for_program =
                artifact.profile.opt_level != "0" || artifact.target.is_proc_macro();
            if is_for_program && !artifact.target.is_custom_build() {
                files[index] = artifact.filenames.into_iter().next().map(Into::into);
            }
            files.iter().cloned().collect()
        })
    }

    fn cargo(&self, subcommand: &str, cache: &Cache) -> Command {
        let own = self.own();
        let mut command = Tool::Cargo.command(&own.dir);
        command.args([
            subcommand,
            "--release",
            "--keep-going",
            "--message-format",
            "json-render-diagnostics",
        ]);
        command
            .args(["--package", &own.id, "--target-dir"])
            .arg(cache.target_dir(&Cache::key(&own.dir)));
        command
    }

    /// Stops cargo at the first answer, before it gets to the solver's own package.
    fn build_until<T>(
        &self,
        mut command: Command,
        answer: impl FnMut(Message) -> Option<T>,
    ) -> Result<T, Error> {
        let run = || -> std::io::Result<Result<T, Vec<u8>>> {
            let mut stderr = tempfile::tempfile()?;
            let mut cargo = command
                .stdout(Stdio::piped())
                .stderr(stderr.try_clone()?)
                .spawn()?;
            let messages = cargo
                .stdout
                .as_mut()
                .map(|stdout| Message::parse_stream(BufReader::new(stdout)));
            let found = messages
                .into_iter()
                .flatten()
                .map_while(Result::ok)
                .find_map(answer);
            if found.is_some() {
                cargo.kill()?;
            }
            cargo.wait()?;
            let mut said = Vec::new();
            stderr.rewind()?;
            stderr.read_to_end(&mut said)?;
            Ok(found.ok_or(said))
        };
        let outcome = run().map_err(|error| Tool::Cargo.unavailable(&error))?;
        outcome.map_err(|said| Tool::Cargo.failed(&said, &self.own().dir))
    }
}
