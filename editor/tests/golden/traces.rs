//! The output of `kumite sim`.

use crate::outcome::Coverage;
use crate::program::kumite;
use crate::{create_variant_game, find_uncovered_moves, get_corpus_directory};
use flate2::read::GzDecoder;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs::{self, File};

/// Whether `actual` has all of `expected`. A later release may add keys to an object.
fn contains_json(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(key, value)| actual.get(key).is_some_and(|found| contains_json(found, value))),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| contains_json(a, b))
        }
        _ => actual == expected,
    }
}

fn collect_moves(line: &Value, fighters: [&str; 2], coverage: &mut Coverage) {
    for (player, fighter) in line["players"].as_array().unwrap().iter().zip(fighters) {
        let entities = player["spawned"].as_array().unwrap().iter().chain([player]);
        coverage.extend(entities.map(|entity| format!("{fighter}/{}", entity["move"].as_str().unwrap())));
    }
}

#[test]
fn sim_prints_the_released_traces_which_cover_every_move() {
    let (directory, variant) = (get_corpus_directory(), create_variant_game());
    let cases: BTreeMap<String, Vec<String>> =
        toml::from_str(&fs::read_to_string(directory.join("traces/arguments.toml")).unwrap()).unwrap();
    let (mut coverage, mut failures) = (Coverage::new(), Vec::new());
    for (name, options) in &cases {
        let game =
            if name.starts_with("variant") { variant.path().to_str().unwrap() } else { "starter.kumite" };
        let arguments = ["sim", game].into_iter().chain(options.iter().map(String::as_str));
        let actual = kumite(&directory, &Vec::from_iter(arguments)).json();
        let file = File::open(directory.join(format!("traces/{name}.jsonl.gz"))).unwrap();
        let text = std::io::read_to_string(GzDecoder::new(file)).unwrap();
        let expected: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(actual.len(), expected.len(), "{name}");
        let mismatch =
            actual.iter().zip(&expected).find(|(actual, expected)| !contains_json(actual, expected));
        failures
            .extend(mismatch.map(|(actual, expected)| format!("{name}\n  got {actual}\n  not {expected}")));
        actual.iter().for_each(|line| collect_moves(line, [&options[1], &options[3]], &mut coverage));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert_eq!(find_uncovered_moves(&coverage), [""; 0]);
}
