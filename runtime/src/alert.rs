//! Telling a player why the game cannot run, when it was started with a click and has no console.

/// Shows the message in a window of its own, unless someone reads standard error.
pub fn unless_heard(message: &str) {
    if !is_heard() {
        show("The game cannot start", message);
    }
}

/// Has a panic shown too, on Windows. Elsewhere the window's own loop is what would have to show it.
pub fn on_panic() {
    if cfg!(windows) && !is_heard() {
        std::panic::set_hook(Box::new(|panic| show("The game has stopped", &panic.to_string())));
    }
}

/// A desktop sends standard error to a log or to nowhere; a person has a terminal, and a script a pipe.
#[cfg(unix)]
fn is_heard() -> bool {
    use std::io::IsTerminal;
    use std::os::{fd::AsFd, unix::fs::FileTypeExt};
    let about =
        std::io::stderr().as_fd().try_clone_to_owned().and_then(|it| std::fs::File::from(it).metadata());
    std::io::stderr().is_terminal() || about.is_ok_and(|about| about.file_type().is_fifo())
}

#[cfg(windows)]
fn is_heard() -> bool {
    !std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null()
}

/// The system's own box, which needs no OpenGL, and so can say that there is none.
#[cfg(windows)]
fn show(title: &str, message: &str) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title(title)
        .set_description(message)
        .show();
}

#[cfg(unix)]
fn show(title: &str, message: &str) {
    use egui::{CentralPanel, Key, Panel, RichText, ScrollArea, ViewportBuilder, ViewportCommand};

    struct Alert {
        title: String,
        message: String,
    }

    impl eframe::App for Alert {
        fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
            let frame = egui::Frame::central_panel(ui.style()).inner_margin(16);
            let buttons = Panel::bottom("close").frame(frame).show_separator_line(false);
            let clicked = buttons.show(ui, |ui| ui.button(RichText::new("Close").size(16.0)).clicked()).inner;
            CentralPanel::default().frame(frame).show(ui, |ui| {
                ui.label(RichText::new(&self.title).size(22.0).strong());
                ui.add_space(8.0);
                ScrollArea::vertical()
                    .show(ui, |ui| ui.label(RichText::new(&self.message).size(16.0).strong()));
            });
            if clicked || ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Escape)) {
                ui.send_viewport_cmd(ViewportCommand::Close);
            }
        }

        fn persist_egui_memory(&self) -> bool {
            false
        }
    }

    let viewport = ViewportBuilder::default().with_title(title).with_inner_size([620.0, 240.0]);
    let options =
        eframe::NativeOptions { viewport, persist_window: false, centered: true, ..Default::default() };
    // With no display either, standard error is all that there is.
    let _ = crate::window::run("kumite-alert", options, |_, _| {
        Box::new(Alert { title: title.into(), message: message.into() })
    });
}
