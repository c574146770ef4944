//! A real `matchbox_server`, on a network that reaches nothing else. The browser's tests use it too.

use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const INSIDE: &str = "KUMITE_IN_NAMESPACE";
/// WebRTC offers no 127.0.0.1, so the loopback interface gets a second address, from a range kept for examples.
const SET_UP: &str = "ip link set lo up && ip address add 192.0.2.1/32 dev lo && exec \"$@\"";

/// WebRTC calls from every interface, so a test runs again in a network namespace that has only loopback.
/// This says true there, and false outside once that run has passed.
pub fn is_sealed_off() -> bool {
    if std::env::var_os(INSIDE).is_some() {
        return true;
    }
    let sealed = || {
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--net", "sh", "-c", SET_UP, "sh"]).env(INSIDE, "1");
        command
    };
    assert!(
        sealed().args(["matchbox_server", "--help"]).output().is_ok_and(|output| output.status.success()),
        "this test needs matchbox_server, which ./dev test installs, and Linux network namespaces"
    );
    let test = std::thread::current().name().expect("a test's thread has its name").to_owned();
    let output = sealed()
        .arg(std::env::current_exe().unwrap())
        .args([&test, "--exact", "--include-ignored"])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && said.contains("1 passed"),
        "{said}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    false
}

pub struct Server(Child);

impl Server {
    const ADDRESS: &str = "127.0.0.1:3536";
    pub const URL: &str = "ws://127.0.0.1:3536";

    pub fn start() -> Self {
        let server =
            Self(Command::new("matchbox_server").arg(Self::ADDRESS).stdout(Stdio::null()).spawn().unwrap());
        let listens = |_| {
            TcpStream::connect(Self::ADDRESS)
                .inspect_err(|_| std::thread::sleep(Duration::from_millis(50)))
                .is_ok()
        };
        assert!((0..400).any(listens));
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
