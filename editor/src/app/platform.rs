//! What the editor needs of each window system.

use eframe::EventLoopBuilderHook;

/// The default menu's Cmd+Q terminates the process without a close request. Without the menu it is a key event,
/// which egui turns into one.
#[cfg(target_os = "macos")]
pub(super) fn create_event_loop_hook() -> Option<EventLoopBuilderHook> {
    use winit::platform::macos::EventLoopBuilderExtMacOS;
    Some(Box::new(|builder| {
        builder.with_default_menu(false);
    }))
}

/// winit receives no dropped files over Wayland, and compositors forward them to X11 windows.
#[cfg(all(unix, not(target_os = "macos")))]
pub(super) fn create_event_loop_hook() -> Option<EventLoopBuilderHook> {
    use winit::platform::x11::EventLoopBuilderExtX11;
    has_xwayland().then(|| -> EventLoopBuilderHook {
        Box::new(|builder| {
            builder.with_x11();
        })
    })
}

#[cfg(not(unix))]
pub(super) fn create_event_loop_hook() -> Option<EventLoopBuilderHook> {
    None
}

#[cfg(all(unix, not(target_os = "macos")))]
fn has_xwayland() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    is_set("DISPLAY") && is_set("WAYLAND_DISPLAY")
}

/// For when no window could be opened. If that was on Xwayland, replaces the process with one that uses Wayland:
/// winit allows only one event loop per process.
pub(super) fn retry_on_wayland() {
    #[cfg(all(unix, not(target_os = "macos")))]
    if has_xwayland()
        && let Ok(program) = std::env::current_exe()
    {
        let mut command = std::process::Command::new(program);
        command.args(std::env::args_os().skip(1)).env_remove("DISPLAY");
        // Returns only if it fails, and the caller then reports the original error.
        drop(std::os::unix::process::CommandExt::exec(&mut command));
    }
}
