//! The ends that no `Result` can carry: a panic, and memory that the system refuses. Each is exit
//! status 2 with a message. Nothing needs clearing up, as the output is made to survive a kill.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt::Arguments;
use std::io::{self, Write};
use std::sync::OnceLock;

/// The exit status of any failure.
pub const FAILURE: u8 = 2;

static TOOL: OnceLock<&str> = OnceLock::new();

/// From now on an abrupt end is reported in the name of `tool`.
pub fn report_as(tool: &'static str) {
    TOOL.get_or_init(|| tool);
    std::panic::set_hook(Box::new(|panic| {
        let fault = sneath_error::printable(&panic.to_string(), &['\n']);
        // The standard library panics if a new thread cannot have its signal stack.
        if fault.contains("alternative stack") {
            stop(format_args!("out of memory: cannot start a thread; try fewer with -j"));
        }
        stop(format_args!("please report this fault: {fault}"))
    }));
}

/// Allocates nothing, and keeps other threads from adding their own last words.
fn stop(message: Arguments) -> ! {
    let mut stderr = io::stderr().lock();
    let _ = writeln!(stderr, "{}: {message}", TOOL.get().unwrap_or(&"sneath"));
    std::process::exit(FAILURE.into())
}

/// The system's allocator, but for its failures, which Rust would turn into an abort.
struct Reporting;

#[global_allocator]
static ALLOCATOR: Reporting = Reporting;

#[inline]
fn granted(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() {
        stop(format_args!("out of memory: the system refused {bytes} bytes more"));
    }
    memory
}

// SAFETY: every call is passed to `System` as it came, and nothing here unwinds.
unsafe impl GlobalAlloc for Reporting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(memory, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}
