//! The names that AKS gives the network resources around a pool.

use super::Refusal;
use super::request::{Pool, Properties};

const POOLS: &str = "ContainerService.properties.agentPoolProfiles";

pub struct Names {
    pub security_group: String,
    pub route_table: String,
    pub network_group: String,
    pub network: String,
    pub subnet: String,
    pub has_scale_sets: bool,
    pub availability_set: String,
}

impl Names {
    pub fn of(properties: &Properties) -> Result<Self, Refusal> {
        let pools: Vec<&Pool> = properties.pools.iter().flatten().flatten().collect();
        let is_empty_or_has_null = |given: &Vec<_>| given.is_empty() || given.len() > pools.len();
        if properties.pools.as_ref().is_some_and(is_empty_or_has_null) {
            return Err(Refusal::of(POOLS, "must hold at least one pool, and no null"));
        }
        let (prefix, seed) = match &properties.hosted_master {
            Some(master) => ("aks", master.dns_prefix.as_str()),
            None => ("k8s", pools.first().map_or("", |pool| pool.name.as_str())),
        };
        let id = if properties.cluster_id.is_empty() {
            &derived_id(seed)
        } else {
            &properties.cluster_id
        };
        let has_profile =
            |pool: &Pool, profile: &str| pool.availability_profile.eq_ignore_ascii_case(profile);
        // The first pool's subnet is used only if every pool names a subnet.
        let pool_with_subnet =
            pools.first().filter(|_| pools.iter().all(|pool| !pool.subnet_id.is_empty()));
        let [network_group, network, subnet] =
            match pool_with_subnet.map(|pool| pool.subnet_id.split('/').collect::<Vec<_>>()) {
                None => [String::new(), format!("{prefix}-vnet-{id}"), format!("{prefix}-subnet")],
                Some(parts) if parts.len() > 10 => [4, 8, 10].map(|index| parts[index].into()),
                Some(_) => {
                    return Err(Refusal::of(
                        format!("{POOLS}.0.vnetSubnetID"),
                        "is not the id of a subnet",
                    ));
                }
            };
        let pool_in_availability_set =
            pools.first().filter(|pool| has_profile(pool, "AvailabilitySet"));
        Ok(Self {
            security_group: format!("{prefix}-agentpool-{id}-nsg"),
            route_table: format!("{prefix}-agentpool-{id}-routetable"),
            network_group,
            network,
            subnet,
            has_scale_sets: pools.iter().any(|pool| has_profile(pool, "VirtualMachineScaleSets")),
            availability_set: pool_in_availability_set
                .map(|pool| format!("{}-availabilitySet-{id}", pool.name))
                .unwrap_or_default(),
        })
    }
}

/// Returns the cluster id that AgentBaker derives from `text` when a request gives none.
///
/// The id is the first number that Go's `math/rand` draws when it is seeded with the text's FNV-1a
/// hash. That number is the sum of two of the generator's 607 words, so only those two are
/// computed.
pub fn derived_id(text: &str) -> String {
    const MODULUS: u64 = (1 << 31) - 1;
    const MULTIPLIER: u64 = 48271;
    const fn jump(steps: u64) -> u64 {
        let mut factor = 1;
        let mut taken = 0;
        while taken < steps {
            factor = factor * MULTIPLIER % MODULUS;
            taken += 1;
        }
        factor
    }
    // Seeding discards 20 steps, and then takes three for each word.
    const WORDS: [(u64, i64); 2] =
        [(jump(20 + 3 * 333), -4633371852008891965), (jump(20 + 3 * 606), 4152330101494654406)];

    let hash = text.bytes().fold(0xcbf29ce484222325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100000001b3)
    });
    let seed = match (hash as i64).rem_euclid(MODULUS as i64) {
        0 => 89482311,
        seed => seed as u64,
    };
    let [first, second] = WORDS.map(|(jump, mask)| {
        let mut state = seed * jump % MODULUS;
        [40, 20, 0].into_iter().fold(mask as u64, |word, shift| {
            state = state * MULTIPLIER % MODULUS;
            word ^ (state << shift)
        })
    });
    let number = (first.wrapping_add(second) & (u64::MAX >> 1)) >> 31;
    format!("{number:08}")[..8].into()
}
