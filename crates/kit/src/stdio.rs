//! Standard input and output, which the whole program shares.

use super::{
    scanner::{is_blank, Source},
    *,
};
use std::{io, io::Read, sync::OnceLock};

thread_local!(pub static STDOUT: Output = open_stdout());

struct Shared(Input);

// SAFETY: the macros read under a lock. The methods of `Input` take none, because a lock would cost
// more than the read. So they must not run while another thread reads standard input.
unsafe impl Send for Shared {}
// SAFETY: as above.
unsafe impl Sync for Shared {}

impl Input {
    /// Reads standard input. All such readers, and [`input!`](crate::input!), share one position.
    ///
    /// Its methods take no lock, so do not call one while another thread reads standard input.
    pub fn stdin() -> Self {
        static STDIN: OnceLock<Shared> = OnceLock::new();
        let Shared(input) = STDIN.get_or_init(|| Shared(Self::with_source(open_stdin())));
        Self(input.0.clone())
    }
}

impl Output {
    /// Writes to standard output. All such writers of a thread share one buffer.
    pub fn stdout() -> Self {
        STDOUT.with(|out| Self(out.0.clone()))
    }
}

fn open_stdin() -> Source {
    let mut may_wait = true;
    Box::new(move |bytes| {
        if may_wait {
            STDOUT.try_with(Output::send_all).ok();
        }
        let count = io::stdin().read(bytes)?;
        // A read that fills the buffer and ends inside a token has cut a large input, so more is
        // ready. A flush before each such read would be slow.
        may_wait = count < bytes.len() || is_blank(&bytes[count - 1]);
        Ok(count)
    })
}

#[cfg(not(solder_threads))]
fn open_stdout() -> Output {
    // `Stdout` would split each write at its last newline.
    #[cfg(not(feature = "plain"))]
    #[cfg(unix)]
    if let Ok(fd) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Output::new(std::fs::File::from(fd));
    }
    Output::new(io::stdout())
}

#[cfg(solder_threads)]
use super::threads::open_stdout;
