use std::net::Ipv4Addr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::input::{AddressRange, Fields, FromInput, Node, Read, choice};

const DEFAULT_SERVICES: AddressRange = AddressRange::new([10, 0, 0, 0], 16);
const DEFAULT_PODS: AddressRange = AddressRange::new([10, 244, 0, 0], 16);
/// The subnet that AKS makes for the nodes.
const MANAGED_SUBNET: AddressRange = AddressRange::new([10, 224, 0, 0], 16);
const RESERVED_BY_AKS: [AddressRange; 4] = [
    AddressRange::new([169, 254, 0, 0], 16),
    AddressRange::new([172, 30, 0, 0], 16),
    AddressRange::new([172, 31, 0, 0], 16),
    AddressRange::new([192, 0, 2, 0], 24),
];

choice! {
    /// The network plugin: Azure CNI (the default), kubenet, or none, to bring your own.
    Plugin { Azure = "azure", Kubenet = "kubenet", None = "none" }
}

choice! {
    /// Where Azure CNI's pods get their addresses: from `podCidr` (`overlay`), or from the nodes'
    /// subnet (`flat`). As in Azure, the default is `overlay` unless `plugin` is given.
    PluginMode { Overlay = "overlay", Flat = "flat" }
}

choice! {
    /// What enforces Kubernetes network policies. Nothing does, by default.
    Policy { Azure = "azure", Calico = "calico" }
}

/// The cluster's network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Network {
    #[schema(required = false)]
    pub plugin: Plugin,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin_mode: Option<PluginMode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<Policy>,
    /// For kubenet and overlay; 10.244.0.0/16 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod_cidr: Option<AddressRange>,
    /// Smaller than a /12; 10.0.0.0/16 by default.
    #[schema(required = false)]
    pub service_cidr: AddressRange,
    /// Inside `serviceCidr`; its tenth address by default.
    #[schema(required = false, value_type = String, example = "10.2.0.10")]
    pub dns_service_ip: Ipv4Addr,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            plugin: Plugin::Azure,
            plugin_mode: Some(PluginMode::Overlay),
            policy: None,
            pod_cidr: Some(DEFAULT_PODS),
            service_cidr: DEFAULT_SERVICES,
            dns_service_ip: nth_address(DEFAULT_SERVICES, 10),
        }
    }
}

impl FromInput for Network {
    fn from_input(node: &Node) -> Read<Self> {
        node.object(|fields| {
            let plugin = read_plugin(fields);
            let policy = read_policy(fields, plugin);
            let service_cidr = read_service_range(fields);
            let pod_cidr = read_pod_range(fields, plugin, service_cidr);
            let dns_service_ip = read_dns_address(fields, service_cidr);
            let (plugin, plugin_mode) = plugin?;
            Ok(Self {
                plugin,
                plugin_mode,
                policy: policy?,
                pod_cidr: pod_cidr?,
                service_cidr: service_cidr?,
                dns_service_ip: dns_service_ip?,
            })
        })
    }
}

type PluginAndMode = (Plugin, Option<PluginMode>);

fn read_plugin(fields: &mut Fields) -> Read<PluginAndMode> {
    let (plugin, mode) = (fields.optional("plugin"), fields.optional("pluginMode"));
    match (plugin?, mode?) {
        (None, mode) => Ok((Plugin::Azure, mode.or(Some(PluginMode::Overlay)))),
        (Some(Plugin::Azure), mode) => Ok((Plugin::Azure, mode.or(Some(PluginMode::Flat)))),
        (Some(plugin), None) => Ok((plugin, None)),
        (Some(_), Some(_)) => Err(fields.fault("pluginMode", "applies only to the plugin 'azure'")),
    }
}

fn read_policy(fields: &mut Fields, plugin: Read<PluginAndMode>) -> Read<Option<Policy>> {
    match (fields.optional("policy")?, plugin?.0) {
        (Some(policy), plugin @ Plugin::None)
        | (Some(policy @ Policy::Azure), plugin @ Plugin::Kubenet) => {
            Err(fields
                .fault("policy", format!("'{policy}' does not work with the plugin '{plugin}'")))
        }
        (policy, _) => Ok(policy),
    }
}

fn read_service_range(fields: &mut Fields) -> Read<AddressRange> {
    let range = fields.optional("serviceCidr")?.unwrap_or(DEFAULT_SERVICES);
    if !(13..=28).contains(&range.0.prefix_len()) {
        fields.fault("serviceCidr", format!("{range} must be from a /13 to a /28"));
    }
    check_free(fields, "serviceCidr", range);
    Ok(range)
}

fn read_pod_range(
    fields: &mut Fields,
    plugin: Read<PluginAndMode>,
    services: Read<AddressRange>,
) -> Read<Option<AddressRange>> {
    let given = fields.optional::<AddressRange>("podCidr")?;
    let range = match plugin? {
        (_, Some(PluginMode::Flat)) if given.is_some() => {
            let advice = "flat Azure CNI gives pods addresses from the subnet; leave this out, or set pluginMode to 'overlay'";
            return Err(fields.fault("podCidr", advice));
        }
        (Plugin::Kubenet, _) | (_, Some(PluginMode::Overlay)) => given.or(Some(DEFAULT_PODS)),
        _ => given,
    };
    if let Some(pods) = range {
        check_free(fields, "podCidr", pods);
        if let Ok(services) = services
            && pods.overlaps(services)
        {
            let field = if given.is_some() { "podCidr" } else { "serviceCidr" };
            fields.fault(
                field,
                format!("the pod range {pods} overlaps the service range {services}"),
            );
        }
    }
    Ok(range)
}

fn check_free(fields: &Fields, name: &str, range: AddressRange) {
    if let Some(reserved) = RESERVED_BY_AKS.iter().find(|reserved| reserved.overlaps(range)) {
        fields.fault(name, format!("{range} overlaps {reserved}, which AKS reserves"));
    } else if range.overlaps(MANAGED_SUBNET) {
        fields.fault(
            name,
            format!("{range} overlaps {MANAGED_SUBNET}, the subnet that AKS makes for the nodes"),
        );
    }
}

fn read_dns_address(fields: &mut Fields, services: Read<AddressRange>) -> Read<Ipv4Addr> {
    let (given, services) = (fields.optional::<Ipv4Addr>("dnsServiceIp")?, services?);
    match given {
        None => Ok(nth_address(services, 10)),
        Some(address) if !services.0.contains(&address) => Err(fields
            .fault("dnsServiceIp", format!("{address} is outside the service range {services}"))),
        Some(address)
            if address <= nth_address(services, 1) || address == services.0.broadcast() =>
        {
            let advice = nth_address(services, 10);
            Err(fields.fault(
                "dnsServiceIp",
                format!("{address} is reserved in {services}; {advice} is usual"),
            ))
        }
        Some(address) => Ok(address),
    }
}

fn nth_address(range: AddressRange, n: u32) -> Ipv4Addr {
    Ipv4Addr::from_bits(range.0.network().to_bits().saturating_add(n))
}
