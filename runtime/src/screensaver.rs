//! Keeps the display on. The system does not count pad input as activity.

use std::sync::mpsc::{Receiver, Sender, channel};

const REASON: &str = "A game is being played with a pad";

/// Inhibits the screensaver until it is dropped. A system that refuses is left as it is.
pub struct ScreensaverInhibitor {
    /// Dropping it ends the thread.
    _stop: Sender<()>,
}

impl ScreensaverInhibitor {
    pub fn new(application_name: &str) -> Self {
        let (application_name, (sender, receiver)) = (application_name.to_owned(), channel());
        // A D-Bus call can block, and Windows ties the request to the thread that makes it.
        let _ =
            std::thread::Builder::new().spawn(move || inhibit_until_stopped(&application_name, &receiver));
        Self { _stop: sender }
    }
}

#[cfg(any(windows, target_os = "macos"))]
fn inhibit_until_stopped(application_name: &str, stop: &Receiver<()>) {
    let _request = keepawake::Builder::default()
        .display(true)
        .idle(true)
        .app_name(application_name)
        .reason(REASON)
        .create();
    let _ = stop.recv();
}

/// No one interface covers Linux: desktops provide `org.freedesktop.ScreenSaver`, the idle daemons of smaller
/// Wayland compositors follow logind, and a bare X server has its own timer.
#[cfg(not(any(windows, target_os = "macos")))]
fn inhibit_until_stopped(application_name: &str, stop: &Receiver<()>) {
    use futures_lite::future::block_on;
    use std::sync::mpsc::RecvTimeoutError;
    use x11rb::protocol::xproto::{ConnectionExt, ScreenSaver};

    const X11_RESET_INTERVAL: std::time::Duration = std::time::Duration::from_secs(20);

    // This inhibition lasts until the connection is closed.
    let _session_bus = block_on(async {
        let (bus, name) = (zbus::Connection::session().await?, Some("org.freedesktop.ScreenSaver"));
        bus.call_method(name, "/org/freedesktop/ScreenSaver", name, "Inhibit", &(application_name, REASON))
            .await?;
        zbus::Result::Ok(bus)
    });
    // This one lasts until the file descriptor in the reply is closed.
    let _logind_reply = block_on(async {
        let (name, interface) = (Some("org.freedesktop.login1"), Some("org.freedesktop.login1.Manager"));
        let arguments = ("idle", application_name, REASON, "block");
        let bus = zbus::Connection::system().await?;
        bus.call_method(name, "/org/freedesktop/login1", interface, "Inhibit", &arguments).await
    });
    // Under Wayland, connecting would only start Xwayland.
    let x_server = std::env::var_os("WAYLAND_DISPLAY").is_none().then(|| x11rb::connect(None).ok()).flatten();
    loop {
        if let Some((connection, _)) = &x_server {
            let _ = connection.force_screen_saver(ScreenSaver::RESET).map(|request| request.check());
        }
        if stop.recv_timeout(X11_RESET_INTERVAL) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}
