//! The routes, fields, commands and settings of a release, which later ones may only add to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::{Value, json};

use super::{candidate, read_json, releases};
use crate::contract::{DOCUMENT, operations, resolved};
use crate::harness::*;

/// What may stand at one place in a request or a reply.
#[derive(Default)]
struct Shape {
    types: BTreeSet<String>,
    words: BTreeSet<String>,
    is_required: bool,
    least: Option<f64>,
    most: Option<f64>,
}

/// By place, such as `["POST /clusters", "request", "application/json", "aks", "location"]`.
struct Shapes<'a>(&'a Value, BTreeMap<Vec<String>, Shape>);

impl<'a> Shapes<'a> {
    fn of(document: &'a Value) -> BTreeMap<Vec<String>, Shape> {
        let mut shapes = Self(document, BTreeMap::new());
        for (method, path, operation) in operations(document) {
            let route = format!("{method} {path} ({})", text(&operation["operationId"]));
            let mut add = |place: &[&str], part: &Value| {
                let place =
                    [route.as_str()].into_iter().chain(place.iter().copied()).map(String::from);
                shapes.add(place.collect(), &part["schema"], part["required"] == true);
            };
            add(&["request"], &Value::Null);
            for parameter in operation["parameters"].as_array().into_iter().flatten() {
                add(
                    &[
                        "request",
                        &format!("{} {}", text(&parameter["in"]), text(&parameter["name"])),
                    ],
                    parameter,
                );
            }
            for (media_type, media) in members(&operation["requestBody"]["content"]) {
                add(&["request", media_type], media);
            }
            // After 0.1.0, the document says in words that a body may be YAML.
            let body = &operation["requestBody"];
            if body["description"].as_str().is_some_and(|words| words.contains("application/yaml"))
            {
                add(&["request", "application/yaml"], &body["content"]["application/json"]);
            }
            for (status, reply) in members(&operation["responses"]) {
                add(&[status], &Value::Null);
                for (name, part) in members(&reply["content"]).chain(members(&reply["headers"])) {
                    add(&[status, name], part);
                }
            }
        }
        shapes.1
    }

    fn add(&mut self, place: Vec<String>, schema: &Value, is_required: bool) {
        let schema = resolved(self.0, schema);
        let listed = |key: &str| schema[key].as_array().cloned().unwrap_or_default();
        let shape = self.1.entry(place.clone()).or_default();
        let types = listed("type").into_iter().chain([schema["type"].clone()]);
        shape.types.extend(types.filter_map(|kind| kind.as_str().map(String::from)));
        shape.words.extend(listed("enum").iter().map(Value::to_string));
        shape.is_required |= is_required;
        shape.least = shape.least.or(schema["minimum"].as_f64());
        shape.most = shape.most.or(schema["maximum"].as_f64());
        for part in ["allOf", "oneOf", "anyOf"].into_iter().flat_map(listed) {
            self.add(place.clone(), &part, false);
        }
        let below = |name: &str| [place.as_slice(), &[name.into()]].concat();
        for (name, field) in members(&schema["properties"]) {
            self.add(below(name), field, listed("required").contains(&json!(name)));
        }
        for inner in [&schema["items"], &schema["additionalProperties"]] {
            if inner.is_object() {
                self.add(below("*"), inner, false);
            }
        }
    }
}

/// What in `new` would break a program that was written against `old`.
fn breaks(old: &Value, new: &Value) -> Vec<String> {
    let (old, new) = (Shapes::of(old), Shapes::of(new));
    let fault_at = |place: &Vec<String>| {
        let is_request = place[1] == "request";
        match (old.get(place), new.get(place)) {
            (_, None) => Some("is gone"),
            (None, Some(new)) => {
                let was_there = old.contains_key(&place[..place.len() - 1]);
                (is_request && new.is_required && was_there).then_some("is new, and required")
            }
            (Some(old), Some(new)) if is_request => {
                let takes_its_words = new.words.is_empty()
                    || (!old.words.is_empty() && old.words.is_subset(&new.words));
                let takes_its_range = new.least <= old.least
                    && new.most.is_none_or(|most| old.most.is_some_and(|own| own <= most));
                let takes_all =
                    old.types.is_subset(&new.types) && takes_its_words && takes_its_range;
                (!takes_all || (new.is_required && !old.is_required)).then_some("takes less")
            }
            (Some(old), Some(new)) => (!new.types.is_subset(&old.types)
                || (old.is_required && !new.is_required))
                .then_some("promises less"),
        }
    };
    let places = BTreeSet::from_iter(old.keys().chain(new.keys()));
    places
        .into_iter()
        .filter_map(|place| Some(format!("{} {}", place.join(" "), fault_at(place)?)))
        .collect()
}

#[test]
fn the_openapi_document_only_grows() {
    fs::copy(in_repository("openapi/openapi.json"), candidate().join("openapi.json")).unwrap();
    for release in releases() {
        assert_eq!(breaks(&read_json(&release.join("openapi.json")), &DOCUMENT), [""; 0]);
    }
}

#[test]
#[ignore = "slow"]
fn each_kind_of_break_is_noticed_and_an_addition_is_none() {
    let schemas = |patch: Value| json!({"components": {"schemas": patch}});
    let changes = [
        (json!({"paths": {"/whoami": null}}), "is gone"),
        (json!({"paths": {"/whoami": {"get": {"operationId": "renamed"}}}}), "is gone"),
        (json!({"paths": {"/jobs": {"get": {"parameters": []}}}}), "query cluster is gone"),
        (schemas(json!({"Job": {"properties": {"done": null}}})), "done is gone"),
        (
            schemas(json!({"Job": {"properties": {"done": {"type": ["boolean", "null"]}}}})),
            "promises less",
        ),
        (schemas(json!({"Job": {"required": ["id"]}})), "promises less"),
        (schemas(json!({"Tier": {"enum": ["free"]}})), "tier takes less"),
        (schemas(json!({"AksSpec": {"required": ["tier"]}})), "tier takes less"),
        (schemas(json!({"Wave": {"properties": {"maxConcurrent": {"maximum": 9}}}})), "takes less"),
        (
            schemas(json!({"KeyRequest": {"properties": {"why": {}}, "required": ["why"]}})),
            "is new, and required",
        ),
    ];
    for (patch, fault) in changes {
        assert_mentions(&json!(breaks(&DOCUMENT, &merged(DOCUMENT.clone(), &patch))), fault);
    }
    let grown = schemas(
        json!({"AksSpec": {"properties": {"later": {"type": "object", "properties": {"a": {}}, "required": ["a"]}}}}),
    );
    assert_eq!(breaks(&DOCUMENT, &merged(DOCUMENT.clone(), &grown)), [""; 0]);
}

/// Each command, and each of its flags, as `--help` shows them.
fn commands_under(words: &str) -> Vec<String> {
    let help =
        fleetyard().args(words.split_whitespace().skip(1)).arg("-h").output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    let options = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
    let flags = options
        .flat_map(|line| line.split([' ', ',']).take(3).filter(|word| word.starts_with('-')));
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let inner =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let own = format!("{words} {}", Vec::from_iter(flags).join(" "));
    [own]
        .into_iter()
        .chain(inner.flat_map(|name| commands_under(&format!("{words} {name}"))))
        .collect()
}

#[test]
fn every_released_command_and_flag_is_still_there() {
    let now = commands_under("fleetyard").join("\n") + "\n";
    fs::write(candidate().join("commands.txt"), &now).unwrap();
    let uses = |text: &str| {
        let lines = text.lines().map(|line| line.split_at(line.find(" -").unwrap()));
        BTreeSet::from_iter(lines.flat_map(|(command, flags)| {
            flags.split_whitespace().map(move |flag| format!("{command} {flag}"))
        }))
    };
    for release in releases() {
        let then = uses(&fs::read_to_string(release.join("commands.txt")).unwrap());
        assert_eq!(&then - &uses(&now), BTreeSet::new());
    }
}

/// Some settings exclude each other, so no one file can give them all. Other tests keep the reference
/// equal to what the code reads.
#[test]
fn every_released_setting_is_still_in_the_reference() {
    let reference = fs::read_to_string(in_repository("docs/reference/settings.md")).unwrap();
    let rows = reference.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let names: Vec<_> = rows.collect();
    assert!(names.contains(&"database.urlFile"), "{names:?}");
    fs::write(candidate().join("settings.txt"), names.join("\n") + "\n").unwrap();
    // Release 0.1.0 has no such list, since its one file gives every setting.
    let lists = releases().into_iter().map(|release| release.join("settings.txt"));
    for list in lists.filter(|list| list.exists()) {
        let then = fs::read_to_string(list).unwrap();
        let gone: Vec<_> = then.lines().filter(|name| !names.contains(name)).collect();
        assert_eq!(gone, [""; 0]);
    }
}

#[tokio::test]
async fn every_released_setting_is_still_read() {
    for release in releases() {
        // Of the commands that read the settings, this one calls nothing but the database.
        let mut command = fleetyard();
        command.args(["reseal", "--config"]).arg(release.join("settings.yaml"));
        command.env("FLEETYARD_DATABASE_URL", new_database().await);
        run_to_success(command).await;
    }
}
