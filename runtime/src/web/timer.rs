//! A timer that keeps its rate in a hidden page, where `setTimeout` fires once a second at most.

use super::listen;
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;
use wasm_bindgen::JsValue;
use web_sys::{Blob, Url, Worker};

/// Browsers do not throttle a worker's timers.
const WORKER_SCRIPT: &str = "onmessage = event => setTimeout(() => postMessage(0), event.data)";

#[derive(Clone)]
pub(super) struct WorkerTimer {
    worker: Worker,
    is_pending: Rc<Cell<bool>>,
}

impl WorkerTimer {
    /// `on_timer` returns the delay until its next call, or None to stop.
    pub fn new(mut on_timer: impl FnMut() -> Option<Duration> + 'static) -> Result<Self, JsValue> {
        let options = web_sys::BlobPropertyBag::new();
        options.set_type("text/javascript");
        let script =
            Blob::new_with_str_sequence_and_options(&js_sys::Array::of1(&WORKER_SCRIPT.into()), &options)?;
        let worker = Worker::new(&Url::create_object_url_with_blob(&script)?)?;
        let timer = Self { worker, is_pending: Rc::default() };
        let rescheduler = timer.clone();
        listen(&timer.worker, "message", move |_| {
            rescheduler.is_pending.set(false);
            on_timer().into_iter().for_each(|delay| rescheduler.schedule(delay));
        });
        Ok(timer)
    }

    /// Does nothing if a call is already pending.
    pub fn schedule(&self, delay: Duration) {
        if !self.is_pending.replace(true) {
            let _ = self.worker.post_message(&(delay.as_secs_f64() * 1000.0).into());
        }
    }
}
