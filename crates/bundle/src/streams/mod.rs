//! Keeps a program's input and output in order, when a library buffers them.
//!
//! std's `println!` and `exit` go around the library's buffer, so they get the library's stand-ins.
//! What has no stand-in is refused, if the program also uses that buffer.

mod buffers;
mod bypasses;
mod flushes;
#[cfg(test)]
mod tests;

use self::buffers::BufferUse;
use self::bypasses::{Bypass, Way};
use crate::defs::{Defs, Namespace, Routes};
use crate::ids::{CrateId, NodeId};
use crate::options::StreamLibrary;
use crate::prune::{Goal, Liveness, prune};
use crate::refs::Scans;
use crate::source::Error;
use crate::start::Solver;

/// The routes that the program needs. `kept` is its bundle without any.
pub fn plan<'a>(
    defs: &mut Defs<'a>,
    scans: &mut Scans<'a>,
    solver: &Solver<'a>,
    kept: &Liveness<'a>,
) -> Result<Routes, Error> {
    let Some((library, names)) = defs.stream_library() else {
        return Ok(Routes::default());
    };
    let mut planner = Planner {
        library,
        names,
        routes: Routes::default(),
    };
    let in_bundle = bypasses::find(defs, kept);
    planner.route_dbg(defs, &in_bundle)?;
    let is_bundled = kept.crates(defs).contains(&library);
    let has_bypass = in_bundle
        .iter()
        .any(|bypass| !matches!(bypass.way, Way::Dbg | Way::GlobbedDbg));
    if is_bundled && (has_bypass || bypasses::starts_threads(defs, kept)) {
        // A bundle has all of the solver, but a function that nothing calls does no harm.
        let main = defs.lookup(solver.crate_root, "main", Namespace::Value);
        let roots: Vec<NodeId> = solver.roots.iter().copied().chain(main.nodes()).collect();
        let reached = prune(defs, scans, &roots, Goal::Reach);
        let (used, found) = (
            BufferUse::of(defs, &reached),
            bypasses::find(defs, &reached),
        );
        planner.refuse_second_streams(defs, used, &found)?;
        planner.route_output(defs, used, &found)?;
        let is_global = used.is_writer_global || planner.routes_output();
        planner.routes.crosses_threads = is_global && bypasses::starts_threads(defs, &reached);
    }
    Ok(planner.routes)
}

struct Planner<'a> {
    library: CrateId,
    names: &'a StreamLibrary,
    routes: Routes,
}

impl<'a> Planner<'a> {
    fn routes_output(&self) -> bool {
        let Routes {
            macros, functions, ..
        } = &self.routes;
        !functions.is_empty() || macros.keys().any(|&name| name != "dbg")
    }

    fn route_dbg(&mut self, defs: &mut Defs<'a>, found: &[Bypass<'a>]) -> Result<(), Error> {
        let find = |way| found.iter().find(|bypass| bypass.way == way);
        let globbed = find(Way::GlobbedDbg);
        let is_routed = globbed.or(find(Way::Dbg)).is_some()
            && self.route_macro(defs, "dbg", self.names.dbg, found);
        match globbed.filter(|_| is_routed) {
            Some(call) => Err(defs.refusal(
                call.shown.clone(),
                "solder cannot keep this off the judge, because `use std::*` in a function brings in std's own `dbg!`",
                "remove the call, or move `use std::*` to the top of the file",
            )),
            None => Ok(()),
        }
    }

    fn refuse_second_streams(
        &self,
        defs: &Defs<'a>,
        used: BufferUse,
        found: &[Bypass<'a>],
    ) -> Result<(), Error> {
        let library = defs[self.library].name();
        for bypass in found {
            let (message, remedy) = match bypass.way {
                Way::Reader if used.reads => (
                    format!(
                        "this reads standard input, and so does {library}: each would miss what the other has read ahead"
                    ),
                    self.names.one_reader,
                ),
                Way::Writer if used.writes => (
                    format!(
                        "this writes to standard output, and so does {library}: the text would come out in the wrong order"
                    ),
                    match bypass.name.is_any(&["print", "println"]) {
                        true => {
                            "call the macro with no `std::`, and remove the import that brings it in, such as `use std::*`"
                        }
                        false => self.names.one_writer,
                    },
                ),
                _ => continue,
            };
            return Err(defs.refusal(bypass.shown.clone(), message, remedy));
        }
        Ok(())
    }

    fn route_output(
        &mut self,
        defs: &mut Defs<'a>,
        used: BufferUse,
        found: &[Bypass<'a>],
    ) -> Result<(), Error> {
        let has = |way| found.iter().any(|bypass| bypass.way == way);
        let println = match (has(Way::Reader), used.writes) {
            // std's own macros are in order with std's stream, and another reader needs them unbuffered.
            _ if has(Way::Writer) => None,
            (true, false) => None,
            (true, true) => Some(self.names.flushed_println),
            (false, _) if used.is_running => Some(self.names.println),
            (false, _) => used.writes.then_some(self.names.flushed_println),
        };
        let prints_to_buffer = println.filter(|_| has(Way::Print)).is_some_and(|println| {
            self.route_macro(defs, "print", self.names.print, found)
                && self.route_macro(defs, "println", println, found)
        });
        if !used.writes && !prints_to_buffer {
            return Ok(());
        }
        for bypass in found {
            match bypass.way {
                Way::Print if !prints_to_buffer => {
                    let harm = "this would come out before the text that is still in the buffer";
                    return Err(self.too_old(defs, bypass, harm));
                }
                Way::Flush => _ = self.route_function(defs, bypass, self.names.stdout),
                Way::Exit => self.route_exit(defs, bypass)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn route_exit(&mut self, defs: &mut Defs<'a>, exit: &Bypass<'a>) -> Result<(), Error> {
        const HARM: &str = "this would end the program while its output is still in the buffer";
        if self.route_function(defs, exit, self.names.exit)
            || flushes::loses_nothing(defs, exit.name)
        {
            return Ok(());
        }
        if defs.stand_in(self.names.exit, Namespace::Value).is_none() {
            return Err(self.too_old(defs, exit, HARM));
        }
        let remedy = format!(
            "call `{}::{}` here",
            defs[self.library].name(),
            self.names.exit
        );
        Err(defs.refusal(exit.shown.clone(), HARM, remedy))
    }

    fn too_old(&self, defs: &Defs<'a>, bypass: &Bypass<'a>, harm: &str) -> Error {
        let message = format!("with this version of {}, {harm}", defs[self.library].name());
        defs.refusal(bypass.shown.clone(), message, self.names.update)
    }

    /// Returns `false` if the library lacks the stand-in.
    fn route_macro(
        &mut self,
        defs: &mut Defs<'a>,
        name: &'static str,
        stand_in: &'static str,
        found: &[Bypass<'a>],
    ) -> bool {
        let exists = defs.stand_in(stand_in, Namespace::Macro).is_some();
        let mut calls = found
            .iter()
            .filter(|bypass| bypass.name.text == name)
            .peekable();
        if exists && calls.peek().is_some() {
            self.routes.macros.insert(name, stand_in);
            self.routes.crates.extend(calls.map(|call| call.krate));
        }
        exists
    }

    /// Returns `false` if the library lacks the stand-in, or the path cannot be replaced.
    fn route_function(
        &mut self,
        defs: &mut Defs<'a>,
        bypass: &Bypass<'a>,
        stand_in: &'static str,
    ) -> bool {
        let is_routed =
            bypass.is_replaceable && defs.stand_in(stand_in, Namespace::Value).is_some();
        if is_routed {
            let place = defs.sources.stable_place(bypass.name.lo);
            self.routes.functions.insert(place, stand_in);
            self.routes.crates.insert(bypass.krate);
        }
        is_routed
    }
}
