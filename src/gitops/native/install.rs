//! Installing Flux where it is missing.

use std::time::Duration;

use serde_json::json;

use super::live::SOURCE_KINDS;
use super::objects::{kustomizations, sources};
use crate::azure::{Failure, Progress};
use crate::gitops::fields::Source;
use crate::gitops::plan::failed;
use crate::gitops::{Configuration, Context, Error, Presence, Site, Step};
use crate::jobs::{Check, Plan, StepPreview};
use crate::kubernetes::{self, Client, Collection, ObjectRef};

/// An estimate, in seconds.
const TO_INSTALL: u64 = 10;
/// On the clock.
const TIME_TO_ESTABLISH: Duration = Duration::from_mins(1);

/// It is made last, so that a cluster which has it has all of Flux.
fn last_object() -> ObjectRef {
    Collection::of("apiextensions.k8s.io/v1", "CustomResourceDefinition")
        .named("kustomizations.kustomize.toolkit.fluxcd.io")
}

/// The selector keeps the answer short.
async fn serves(client: &Client, collection: Collection) -> Result<bool, kubernetes::Error> {
    Ok(client.list(&collection, "no-such-label").await?.is_some())
}

pub async fn prepare(
    site: &Site<'_>,
    presence: &Presence,
    new: &[&Configuration],
) -> Result<Plan<Step>, Error> {
    let mut plan = Plan::default();
    match presence {
        Presence::Stopped(_) | Presence::Gone(_) => return Ok(plan),
        Presence::ToBeMade => {}
        Presence::Running { .. } => {
            let client = site.connector.connect().await?;
            if serves(&client, kustomizations()).await?
                || client.get(&last_object()).await?.is_some()
            {
                plan.checks.push(check_kinds(&client, new).await?);
                return Ok(plan);
            }
        }
    }
    plan.then(
        Step::InstallFlux,
        StepPreview::new("create", &"flux-system", "Install Flux".into(), TO_INSTALL),
    );
    Ok(plan)
}

async fn check_kinds(client: &Client, new: &[&Configuration]) -> Result<Check, kubernetes::Error> {
    let of_sources = new
        .iter()
        .filter_map(|config| Source::of(&json!(config)))
        .map(|source| sources(source.flux_kind));
    for collection in of_sources.chain([kustomizations()]).collect::<Vec<_>>() {
        let message = format!("The cluster's Flux has no v1 of {}.", collection.kind);
        if !serves(client, collection).await? {
            return Ok(failed(
                "flux",
                Failure::new(
                    "FluxTooOld",
                    message,
                    "Upgrade Flux to 2.6 or later; then retry the job.",
                ),
            ));
        }
    }
    Ok(Check::passed("flux", "Flux is installed."))
}

pub async fn install(context: &Context<'_>, so_far: Duration) -> Result<Progress, Error> {
    let (client, manifest) = (context.site.connector.connect().await?, &context.site.settings.flux);
    if !serves(&client, kustomizations()).await? {
        let mut objects = Vec::from_iter(manifest.objects(context.site.reach).await?);
        objects.sort_by_key(|object| {
            (object["kind"] != "Namespace", ObjectRef::of(object) == last_object())
        });
        if !context.journal.holds_lease().await? {
            return Ok(Progress::Stopped);
        }
        manifest.install(&client, objects).await?;
    }
    for collection in SOURCE_KINDS.map(sources).into_iter().chain([kustomizations()]) {
        let kind = collection.kind.clone();
        if serves(&client, collection).await? {
            continue;
        }
        return Ok(if so_far < TIME_TO_ESTABLISH {
            context.look_again(so_far, format!("The cluster to serve {kind}"))
        } else {
            Progress::Failed(Failure::new(
                "ManifestUnusable",
                format!("The Flux that was installed has no v1 of {kind}."),
                "Ask Fleetyard's operator to check the setting gitops.fluxManifest.",
            ))
        });
    }
    Ok(Progress::Done)
}
