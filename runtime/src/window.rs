//! A native window that also reports physical keys, which egui merges (numpad 1 with top-row 1).

use crate::keyboard::Keyboard;
use anyhow::{Context, Result, bail};
use eframe::{App, CreationContext, EframeWinitApplication, NativeOptions, UserEvent};
use std::cell::Cell;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::WindowId;

/// Opens a window, and returns when it is closed.
pub fn run(
    name: &str,
    options: NativeOptions,
    create: impl FnOnce(&CreationContext, Keyboard) -> Box<dyn App>,
) -> Result<()> {
    run_with_timer(name, options, create, || None)
}

/// The same, and calls `on_timer` after each batch of events and when the delay that it returned has passed, even
/// while the window is hidden.
pub fn run_with_timer(
    name: &str,
    mut options: NativeOptions,
    create: impl FnOnce(&CreationContext, Keyboard) -> Box<dyn App>,
    mut on_timer: impl FnMut() -> Option<Duration>,
) -> Result<()> {
    let mut builder = EventLoop::<UserEvent>::with_user_event();
    options.event_loop_builder.take().into_iter().for_each(|configure| configure(&mut builder));
    let event_loop = builder.build().context("cannot open a window")?;
    let (keyboard, opened) = (Keyboard::default(), Cell::new(false));
    let creator = Box::new(|context: &CreationContext| {
        opened.set(true);
        Ok(create(context, keyboard.clone()))
    });
    let app = eframe::create_native(name, options, creator, &event_loop);
    event_loop.run_app(&mut KeyTap { app, keyboard: keyboard.clone(), on_timer: &mut on_timer })?;
    if !opened.get() {
        bail!("cannot open a window: it needs OpenGL 2.1 or later");
    }
    Ok(())
}

struct KeyTap<'a> {
    app: EframeWinitApplication<'a>,
    keyboard: Keyboard,
    on_timer: &'a mut dyn FnMut() -> Option<Duration>,
}

impl ApplicationHandler<UserEvent> for KeyTap<'_> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        match &event {
            WindowEvent::KeyboardInput { event, .. } => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    self.keyboard.set(&format!("{code:?}"), event.state.is_pressed());
                }
            }
            WindowEvent::Focused(false) => self.keyboard.release_all(),
            _ => {}
        }
        self.app.window_event(event_loop, window, event);
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.app.resumed(event_loop);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.app.new_events(event_loop, cause);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        self.app.user_event(event_loop, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.app.about_to_wait(event_loop);
        let Some(deadline) = (self.on_timer)().map(|delay| Instant::now() + delay) else { return };
        // eframe sets the control flow again whenever the loop wakes.
        event_loop.set_control_flow(match event_loop.control_flow() {
            ControlFlow::Poll => ControlFlow::Poll,
            ControlFlow::Wait => ControlFlow::WaitUntil(deadline),
            ControlFlow::WaitUntil(repaint_time) => ControlFlow::WaitUntil(repaint_time.min(deadline)),
        });
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.app.suspended(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.app.exiting(event_loop);
    }
}
