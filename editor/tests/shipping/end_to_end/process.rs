//! A program that runs beside a test, and ends with it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// Only a failure waits this long. It allows for a machine that is busy with other things.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// Asks again and again until there is an answer.
pub fn eventually<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(began.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    /// Its output is split at each `line_end`.
    pub fn start(command: &mut Command, line_end: u8) -> Self {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.unwrap_or_else(|error| panic!("{command:?}: {error}; `./dev` installs it"));
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut lines = output.split(line_end).map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()))
        });
        Self { child, lines }
    }

    /// None if it has ended, or says nothing for too long.
    pub fn next_line(&mut self) -> Option<String> {
        self.lines.recv_timeout(PATIENCE).ok()
    }

    /// A line that it has already written. It must not have ended.
    pub fn waiting_line(&mut self) -> Option<String> {
        let line = self.lines.try_recv();
        assert!(line != Err(mpsc::TryRecvError::Disconnected), "it ended with {:?}", self.child.try_wait());
        line.ok()
    }

    pub fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// Closes its input, and waits for it to end by itself.
    pub fn finish(&mut self) -> ExitStatus {
        self.child.stdin = None;
        eventually("a program to end", || self.child.try_wait().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Asked and not forced, so that an X server removes its socket.
        if self.child.try_wait().is_ok_and(|ended| ended.is_none()) {
            let _ = Command::new("sh").args(["-c", &format!("kill {}", self.child.id())]).status();
            let _ = self.child.wait();
        }
    }
}
