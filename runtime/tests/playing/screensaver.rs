//! Keeping the display on during pad play.

use crate::scratch_game;
use crate::window::Window;
use kumite_runtime::player::Launch;

#[test]
fn screensaver_is_inhibited_until_the_pad_is_idle() {
    let game = scratch_game();
    let mut window = Window::launch(game.path(), Launch::Title, 1.0 / 60.0);
    window.plug(0);
    window.keys("ArrowDown");
    assert!(!window.harness.state().is_inhibiting_screensaver());
    window.pad(0, "down");
    assert!(window.harness.state().is_inhibiting_screensaver());
    // A frame is a minute long.
    window.harness.run_steps(11);
    assert!(!window.harness.state().is_inhibiting_screensaver());
}

/// The inhibitor finds its buses through the environment, so it runs in a child process on a private bus.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs dbus-daemon"]
fn inhibitor_calls_the_desktop_and_logind_through_dbus_daemon_until_dropped() {
    use futures_lite::{StreamExt, future::block_on};
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    const CHILD_VARIABLE: &str = "KUMITE_TEST_ON_PRIVATE_BUS";
    if std::env::var_os(CHILD_VARIABLE).is_none() {
        let arguments = ["--session", "--nofork", "--print-address"];
        let mut daemon = Command::new("dbus-daemon").args(arguments).stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(daemon.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let child = Command::new("timeout")
            .arg("60")
            .arg(std::env::current_exe().unwrap())
            .args([std::thread::current().name().unwrap(), "--exact", "--ignored"])
            .envs(
                [CHILD_VARIABLE, "DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"]
                    .map(|name| (name, &address)),
            )
            .env_remove("DISPLAY")
            .output();
        daemon.kill().and_then(|()| daemon.wait()).unwrap();
        let output = String::from_utf8(child.unwrap().stdout).unwrap();
        return assert!(output.contains("1 passed"), "{output}");
    }
    block_on(async {
        let bus = zbus::Connection::session().await.unwrap();
        let mut messages = zbus::MessageStream::from(&bus);
        for name in ["org.freedesktop.ScreenSaver", "org.freedesktop.login1"] {
            bus.request_name(name).await.unwrap();
        }
        let inhibitor = kumite_runtime::screensaver::ScreensaverInhibitor::new("My Game");
        let mut calls = Vec::new();
        while calls.len() < 2 {
            let message = messages.next().await.unwrap().unwrap();
            if message.header().member().is_some_and(|member| member == "Inhibit") {
                bus.reply(&message.header(), &1_u32).await.unwrap();
                calls.push(message);
            }
        }
        assert_eq!(calls[0].header().interface().unwrap(), "org.freedesktop.ScreenSaver");
        assert_eq!(calls[0].body().deserialize::<(&str, &str)>().unwrap().0, "My Game");
        assert_eq!(calls[1].header().interface().unwrap(), "org.freedesktop.login1.Manager");
        assert_eq!(calls[1].body().deserialize::<(&str, &str, &str, &str)>().unwrap().0, "idle");
        drop(messages);
        let (daemon, sender) =
            (Some("org.freedesktop.DBus"), calls[0].header().sender().unwrap().to_string());
        let is_connected = async || {
            let reply =
                bus.call_method(daemon, "/org/freedesktop/DBus", daemon, "NameHasOwner", &sender).await;
            reply.unwrap().body().deserialize::<bool>().unwrap()
        };
        assert!(is_connected().await);
        drop(inhibitor);
        while is_connected().await {}
    });
}
