//! Checks that a user's text never becomes syntax in a node's files.

use fleetyard::input::Path;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;

const START: &str = "Begin";
const END: &str = "End.";

fn hostile_text() -> impl Strategy<Value = String> {
    let pieces = [
        "\"",
        "'",
        "`id`",
        "$(id)",
        "\n",
        "\r\n",
        "\\",
        ": ",
        " #",
        "- ",
        "{{x}}",
        "&a",
        "*a",
        "!!",
        "|",
        ";",
        ",",
        "=",
        "%",
        " ",
        "\u{85}",
        "\u{2028}",
        "é",
        "\nruncmd: [x]\n",
    ];
    prop::collection::vec(select(pieces.to_vec()), 1..4)
        .prop_map(|pieces| format!("{START}{}{END}", pieces.concat()))
}

fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => {
            let inner = STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            let inner = inner.map(|inner| {
                serde_json::from_str(&inner)
                    .map_or_else(|_| vec![inner], |document| texts(&document))
            });
            [vec![text.clone()], inner.unwrap_or_default()].concat()
        }
        Value::Array(list) => list.iter().flat_map(texts).collect(),
        Value::Object(members) => members
            .iter()
            .flat_map(|(key, value)| [vec![key.clone()], texts(value)].concat())
            .collect(),
        _ => Vec::new(),
    }
}

/// Splits a file into values as the program that reads it would.
fn values_in(path: &str, content: &str) -> Vec<String> {
    match serde_json::from_str(content) {
        Ok(document) => texts(&document),
        Err(_) if path.ends_with(".toml") => texts(&toml::from_str(content).unwrap()),
        Err(_) if path.ends_with(".crt") || path == "/etc/motd" => vec![content.into()],
        Err(_) => content.lines().map(String::from).collect(),
    }
}

fn text_places(value: &Value, pointer: String) -> Vec<String> {
    let below = |(key, value): (String, &Value)| {
        text_places(value, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")))
    };
    match value {
        Value::String(_) => vec![pointer],
        Value::Array(list) => list
            .iter()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item))
            .flat_map(below)
            .collect(),
        Value::Object(members) => {
            members.iter().map(|(key, value)| (key.clone(), value)).flat_map(below).collect()
        }
        _ => Vec::new(),
    }
}

/// Puts hostile text in each text field of the requests in turn, and in the names of flags and labels.
pub fn assert_text_stays_text(requests: &[Value], cases: u32) {
    let came_back = std::cell::Cell::new(0);
    proptest!(seeded(cases), |(request in any::<Index>(), place in any::<Index>(), hostile in hostile_text())| {
        came_back.set(came_back.get() + u32::from(check(request.get(requests), place, &hostile)));
    });
    assert!(came_back.get() > cases / 20, "only {} of the texts reached a node", came_back.get());
}

/// Returns whether the text reached the node.
fn check(clean: &Value, place: Index, hostile: &str) -> bool {
    let mut places = text_places(clean, String::new());
    let mut request = clean.clone();
    // These are lists, which AgentBaker's rules rewrite.
    places.retain(|place| !place.ends_with("--feature-gates"));
    let maps = ["KubeletConfig", "AgentPoolProfile.customNodeLabels"];
    match place.index(places.len() + maps.len()) {
        index if index < places.len() => {
            *request.pointer_mut(&places[index]).unwrap() = hostile.into()
        }
        index => json_patch::merge(
            &mut request,
            &Path::dotted(maps[index - places.len()]).child(hostile).patch("1".into()),
        ),
    }
    let Ok(config) = render(&request) else { return false };
    assert!(!config.text.contains(START), "outside a file's content, it could be syntax");

    let mut found = false;
    for (path, content) in &config.files {
        for value in values_in(path, content).iter().filter(|value| value.contains(START)) {
            assert!(!content.starts_with("#!"), "{path} is a script");
            // A flag that holds a list is split at its commas and equals signs.
            assert!(
                value.contains(hostile)
                    || hostile.contains([',', '=']) && hostile.contains(value.as_str()),
                "{hostile:?} is {value:?} in {path}"
            );
            found = true;
        }
    }
    found
}

#[test]
fn any_text_in_any_field_comes_back_whole_or_is_refused() {
    let more = json!({
        "HTTPProxyConfig": {"httpProxy": "a", "httpsProxy": "a", "noProxy": ["a"], "trustedCa": "YQ=="},
        "ContainerdVersion": "1",
        "AgentPoolProfile": {
            "messageOfTheDay": "YQ==",
            "kubernetesConfig": {"containerRuntimeConfig": {"dataDir": "/a"}},
            "customKubeletConfig": {"cpuManagerPolicy": "static", "allowedUnsafeSysctls": ["a"]},
            "customLinuxOSConfig": {
                "transparentHugePageEnabled": "never",
                "sysctls": {"netIpv4IpLocalPortRange": "1 2"},
                "ulimitConfig": {"noFile": "1"},
            },
        },
    });
    let requests = [example(), merged(example(), &more)];
    assert_text_stays_text(&[requests.clone(), requests.map(on_stock_image)].concat(), 1500);
}
