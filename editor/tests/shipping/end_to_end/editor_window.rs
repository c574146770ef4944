//! The editor's own window.

use super::display::Display;
use super::process::Running;

/// winit prefers Wayland, where it receives no dropped files.
#[test]
fn editor_opens_on_xwayland_in_a_wayland_session() {
    let display = Display::start();
    let mut command = display.command(env!("CARGO_BIN_EXE_kumite"));
    command.env("WAYLAND_DISPLAY", display.home.path().join("wayland-0")).arg("--trace");
    let mut editor = Running::start(&mut command, b'\n');
    assert_eq!(editor.next_line().as_deref(), Some(r#"{"screen":"editor"}"#));
    display.focus("Kumite");
}
