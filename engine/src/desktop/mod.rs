//! What a program with a window needs from the system, apart from the window.

#[cfg(windows)]
mod windows;

/// Call it first in a program with a window. On Windows such a program has no console of its own, so this joins the
/// terminal that started it, if any, and has a panic shown.
pub fn start() {
    #[cfg(windows)]
    windows::start();
}

/// Shows an error that ends the program in a dialog, if there is no stderr to read it on.
pub fn show_fatal_error(#[cfg_attr(not(windows), expect(unused_variables))] message: &str) {
    #[cfg(windows)]
    windows::show_fatal_error(message);
}
