//! Windows: a job object holds the process and its descendants, and kills them when it closes.

mod job;
mod threads;

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle};
use std::os::windows::process::CommandExt;
use std::process::{self, Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    FALSE, HANDLE, NTSTATUS, STATUS_CONTROL_C_EXIT, TRUE, WAIT_TIMEOUT,
};
use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, WaitForSingleObject,
};
use windows_sys::core::BOOL;

use super::guess::ActivityGuess;
use super::{Exit, Snapshot, Terminal};
use crate::{Ending, Limits};
use job::Job;
use threads::ThreadTimes;

/// How long a descendant may take to end once it is killed.
const TIME_TO_DIE: Duration = Duration::from_secs(1);

/// A child that has not been waited for. Dropping it kills it.
pub struct Process {
    child: Child,
    job: Job,
    thread_times: ThreadTimes,
    /// The largest working set of the child so far. Wine forgets it when the child ends.
    peak_memory: u64,
    activity_guess: ActivityGuess,
}

impl Process {
    /// The limits are left to the caller's snapshots: a job can limit committed memory only, which
    /// counts pages that were never touched.
    /// The linker decides the size of the stack.
    pub fn spawn(
        mut command: Command,
        _: &Limits,
        _stack: u64,
        terminal: Terminal,
    ) -> io::Result<Self> {
        let group = match terminal {
            Terminal::Attached => 0,
            Terminal::Detached => CREATE_NEW_PROCESS_GROUP,
        };
        let job = Job::new()?;
        // It waits until it is in the job, so that it cannot start a process outside of it.
        let mut child = command.creation_flags(group | CREATE_SUSPENDED).spawn()?;
        let peak_memory = memory_of(child.as_handle()).PeakWorkingSetSize as u64;
        if let Err(error) = job.add(&child).and_then(|()| resume(&child)) {
            child.kill()?;
            return Err(error);
        }
        Ok(Self {
            child,
            job,
            thread_times: ThreadTimes::default(),
            peak_memory,
            activity_guess: ActivityGuess::new(),
        })
    }

    /// Not measured here. A stack that overflows is still found, from Rust's message.
    pub fn stack_memory(&self) -> u64 {
        0
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let cpu = (self.job.cpu()).unwrap_or_else(|| self.thread_times.total(&self.job.ids()));
        let own = memory_of(self.child.as_handle());
        self.peak_memory = self.peak_memory.max(own.PeakWorkingSetSize as u64);
        let descendants: usize = (self.job.others_than(&self.child).iter())
            .map(|process| memory_of(process.as_handle()).WorkingSetSize)
            .sum();
        Snapshot {
            cpu,
            memory: (self.peak_memory).max((own.WorkingSetSize + descendants) as u64),
            activity: self.activity_guess.activity(cpu, Instant::now()),
        }
    }

    /// Waits at most `patience`, and says whether the process has ended.
    pub fn has_ended(&self, patience: Duration) -> bool {
        ends_within(self.child.as_handle(), patience)
    }

    /// Kills whatever is left of the job.
    pub fn finish(mut self) -> io::Result<Exit> {
        let descendants = self.job.others_than(&self.child);
        self.job.kill();
        let ending = match self.child.wait()?.code().unwrap_or_default() {
            // An exception's code has its top bit set.
            code if code < -255 => Ending::Crashed(code),
            code => Ending::Exited(code),
        };
        // Until they have ended, they can write to the files of this run.
        for process in descendants {
            ends_within(process.as_handle(), TIME_TO_DIE);
        }
        let Snapshot { cpu, memory, .. } = self.snapshot();
        Ok(Exit {
            ending,
            cpu,
            memory,
        })
    }
}

/// std does not give the handle of the first thread. The documented way to find it lists every
/// thread on the machine, which is slow next to a short run.
fn resume(child: &Child) -> io::Result<()> {
    #[link(name = "ntdll", kind = "raw-dylib")]
    unsafe extern "system" {
        fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
    }
    // SAFETY: the handle is open.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!(
            "Windows did not resume it (status {status:#X})"
        ))),
    }
}

fn ends_within(process: BorrowedHandle<'_>, patience: Duration) -> bool {
    let patience = patience.as_millis() as u32;
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), patience) != WAIT_TIMEOUT }
}

fn memory_of(process: BorrowedHandle<'_>) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the buffer is writable for the size given.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters
}

/// Windows counts time in units of 100 ns.
fn duration(units: u64) -> Duration {
    Duration::from_nanos(units * 100)
}

static WAS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// While this value exists, Ctrl-C is only recorded. It takes effect when the value is dropped.
pub struct DelayedInterrupt(());

impl DelayedInterrupt {
    pub fn begin() -> Self {
        // SAFETY: the handler only stores to an atomic.
        unsafe { SetConsoleCtrlHandler(Some(remember_interrupt), TRUE) };
        Self(())
    }

    pub fn was_received(&self) -> bool {
        WAS_INTERRUPTED.load(Ordering::Relaxed)
    }
}

impl Drop for DelayedInterrupt {
    fn drop(&mut self) {
        // SAFETY: this removes the handler that `begin` added.
        unsafe { SetConsoleCtrlHandler(Some(remember_interrupt), FALSE) };
        if self.was_received() {
            process::exit(STATUS_CONTROL_C_EXIT);
        }
    }
}

/// Other events, such as Ctrl-Break, still end the process at once.
extern "system" fn remember_interrupt(event: u32) -> BOOL {
    let is_interrupt = event == CTRL_C_EVENT;
    WAS_INTERRUPTED.fetch_or(is_interrupt, Ordering::Relaxed);
    is_interrupt.into()
}

/// Keeps the console's Ctrl-C from reaching the command.
pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// There is nothing to do, because no process can leave its job object.
pub fn kill_strays(_: &[&Process]) {}
