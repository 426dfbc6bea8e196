//! The part of a request that describes the cluster.

use super::custom_cloud::CustomCloud;
use super::{Map, Pool, go_structs, unused};

go_structs! {
    ContainerService {
        location: String = "location",
        properties: Option<Properties> = "properties",
        .. String = "id" "name" "type",
        .. Map = "tags",
        .. unused::PurchasePlan = "plan",
    }

    Properties {
        cluster_id: String = "ClusterID",
        orchestrator: Option<Orchestrator> = "orchestratorProfile",
        pools: Option<Vec<Option<Pool>>> = "agentPoolProfiles",
        linux: Option<LinuxProfile> = "linuxProfile",
        service_principal: Option<ServicePrincipal> = "servicePrincipalProfile",
        certificates: Option<Certificates> = "certificateProfile",
        hosted_master: Option<HostedMaster> = "hostedMasterProfile",
        features: Option<Features> = "featureFlags",
        custom_cloud: Option<CustomCloud> = "customCloudEnv",
        custom_configuration: Option<CustomConfiguration> = "customConfiguration",
        security: Option<Security> = "securityProfile",
        image_pull: Option<ImagePull> = "serviceAccountImagePullProfile",
        .. String = "provisioningState",
        .. unused::WindowsProfile = "windowsProfile",
        .. Vec<unused::ExtensionProfile> = "extensionProfiles",
        .. unused::Diagnostics = "diagnosticsProfile",
        .. unused::AadProfile = "aadProfile",
        .. unused::CustomProfile = "customProfile",
        .. Map<unused::AddonProfile> = "addonProfiles",
    }

    Orchestrator {
        version: String = "orchestratorVersion",
        kubernetes: Option<KubernetesConfig> = "kubernetesConfig",
        .. String = "orchestratorType",
    }

    KubernetesConfig {
        network_policy: String = "networkPolicy",
        network_plugin: String = "networkPlugin",
        container_runtime: String = "containerRuntime",
        container_runtime_config: Map = "containerRuntimeConfig",
        dns_service_ip: String = "dnsServiceIP",
        use_managed_identity: bool = "useManagedIdentity",
        use_instance_metadata: Option<bool> = "useInstanceMetadata",
        kube_proxy_image: String = "customKubeProxyImage",
        kube_binary_url: String = "customKubeBinaryURL",
        private_cluster: Option<PrivateCluster> = "privateCluster",
        backoff_mode: String = "cloudProviderBackoffMode",
        backoff: Option<bool> = "cloudProviderBackoff",
        backoff_retries: i64 = "cloudProviderBackoffRetries",
        backoff_jitter: f64 = "cloudProviderBackoffJitter",
        backoff_duration: i64 = "cloudProviderBackoffDuration",
        backoff_exponent: f64 = "cloudProviderBackoffExponent",
        rate_limit: Option<bool> = "cloudProviderRateLimit",
        rate_limit_qps: f64 = "cloudProviderRateLimitQPS",
        rate_limit_qps_write: f64 = "cloudProviderRateLimitQPSWrite",
        rate_limit_bucket: i64 = "cloudProviderRateLimitBucket",
        rate_limit_bucket_write: i64 = "cloudProviderRateLimitBucketWrite",
        disable_outbound_snat: Option<bool> = "cloudProviderDisableOutboundSNAT",
        load_balancer_sku: String = "loadBalancerSku",
        max_load_balancer_rules: i64 = "maximumLoadBalancerRuleCount",
        azure_cni: String = "azureCNIURLLinux",
        azure_cni_arm64: String = "azureCNIURLARM64Linux",
        private_registry: String = "privateAzureRegistryServer",
        .. String = "kubernetesImageBase" "mcrKubernetesImageBase" "clusterSubnet" "networkMode"
            "dockerBridgeSubnet" "serviceCidr" "userAssignedID" "userAssignedClientID"
            "customHyperkubeImage" "mobyVersion" "containerdVersion" "windowsNodeBinariesURL"
            "windowsContainerdURL" "windowsSdnPluginURL" "nodeStatusUpdateFrequency"
            "azureCNIURLWindows" "networkPluginMode",
        .. bool = "enableRbac" "enableSecureKubelet" "enableEncryptionWithExternalKms"
            "excludeMasterFromStandardLB" "blockIptables",
        .. i64 = "maxPods" "gchighthreshold" "gclowthreshold",
        .. i32 = "ebpfDataplane",
        .. Map = "controllerManagerConfig" "schedulerConfig",
        .. Vec<unused::Addon> = "addons",
    }

    PrivateCluster {
        hosts_config_agent: Option<bool> = "enableHostsConfigAgent",
        .. bool = "enabled",
        .. unused::Jumpbox = "jumpboxProfile",
    }

    LinuxProfile {
        admin_username: String = "adminUsername",
        search_domain: Option<SearchDomain> = "customSearchDomain",
        .. String = "distro",
        .. unused::Ssh = "ssh",
        .. Vec<unused::VaultSecrets> = "secrets",
    }

    SearchDomain {
        name: String = "name",
        realm_user: String = "realmUser",
        realm_password: String = "realmPassword",
    }

    ServicePrincipal {
        client_id: String = "clientId",
        secret: String = "secret",
        .. String = "objectId",
        .. unused::VaultSecretRef = "keyvaultSecretRef",
    }

    Certificates {
        ca: String = "caCertificate",
        api_server: String = "apiServerCertificate",
        client: String = "clientCertificate",
        client_key: String = "clientPrivateKey",
        .. String = "kubeConfigCertificate" "kubeConfigPrivateKey",
    }

    HostedMaster {
        fqdn: String = "fqdn",
        ip_address: String = "ipAddress",
        dns_prefix: String = "dnsPrefix",
        .. String = "fqdnSubdomain" "subnet" "apiServerWhiteListRange",
        .. bool = "ipMasqAgent",
    }

    Features {
        dual_stack: bool = "enableIPv6DualStack",
        .. bool = "enableCSERunInBackground" "blockOutboundInternet" "enableIPv6Only"
            "enableWinDSR",
    }

    CustomConfiguration {
        components: Map<Option<Component>> = "KubernetesConfigurations",
        .. Map<Component> = "WindowsKubernetesConfigurations",
    }

    Component {
        flags: Map = "Config",
        download_url: Option<String> = "DownloadURL",
        .. String = "Image",
    }

    Security {
        private_egress: Option<PrivateEgress> = "privateEgress",
    }

    PrivateEgress {
        enabled: bool = "enabled",
        registry: String = "containerRegistryServer",
        proxy_address: String = "proxyAddress",
        test_mode: bool = "testMode",
    }

    ImagePull {
        enabled: bool = "enabled",
        client_id: String = "defaultClientID",
        tenant_id: String = "defaultTenantID",
        authority_sni: String = "localAuthoritySNI",
    }
}

impl Properties {
    pub fn custom_kubelet(&self) -> Option<&Component> {
        self.custom_configuration.as_ref()?.components.get("kubelet")?.as_ref()
    }

    pub fn private_egress(&self) -> Option<&PrivateEgress> {
        self.security.as_ref()?.private_egress.as_ref().filter(|egress| egress.enabled)
    }

    pub fn search_domain(&self) -> Option<&SearchDomain> {
        let domain = self.linux.as_ref()?.search_domain.as_ref()?;
        let is_whole = [&domain.name, &domain.realm_user, &domain.realm_password]
            .iter()
            .all(|part| !part.is_empty());
        is_whole.then_some(domain)
    }

    pub fn custom_cloud(&self) -> Option<&CustomCloud> {
        self.custom_cloud
            .as_ref()
            .filter(|cloud| cloud.get("Name").eq_ignore_ascii_case("akscustom"))
    }

    pub fn is_dual_stack(&self) -> bool {
        self.features.as_ref().is_some_and(|features| features.dual_stack)
    }
}

impl KubernetesConfig {
    pub fn has_hosts_config_agent(&self) -> bool {
        self.private_cluster
            .as_ref()
            .is_some_and(|private| private.hosts_config_agent == Some(true))
    }
}
