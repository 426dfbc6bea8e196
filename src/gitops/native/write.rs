//! Bringing a cluster's objects to a configuration, and taking them out again.

use std::time::Duration;

use serde_json::{Value, json};

use super::live::{Live, SYNC_REQUEST};
use crate::azure::{Failure, Progress};
use crate::gitops::differences::target;
use crate::gitops::fields::{Field, KUSTOMIZATION, Place, Source};
use crate::gitops::site::not_ours;
use crate::gitops::steps::Write;
use crate::gitops::{Context, Deployed, Error, FluxName, config_path};
use crate::input::{Path, merge_patch};
use crate::kubernetes::{Collection, ObjectRef};

/// On the clock: how long Flux may take to delete a kustomization's workloads.
const TIME_TO_PRUNE: Duration = Duration::from_mins(15);

pub async fn apply(context: &Context<'_>, write: &mut Write<'_>) -> Result<Progress, Error> {
    let live = Live::read(context.site, write.name, &write.claim, Some(write.config)).await?;
    if let Some(object) = &live.foreign {
        return Ok(Progress::Failed(not_ours(object)));
    }
    let target = target(&live.shape(), write.config, write.paths);
    let Some(source) = Source::of(&target) else {
        return Ok(Progress::Failed(Failure::new(
            "SourceMissing",
            format!("The source of {} has been deleted from the cluster.", write.name),
            "PUT the configuration, or reconcile the cluster.",
        )));
    };
    let (names, source_name) = (&live.names, live.names.source(source.flux_kind));
    let has_new_secrets = write.sends_credentials()
        && context.subject.secrets.within(&config_path(write.name)) != write.claim.secrets;
    let must_resync = has_new_secrets && live.get(&source_name).is_object();
    if must_resync {
        write.claim.sync_request = json!(context.journal.now()).as_str().map(String::from);
    }
    context.records.remember(write.name, Some(&write.claim)).await?;
    if !context.journal.holds_lease().await? {
        return Ok(Progress::Stopped);
    }

    let namespace = Collection::of("v1", "Namespace").named(names.namespace.as_str());
    if live.objects.is_empty() && live.client.get(&namespace).await?.is_none() {
        live.client.apply(&namespace.with(json!({})), false).await?;
    }
    let mut kept = Vec::new();
    for object in names.applier(write.config.scope) {
        kept.push(put(&live, &object, [].iter()).await?);
    }

    let mut credentials = target[source.name].clone();
    json_patch::merge(
        &mut credentials,
        write.config.exposed().get(source.name).unwrap_or(&json!({})),
    );
    match names.secret_object(source, &credentials) {
        Some(secret) if write.sends_credentials() => {
            kept.push(put(&live, &secret, [].iter()).await?)
        }
        _ if !write.sends_credentials() && live.get(&names.secret()).is_object() => {
            kept.push(names.secret())
        }
        _ => {}
    }

    // Where only some objects were suspended by hand, and the request does not say, each stays as it is.
    let suspend = |name: &ObjectRef| {
        target["suspend"].as_bool().unwrap_or(live.get(name)["spec"]["suspend"] == true)
    };
    let object = names.source_object(
        source,
        &target[source.name],
        kept.contains(&names.secret()),
        suspend(&source_name),
    );
    kept.push(put(&live, &object, source.fields()).await?);
    if must_resync {
        live.client
            .merge(
                &source_name,
                &json!({"metadata": {"annotations": {SYNC_REQUEST: write.claim.sync_request}}}),
            )
            .await?;
    }
    for (name, shape) in target["kustomizations"].as_object().into_iter().flatten() {
        let object =
            names.kustomization_object(name, shape, source, suspend(&names.kustomization(name)));
        kept.push(put(&live, &object, KUSTOMIZATION.iter()).await?);
    }

    for (name, object) in live.objects.iter().filter(|(name, _)| !kept.contains(name)) {
        live.client.delete(name, object).await?;
    }
    Ok(Progress::Done)
}

/// Applying would leave a field that somebody else set, and cannot empty a map. So a change that removes
/// any of `fields` is first made as one merge patch.
async fn put<'a>(
    live: &Live,
    object: &Value,
    fields: impl Iterator<Item = &'a Field>,
) -> Result<ObjectRef, Error> {
    let name = ObjectRef::of(object);
    let old = live.get(&name);
    let sections = fields.filter_map(|field| match field.flux {
        Place::Spec(place) => place.split('.').next(),
        Place::InSecret(_) => None,
    });
    let modelled = sections.filter_map(|key| Some((key, old["spec"].get(key)?.clone()))).collect();
    let patch = merge_patch(&modelled, &object["spec"]);
    if old["spec"].is_object()
        && Path::default().leaves(&patch).iter().any(|(_, value)| value.is_null())
    {
        live.client.merge(&name, &json!({"spec": patch})).await?;
    }
    live.client.apply(object, old.is_object()).await?;
    Ok(name)
}

pub async fn remove(
    context: &Context<'_>,
    name: &FluxName,
    deployed: &Deployed,
    force: bool,
    so_far: Duration,
) -> Result<Progress, Error> {
    let live = Live::read(context.site, name, deployed, None).await?;
    if !context.journal.holds_lease().await? {
        return Ok(Progress::Stopped);
    }
    // Flux prunes as the applier's account, so that stays until the kustomizations are gone.
    let (kustomizations, rest): (Vec<_>, Vec<_>) =
        live.objects.iter().partition(|(name, _)| name.collection.kind == "Kustomization");
    let waits = !kustomizations.is_empty() && !force;
    for (name, object) in kustomizations.iter().chain(rest.iter().filter(|_| !waits)) {
        if object["metadata"]["deletionTimestamp"].is_null() {
            live.client.delete(name, object).await?;
        }
    }
    Ok(match kustomizations.first() {
        Some((pruning, _)) if waits && so_far < TIME_TO_PRUNE => {
            context.look_again(so_far, format!("Flux to finish removing {pruning}"))
        }
        Some((pruning, _)) if waits => Progress::Failed(Failure::new(
            "RemovalStuck",
            format!("Flux has not finished removing {pruning}."),
            "See its events in the cluster; then retry the job, or delete with ?force=true.",
        )),
        _ => Progress::Done,
    })
}
