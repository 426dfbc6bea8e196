//! The part of a request that describes a pool.

use super::{KubernetesConfig, Map, Sysctls, go_structs, unused};

go_structs! {
    Pool {
        name: String = "name",
        vm_size: String = "vmSize",
        kubelet_disk_type: String = "kubeletDiskType",
        workload_runtime: String = "workloadRuntime",
        os_type: String = "osType",
        availability_profile: String = "availabilityProfile",
        subnet_id: String = "vnetSubnetID",
        distro: String = "distro",
        labels: Map = "customNodeLabels",
        pre_provision_extension: Option<unused::Extension> = "preProvisionExtension",
        kubernetes: Option<KubernetesConfig> = "kubernetesConfig",
        custom_kubelet: Option<CustomKubelet> = "customKubeletConfig",
        linux_os: Option<LinuxOs> = "customLinuxOSConfig",
        message_of_the_day: String = "messageOfTheDay",
        local_dns: Option<LocalDns> = "localDNSProfile",
        .. String = "dnsPrefix" "storageProfile" "windowsNameVersion",
        .. bool = "notRebootWindowsNode",
        .. Vec<i64> = "ports",
        .. Vec<String> = "vnetCidrs",
        .. unused::WindowsPool = "agentPoolWindowsProfile",
    }

    CustomKubelet {
        cpu_manager_policy: String = "cpuManagerPolicy",
        cpu_cfs_quota: Option<bool> = "cpuCfsQuota",
        cpu_cfs_quota_period: String = "cpuCfsQuotaPeriod",
        image_gc_high_threshold: Option<i32> = "imageGcHighThreshold",
        image_gc_low_threshold: Option<i32> = "imageGcLowThreshold",
        topology_manager_policy: String = "topologyManagerPolicy",
        allowed_unsafe_sysctls: Vec<String> = "allowedUnsafeSysctls",
        fail_swap_on: Option<bool> = "failSwapOn",
        container_log_max_size_mb: Option<i32> = "containerLogMaxSizeMB",
        container_log_max_files: Option<i32> = "containerLogMaxFiles",
        pod_max_pids: Option<i32> = "podMaxPids",
        seccomp_default: Option<bool> = "seccompDefault",
    }

    LinuxOs {
        sysctls: Option<Sysctls> = "sysctls",
        huge_pages: String = "transparentHugePageEnabled",
        huge_page_defrag: String = "transparentHugePageDefrag",
        swap_file_size_mb: Option<i32> = "swapFileSizeMB",
        ulimits: Option<Ulimits> = "ulimitConfig",
    }

    /// The space after `maxLockedMemory` is in AgentBaker's own name for the field.
    Ulimits {
        max_locked_memory: String = "maxLockedMemory ",
        no_file: String = "noFile",
    }

    LocalDns {
        enabled: bool = "enableLocalDNS",
        hosts_plugin: bool = "enableHostsPlugin",
        cpu_limit: Option<i32> = "cpuLimitInMilliCores",
        memory_limit: Option<i32> = "memoryLimitInMB",
        vnet_overrides: Map<Option<DnsOverrides>> = "vnetDNSOverrides",
        kube_overrides: Map<Option<DnsOverrides>> = "kubeDNSOverrides",
        critical_fqdns: Vec<String> = "criticalFQDNs",
        hosts_refresh_interval: Option<i32> = "hostsPluginRefreshIntervalInSeconds",
    }

    DnsOverrides {
        query_logging: String = "queryLogging",
        protocol: String = "protocol",
        forward_destination: String = "forwardDestination",
        forward_policy: String = "forwardPolicy",
        max_concurrent: Option<i32> = "maxConcurrent",
        cache_duration: Option<i32> = "cacheDurationInSeconds",
        serve_stale_duration: Option<i32> = "serveStaleDurationInSeconds",
        serve_stale: String = "serveStale",
        fail_fast: Option<bool> = "failfastAllUnhealthyUpstreams",
        health_check: Option<DnsHealthCheck> = "healthCheck",
    }

    DnsHealthCheck {
        duration: Option<String> = "duration",
        no_rec: Option<bool> = "noRec",
        domain: Option<String> = "domain",
    }
}
