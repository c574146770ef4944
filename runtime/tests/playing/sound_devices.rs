//! The sound output while devices come and go, from the errors that cpal reports.

use crate::scratch_game;
use kira::backend::cpal::cpal::{Error, ErrorKind};
use kira::{AudioManager, AudioManagerSettings};
use kumite_runtime::Loader;
use kumite_runtime::sound::Mixer;
use kumite_runtime::sound::output::{OutputBackend, OutputSettings, StreamCallbacks};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const TIMEOUT: Duration = Duration::from_secs(30);

/// An open stream. The backend holds the other reference to `handle` until it closes the stream.
struct MockStream {
    callbacks: StreamCallbacks,
    handle: Arc<()>,
}

impl MockStream {
    fn is_open(&self) -> bool {
        Arc::strong_count(&self.handle) == 2
    }

    /// Music is decoded on another thread, so the first buffers may be silent.
    fn wait_until_audible(&self, channel_count: u16, sample_rate: u32) {
        let (mut samples, start) = ([0.0_f32; 1200], Instant::now());
        while samples.iter().all(|sample| sample.abs() < 0.001) {
            assert!(start.elapsed() < TIMEOUT, "the stream is silent");
            self.callbacks.render(&mut samples, channel_count, sample_rate);
        }
    }
}

/// Plays music. Each attempt to open a stream takes the next of `results`, and succeeds once they run out.
fn start_music(results: Vec<Result<(), ErrorKind>>) -> (Mixer<OutputBackend>, Receiver<MockStream>) {
    let (mut results, (sender, streams)) = (results.into_iter(), channel());
    let open_stream = Box::new(move |callbacks| {
        results.next().unwrap_or(Ok(()))?;
        let handle = Arc::new(());
        let _ = sender.send(MockStream { callbacks, handle: handle.clone() });
        Ok::<_, Error>(Box::new(handle) as _)
    });
    let settings =
        AudioManagerSettings { backend_settings: OutputSettings { open_stream }, ..Default::default() };
    let game = scratch_game();
    let loader = Loader::open(game.path()).unwrap();
    let mut mixer = Mixer::with_manager(loader.folder(), AudioManager::new(settings).ok());
    mixer.set_music(loader.game().versus(["probe"; 2], None).unwrap().stage.scenery.music.as_deref());
    (mixer, streams)
}

#[test]
fn music_continues_on_the_next_device_after_a_failed_attempt() {
    let (_mixer, streams) = start_music(vec![Ok(()), Err(ErrorKind::DeviceBusy)]);
    let mut stream = streams.recv_timeout(TIMEOUT).unwrap();
    for (kind, channel_count, sample_rate) in [
        (ErrorKind::DeviceNotAvailable, 6, 44_100),
        (ErrorKind::StreamInvalidated, 1, 16_000),
        (ErrorKind::BackendError, 2, 96_000),
    ] {
        stream.callbacks.report_error(&kind.into());
        let previous = std::mem::replace(&mut stream, streams.recv_timeout(TIMEOUT).unwrap());
        assert!(!previous.is_open());
        stream.wait_until_audible(channel_count, sample_rate);
    }
}

#[test]
fn device_connected_after_launch_is_used() {
    let (_mixer, streams) = start_music(vec![Err(ErrorKind::DeviceNotAvailable)]);
    streams.recv_timeout(TIMEOUT).unwrap().wait_until_audible(2, 48_000);
}

#[test]
fn stalled_stream_is_replaced_and_dropping_the_mixer_stops_the_output() {
    let (mixer, streams) = start_music(Vec::new());
    let [stalled, _replacement] = [(); 2].map(|()| streams.recv_timeout(TIMEOUT).unwrap());
    assert!(!stalled.is_open());
    drop(mixer);
    assert_eq!(streams.recv_timeout(TIMEOUT).err(), Some(std::sync::mpsc::RecvTimeoutError::Disconnected));
}
