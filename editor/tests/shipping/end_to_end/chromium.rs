//! Headless Chromium, driven through its DevTools protocol over a pipe, and a web server for it.

use super::process::{PATIENCE, Running};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use tempfile::TempDir;

/// Serves a folder on this machine alone until the tests end, and gives its address.
pub fn serve(folder: &Path) -> String {
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), folder.to_owned());
    let address = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let folder = folder.clone();
            std::thread::spawn(move || answer(&stream, &folder));
        }
    });
    address
}

fn answer(mut stream: &TcpStream, folder: &Path) -> Option<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let name = request.first()?.split([' ', '?']).nth(1)?.rsplit('/').next()?;
    let name = if name.is_empty() { "index.html" } else { name };
    // As little as the plainest host knows: WebAssembly and the pack get no type of their own.
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        _ => "application/octet-stream",
    };
    let (status, body) = std::fs::read(folder.join(name)).map_or((404, Vec::new()), |body| (200, body));
    write!(stream, "HTTP/1.0 {status} \r\nContent-Type: {kind}\r\n\r\n").ok()?;
    stream.write_all(&body).ok()
}

pub struct Chromium {
    process: Running,
    home: TempDir,
    calls: u64,
    session: Value,
    /// The newest frame's, which is where scripts are run.
    context: Value,
    logged: VecDeque<String>,
    /// Exceptions that the page did not catch, and errors that it logged.
    pub faults: Vec<String>,
}

impl Chromium {
    /// With a new profile, a window of this size, and no way to any other machine.
    pub fn start([width, height]: [u32; 2], more_flags: &[&str]) -> Self {
        let (home, mut command) = (tempfile::tempdir().unwrap(), Command::new("sh"));
        // The protocol is read from descriptor 3 and written to 4.
        command.args(["-c", "exec chromium \"$@\" 3<&0 4>&1 >/dev/null 2>&1", "sh"]).args([
            "--headless",
            "--no-sandbox",
            "--remote-debugging-pipe",
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
            "--autoplay-policy=document-user-activation-required",
            "--disable-background-networking",
            "--disable-component-update",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]);
        command.arg(format!("--user-data-dir={}", home.path().join("profile").display())).args(more_flags);
        let process = Running::start(&mut command, 0);
        let (session, context, logged, faults) = Default::default();
        let mut browser = Self { process, home, calls: 0, session, context, logged, faults };
        let downloads = json!({"behavior": "allow", "downloadPath": browser.downloads()});
        browser.call("Browser.setDownloadBehavior", downloads);
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session =
            browser.call("Target.attachToTarget", json!({"targetId": tab, "flatten": true}))["sessionId"]
                .take();
        browser.call("Runtime.enable", json!({}));
        browser.call("Page.enable", json!({}));
        let size = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", size);
        browser
    }

    pub fn downloads(&self) -> PathBuf {
        self.home.path().join("downloads")
    }

    /// The next message, after noting what it tells of the page.
    fn receive(&mut self) -> Value {
        let Some(text) = self.process.next_line() else { panic!("Chromium is silent: {:?}", self.faults) };
        let message: Value = serde_json::from_str(&text).unwrap();
        let about = &message["params"];
        match message["method"].as_str() {
            Some("Runtime.consoleAPICalled") => {
                let text = about["args"][0]["value"].as_str().unwrap_or_default().to_owned();
                if about["type"] == "error" { self.faults.push(text) } else { self.logged.push_back(text) }
            }
            Some("Runtime.exceptionThrown") => self.faults.push(about["exceptionDetails"].to_string()),
            Some("Runtime.executionContextCreated") if about["context"]["auxData"]["isDefault"] == true => {
                self.context = about["context"]["id"].clone()
            }
            _ => {}
        }
        message
    }

    /// Calls a method without waiting for its answer.
    fn send(&mut self, method: &str, parameters: Value) {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": parameters});
        if !self.session.is_null() {
            call["sessionId"] = self.session.clone();
        }
        self.process.send(&format!("{call}\0"));
    }

    /// Any method of the protocol.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.send(method, parameters);
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message.get("error").is_none(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    /// The next event of this name.
    pub fn event(&mut self, name: &str) -> Value {
        std::iter::repeat_with(|| self.receive()).find(|it| it["method"] == name).unwrap()["params"].take()
    }

    pub fn open(&mut self, address: &str) {
        self.logged.clear();
        self.call("Page.navigate", json!({"url": address}));
        self.event("Page.loadEventFired");
    }

    /// The value of some JavaScript, in the innermost frame.
    pub fn evaluate(&mut self, script: &str) -> Value {
        let call = json!({"expression": script, "contextId": self.context, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.call("Runtime.evaluate", call);
        assert!(answer.get("exceptionDetails").is_none(), "{script}: {answer}");
        answer["result"]["value"].take()
    }

    /// Waits until some JavaScript is true.
    pub fn until(&mut self, script: &str) {
        let began = Instant::now();
        while self.evaluate(&format!("new Promise(done => setTimeout(done, 50)).then(() => {script})"))
            != true
        {
            let page = self.evaluate("document.body.innerText");
            assert!(began.elapsed() < PATIENCE, "never {script}: the page says {page}; {:?}", self.faults);
        }
    }

    /// A line that the page has already written to its console. It must not have failed.
    pub fn waiting_line(&mut self) -> Option<String> {
        self.evaluate("0");
        assert!(self.faults.is_empty(), "{:?}", self.faults);
        self.logged.pop_front()
    }

    /// Presses or releases a physical key, such as `KeyJ`, as a real keyboard would.
    pub fn key(&mut self, code: &str, down: bool) {
        let key =
            code.strip_prefix("Key").or(code.strip_prefix("Digit")).map_or(code.into(), str::to_lowercase);
        let kind = if down { "keyDown" } else { "keyUp" };
        self.send("Input.dispatchKeyEvent", json!({"type": kind, "code": code, "key": key}));
    }

    pub fn click(&mut self, [x, y]: [u32; 2]) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn picture(&mut self) -> image::RgbImage {
        let picture = self.call("Page.captureScreenshot", json!({"format": "png"}));
        let bytes = data_encoding::BASE64.decode(picture["data"].as_str().unwrap().as_bytes()).unwrap();
        image::load_from_memory(&bytes).unwrap().into_rgb8()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // It ends, with all its own processes, when its pipe is closed.
        self.process.finish();
    }
}
