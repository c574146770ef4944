//! A kira backend that follows the system's default output device.
//!
//! kira's own backend panics if the replacement stream cannot be opened, and never retries if there is no device.

use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{self, ErrorKind};
use kira::backend::{Backend, Renderer};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The sample rate until a device gives its own.
const INITIAL_SAMPLE_RATE: u32 = 48_000;
/// How often the stream is checked, or with no stream, how often samples are discarded.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The minimum time between attempts to open a stream.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// A stream that requests no samples for this long has failed without reporting an error.
const STALL_TIMEOUT: Duration = Duration::from_secs(3);

/// Opens and starts a stream that calls `callbacks`. It plays until the returned value is dropped.
pub type OpenStream = Box<dyn FnMut(StreamCallbacks) -> Result<Box<dyn std::any::Any>, cpal::Error> + Send>;

pub struct OutputSettings {
    pub open_stream: OpenStream,
}

impl Default for OutputSettings {
    fn default() -> Self {
        Self { open_stream: Box::new(open_default_stream) }
    }
}

fn open_default_stream(callbacks: StreamCallbacks) -> Result<Box<dyn std::any::Any>, cpal::Error> {
    // With no sound card, ALSA would print several lines to standard error on every attempt.
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
    let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
    let config = device.default_output_config()?.config();
    let error_callbacks = callbacks.clone();
    let stream = device.build_output_stream(
        config,
        move |samples: &mut [f32], _| callbacks.render(samples, config.channels, config.sample_rate),
        move |error| error_callbacks.report_error(&error),
        None,
    )?;
    stream.play()?;
    Ok(Box::new(stream))
}

struct OutputState {
    renderer: Renderer,
    sample_rate: u32,
    last_render_time: Instant,
    has_failed: bool,
}

/// What a stream calls, from any thread.
#[derive(Clone)]
pub struct StreamCallbacks(Arc<Mutex<OutputState>>);

impl StreamCallbacks {
    fn lock_state(&self) -> MutexGuard<'_, OutputState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fills `samples`, which are interleaved.
    pub fn render(&self, samples: &mut [f32], channel_count: u16, sample_rate: u32) {
        let state = &mut *self.lock_state();
        if std::mem::replace(&mut state.sample_rate, sample_rate) != sample_rate {
            state.renderer.on_change_sample_rate(sample_rate);
        }
        state.renderer.on_start_processing();
        state.renderer.process(samples, channel_count);
        state.last_render_time = Instant::now();
    }

    pub fn report_error(&self, error: &cpal::Error) {
        let is_still_playing =
            matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
        self.lock_state().has_failed |= !is_still_playing;
    }

    fn is_stream_healthy(&self) -> bool {
        let state = self.lock_state();
        !state.has_failed && state.last_render_time.elapsed() < STALL_TIMEOUT
    }

    /// Keeps time with no device, so that the sounds started meanwhile do not all play when one appears.
    fn discard_elapsed_samples(&self) {
        let (elapsed, sample_rate) = {
            let state = self.lock_state();
            (state.last_render_time.elapsed().min(STALL_TIMEOUT), state.sample_rate)
        };
        let sample_count = (elapsed.as_secs_f64() * f64::from(sample_rate)) as usize;
        self.render(&mut vec![0.0; sample_count], 1, sample_rate);
    }
}

/// Keeps a stream open until `stop` is disconnected. Opening one can block, so this has its own thread.
fn supervise_stream(mut open_stream: OpenStream, callbacks: &StreamCallbacks, stop: &Receiver<()>) {
    let (mut stream, mut next_attempt_time) = (None, Instant::now());
    loop {
        drop(stream.take_if(|_| !callbacks.is_stream_healthy()));
        if stream.is_none() {
            callbacks.discard_elapsed_samples();
            if Instant::now() >= next_attempt_time {
                callbacks.lock_state().has_failed = false;
                stream = open_stream(callbacks.clone()).ok();
                let now = Instant::now();
                (next_attempt_time, callbacks.lock_state().last_render_time) = (now + RETRY_INTERVAL, now);
            }
        }
        if stop.recv_timeout(POLL_INTERVAL) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

pub struct OutputBackend {
    /// What the supervisor's thread takes when it starts.
    unstarted: Option<(OpenStream, Receiver<()>)>,
    /// Dropping it stops the thread.
    _stop: Sender<()>,
}

impl Backend for OutputBackend {
    type Settings = OutputSettings;
    type Error = std::io::Error;

    fn setup(settings: OutputSettings, _: usize) -> std::io::Result<(Self, u32)> {
        let (sender, receiver) = channel();
        Ok((Self { unstarted: Some((settings.open_stream, receiver)), _stop: sender }, INITIAL_SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> std::io::Result<()> {
        let (open_stream, stop) = self.unstarted.take().ok_or(std::io::ErrorKind::AlreadyExists)?;
        let (sample_rate, last_render_time) = (INITIAL_SAMPLE_RATE, Instant::now());
        let state = OutputState { renderer, sample_rate, last_render_time, has_failed: false };
        let callbacks = StreamCallbacks(Arc::new(Mutex::new(state)));
        let thread = std::thread::Builder::new().name("sound output".into());
        thread.spawn(move || supervise_stream(open_stream, &callbacks, &stop)).map(drop)
    }
}
