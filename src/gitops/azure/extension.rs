//! What a cluster needs before its first configuration.

use reqwest::Method;
use serde_json::{Value, json};

use super::PROVIDER;
use crate::azure::plain::Ensure;
use crate::azure::resource::{State, items, text};
use crate::azure::{
    ARC_CLUSTER, Call, Change, Failure, Progress, ResourceId, Verdict, WriteState, advance,
};
use crate::gitops::plan::failed;
use crate::gitops::{Context, Error, Presence, Site, Step};
use crate::jobs::{Check, Plan, StepPreview};

const API_VERSION: &str = "2025-03-01";
const OLDER_KIND_API_VERSION: &str = "2022-03-01";
const TYPE: &str = "microsoft.flux";
const DEFAULT_NAME: &str = "flux";
/// An estimate, in seconds.
const TO_INSTALL: u64 = 120;

fn extension_id(site: &Site, name: &str) -> ResourceId {
    site.in_azure().child(&format!("providers/{PROVIDER}/extensions/{name}"))
}

pub async fn prepare(site: &Site<'_>, presence: &Presence) -> Result<Plan<Step>, Error> {
    let mut plan = Plan { checks: vec![check_provider(site).await], ..Plan::default() };
    let (older, extensions) = match presence {
        Presence::Running { on_service_principal: true } => {
            let message = "The cluster signs in to Azure as a service principal, so it cannot take Azure's Flux extension.";
            plan.checks.push(failed("extension", Failure::new("ExtensionNotSupported", message, "Set backend: native on the configuration, or move the cluster to a managed identity.")));
            return Ok(plan);
        }
        Presence::Running { .. } => (
            site.list("sourceControlConfigurations", OLDER_KIND_API_VERSION).await?,
            site.list("extensions", API_VERSION).await?,
        ),
        Presence::ToBeMade => Default::default(),
        Presence::Stopped(_) | Presence::Gone(_) => return Ok(plan),
    };
    if !older.is_empty() {
        let message = format!(
            "The cluster has source-control configurations of Flux v1, which cannot run beside v2: {}.",
            Vec::from_iter(older.iter().map(|own| text(&own["name"]))).join(", ")
        );
        plan.checks.push(failed(
            "fluxV1",
            Failure::new("FluxV1Present", message, "Delete those in Azure; then retry the job."),
        ));
    }

    let existing = extensions
        .iter()
        .find(|own| text(&own["properties"]["extensionType"]).eq_ignore_ascii_case(TYPE));
    let name = existing.map_or(DEFAULT_NAME, |own| text(&own["name"]));
    let (action, summary) = match existing.map(|own| (own, State::of(own))) {
        None => ("create", "Install Azure's Flux extension"),
        Some((_, State::Busy | State::Deleting)) => ("wait", "Wait for Azure's Flux extension"),
        Some((own, State::Broken)) => {
            plan.checks.push(failed("extension", has_failed(own)));
            return Ok(plan);
        }
        Some((_, State::Succeeded)) => {
            plan.checks.push(Check::passed(
                "extension",
                format!("Azure's Flux extension is installed, as {name}."),
            ));
            return Ok(plan);
        }
    };
    plan.then(
        Step::InstallExtension { name: name.into() },
        StepPreview::new(action, &extension_id(site, name), summary.into(), TO_INSTALL),
    );
    Ok(plan)
}

async fn check_provider(site: &Site<'_>) -> Check {
    match site.azure.catalog().provider(site.in_azure().subscription(), PROVIDER).await.as_deref() {
        Ok(Some(provider))
            if text(&provider["registrationState"]).eq_ignore_ascii_case("Registered") =>
        {
            Check::passed("provider", format!("{PROVIDER} is registered."))
        }
        Ok(_) => Check::passed(
            "provider",
            format!("{PROVIDER} is not registered yet. The job will register it."),
        ),
        Err(error) => Check::unknown("provider", error),
    }
}

fn has_failed(extension: &Value) -> Failure {
    let properties = &extension["properties"];
    let reasons = [&properties["errorInfo"]].into_iter().chain(items(&properties["statuses"]));
    let reason =
        reasons.filter_map(|own| own["message"].as_str()).next().unwrap_or("Azure gave no reason.");
    let hint = "Repair it with `az k8s-extension update`, or delete it so that Fleetyard installs it again; then retry the job.";
    Failure::new(
        "ExtensionFailed",
        format!("The cluster's Flux extension, {}, has failed: {reason}", text(&extension["name"])),
        hint,
    )
}

struct Install<'a>(Ensure<'a>);

impl Change for Install<'_> {
    fn look(&self) -> Call {
        self.0.look()
    }

    fn write(&self) -> Call {
        Call::on(Method::PUT, self.0.id, API_VERSION)
    }

    /// It may be somebody else's, so one that exists is never written.
    fn judge(&self, current: Option<&Value>) -> Verdict {
        match current {
            Some(own) if !text(&own["properties"]["extensionType"]).eq_ignore_ascii_case(TYPE) => {
                Verdict::Refuse(crate::gitops::site::not_ours(format!(
                    "another extension called {}",
                    self.0.id.name()
                )))
            }
            Some(own) if State::of(own) == State::Broken => Verdict::Refuse(has_failed(own)),
            _ => self.0.judge(current),
        }
    }

    fn activity(&self) -> String {
        "Azure is installing its Flux extension".into()
    }
}

pub async fn install_extension(
    context: &Context<'_>,
    name: &str,
    state: &mut WriteState,
) -> Progress {
    let (site, settings) = (context.site, context.site.settings);
    let mut body = json!({});
    json_patch::merge(
        &mut body,
        &json!({
            "identity": site.in_azure().is_a(ARC_CLUSTER).then(|| json!({"type": "SystemAssigned"})),
            "properties": {
                "extensionType": TYPE,
                "autoUpgradeMinorVersion": settings.extension_version.is_none(),
                "version": settings.extension_version,
                "releaseTrain": settings.release_train,
            },
        }),
    );
    let install = Install(Ensure {
        id: &extension_id(site, name),
        api_version: API_VERSION,
        body,
        must_match: None,
    });
    advance(site.azure, &install, context.journal, state).await
}
