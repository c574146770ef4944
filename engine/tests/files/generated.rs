//! The schemas and the reference are made from the types, and must not go stale.

use kumite_engine::data::{reference, schema};
use std::path::Path;

#[test]
fn generated_files_are_current() {
    let schemas = schema::schemas()
        .map(|(name, schema)| (format!("schemas/{name}.schema.json"), format!("{schema:#}\n")));
    for (path, expected) in
        schemas.into_iter().chain([("docs/reference.md".into(), reference::page().unwrap())])
    {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(&path);
        if std::env::var_os("KUMITE_GENERATE").is_some() {
            std::fs::write(&file, &expected).unwrap();
        }
        assert!(std::fs::read_to_string(file).unwrap() == expected, "{path} is stale: run ./dev generate");
    }
}

#[test]
fn cosmetic_keys_are_in_the_schemas() {
    let schemas = std::collections::BTreeMap::from(schema::schemas());
    for (name, paths) in kumite_engine::rules::COSMETIC_KEYS {
        let text = schemas[name].to_string();
        for key in paths.iter().flat_map(|path| path.split('.')).filter(|&key| key != "*") {
            assert!(text.contains(&format!("\"{key}\":{{")), "{name}.schema.json has no key `{key}`");
        }
    }
}
