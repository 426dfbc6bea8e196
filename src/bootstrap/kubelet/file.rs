//! The kubelet's configuration file, made from its flags and the pool's own settings.

use std::collections::BTreeMap;

use super::{Flags, feature_gates, is_true, pairs};
use crate::bootstrap::json::Object;
use crate::bootstrap::request::CustomKubelet;

/// Whose keys to write. The kubelet and AKS's controller have different keys for the same settings.
#[derive(Clone, Copy)]
pub enum Naming {
    Kubelet,
    Controller,
}

/// How a flag's text becomes a value in the file.
#[derive(Clone, Copy)]
enum Kind {
    Text,
    /// A number, which is left out when it is zero.
    Number,
    /// A boolean, which is left out when it is false.
    Switch,
    /// A boolean, which is written whenever the flag is given.
    OptionalSwitch,
    List,
    Pairs,
    /// Pairs of an eviction signal and a value, with this separator between the two.
    Signals(char),
}

/// The flags that move to the file with no rule of their own. Each has its kind, the kubelet's key
/// and the controller's key.
const PLAIN_FLAGS: &[(&str, Kind, [&str; 2])] = &[
    ("--address", Kind::Text, ["address", "address"]),
    ("--cgroups-per-qos", Kind::OptionalSwitch, ["cgroupsPerQOS", "cgroups_per_qos"]),
    ("--cluster-dns", Kind::List, ["clusterDNS", "cluster_dns"]),
    ("--cluster-domain", Kind::Text, ["clusterDomain", "cluster_domain"]),
    (
        "--enforce-node-allocatable",
        Kind::List,
        ["enforceNodeAllocatable", "enforce_node_allocatable"],
    ),
    ("--eviction-hard", Kind::Signals('<'), ["evictionHard", "eviction_hard"]),
    (
        "--eviction-max-pod-grace-period",
        Kind::Number,
        ["evictionMaxPodGracePeriod", "eviction_max_pod_grace_period"],
    ),
    ("--eviction-soft", Kind::Signals('<'), ["evictionSoft", "eviction_soft"]),
    (
        "--eviction-soft-grace-period",
        Kind::Signals('='),
        ["evictionSoftGracePeriod", "eviction_soft_grace_period"],
    ),
    ("--kube-reserved", Kind::Pairs, ["kubeReserved", "kube_reserved"]),
    ("--kube-reserved-cgroup", Kind::Text, ["kubeReservedCgroup", "kube_reserved_cgroup"]),
    ("--max-pods", Kind::Number, ["maxPods", "max_pods"]),
    (
        "--node-status-report-frequency",
        Kind::Text,
        ["nodeStatusReportFrequency", "node_status_report_frequency"],
    ),
    (
        "--node-status-update-frequency",
        Kind::Text,
        ["nodeStatusUpdateFrequency", "node_status_update_frequency"],
    ),
    ("--pod-manifest-path", Kind::Text, ["staticPodPath", "static_pod_path"]),
    (
        "--protect-kernel-defaults",
        Kind::Switch,
        ["protectKernelDefaults", "protect_kernel_defaults"],
    ),
    ("--read-only-port", Kind::Number, ["readOnlyPort", "read_only_port"]),
    ("--resolv-conf", Kind::Text, ["resolvConf", "resolv_conf"]),
    ("--rotate-certificates", Kind::Switch, ["rotateCertificates", "rotate_certificates"]),
    (
        "--serialize-image-pulls",
        Kind::OptionalSwitch,
        ["serializeImagePulls", "serialize_image_pulls"],
    ),
    (
        "--streaming-connection-idle-timeout",
        Kind::Text,
        ["streamingConnectionIdleTimeout", "streaming_connection_idle_timeout"],
    ),
    ("--system-reserved", Kind::Pairs, ["systemReserved", "system_reserved"]),
    ("--system-reserved-cgroup", Kind::Text, ["systemReservedCgroup", "system_reserved_cgroup"]),
    ("--tls-cert-file", Kind::Text, ["tlsCertFile", "tls_cert_file"]),
    ("--tls-cipher-suites", Kind::List, ["tlsCipherSuites", "tls_cipher_suites"]),
    ("--tls-private-key-file", Kind::Text, ["tlsPrivateKeyFile", "tls_private_key_file"]),
];
/// The other flags that leave the command line when the file is in use. The values of the last
/// seven are dropped, as in AgentBaker: the file takes those settings only from
/// `customKubeletConfig`.
const OTHER_FLAGS: [&str; 18] = [
    "--rotate-server-certificates",
    "--anonymous-auth",
    "--authentication-token-webhook",
    "--authorization-mode",
    "--client-ca-file",
    "--container-log-max-size",
    "--event-qps",
    "--feature-gates",
    "--image-gc-high-threshold",
    "--image-gc-low-threshold",
    "--pod-max-pids",
    "--allowed-unsafe-sysctls",
    "--container-log-max-files",
    "--cpu-cfs-quota",
    "--cpu-cfs-quota-period",
    "--cpu-manager-policy",
    "--fail-swap-on",
    "--topology-manager-policy",
];
const EVICTION_SIGNALS: [&str; 7] = [
    "memory.available",
    "nodefs.available",
    "nodefs.inodesFree",
    "imagefs.available",
    "imagefs.inodesFree",
    "pid.available",
    "allocatableMemory.available",
];

/// Whether a flag leaves the command line when the file is in use.
pub(super) fn takes_over(flag: &str) -> bool {
    OTHER_FLAGS.contains(&flag) || PLAIN_FLAGS.iter().any(|(name, ..)| *name == flag)
}

pub struct ConfigFile<'a> {
    pub is_on: bool,
    pub(super) flags: Flags<'a>,
    pub(super) custom: Option<&'a CustomKubelet>,
}

impl ConfigFile<'_> {
    pub fn write(&self, file: &mut Object, naming: Naming) {
        let key = |kubelet_key, controller_key| [kubelet_key, controller_key][naming as usize];
        file.put("kind", "KubeletConfiguration")
            .put(key("apiVersion", "api_version"), "kubelet.config.k8s.io/v1beta1");
        for (flag, kind, keys) in PLAIN_FLAGS {
            if let Some(value) = self.flag(flag) {
                put_plain(file, keys[naming as usize], *kind, value);
            }
        }
        let switch = |flag| self.flag(flag).is_some_and(is_true);
        // The controller reads this setting even when the file is off. In that case AgentBaker
        // accepts only the exact text `true`.
        let rotates = self
            .flag("--rotate-server-certificates")
            .is_some_and(|value| value == "true" || (self.is_on && is_true(value)));
        file.put(key("serverTLSBootstrap", "server_tls_bootstrap"), rotates);
        file.object("authentication", |section| {
            section.object("x509", |x509| {
                _ = x509.put(key("clientCAFile", "client_ca_file"), self.flag("--client-ca-file"))
            });
            section.object("webhook", |webhook| {
                _ = webhook.put("enabled", switch("--authentication-token-webhook"))
            });
            section.object("anonymous", |anonymous| {
                _ = anonymous.put("enabled", switch("--anonymous-auth"))
            });
        });
        file.object("authorization", |section| {
            _ = section.put("mode", self.flag("--authorization-mode"))
        });

        let unset = CustomKubelet::default();
        let custom = self.custom.unwrap_or(&unset);
        let from_flag = |flag| self.flag(flag).map(number);
        let log_size = custom.container_log_max_size_mb.map(|size| format!("{size}M"));
        let mut gates = feature_gates(self.flag("--feature-gates").unwrap_or_default());
        if !custom.cpu_cfs_quota_period.is_empty() {
            gates.insert("CustomCPUCFSQuotaPeriod", true);
        }
        file.put(key("eventRecordQPS", "event_record_qps"), from_flag("--event-qps"))
            .put(key("featureGates", "feature_gates"), gates)
            .put(
                key("podPidsLimit", "pod_pids_limit"),
                custom.pod_max_pids.or(from_flag("--pod-max-pids")),
            )
            .put(
                key("imageGCHighThresholdPercent", "image_gc_high_threshold_percent"),
                custom.image_gc_high_threshold.or(from_flag("--image-gc-high-threshold")),
            )
            .put(
                key("imageGCLowThresholdPercent", "image_gc_low_threshold_percent"),
                custom.image_gc_low_threshold.or(from_flag("--image-gc-low-threshold")),
            )
            .put(
                key("containerLogMaxSize", "container_log_max_size"),
                log_size.as_deref().or(self.flag("--container-log-max-size")),
            )
            .put(
                key("containerLogMaxFiles", "container_log_max_files"),
                custom.container_log_max_files,
            )
            .put(key("cpuManagerPolicy", "cpu_manager_policy"), &custom.cpu_manager_policy)
            .put(key("cpuCFSQuota", "cpu_cfs_quota"), custom.cpu_cfs_quota)
            .put(key("cpuCFSQuotaPeriod", "cpu_cfs_quota_period"), &custom.cpu_cfs_quota_period)
            .put(
                key("topologyManagerPolicy", "topology_manager_policy"),
                &custom.topology_manager_policy,
            )
            .put(
                key("allowedUnsafeSysctls", "allowed_unsafe_sysctls"),
                &custom.allowed_unsafe_sysctls,
            )
            .put(key("failSwapOn", "fail_swap_on"), custom.fail_swap_on)
            .put(key("seccompDefault", "seccomp_default"), custom.seccomp_default == Some(true));
    }

    fn flag(&self, name: &str) -> Option<&str> {
        self.flags.get(name).map(|value| &**value).filter(|value| !value.is_empty())
    }
}

fn number(text: &str) -> i32 {
    text.parse().unwrap_or(0)
}

fn put_plain(file: &mut Object, key: &str, kind: Kind, value: &str) {
    match kind {
        Kind::Text => file.put(key, value),
        Kind::Number => file.put(key, number(value)),
        Kind::Switch => file.put(key, is_true(value)),
        Kind::OptionalSwitch => file.put(key, Some(is_true(value))),
        Kind::List => file.put(key, value.trim_matches(['[', ']']).split(',').collect::<Vec<_>>()),
        Kind::Pairs => file.put(key, pairs(value, '=').collect::<BTreeMap<_, _>>()),
        Kind::Signals(separator) => {
            let known =
                pairs(value, separator).filter(|(signal, _)| EVICTION_SIGNALS.contains(signal));
            file.put(key, known.collect::<BTreeMap<_, _>>())
        }
    };
}
