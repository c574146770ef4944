//! The player in a browser. The exported page downloads the pack, and calls [`start`].

pub mod files;
mod keys;
pub mod screensaver;
mod timer;
pub mod watch;

use crate::keyboard::Keyboard;
use crate::pack::{self, Pack};
use crate::player::{Devices, Launch, Player};
use crate::replay::Replay;
use crate::trace::Trace;
use crate::{GameFolder, Loader};
use anyhow::{Context as _, Result, anyhow};
use egui::{Context, FullOutput, RawInput, Ui, ViewportCommand};
use js_sys::Reflect;
use timer::WorkerTimer;
use wasm_bindgen::prelude::*;
use web_sys::{Document, Event, EventTarget, HtmlCanvasElement, UrlSearchParams, Window};

/// Plays a pack on a canvas. With `?trace` in the address, the console gets what `--trace` prints.
#[wasm_bindgen]
pub async fn start(canvas: HtmlCanvasElement, pack: Vec<u8>) -> Result<(), JsError> {
    run(canvas, pack).await.map_err(for_the_page)
}

/// What `kumite-play --replay FILE --headless` prints.
#[wasm_bindgen]
pub fn replay_headless(pack: Vec<u8>, replay: &str) -> Result<String, JsError> {
    let ending = || {
        let replay = Replay::parse("the replay", replay)?;
        Ok(replay.ending(&replay.rules(load(pack)?.game())?))
    };
    ending().map_err(for_the_page)
}

fn load(pack: Vec<u8>) -> Result<Loader> {
    let pack = Pack::from_bytes(pack).with_context(|| format!("cannot play `{}`", pack::FILE_NAME))?;
    let loader = Loader::of(GameFolder::of_pack(pack::FILE_NAME.as_ref(), pack))?;
    loader.refuse_faulty_pack()?;
    Ok(loader)
}

async fn run(canvas: HtmlCanvasElement, pack: Vec<u8>) -> Result<()> {
    let (loader, keyboard, window) = (load(pack)?, Keyboard::default(), window()?);
    keys::tap(&window, &keyboard);
    files::take_drops(&window);
    let query =
        window.location().search().and_then(|it| UrlSearchParams::new_with_str(&it)).map_err(thrown)?;
    let trace = query.has("trace").then(|| Trace::new(|line| web_sys::console::log_1(&line.into())));
    let (runner, document) = (eframe::WebRunner::new(), document()?);
    let timer_runner = runner.clone();
    let create = Box::new(move |context: &eframe::CreationContext| {
        let devices = Devices::of_system(&loader, keyboard);
        let player = Player::new(&context.egui_ctx, loader, devices, Launch::Title).traced(trace);
        let timer =
            WorkerTimer::new(move || timer_runner.app_mut::<Tab>()?.player.run_background_work()).ok();
        Ok(Box::new(Tab { player, document, wants_fullscreen: false, timer }) as Box<dyn eframe::App>)
    });
    let started = runner.start(canvas, eframe::WebOptions::default(), create).await;
    started.map_err(thrown).context("it needs WebGL, which this browser lacks or has turned off")?;
    // As when a native window is closed, a match that is going on leaves its replay.
    listen(&window, "pagehide", move |_| runner.destroy());
    Ok(())
}

/// The player, with what eframe does for a native window and not for a page.
struct Tab {
    player: Player,
    document: Document,
    /// A browser grants it only just after a press, so it may have to wait for one.
    wants_fullscreen: bool,
    /// None if the site forbids workers.
    timer: Option<WorkerTimer>,
}

impl eframe::App for Tab {
    fn logic(&mut self, context: &Context, frame: &mut eframe::Frame) {
        self.player.logic(context, frame);
        if let Some(delay) = self.player.run_background_work() {
            self.timer.iter().for_each(|timer| timer.schedule(delay));
            // Without the timer, only eframe's own calls keep a hidden page's connection open.
            context.request_repaint_after(delay);
        }
    }

    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if let Some((name, text)) = files::take_opened() {
            self.player.take_in_replay(&name, text);
        }
        self.player.show(ui);
    }

    fn raw_input_hook(&mut self, _: &Context, input: &mut RawInput) {
        let viewport = input.viewports.entry(input.viewport_id).or_default();
        viewport.fullscreen = Some(self.document.fullscreen_element().is_some());
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let is_fullscreen = self.document.fullscreen_element().is_some();
        for command in output.viewport_output.values().flat_map(|viewport| &viewport.commands) {
            if let ViewportCommand::Fullscreen(wanted) = *command {
                self.wants_fullscreen = wanted && !is_fullscreen && self.document.fullscreen_enabled();
                if is_fullscreen && !wanted {
                    self.document.exit_fullscreen();
                }
            }
        }
        if self.wants_fullscreen && was_just_pressed() {
            self.wants_fullscreen = false;
            let _ = self.document.document_element().map(|page| page.request_fullscreen());
        }
    }

    /// A site's games share one storage, and the player has no windows of egui's to remember.
    fn persist_egui_memory(&self) -> bool {
        false
    }
}

fn was_just_pressed() -> bool {
    get_global(&["navigator", "userActivation", "isActive"]).is_ok_and(|is_active| is_active.is_truthy())
}

/// The property at `path` below the global object.
fn get_global(path: &[&str]) -> Result<JsValue, JsValue> {
    path.iter().try_fold(js_sys::global().into(), |parent, key| Reflect::get(&parent, &(*key).into()))
}

pub(crate) fn window() -> Result<Window> {
    web_sys::window().context("there is no window")
}

fn document() -> Result<Document> {
    window()?.document().context("there is no page")
}

/// What JavaScript threw.
pub(crate) fn thrown(value: JsValue) -> anyhow::Error {
    let message = value.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    anyhow!(message.or(value.as_string()).unwrap_or_else(|| format!("{value:?}")))
}

fn for_the_page(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}

/// For as long as the target lasts, and ahead of eframe, which stops the events that it takes.
fn listen(target: &EventTarget, name: &str, handle: impl FnMut(Event) + 'static) {
    let handler = Closure::<dyn FnMut(Event)>::new(handle).into_js_value();
    let _ = target.add_event_listener_with_callback_and_bool(name, handler.unchecked_ref(), true);
}
