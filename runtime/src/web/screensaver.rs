//! Keeps the display on, through the Screen Wake Lock API. The system does not count pad input as activity.

use super::get_global;
use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};

/// Holds a wake lock until it is dropped, or the page is hidden. A browser that refuses is left as it is.
pub struct ScreensaverInhibitor {
    /// Resolves to the `WakeLockSentinel`.
    request: Option<JsFuture>,
}

impl ScreensaverInhibitor {
    pub fn new(_application_name: &str) -> Self {
        // The API is absent from a page that is served without TLS.
        let request = get_global(&["navigator", "wakeLock"])
            .and_then(|wake_lock| call_method(&wake_lock, "request", &"screen".into()));
        Self { request: request.ok().map(|promise| JsFuture::from(promise.unchecked_into::<Promise>())) }
    }
}

impl Drop for ScreensaverInhibitor {
    fn drop(&mut self) {
        if let Some(request) = self.request.take() {
            spawn_local(async {
                let _ = request.await.and_then(|lock| call_method(&lock, "release", &JsValue::UNDEFINED));
            });
        }
    }
}

/// web-sys has the API only behind its unstable flag.
fn call_method(target: &JsValue, name: &str, argument: &JsValue) -> Result<JsValue, JsValue> {
    Reflect::get(target, &name.into())?.dyn_into::<Function>()?.call1(target, argument)
}
