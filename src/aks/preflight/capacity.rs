//! Checks that the VM sizes and zones are available, and that the vCPU quotas have room.

use serde_json::Value;

use super::Forecast;
use crate::azure::resource::{items, text};
use crate::azure::{Known, Quota, SizeOffer};
use crate::jobs::{Check, JobError};

const ALL_VCPUS: &str = "cores";
const SPOT_VCPUS: &str = "lowPriorityCores";

pub(super) fn check(
    forecast: &Forecast,
    sizes: &Known<Vec<SizeOffer>>,
    quotas: &Known<Vec<Quota>>,
) -> Vec<Check> {
    let sizes_check = Check::on("vmSize", sizes, |sizes| {
        forecast.added.iter().try_for_each(|pool| check_size(pool, sizes))?;
        Ok("Every size is available, in every zone that is asked for.".into())
    });
    let quota_check = match sizes {
        Ok(sizes) => Check::on("quota", quotas, |quotas| check_quota(forecast, sizes, quotas)),
        Err(error) => Check::unknown("quota", error),
    };
    Some(sizes_check)
        .filter(|_| !forecast.added.is_empty())
        .into_iter()
        .chain([quota_check])
        .collect()
}

fn offer<'a>(pool: &Value, sizes: &'a [SizeOffer]) -> Option<&'a SizeOffer> {
    sizes.iter().find(|size| size.name.eq_ignore_ascii_case(text(&pool["vmSize"])))
}

fn check_size(pool: &Value, sizes: &[SizeOffer]) -> Result<(), JobError> {
    let name = text(&pool["vmSize"]);
    let refuse = |code, message| {
        Err(JobError::new(
            code,
            message,
            "Choose a size from GET /azure/SUBSCRIPTION/locations/REGION/options, and send the change again.",
        ))
    };
    let Some(size) = offer(pool, sizes) else {
        return refuse(
            "VmSizeNotAvailable",
            format!("The size {name} is not available to this subscription in this region."),
        );
    };
    if let Some(zone) =
        items(&pool["availabilityZones"]).iter().map(text).find(|zone| !size.zones.contains(*zone))
    {
        let zones = size.zones.iter().cloned().collect::<Vec<_>>().join(", ");
        return refuse(
            "ZoneNotAvailable",
            format!(
                "The size {name} is not available in zone {zone}; its zones here are [{zones}]."
            ),
        );
    }
    if pool["mode"] == "System"
        && (size.vcpus < 2 || size.memory_gb < 4.0 || size.name.starts_with("Standard_B"))
    {
        return refuse(
            "VmSizeTooSmall",
            format!("A system pool needs 2 vCPUs and 4 GB, and no B-series size, so not {name}."),
        );
    }
    Ok(())
}

fn check_quota(
    forecast: &Forecast,
    sizes: &[SizeOffer],
    quotas: &[Quota],
) -> Result<String, JobError> {
    let mut findings = Vec::new();
    for Quota { name, free, .. } in quotas {
        let needed = forecast.peak(|pool| {
            let counts = |size: &&SizeOffer| match pool["scaleSetPriority"] == "Spot" {
                true => name == SPOT_VCPUS,
                false => name == ALL_VCPUS || name.eq_ignore_ascii_case(&size.family),
            };
            offer(pool, sizes).filter(counts).map_or(0, |size| size.vcpus.into())
        });
        let finding = format!(
            "The quota '{name}' has {free} vCPUs free, and {needed} more are needed, surge included."
        );
        if needed > *free {
            return Err(JobError::new(
                "QuotaExceeded",
                finding,
                "Raise the quota in this region, or ask for less; then retry the job.",
            ));
        }
        findings.extend((needed > 0).then_some(finding));
    }
    Ok(if findings.is_empty() { "No more vCPUs are needed.".into() } else { findings.join(" ") })
}
