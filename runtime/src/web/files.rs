//! Getting a replay's file out of the browser, and into it.

use super::{document, listen, thrown};
use crate::store::text_of;
use anyhow::Result;
use std::cell::Cell;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DragEvent, File, FileList, HtmlAnchorElement, HtmlInputElement, Url, Window};

thread_local! {
    /// A file's name and text, from when it has been read until the next frame.
    static OPENED: Cell<Option<(String, Result<String>)>> = const { Cell::new(None) };
}

fn element<T: JsCast>(tag: &str) -> Result<T> {
    Ok(document()?.create_element(tag).map_err(thrown)?.unchecked_into())
}

/// Has the browser save some text as a download.
pub fn download(name: &str, text: &str) -> Result<()> {
    // With the type of plain text, a browser would add `.txt` to the name.
    let kind = web_sys::BlobPropertyBag::new();
    kind.set_type("application/octet-stream");
    let blob = Blob::new_with_str_sequence_and_options(&js_sys::Array::of1(&text.into()), &kind);
    let link: HtmlAnchorElement = element("a")?;
    link.set_href(&blob.and_then(|blob| Url::create_object_url_with_blob(&blob)).map_err(thrown)?);
    link.set_download(name);
    link.click();
    Url::revoke_object_url(&link.href()).map_err(thrown)
}

/// Opens the browser's file chooser. What is chosen comes through [`take_opened`].
pub fn choose(extension: &str) -> Result<()> {
    let input: HtmlInputElement = element("input")?;
    input.set_type("file");
    input.set_accept(&format!(".{extension}"));
    let chooser = input.clone();
    listen(&input, "change", move |_| open_first(chooser.files()));
    input.click();
    Ok(())
}

pub(super) fn take_drops(window: &Window) {
    listen(window, "drop", |event| {
        event.prevent_default();
        open_first(event.unchecked_ref::<DragEvent>().data_transfer().and_then(|it| it.files()));
    });
}

pub(super) fn take_opened() -> Option<(String, Result<String>)> {
    OPENED.take()
}

fn open_first(files: Option<FileList>) {
    if let Some(file) = files.and_then(|files| files.get(0)) {
        wasm_bindgen_futures::spawn_local(async move {
            let text = start_of(&file).await.map_err(thrown).and_then(|bytes| text_of(&bytes));
            OPENED.set(Some((file.name(), text)));
        });
    }
}

/// No more than it takes to tell that a file is too large.
async fn start_of(file: &File) -> Result<Vec<u8>, JsValue> {
    let start = file.slice_with_f64_and_f64(0.0, (kumite_engine::limits::TEXT_BYTES + 1) as f64)?;
    Ok(js_sys::Uint8Array::new(&JsFuture::from(start.array_buffer()).await?).to_vec())
}
