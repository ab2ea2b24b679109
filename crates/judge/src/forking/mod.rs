//! Starts a program by copying one that is already loaded.
//!
//! On a small input, loading a program takes longer than running it. So a program built with
//! [`Start::Forked`] is loaded once, waits before `main`, and forks for each run.
//! Every run still has a process, fresh statics and limits of its own.

mod stub;

use std::ffi::{OsStr, OsString};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Stdio;

use crate::os::{Process, Terminal};
use crate::{Limits, Program, Start};

pub const OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/stub.o"));

/// Whether the stub suits what a rustc makes, given its `-vV` and its arguments.
pub fn suits(identity: &str, arguments: &[OsString]) -> bool {
    let names_target = |argument: &OsString| argument.as_bytes().starts_with(b"--target");
    identity.contains(env!("STUB_TARGET")) && !arguments.iter().any(names_target)
}

/// Writes the stub to `dir`, and returns rustc's arguments for it: the best, and a fallback.
pub fn ways_to_link(dir: &Path) -> io::Result<[Vec<OsString>; 2]> {
    let object = dir.join("stub.o");
    fs_err::write(&object, OBJECT)?;
    let mut link = OsString::from("-Clink-arg=");
    link.push(object);
    // A static program has less to copy, but not every system has a static libc.
    let all_static = vec![
        link.clone(),
        "-Ctarget-feature=+crt-static".into(),
        "-Clink-arg=-l:libc.a".into(),
    ];
    Ok([all_static, vec![link]])
}

/// The programs that wait to be copied.
#[derive(Default)]
pub struct Servers(Vec<Server>);

struct Server {
    /// As it was first started, which fixed all but the text of its arguments.
    program: Program,
    limits: Limits,
    process: Process,
    requests: PipeWriter,
    replies: PipeReader,
}

impl Servers {
    /// Starts a copy on the files for its three streams, or `None` if it must start the plain way.
    pub fn fork(
        &mut self,
        program: &Program,
        limits: Limits,
        streams: [&OsStr; 3],
    ) -> io::Result<Option<Process>> {
        let mut request = Vec::new();
        let arguments = program.arguments().iter().map(OsString::as_os_str);
        for word in streams.into_iter().chain(arguments) {
            request.extend(word.as_bytes());
            request.push(0);
        }
        if program.start == Start::Plain || request.len() > stub::REQUEST_BYTES {
            return Ok(None);
        }
        let serves = |server: &Server| server.limits == limits && server.program.is_like(program);
        let index = self.0.iter().position(serves).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(Server::start(program, limits)?);
        }
        self.0[index].fork(&request).map(Some)
    }

    pub fn processes(&self) -> Vec<&Process> {
        self.0.iter().map(|server| &server.process).collect()
    }
}

impl Server {
    fn start(program: &Program, limits: Limits) -> io::Result<Self> {
        let ((stdin, requests), (replies, stdout)) = (io::pipe()?, io::pipe()?);
        let mut command = program.command();
        command.env(OsStr::from_bytes(stub::SERVE.to_bytes()), "1");
        command.stdin(stdin).stdout(stdout).stderr(Stdio::null());
        // A large main stack spares a program the cost of a thread for deep recursion. Its
        // watch holds it to the true limit.
        let roomy = Limits {
            memory: limits.memory.max(1 << 30),
            ..limits
        };
        Ok(Self {
            program: program.clone(),
            limits,
            process: Process::spawn(command, &roomy, Terminal::Detached)?,
            requests,
            replies,
        })
    }

    fn fork(&mut self, request: &[u8]) -> io::Result<Process> {
        self.requests.write_all(request)?;
        let mut reply = [0; 4];
        self.replies.read_exact(&mut reply)?;
        match i32::from_ne_bytes(reply) {
            pid @ 1.. => Ok(Process::of_child(pid)),
            _ => Err(io::Error::other("the system refused another process")),
        }
    }
}
