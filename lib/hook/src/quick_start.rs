//! Spares a static binary the costliest step of its start.
//!
//! Before `main`, the standard library asks glibc where the stack ends, only so that it can word a stack
//! overflow nicely. glibc finds out by parsing `/proc/self/maps` with `sscanf`, which is a tenth of a
//! guard's time and 100 KB of its size. Told that there is no answer, the library goes on without one, and
//! an overflow is a plain `SIGSEGV`.

use std::ffi::{c_int, c_ulong, c_void};

const ENOSYS: c_int = 38;

// SAFETY: the signature is glibc's, failure is part of its contract, and a static link then leaves out glibc's own.
#[expect(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn pthread_getattr_np(_thread: c_ulong, _attributes: *mut c_void) -> c_int {
    ENOSYS
}
