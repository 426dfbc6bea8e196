//! The regions and VM sizes on offer.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::Value;

use super::wire::{Answer, Outcome, text};

const REGIONS: &str = "australiaeast brazilsouth canadacentral centralindia centralus eastasia eastus eastus2 \
    francecentral germanywestcentral italynorth japaneast koreacentral northcentralus northeurope norwayeast \
    polandcentral southafricanorth southcentralus southeastasia spaincentral swedencentral switzerlandnorth uaenorth \
    uksouth ukwest westcentralus westeurope westus westus2 westus3 usgovarizona usgovvirginia chinanorth3";

/// Returns the region's canonical name, or an error with `code` if it is not on offer.
pub fn region(location: &Value, code: &str) -> Outcome<&'static str> {
    let name = text(location).replace(' ', "").to_lowercase();
    if name.is_empty() {
        return Err(Answer::arm_error(
            400,
            "LocationRequired",
            "The location property is required.",
        ));
    }
    REGIONS.split(' ').find(|region| *region == name).ok_or_else(|| {
        let message =
            format!("The location '{name}' is not available. The available ones are: {REGIONS}.");
        Answer::arm_error(400, code, message)
    })
}

pub fn zones(region: &str) -> &'static [&'static str] {
    let has_none =
        ["northcentralus", "ukwest", "westcentralus", "westus", "usgovarizona"].contains(&region);
    if has_none { &[] } else { &["1", "2", "3"] }
}

pub struct Size {
    pub name: String,
    /// The size's family, which is also the name of its quota, such as `standardDSv5Family`.
    pub family: String,
    pub vcpus: u64,
    pub memory_gb: f64,
}

impl Size {
    pub fn boots_from_nvme_only(&self) -> bool {
        self.name.ends_with("_v6")
    }
}

pub static SIZES: LazyLock<Vec<Size>> = LazyLock::new(|| {
    let mut sizes = Vec::new();
    let mut add = |name: String, vcpus: u32, gb_per_vcpu: f64| {
        let (series, generation) = name["Standard_".len()..].split_once('_').unwrap_or(("BS", ""));
        let family = format!(
            "standard{}{generation}Family",
            series.replace(char::is_numeric, "").to_uppercase()
        );
        sizes.push(Size {
            name,
            family,
            vcpus: vcpus.into(),
            memory_gb: f64::from(vcpus) * gb_per_vcpu,
        });
    };
    for vcpus in [2, 4, 8, 16, 32, 48, 64] {
        for (series, gb_per_vcpu) in [("D", 4.0), ("E", 8.0)] {
            for features in [
                "_v5", "s_v5", "d_v5", "ds_v5", "as_v5", "ads_v5", "s_v3", "s_v4", "ds_v4", "s_v6",
                "ds_v6",
            ] {
                add(format!("Standard_{series}{vcpus}{features}"), vcpus, gb_per_vcpu);
            }
        }
        add(format!("Standard_F{vcpus}s_v2"), vcpus, 2.0);
    }
    for (number, vcpus) in [(1, 1), (2, 2), (3, 4), (4, 8), (5, 16)] {
        add(format!("Standard_D{number}_v2"), vcpus, 3.5);
        add(format!("Standard_DS{number}_v2"), vcpus, 3.5);
    }
    add("Standard_B2s".into(), 2, 2.0);
    for vcpus in [2, 4, 8] {
        add(format!("Standard_B{vcpus}ms"), vcpus, 4.0);
    }
    sizes
});

pub fn size(name: &Value) -> Option<&'static Size> {
    static BY_NAME: LazyLock<HashMap<String, &Size>> =
        LazyLock::new(|| SIZES.iter().map(|size| (size.name.to_lowercase(), size)).collect());
    BY_NAME.get(&text(name).to_lowercase()).copied()
}
