//! Reading a configuration as Azure shows it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::API_VERSION;
use crate::azure::resource::{State, items, text};
use crate::gitops::fields::{Field, Form, SOURCES, Source, read_kustomization};
use crate::gitops::plan::Found;
use crate::gitops::status::{message, ready_among};
use crate::gitops::{
    Backend, Compliance, Configuration, Deployed, Error, FluxName, PartStatus, Seen, Site, Status,
};
use crate::input::{self, Faults, Path, Secret, Timestamp};

pub async fn find(site: &Site<'_>, name: &FluxName) -> Result<Found, Error> {
    let resource = match site.azure.find(&site.configuration(Method::GET, name)).await {
        Err(error) if error.remedy() == crate::azure::Remedy::RegisterProvider => None,
        resource => resource?,
    };
    Ok(resource
        .map_or_else(Found::nothing, |resource| Found { seen: seen(&resource), foreign: None }))
}

pub(super) fn seen(resource: &Value) -> Seen {
    let shape = shape(&resource["properties"]);
    Seen { status: status(resource, &shape), broken: State::of(resource) == State::Broken, shape }
}

fn from_arm(field: &Field, block: &Value) -> Value {
    let value = Path::dotted(field.arm).find(block);
    match (field.form, value) {
        (Form::Period, Value::Number(seconds)) => format!("{seconds}s").into(),
        (Form::Lines, Value::String(encoded)) => {
            json!(STANDARD.decode(encoded).ok().and_then(|bytes| String::from_utf8(bytes).ok()))
        }
        _ => value.clone(),
    }
}

fn shape(properties: &Value) -> Value {
    let source = SOURCES
        .iter()
        .find(|source| source.arm_kind.eq_ignore_ascii_case(text(&properties["sourceKind"])))
        .unwrap_or(&SOURCES[0]);
    let kustomizations = properties["kustomizations"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, own)| own.is_object());
    let kustomizations =
        kustomizations.map(|(name, own)| (name, read_kustomization(|field| from_arm(field, own))));
    json!({
        "suspend": properties["suspend"] == true,
        source.name: source.read(|field| from_arm(field, &properties[source.arm_block])),
        "kustomizations": Value::from_iter(kustomizations),
    })
}

/// Azure's `Succeeded` says only that the objects were written, and its statuses name no generation. So
/// they count only if they are newer than the last change, and of the ref that is wanted.
fn status(resource: &Value, shape: &Value) -> Status {
    let (properties, config) = (&resource["properties"], text(&resource["name"]));
    let [reported_at, changed_at] =
        [&properties["statusUpdatedAt"], &resource["systemData"]["lastModifiedAt"]]
            .map(|time| Timestamp::deserialize(time).ok());
    let objects = if reported_at >= changed_at && State::of(resource) == State::Succeeded {
        items(&properties["statuses"])
    } else {
        &[]
    };
    let ready = |kind: &str, name: &str| {
        let object = objects.iter().find(|object| {
            object["kind"] == kind && object["name"] == name && object["appliedBy"].is_null()
        });
        object.map_or(&Value::Null, |object| ready_among(&object["statusConditions"]))
    };

    let (source, fetched) =
        (Source::of(shape).unwrap_or(&SOURCES[0]), properties["sourceSyncedCommitId"].as_str());
    let of_source = PartStatus::of(ready(source.flux_kind, config), fetched)
        .pending_unless(is_of(&shape[source.name]["ref"], fetched.unwrap_or_default()));
    let kustomizations =
        shape["kustomizations"].as_object().into_iter().flatten().map(|(name, _)| {
            let ready = ready("Kustomization", &format!("{config}-{name}"));
            (
                name.clone(),
                PartStatus::of(
                    ready,
                    text(&ready["message"]).strip_prefix("Applied revision: ").map(str::trim),
                ),
            )
        });
    let status = Status {
        public_key: message(&properties["repositoryPublicKey"]),
        ..Status::of(shape["suspend"] == true, of_source, kustomizations.collect())
    };

    // Azure also watches what the kustomizations made, such as Helm releases.
    let ailing = objects
        .iter()
        .find(|object| object["complianceState"] == "Non-Compliant")
        .filter(|_| status.compliance == Compliance::Compliant);
    let trouble = match ailing {
        _ if State::of(resource) == State::Broken => {
            message(&properties["errorMessage"]).unwrap_or("Azure could not apply it.".into())
        }
        Some(object) => format!(
            "{} {}: {}",
            text(&object["kind"]),
            text(&object["name"]),
            message(&ready_among(&object["statusConditions"])["message"]).unwrap_or_default()
        ),
        None => return status,
    };
    Status { compliance: Compliance::NonCompliant, message: Some(trouble), ..status }
}

/// A revision reads `main@sha1:…`, or in older versions `main/…`.
fn is_of(wanted: &Value, revision: &str) -> bool {
    match (
        wanted["branch"].as_str().or(wanted["tag"].as_str()),
        wanted["commit"].as_str().or(wanted["digest"].as_str()),
    ) {
        (Some(name), _) => revision
            .rsplit_once("@sha")
            .or(revision.rsplit_once('/'))
            .is_some_and(|(own, _)| own == name),
        (_, Some(hash)) => revision.ends_with(hash.rsplit(':').next().unwrap_or_default()),
        _ => true,
    }
}

/// One of a cluster's own configurations, by its name in Azure.
pub type Imported = (String, Result<(FluxName, Configuration, Deployed), Faults>);

pub async fn import(site: &Site<'_>) -> Result<Vec<Imported>, crate::azure::Error> {
    Ok(site
        .list("fluxConfigurations", API_VERSION)
        .await?
        .iter()
        .map(|resource| (text(&resource["name"]).into(), import_one(resource)))
        .collect())
}

fn import_one(resource: &Value) -> Result<(FluxName, Configuration, Deployed), Faults> {
    let (seen, properties) = (seen(resource), &resource["properties"]);
    let name: FluxName = input::read(&resource["name"], |node| node.parse())?;
    let mut document = seen.shape.clone();
    json_patch::merge(
        &mut document,
        &json!({"namespace": properties["namespace"], "scope": properties["scope"]}),
    );

    // Azure gives no secret back, but the fields beside one show that it has it.
    let has = |path| !Path::dotted(path).find(&seen.shape).is_null();
    let has_own_key = text(&seen.shape["git"]["url"]).starts_with("ssh:")
        && !has("git.secretRef")
        && seen.status.public_key.is_none();
    let secrets = [
        (has_own_key, "git.sshPrivateKey"),
        (has("git.httpsUser"), "git.httpsKey"),
        (has("bucket.accessKey"), "bucket.secretKey"),
        (has("oci.tls.clientCertificate"), "oci.tls.privateKey"),
        (has("azureBlob.servicePrincipal"), "azureBlob.servicePrincipal.clientSecret"),
    ];
    for (_, path) in secrets.into_iter().filter(|(is_held, _)| *is_held) {
        json_patch::merge(&mut document, &Path::dotted(path).patch(Secret::SET.into()));
    }

    let mut config =
        input::read(&document, |node| Configuration::read(node, name.as_str(), &[Backend::Azure]))?;
    let mut deployed = Deployed {
        kustomizations: config.kustomizations.keys().map(ToString::to_string).collect(),
        seen: Some(seen),
        ..Deployed::new(&config)
    };
    deployed.secrets.add_unknown(config.secrets(&name));
    Ok((name, config, deployed))
}
