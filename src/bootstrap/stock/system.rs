//! A request's settings for the operating system, as files on a stock image.

use std::collections::BTreeMap;

use serde_json::json;

use super::host::assignments;
use crate::bootstrap::Refusal;
use crate::bootstrap::cloud_config::{CloudConfig, Mode};
use crate::bootstrap::node::{Node, Ssh, from_base64, port_range};
use crate::bootstrap::request::{LinuxOs, Sysctl, Sysctls};

/// The kernel settings that AKS's own nodes have by default.
const DEFAULT_SYSCTLS: [(&str, &str); 8] = [
    ("net.ipv4.tcp_retries2", "8"),
    ("net.core.message_burst", "80"),
    ("net.core.message_cost", "40"),
    ("net.core.somaxconn", "16384"),
    ("net.ipv4.tcp_max_syn_backlog", "16384"),
    ("net.ipv4.neigh.default.gc_thresh1", "4096"),
    ("net.ipv4.neigh.default.gc_thresh2", "8192"),
    ("net.ipv4.neigh.default.gc_thresh3", "16384"),
];
/// Azure's hosts use this port, so a node must not hand it out as a local port.
const RESERVED_PORT: u16 = 65330;
const PROXY_FILE: &str = "/etc/fleetyard/proxy.env";

pub fn sysctls(node: &Node) -> BTreeMap<&'static str, String> {
    let mut all = BTreeMap::from(DEFAULT_SYSCTLS.map(|(name, value)| (name, value.to_owned())));
    for (name, value) in node.sysctls().into_iter().flat_map(|given| &given.0) {
        let text = match value {
            Sysctl::Number(number) => number.to_string(),
            Sysctl::Switch(on) => u8::from(*on).to_string(),
            Sysctl::Text(text) => text.clone(),
        };
        all.insert(name, text);
    }
    let ports = node.sysctls().and_then(Sysctls::port_range).and_then(port_range);
    if ports.is_some_and(|(_, last)| last >= RESERVED_PORT) {
        all.insert("net.ipv4.ip_local_reserved_ports", RESERVED_PORT.to_string());
    }
    if node.properties.is_dual_stack() {
        all.insert("net.ipv6.conf.all.forwarding", "1".into());
    }
    all
}

pub fn configure(config: &mut CloudConfig, node: &Node) -> Result<(), Refusal> {
    proxy(config, node);
    trust(config, node)?;
    if let Some(os) = &node.pool.linux_os {
        linux_os(config, os);
    }
    if let Some(megabytes) = node.swap_megabytes() {
        config.modules.insert(
            "swap".into(),
            json!({"filename": "/swapfile", "size": i64::from(megabytes) << 20}),
        );
    }
    if node.kubelet.setting("--kube-reserved-cgroup").is_some() {
        // The kubelet needs this slice to exist, and systemd creates a slice when a service runs in
        // it.
        drop_in(config, "kubelet", "slice", [("Slice", "kubereserved.slice")]);
    }
    if node.ssh() == Ssh::WithoutKeys {
        config.write(
            "/etc/ssh/sshd_config.d/00-fleetyard.conf",
            Mode::Public,
            "PubkeyAuthentication no\n",
        );
    }
    if node.request.disable_unattended_upgrades {
        config.write(
            "/etc/apt/apt.conf.d/99-fleetyard",
            Mode::Public,
            "APT::Periodic::Unattended-Upgrade \"0\";\n",
        );
    }
    if !node.pool.message_of_the_day.is_empty() {
        config.write(
            "/etc/motd",
            Mode::Public,
            from_base64(&node.pool.message_of_the_day, "AgentPoolProfile.messageOfTheDay")?,
        );
    }
    Ok(())
}

fn drop_in<'a>(
    config: &mut CloudConfig,
    service: &str,
    name: &str,
    settings: impl IntoIterator<Item = (&'a str, &'a str)>,
) {
    config.write(
        &format!("/etc/systemd/system/{service}.service.d/{name}.conf"),
        Mode::Public,
        format!("[Service]\n{}", assignments(settings)),
    );
}

fn proxy(config: &mut CloudConfig, node: &Node) {
    let Some(proxy) = &node.request.proxy else { return };
    let [http, https] = [&proxy.http, &proxy.https].map(|url| url.as_deref().unwrap_or_default());
    if http.is_empty() && https.is_empty() {
        return;
    }
    let exceptions = proxy.exceptions.join(",");
    // Programs differ in the letter case that they look for.
    let variables = [
        ("http_proxy", http),
        ("HTTP_PROXY", http),
        ("https_proxy", https),
        ("HTTPS_PROXY", https),
        ("no_proxy", &exceptions),
        ("NO_PROXY", &exceptions),
    ];
    config.write(
        PROXY_FILE,
        Mode::Secret,
        assignments(variables.into_iter().filter(|(_, value)| !value.is_empty())),
    );
    for service in ["containerd", "kubelet", "apt-daily", "apt-daily-upgrade"] {
        drop_in(config, service, "proxy", [("EnvironmentFile", PROXY_FILE)]);
    }
}

fn trust(config: &mut CloudConfig, node: &Node) -> Result<(), Refusal> {
    for (number, ca) in node.extra_authorities()?.iter().enumerate() {
        config.write(
            &format!("/usr/local/share/ca-certificates/fleetyard-{number}.crt"),
            Mode::Public,
            ca,
        );
    }
    Ok(())
}

fn linux_os(config: &mut CloudConfig, os: &LinuxOs) {
    let given = |(_, value): &(&str, &String)| !value.is_empty();
    let huge_pages =
        [("enabled", &os.huge_pages), ("defrag", &os.huge_page_defrag)].into_iter().filter(given);
    let rules: String = huge_pages
        .map(|(file, word)| {
            format!("w /sys/kernel/mm/transparent_hugepage/{file} - - - - {word}\n")
        })
        .collect();
    if !rules.is_empty() {
        config.write("/etc/tmpfiles.d/huge-pages.conf", Mode::Public, rules);
    }
    if let Some(limits) = &os.ulimits {
        let limits =
            [("LimitNOFILE", &limits.no_file), ("LimitMEMLOCK", &limits.max_locked_memory)];
        drop_in(
            config,
            "containerd",
            "limits",
            limits.into_iter().filter(given).map(|(name, limit)| (name, limit.as_str())),
        );
    }
}
