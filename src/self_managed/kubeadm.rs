//! Builds the cloud-configs that run `kubeadm init` and `kubeadm join`.

use secrecy::ExposeSecret;
use serde_json::{Value, json};

use super::spec::Pool;
use super::{Authority, Subject};
use crate::azure::Failure;
use crate::bootstrap::{BootstrapToken, CloudConfig, Host, Mode};

/// The port of the API server and, as in kops, of its load balancer.
pub const API_PORT: u16 = 443;
/// The API server's host name, which each machine resolves through `/etc/hosts`. On the control
/// plane it points to the machine itself, because a machine cannot reach an internal load balancer
/// that it is behind.
pub const API_HOST: &str = "api.cluster.internal";
const CONFIG: &str = "/etc/kubernetes/kubeadm.yaml";
const API_VERSION: &str = "kubeadm.k8s.io/v1beta4";
/// Certificates last ten years. kubeadm renews them during an upgrade, and these clusters are never
/// upgraded.
const CERTIFICATE_LIFE: &str = "87600h";

impl Subject<'_> {
    /// Builds the control plane's custom data. It holds no token, so that every attempt sends the
    /// same data.
    pub(super) fn init_data(self, authority: &Authority) -> Result<String, Failure> {
        let network = &self.spec.network;
        let own_address = self.machine_address()?;
        let names = std::collections::BTreeSet::from([self.api_address()?, own_address.clone()]);
        let init = json!({
            "apiVersion": API_VERSION,
            "kind": "InitConfiguration",
            "localAPIEndpoint": {"advertiseAddress": own_address, "bindPort": API_PORT},
            "nodeRegistration": registration([("node-ip", own_address.clone())]),
        });
        let cluster = json!({
            "apiVersion": API_VERSION,
            "kind": "ClusterConfiguration",
            "clusterName": self.name,
            "kubernetesVersion": format!("v{}", self.spec.kubernetes_version),
            "controlPlaneEndpoint": format!("{API_HOST}:{API_PORT}"),
            "certificateValidityPeriod": CERTIFICATE_LIFE,
            "apiServer": {"certSANs": names},
            "controllerManager": {"extraArgs": [{"name": "cloud-provider", "value": "external"}]},
            "networking": {"podSubnet": network.pod_cidr, "serviceSubnet": network.service_cidr},
        });
        let mut config = self.host("127.0.0.1", &[init, cluster]);
        config.write("/etc/kubernetes/pki/ca.crt", Mode::Public, &authority.certificate);
        config.write("/etc/kubernetes/pki/ca.key", Mode::Secret, authority.key.expose_secret());
        config.run(["/usr/local/bin/kubeadm", "init", "--skip-token-print", "--config", CONFIG]);
        encode(&config)
    }

    pub(super) fn address_for_nodes(self) -> Result<String, Failure> {
        if self.nodes_use_balancer() { self.api_address() } else { self.machine_address() }
    }

    /// Returns the line that any further node needs in `/etc/hosts`. Without it, the node's
    /// kube-proxy cannot find the API server.
    pub fn hosts_for_nodes(self) -> Option<String> {
        self.address_for_nodes().ok().as_deref().map(hosts_line)
    }

    pub(super) fn join_data(
        self,
        pool: &Pool,
        address: &str,
        pin: &str,
        token: &BootstrapToken,
    ) -> Result<String, Failure> {
        let labels: Vec<_> =
            pool.labels.0.iter().map(|(key, value)| format!("{key}={value}")).collect();
        let taints: Vec<_> = pool.taints.iter().map(|taint| taint.as_str()).collect();
        let flags = [("node-labels", labels.join(",")), ("register-with-taints", taints.join(","))];
        let join = json!({
            "apiVersion": API_VERSION,
            "kind": "JoinConfiguration",
            "discovery": {"bootstrapToken": {
                "apiServerEndpoint": format!("{API_HOST}:{API_PORT}"),
                "token": token.text(),
                "caCertHashes": [pin],
            }},
            "nodeRegistration": registration(flags),
        });
        let mut config = self.host(address, &[join]);
        config.run(["/usr/local/bin/kubeadm", "join", "--config", CONFIG]);
        encode(&config)
    }

    fn host(self, api_address: &str, documents: &[Value]) -> CloudConfig {
        let arguments = [
            "--config=/var/lib/kubelet/config.yaml",
            "--kubeconfig=/etc/kubernetes/kubelet.conf",
            "--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf",
        ];
        let install = [
            ("KUBERNETES_VERSION", self.spec.kubernetes_version.to_string()),
            ("PROGRAMS", "kubelet kubeadm kubectl".into()),
        ];
        let mut config = Host {
            install: install.into(),
            kubelet_arguments: arguments.map(String::from).into(),
            ..Host::default()
        }
        .cloud_config();
        config.append("/etc/hosts", hosts_line(api_address));
        let yaml: String = documents.iter().map(|document| format!("---\n{document}\n")).collect();
        config.write(CONFIG, Mode::Secret, yaml);
        config
    }
}

fn hosts_line(api_address: &str) -> String {
    format!("\n{api_address} {API_HOST}\n")
}

/// Builds kubeadm's `nodeRegistration`. It sets no name, so the node takes its machine's host name,
/// by which the cloud provider finds it.
fn registration<const N: usize>(flags: [(&str, String); N]) -> Value {
    let flags: Value = [("cloud-provider", "external".into())]
        .into_iter()
        .chain(flags)
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| json!({"name": name, "value": value}))
        .collect();
    json!({
        "criSocket": "unix:///run/containerd/containerd.sock",
        "kubeletExtraArgs": flags,
    })
}

fn encode(config: &CloudConfig) -> Result<String, Failure> {
    let too_large = |refusal| {
        Failure::new(
            "CustomDataTooLarge",
            format!("The machines' custom data cannot be built: {refusal}."),
            "Give the pool fewer or shorter labels and taints.",
        )
    };
    config.custom_data().map(|data| data.as_str().into()).map_err(too_large)
}
