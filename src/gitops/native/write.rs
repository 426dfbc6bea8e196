//! Bringing a cluster's objects to a configuration, and taking them out again.

use std::time::Duration;

use serde_json::{Value, json};

use super::live::{Live, SOURCE_KINDS, SYNC_REQUEST};
use crate::azure::{Failure, Progress};

use crate::gitops::fields::{Field, KUSTOMIZATION, Place, Source};
use crate::gitops::site::not_ours;
use crate::gitops::spec::recipient_of;
use crate::gitops::steps::Write;
use crate::gitops::{Context, Deployed, Error, FluxName};
use crate::input::{Path, merge_patch};
use crate::kubernetes::{self, Collection, ObjectRef};

/// On the clock: how long Flux may take to delete a kustomization's workloads.
const TIME_TO_PRUNE: Duration = Duration::from_mins(15);

pub async fn apply(context: &Context<'_>, write: &mut Write<'_>) -> Result<Progress, Error> {
    let live = Live::read(context.site, write.name, &write.claim, Some(write.config)).await?;
    if let Some(object) = &live.foreign {
        return Ok(Progress::Failed(not_ours(object)));
    }
    if let Some(object) = live.in_the_way(write.config) {
        return Err(Error::from(kubernetes::Error::NoAccess {
            code: "StillBeingDeleted".into(),
            message: format!("An earlier {object} is still being deleted."),
            hint: "Retry the job once Flux has pruned its workloads.".into(),
            passing: true,
        }));
    }
    let found = live.shape();
    let target = match write.target(&found) {
        Ok(target) => target,
        Err(failure) => return Ok(Progress::Failed(failure)),
    };
    let Some(source) = Source::of(&target) else {
        return Ok(Progress::Failed(Failure::new(
            "SourceMissing",
            format!("The source of {} has been deleted from the cluster.", write.name),
            "PUT the configuration, or reconcile the cluster.",
        )));
    };
    let (names, source_name) = (&live.names, live.names.source(source.flux_kind));
    let mut credentials = target[source.name].clone();
    json_patch::merge(
        &mut credentials,
        write.config.exposed().get(source.name).unwrap_or(&json!({})),
    );
    let mut secret =
        names.secret_object(source, &credentials).filter(|_| write.sends_credentials());
    let (old_secret, old_source) = (live.get(&names.secret()), live.get(&source_name));
    // An earlier try may have written the Secret, and broken off before it asked for the sync.
    let owes_request = write
        .claim
        .sync_request
        .as_ref()
        .is_some_and(|ours| old_source["metadata"]["annotations"][SYNC_REQUEST] != *ours);
    let must_resync = old_source.is_object()
        && secret.as_ref().is_some_and(|new| new["data"] != old_secret["data"] || owes_request);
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

    if secret.is_some() || (!write.sends_credentials() && old_secret.is_object()) {
        kept.push(names.secret());
    }
    // While a source moves it has no Secret, so that neither host is sent the other's key.
    let has_other_source = SOURCE_KINDS
        .iter()
        .any(|&kind| kind != source.flux_kind && live.get(&names.source(kind)).is_object());
    let is_moving = has_other_source
        || (old_source.is_object() && recipient_of(&found) != recipient_of(&target));
    if let Some(secret) = secret.take_if(|_| !is_moving) {
        put(&live, &secret, [].iter()).await?;
    } else if secret.is_some() && old_secret.is_object() {
        live.client.delete(&names.secret(), old_secret).await?;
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
    for (name, shape) in target["kustomizations"].as_object().into_iter().flatten() {
        let object =
            names.kustomization_object(name, shape, source, suspend(&names.kustomization(name)));
        kept.push(put(&live, &object, KUSTOMIZATION.iter()).await?);
    }

    for (name, object) in live.objects.iter().filter(|(name, _)| !kept.contains(name)) {
        live.client.delete(name, object).await?;
    }
    if let Some(secret) = &secret {
        put(&live, secret, [].iter()).await?;
    }
    if must_resync {
        let request =
            json!({"metadata": {"annotations": {SYNC_REQUEST: write.claim.sync_request}}});
        live.client.merge(&source_name, &request).await?;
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
