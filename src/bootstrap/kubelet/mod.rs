//! The kubelet's flags, configuration file and labels, by AgentBaker's rules.

mod file;
mod version;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub use self::file::{ConfigFile, Naming};
pub use self::version::Version;
use super::Refusal;
use super::node::check_shell_safe;
use super::request::{Map, Pool, Properties, Request};

pub type Flags<'a> = BTreeMap<&'a str, Cow<'a, str>>;

/// Flags that the kubelet no longer has. They are dropped from a request.
const REMOVED_FLAGS: [&str; 9] = [
    "--dynamic-config-dir",
    "--non-masquerade-cidr",
    "--cni-bin-dir",
    "--cni-cache-dir",
    "--cni-conf-dir",
    "--docker-endpoint",
    "--image-pull-progress-deadline",
    "--network-plugin",
    "--network-plugin-mtu",
];
const IDLE_TIMEOUT: &str = "--streaming-connection-idle-timeout";
const RESERVED_CGROUPS: [(&str, &str); 2] = [
    ("--kube-reserved-cgroup", "/kubereserved.slice"),
    ("--system-reserved-cgroup", "/system.slice"),
];

pub struct Kubelet<'a> {
    /// The flags that stay on the command line.
    pub flags: Flags<'a>,
    pub labels: BTreeMap<&'a str, &'a str>,
    /// The configuration file. It has content even when it is off, since the controller reads it.
    pub file: ConfigFile<'a>,
}

impl<'a> Kubelet<'a> {
    pub fn of(
        request: &'a Request,
        properties: &'a Properties,
        pool: &'a Pool,
        version: &str,
    ) -> Result<Self, Refusal> {
        let version = Version::of(version);
        let normalized = request
            .kubelet_flags
            .as_ref()
            .map(|given| normalize(given, version))
            .unwrap_or_default();
        let uses_file = (request.kubelet_config_file && version.at_least(14))
            || pool.custom_kubelet.is_some()
            || pool.linux_os.is_some();
        let overlay = properties
            .custom_kubelet()
            .map(|custom| &custom.flags)
            .filter(|flags| !flags.is_empty());

        let mut flags = normalized.clone();
        if let Some(overlay) = overlay {
            flags.extend(
                borrowed(overlay)
                    .filter(|(name, _)| *name != IDLE_TIMEOUT || !version.at_least(34)),
            );
        } else if uses_file {
            flags.retain(|name, _| !file::takes_over(name));
        }
        flags.remove("--node-status-report-frequency");
        for (name, value) in &flags {
            let field = || format!("KubeletConfig.{name}");
            check_shell_safe(name, field)?;
            check_shell_safe(value, field)?;
        }
        let file = ConfigFile {
            is_on: uses_file,
            flags: normalized,
            custom: pool.custom_kubelet.as_ref(),
        };
        Ok(Self { flags, labels: labels(pool)?, file })
    }

    /// A flag's value, whether it is on the command line or has moved to the file.
    pub fn setting(&self, flag: &str) -> Option<&str> {
        self.flags
            .get(flag)
            .or(self.file.flags.get(flag))
            .map(|value| &**value)
            .filter(|value| !value.is_empty())
    }
}

fn borrowed(flags: &Map) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
    flags.iter().map(|(name, value)| (name.as_str(), value.into()))
}

/// Applies AgentBaker's rules to a request's flags. It drops those that this version lacks, and
/// sets the feature gates and cgroups that the others imply.
fn normalize(given: &Map, version: Version) -> Flags<'_> {
    let value = |name: &str| given.get(name).map_or("", String::as_str);
    let mut flags: Flags =
        borrowed(given).filter(|(name, _)| !REMOVED_FLAGS.contains(name)).collect();

    let mut gates = feature_gates(value("--feature-gates"));
    if value("--rotate-server-certificates") == "true" {
        gates.insert("RotateKubeletServerCertificate", true);
    }
    if version.at_least(24) {
        gates.remove("DynamicKubeletConfig");
    } else if version.at_least(11) {
        gates.insert("DynamicKubeletConfig", false);
    }
    if version.at_least(20) && !version.at_least(25) {
        gates.insert("DisableAcceleratorUsageMetrics", false);
    }
    let gates: Vec<_> = gates.iter().map(|(name, on)| format!("{name}={on}")).collect();
    flags.insert("--feature-gates", gates.join(",").into());

    let enforced = value("--enforce-node-allocatable")
        .trim()
        .trim_matches(['[', ']'])
        .split(',')
        .map(str::trim);
    let enforces_both = ["kube-reserved", "system-reserved"]
        .iter()
        .all(|part| enforced.clone().any(|item| item == *part));
    for (flag, cgroup) in RESERVED_CGROUPS {
        flags.remove(flag);
        if enforces_both {
            flags.insert(flag, cgroup.into());
        }
    }
    if version.at_least(34) {
        flags.remove(IDLE_TIMEOUT);
    }
    flags
}

/// Splits a list such as `a=1,b=2` into names and values. An item that does not have exactly two
/// parts is dropped.
fn pairs(list: &str, separator: char) -> impl Iterator<Item = (&str, &str)> {
    let halves = list.split(',').filter_map(move |item| item.split_once(separator));
    halves
        .filter(move |(_, value)| !value.contains(separator))
        .map(|(name, value)| (name.trim(), value.trim()))
}

/// Whether Go reads this text as true.
fn is_true(text: &str) -> bool {
    matches!(text, "1" | "t" | "T" | "true" | "True" | "TRUE")
}

fn feature_gates(list: &str) -> BTreeMap<&str, bool> {
    pairs(list, '=').map(|(name, value)| (name, is_true(value))).collect()
}

fn labels(pool: &Pool) -> Result<BTreeMap<&str, &str>, Refusal> {
    let check = |name: &str, value: &str, field: &dyn Fn() -> String| {
        // The kubelet gets all labels as one list, `a=1,b=2`, so these signs would start another
        // label.
        if name.contains([',', '=']) || value.contains(',') {
            return Err(Refusal::of(
                field(),
                "a label may not contain a comma, and its name may not contain '='",
            ));
        }
        check_shell_safe(name, field).and_then(|()| check_shell_safe(value, field))
    };
    check("", &pool.name, &|| "AgentPoolProfile.name".into())?;
    let mut labels = BTreeMap::from(
        ["agentpool", "kubernetes.azure.com/agentpool"].map(|name| (name, pool.name.as_str())),
    );
    for (name, value) in &pool.labels {
        check(name, value, &|| format!("AgentPoolProfile.customNodeLabels.{name}"))?;
        labels.insert(name, value);
    }
    Ok(labels)
}
