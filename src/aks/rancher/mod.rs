//! Converts the options of Rancher's AKS driver into a cluster spec, for users who move from
//! Rancher.
//!
//! The converter remembers which option each field came from, so that every fault and warning names
//! the option that the user wrote.

mod options;

use serde_json::{Value, json};
use uuid::Uuid;

use self::options::Options;
use crate::azure::{Location, RegionVersions, SupportPlan};
use crate::input::{Faults, KubernetesVersion, Path};
use crate::jobs::Warning;

const DRIVERS_DEFAULT_VERSION: &str = "1.11.5";
const DRIVERS_DEFAULT_PODS: &str = "172.244.0.0/16";
const ARM_HOSTS: [&str; 3] =
    ["management.azure.com", "management.usgovcloudapi.net", "management.chinacloudapi.cn"];
const LOGIN_HOSTS: [&str; 3] =
    ["login.microsoftonline.com", "login.microsoftonline.us", "login.chinacloudapi.cn"];

pub struct Conversion {
    options: Options,
    /// The converted spec, which has not been validated yet.
    pub document: Value,
    /// The option that each field came from.
    sources: Vec<(Path, &'static str)>,
}

impl Conversion {
    pub fn of(input: &Value) -> Self {
        let mut conversion = Self {
            options: Options::read(input),
            document: json!({"aks": {}}),
            sources: Vec::new(),
        };
        conversion.map_cluster();
        conversion.map_tags();
        conversion.map_pool();
        conversion.map_network();
        conversion.map_monitoring();
        conversion.drop_the_rest();
        conversion
    }

    /// Returns the subscription and region in which to check the version, if the options name a
    /// version.
    pub fn version_to_check(&self) -> Option<(Uuid, Location)> {
        let field = |name: &str| self.document["aks"][name].as_str();
        field("kubernetesVersion")?;
        Some((field("subscriptionId")?.trim().parse().ok()?, field("location")?.parse().ok()?))
    }

    pub fn check_version(&mut self, region: Result<&RegionVersions, String>) {
        let Some(Ok(version)) =
            self.options.text("kubernetes-version").map(|text| text.parse::<KubernetesVersion>())
        else {
            return;
        };
        let region = match region {
            Ok(region) => region,
            Err(cause) => {
                return self.options.warn(
                    "FieldNotChecked",
                    "kubernetes-version",
                    &format!("not checked: {cause}"),
                );
            }
        };
        // The driver has no tier, so its clusters are on the ordinary plan.
        let versions = region.under(SupportPlan::Ordinary);
        if !versions.offers(version) {
            let cause = match region.is_long_term_only(version) {
                true => format!("{version} needs long-term support, and so aks.tier to be premium"),
                false => format!("Azure does not offer {version}"),
            };
            let detail = format!("{cause}; the ordinary versions are {}", versions.summary());
            self.options.reject("kubernetes-version", detail);
        }
    }

    /// Returns the spec, or every fault in terms of the driver's options, along with the warnings.
    /// `spec` is the result of validating `document`.
    pub fn finish<Spec>(
        mut self,
        spec: Result<Spec, Faults>,
    ) -> Result<(Spec, Vec<Warning>), (Faults, Vec<Warning>)> {
        for fault in spec.as_ref().err().into_iter().flat_map(|faults| faults.0.clone()) {
            let path = fault.path();
            let sources = self.sources.iter().filter(|(field, _)| field.overlaps(&path));
            let closest =
                sources.max_by_key(|(field, _)| (path.strip(field).is_some(), field.keys().len()));
            match closest {
                Some((_, option)) => self.options.reject(option, fault.detail),
                None => self.options.faults.push(fault),
            }
        }
        let Options { faults, warnings, .. } = self.options;
        match spec {
            Ok(spec) if faults.is_empty() => Ok((spec, warnings)),
            _ => Err((Faults(faults), warnings)),
        }
    }

    fn set(&mut self, field: Path, option: &'static str, value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() {
            json_patch::merge(&mut self.document, &field.patch(value));
        }
        self.sources.push((field, option));
    }

    fn copy(&mut self, field: &str, option: &'static str) {
        self.set(Path::dotted(field), option, self.options.value(option));
    }

    fn map_cluster(&mut self) {
        let name = self.options.text("name");
        let own_name = name.as_ref().map(|name| name.to_lowercase().replace('_', "-"));
        self.set(
            Path::dotted("aks.clusterName"),
            "name",
            name.filter(|name| Some(name) != own_name.as_ref()),
        );
        self.set(Path::dotted("name"), "name", own_name);
        self.copy("aks.subscriptionId", "subscription-id");
        self.copy("aks.resourceGroup", "resource-group");
        self.copy("aks.dnsPrefix", "master-dns-prefix");
        self.copy("aks.displayName", "display-name");
        self.set(
            Path::dotted("aks.location"),
            "location",
            self.options.text("location").unwrap_or("eastus".into()),
        );
        if !self.options.has("location") {
            self.options.warn(
                "DefaultUsed",
                "location",
                "not given, so the driver's default, eastus, is used",
            );
        }

        if self.options.text("kubernetes-version").as_deref() == Some(DRIVERS_DEFAULT_VERSION) {
            self.options.reject(
                "kubernetes-version",
                "the driver's default, 1.11.5, is long gone; name a current version, or none",
            );
        } else {
            self.copy("aks.kubernetesVersion", "kubernetes-version");
        }
        if self.options.has("ssh-public-key-contents") {
            self.set(
                Path::dotted("aks.linux.sshPublicKeys"),
                "ssh-public-key-contents",
                vec![self.options.value("ssh-public-key-contents")],
            );
            self.copy("aks.linux.adminUsername", "admin-username");
        } else if self.options.has("admin-username") {
            self.options.warn(
                "FieldDropped",
                "admin-username",
                "dropped, since there is no SSH key",
            );
        }
    }

    fn map_tags(&mut self) {
        let tags = match self.options.value("tags") {
            Value::Array(pairs) => pairs,
            Value::String(text) if text.contains(',') && text.matches('=').count() > 1 => {
                return self
                    .options
                    .reject("tags", "could be one tag or several; give a list of name=value");
            }
            pair @ Value::String(_) => vec![pair],
            map => return self.set(Path::dotted("aks.tags"), "tags", map),
        };
        for pair in &tags {
            match pair.as_str().and_then(|pair| pair.split_once('=')) {
                Some((name, value))
                    if self.document["aks"]["tags"]
                        .get(name)
                        .is_none_or(|earlier| earlier == value) =>
                {
                    self.set(Path::dotted("aks.tags").child(name), "tags", value);
                }
                Some((name, _)) => self
                    .options
                    .reject("tags", format!("{} has two values", crate::input::quote(name))),
                None => self.options.reject("tags", "each must have the form name=value"),
            }
        }
    }

    fn map_pool(&mut self) {
        let pool = Path::dotted("aks.nodePools")
            .child(&self.options.text("agent-pool-name").unwrap_or("agentpool0".into()));
        self.set(
            pool.clone(),
            "agent-pool-name",
            json!({"mode": "system", "count": 1, "maxPods": 110}),
        );
        for (field, option) in
            [("count", "count"), ("maxPods", "max-pods"), ("osDiskSizeGb", "agent-osdisk-size")]
        {
            // The driver treats zero as unset.
            self.set(
                pool.child(field),
                option,
                Some(self.options.scalar(option)).filter(|number| *number != 0),
            );
        }
        match self.options.text("agent-vm-size") {
            None => self.options.warn(
                "DefaultUsed",
                "agent-vm-size",
                "not given; the driver's default is too small, so Fleetyard's is used",
            ),
            Some(size) if size.eq_ignore_ascii_case("Standard_D1_v2") => {
                self.options.reject(
                    "agent-vm-size",
                    "is too small for a system pool, which needs 2 vCPUs and 4 GB",
                );
            }
            size => self.set(pool.child("vmSize"), "agent-vm-size", size),
        }
    }

    fn map_network(&mut self) {
        let plugin = self.options.text("network-plugin").unwrap_or("azure".into()).to_lowercase();
        self.set(Path::dotted("aks.network.plugin"), "network-plugin", plugin.as_str());
        self.copy("aks.network.policy", "network-policy");
        self.copy("aks.network.serviceCidr", "service-cidr");
        self.copy("aks.network.dnsServiceIp", "dns-service-ip");
        if plugin == "kubenet" {
            self.options.warn(
                "FeatureRetiring",
                "network-plugin",
                "kubenet retires on 2028-03-31; Azure CNI Overlay succeeds it",
            );
        }
        if self
            .options
            .text("network-policy")
            .is_some_and(|policy| policy.eq_ignore_ascii_case("azure"))
        {
            self.options.warn(
                "FeatureRetiring",
                "network-policy",
                "'azure' retires for Linux on 2028-09-30; Cilium succeeds it",
            );
        }
        match self.options.text("pod-cidr").as_deref() {
            Some(_) if plugin == "azure" => self.options.warn(
                "FieldDropped",
                "pod-cidr",
                "dropped, since flat Azure CNI gives pods addresses from the subnet",
            ),
            Some(range) => {
                if range == DRIVERS_DEFAULT_PODS {
                    self.options.warn(
                        "DefaultUsed",
                        "pod-cidr",
                        "the driver's default is public address space; 10.244.0.0/16 is usual",
                    );
                }
                self.copy("aks.network.podCidr", "pod-cidr");
            }
            None => {}
        }

        match (self.options.text("virtual-network"), self.options.text("subnet")) {
            (Some(network), Some(subnet)) => {
                // The driver also takes GROUP:NAME.
                let (group, network) = network
                    .split_once(':')
                    .map_or((None, network.as_str()), |(group, name)| (Some(group.into()), name));
                let group = group.or(self.options.text("virtual-network-resource-group"));
                let id = self.resource_id(
                    group,
                    &format!("Microsoft.Network/virtualNetworks/{network}/subnets/{subnet}"),
                );
                self.set(Path::dotted("aks.network.subnetId"), "subnet", id);
            }
            (Some(_), None) => self.options.reject("virtual-network", "needs subnet too"),
            (None, Some(_)) => self.options.reject("subnet", "needs virtual-network too"),
            (None, None) if self.options.has("virtual-network-resource-group") => {
                self.options.warn(
                    "FieldDropped",
                    "virtual-network-resource-group",
                    "dropped, since no virtual network is named",
                );
            }
            (None, None) => {}
        }
    }

    fn map_monitoring(&mut self) {
        let enabled = if self.options.has("enable-monitoring") {
            self.options.scalar("enable-monitoring")
        } else {
            self.options.warn(
                "DefaultUsed",
                "enable-monitoring",
                "is on, as in the driver, and is billed; set it to false for no Log Analytics",
            );
            true.into()
        };
        let workspace = self.options.text("log-analytics-workspace").filter(|_| enabled != false);
        self.set(Path::dotted("aks.monitoring.enabled"), "enable-monitoring", enabled);
        if let Some(name) = workspace {
            let group = self.options.text("log-analytics-workspace-resource-group");
            let id = self
                .resource_id(group, &format!("Microsoft.OperationalInsights/workspaces/{name}"));
            self.set(Path::dotted("aks.monitoring.workspaceId"), "log-analytics-workspace", id);
        } else {
            self.drop(
                &["log-analytics-workspace", "log-analytics-workspace-resource-group"],
                "monitoring is off, or no workspace is named",
            );
        }
    }

    /// Builds the id of a resource in `group`, or else in the cluster's group. Returns `None` if
    /// the options lack the subscription or a group.
    fn resource_id(&self, group: Option<String>, rest: &str) -> Option<String> {
        let subscription = self.options.text("subscription-id")?;
        let group = group.or(self.options.text("resource-group"))?;
        Some(format!("/subscriptions/{subscription}/resourceGroups/{group}/providers/{rest}"))
    }

    fn drop(&mut self, names: &[&str], reason: &str) {
        for name in names {
            if self.options.has(name) {
                self.options.warn("FieldDropped", name, &format!("dropped, since {reason}"));
            }
        }
    }

    fn drop_the_rest(&mut self) {
        self.drop(&["agent-dns-prefix", "docker-bridge-cidr"], "AKS no longer has it");
        self.drop(&["aad-tenant-id"], "it does nothing alone; for Entra ID, add aks.entra");
        self.drop(
            &["client-id", "client-secret", "tenant-id"],
            "Fleetyard uses its operator's credential, and the cluster gets a managed identity",
        );

        let legacy_aad = "AKS refuses new clusters with legacy Azure AD; use aks.entra";
        let is = |value: &str, word: &str| value.eq_ignore_ascii_case(word);
        let at = |value: &str, hosts: &[&str]| {
            url::Url::parse(value)
                .is_ok_and(|url| url.host_str().is_some_and(|host| hosts.contains(&host)))
        };
        let text = |name| self.options.text(name).unwrap_or_default();
        let rules = [
            ("aad-client-app-id", false, legacy_aad),
            ("aad-server-app-id", false, legacy_aad),
            ("aad-server-app-secret", false, legacy_aad),
            (
                "ssh-public-key",
                false,
                "is a path, which the server cannot read; give ssh-public-key-contents",
            ),
            (
                "enable-http-application-routing",
                is(&text("enable-http-application-routing"), "false"),
                "retired on 2025-03-03; install an ingress controller through GitOps instead",
            ),
            (
                "agent-storage-profile",
                is(&text("agent-storage-profile"), "ManagedDisks"),
                "AKS has only managed disks",
            ),
            (
                "load-balancer-sku",
                is(&text("load-balancer-sku"), "standard"),
                "AKS supports only 'standard'",
            ),
            ("base-url", at(&text("base-url"), &ARM_HOSTS), "is not a known Azure cloud"),
            (
                "auth-base-url",
                at(&text("auth-base-url"), &LOGIN_HOSTS),
                "is not a known Azure cloud",
            ),
        ];
        for (name, acceptable, reason) in rules {
            match name {
                _ if !self.options.has(name) => {}
                _ if !acceptable => self.options.reject(name, reason),
                "agent-storage-profile" => self.drop(&[name], reason),
                "base-url" | "auth-base-url" => {
                    self.drop(&[name], "the operator's Azure profile picks the cloud")
                }
                _ => {}
            }
        }
    }
}
