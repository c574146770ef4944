//! The system's file dialog.

use super::{FileDialog, Mode, Outcome};

/// Blocks until the dialog closes. Returns `None` if the system has no dialog.
pub(super) fn run_dialog(dialog: &FileDialog) -> Option<Outcome> {
    // rfd reports a missing portal exactly as it reports a cancelled dialog.
    #[cfg(all(unix, not(target_os = "macos")))]
    zbus::block_on(query_portal_version()).ok()?;
    let mut native = rfd::FileDialog::new().set_title(dialog.title);
    if !dialog.extensions.is_empty() {
        native = native.add_filter(dialog.extensions.join(", "), dialog.extensions);
    }
    if let Some(directory) = &dialog.directory {
        native = native.set_directory(directory);
    }
    let path = match dialog.mode {
        Mode::OpenFile => native.pick_file(),
        Mode::SaveFile => native.set_file_name(&dialog.file_name).save_file(),
        Mode::Directory => native.pick_folder(),
    };
    Some(path.map_or(Outcome::Cancelled, Outcome::Selected))
}

/// Fails without a session bus, without the desktop portal, and if no backend of the portal has a file chooser.
#[cfg(all(unix, not(target_os = "macos")))]
async fn query_portal_version() -> zbus::Result<zbus::Message> {
    const TIMEOUT: std::time::Duration = std::time::Duration::from_secs(10);
    let connection = zbus::connection::Builder::session().method_timeout(TIMEOUT).build().await?;
    connection
        .call_method(
            Some("org.freedesktop.portal.Desktop"),
            "/org/freedesktop/portal/desktop",
            Some("org.freedesktop.DBus.Properties"),
            "Get",
            &("org.freedesktop.portal.FileChooser", "version"),
        )
        .await
}
