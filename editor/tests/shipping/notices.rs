//! `NOTICES.txt`, which is made from the licence files of the libraries themselves.

use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGETS: [&str; 3] = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu", "wasm32-unknown-unknown"];
const OPENING: &str = "==== Kumite's libraries and fonts ====

This program is made with Kumite, which is built with the Rust standard library and with the libraries and
fonts below. Each program holds some of them, unchanged. The source of each is at the address beside its
name. Where a library offers the Apache License 2.0 among others, it is used under that one, as is Rust's.
";

fn cargo(arguments: &[&str]) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let output =
        Command::new(env!("CARGO")).current_dir(root).args(arguments).arg("--locked").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The name and version of every library that is linked in for a target.
fn libraries(target: &str) -> BTreeSet<(String, String)> {
    let tree = cargo(&["tree", "--edges", "normal,no-proc-macro", "--prefix", "none", "--target", target]);
    let lines = tree.lines().filter(|line| !line.starts_with("kumite"));
    let named = lines.filter_map(|line| line.split_once(" v"));
    named.map(|(name, rest)| (name.into(), rest.split(' ').next().unwrap().into())).collect()
}

fn files_in(folder: &Path, wanted: impl Fn(&str) -> bool) -> BTreeSet<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = entries.filter(|entry| wanted(&entry.file_name().to_string_lossy().to_lowercase()));
    named.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
}

fn text_of(path: &Path) -> String {
    let bytes = fs::read(path).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_matches('\n').into()
}

fn generate() -> String {
    let used: BTreeSet<_> = TARGETS.into_iter().flat_map(libraries).collect();
    let metadata: Value = serde_json::from_str(&cargo(&["metadata", "--format-version", "1"])).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let field = |package: &Value, key: &str| package[key].as_str().unwrap_or_default().to_owned();
    let folder_of = |package: &Value| Path::new(&field(package, "manifest_path")).with_file_name("");
    // A licence's standard text, from a library that has it with no name in it.
    let standard = |library: &str, file: &str| {
        text_of(&folder_of(packages.iter().find(|it| it["name"] == library).unwrap()).join(file))
    };
    // By their words, since the same text is wrapped in many ways.
    let mut texts: BTreeMap<String, (String, BTreeSet<String>)> = BTreeMap::new();
    for package in packages.iter().filter(|it| used.contains(&(field(it, "name"), field(it, "version")))) {
        let (name, licence, folder) = (field(package, "name"), field(package, "license"), folder_of(package));
        let is_apache = licence.contains("Apache-2.0") && !licence.contains(" AND ");
        let starts: &[&str] =
            if is_apache { &["notice"] } else { &["notice", "licen", "unlicen", "copying"] };
        let mut files = files_in(&folder, |file| starts.iter().any(|start| file.starts_with(start)));
        let mut own: Vec<String> = files.iter().map(|path| text_of(path)).collect();
        let mut line = format!("{name} ({licence}) {}", field(package, "repository"));
        if licence.contains("Apache-2.0") && (is_apache || own.is_empty()) {
            own.push(standard("serde", "LICENSE-APACHE"));
        } else if own.is_empty() {
            let authors = package["authors"].as_array().unwrap().iter().filter_map(Value::as_str);
            let names: Vec<_> = authors.map(|author| author.split(" <").next().unwrap()).collect();
            line += &format!(", copyright {}", names.join(", "));
            own.push(match &*licence {
                "MIT" => standard("serde", "LICENSE-MIT"),
                "BSL-1.0" => standard("xxhash-rust", "LICENSE"),
                "Unlicense" => standard("memchr", "UNLICENSE"),
                _ => panic!("{name} has no licence file, and the text of `{licence}` is not known"),
            });
        }
        files = files_in(&folder.join("fonts"), |file| file.ends_with(".txt"));
        own.extend(files.iter().map(|path| text_of(path)));
        for text in own {
            let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
            texts.entry(words).or_insert((text, BTreeSet::new())).1.insert(line.trim_end().into());
        }
    }
    let sections: BTreeSet<String> = (texts.into_values())
        .map(|(text, users)| {
            format!("\n{}\n{}\n\n{text}\n", "-".repeat(80), Vec::from_iter(users).join("\n"))
        })
        .collect();
    OPENING.to_owned() + &String::from_iter(sections)
}

#[test]
fn the_generated_notices_name_every_library_and_font() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../NOTICES.txt");
    if std::env::var_os("KUMITE_GENERATE").is_some() {
        fs::write(&path, generate()).unwrap();
    }
    let (notices, linked) = (fs::read_to_string(path).unwrap(), libraries(TARGETS[0]));
    let missing: Vec<_> =
        linked.iter().filter(|(name, _)| !notices.contains(&format!("\n{name} ("))).collect();
    assert!(linked.len() > 100 && missing.is_empty(), "run `./dev generate` for {missing:?}");
    for licence in ["UBUNTU FONT LICENCE", "BITSTREAM VERA LICENSE", "Mozilla Public License Version 2.0"] {
        assert!(notices.contains(licence), "{licence}");
    }
}

/// GNOME on Wayland draws no title bar, and winit's fallback is a grey strip without the title.
#[test]
fn linux_programs_link_a_wayland_title_bar() {
    assert!(libraries(TARGETS[0]).iter().any(|(name, _)| name == "sctk-adwaita"));
}
