//! The console, the error dialog and the choice of GPU on Windows.
#![expect(unsafe_code, reason = "these are calls to Windows")]

use std::{panic, ptr, sync::Once};

use windows_sys::Win32::{
    Foundation::HANDLE,
    Storage::FileSystem::{FILE_TYPE_UNKNOWN, GetFileType},
    System::Console::{
        ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_HANDLE, STD_OUTPUT_HANDLE,
        SetStdHandle,
    },
    UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW},
};

// A laptop's driver gives its fast GPU to a program that exports these. Rust exports nothing from a program, so the
// linker is told in the section that it reads options from.
#[cfg(target_arch = "x86_64")]
std::arch::global_asm!(
    ".data",
    ".balign 4",
    ".globl NvOptimusEnablement",
    "NvOptimusEnablement: .long 1",
    ".globl AmdPowerXpressRequestHighPerformance",
    "AmdPowerXpressRequestHighPerformance: .long 1",
    ".section .drectve, \"yn\"",
    ".ascii \" -export:NvOptimusEnablement,data -export:AmdPowerXpressRequestHighPerformance,data\"",
    ".text",
);

fn open_handle(stream: STD_HANDLE) -> Option<HANDLE> {
    // SAFETY: both calls take any value.
    unsafe { Some(GetStdHandle(stream)).filter(|handle| GetFileType(*handle) != FILE_TYPE_UNKNOWN) }
}

/// Inlined, it would let the linker leave this file out, and the exports with it.
#[inline(never)]
pub fn start() {
    // Joining a console may take the place of a redirection.
    let redirected = [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].map(|stream| Some((stream, open_handle(stream)?)));
    // SAFETY: it takes no pointer, and fails where there is no terminal.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
    for (stream, handle) in redirected.into_iter().flatten() {
        // SAFETY: the handle is still open.
        unsafe { SetStdHandle(stream, handle) };
    }

    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        print(panic);
        show_fatal_error(&format!("Ozone has a fault, and {panic}"));
    }));
}

pub fn show_fatal_error(message: &str) {
    static SHOWN: Once = Once::new();
    if open_handle(STD_ERROR_HANDLE).is_some() {
        return;
    }
    let [message, title] = [message, "Ozone"].map(|text| Vec::from_iter(text.encode_utf16().chain([0])));
    // One thread's panic brings others, and the first says most. They wait here until the dialog is closed.
    SHOWN.call_once(|| {
        // SAFETY: both texts end in a NUL.
        unsafe { MessageBoxW(ptr::null_mut(), message.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND) };
    });
}
