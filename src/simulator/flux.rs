//! The `Microsoft.KubernetesConfiguration` provider: extensions, and Flux configurations.

use serde_json::{Value, json};

use super::operations::{Work, time_text};
use super::routes::not_simulated;
use super::wire::{Answer, Outcome, Request, is, text};
use super::world::World;
use super::{TENANT, durations};

const SOURCES: [(&str, &str); 4] = [
    ("GitRepository", "gitRepository"),
    ("OCIRepository", "ociRepository"),
    ("Bucket", "bucket"),
    ("AzureBlob", "azureBlob"),
];
/// The time between a configuration's write and the agent's first report on it.
const SECONDS_TO_SYNC: f64 = 50.0;

fn invalid(message: &str) -> Answer {
    Answer::arm_error(400, "InvalidRequestContent", message)
}

/// Simulates Flux fetching a source. Returns its revision, or why it cannot be fetched.
pub fn fetch(world: &World, url: &Value, reference: &Value) -> Result<String, String> {
    world.flux_failure(url)?;
    let named = ["commit", "digest", "semver", "tag", "branch"]
        .into_iter()
        .find_map(|kind| Some((kind, reference[kind].as_str()?)));
    let seed = format!("{url} {reference}")
        .bytes()
        .fold(0, |sum: u64, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    let mut random = fastrand::Rng::with_seed(seed);
    let hash: String = (0..40).map(|_| random.digit(16)).collect();
    Ok(match named {
        Some(("commit", hash)) => format!("sha1:{hash}"),
        Some(("digest", digest)) => digest.into(),
        Some((_, name)) => format!("{name}@sha1:{hash}"),
        None => format!("sha256:{hash}"),
    })
}

pub fn ready(outcome: &Result<String, String>, says: &str) -> Value {
    match outcome {
        Ok(revision) => {
            json!({
                "type": "Ready",
                "status": "True",
                "reason": "Succeeded",
                "message": format!("{says}{revision}"),
            })
        }
        Err(message) => {
            json!({"type": "Ready", "status": "False", "reason": "Failed", "message": message})
        }
    }
}

impl World {
    pub fn flux_failure(&self, url_or_path: &Value) -> Result<(), String> {
        self.settings
            .flux_failures
            .iter()
            .find(|(part, _)| text(url_or_path).contains(*part))
            .map_or(Ok(()), |(_, message)| Err(message.clone()))
    }

    pub fn route_flux(&mut self, request: &Request, rest: &[&str]) -> Outcome {
        let missing = || Answer::arm_error(404, "ResourceNotFound", "The resource was not found.");
        let cluster = self.store.get(&request.ancestor(8)).cloned().ok_or_else(missing)?;
        match (request.method.as_str(), rest) {
            ("GET", [_, _, "operations", id]) => self.operation_status(id),
            ("GET", [_]) => self.page(request, &request.key, |resource| Some(for_reply(resource))),
            ("GET", [_, _]) => {
                self.report_on(&request.key);
                self.store.get(&request.key).map(for_reply).ok_or_else(missing).and_then(Answer::ok)
            }
            ("PUT", ["extensions", _]) => self.put_extension(request, &cluster),
            ("PUT", ["fluxconfigurations", _]) => self.write_configuration(request, json!({})),
            ("PATCH", ["fluxconfigurations", _]) => self.write_configuration(
                request,
                self.store.get(&request.key).ok_or_else(missing)?["properties"].clone(),
            ),
            ("DELETE", [_, _]) => Ok(match self.store.get(&request.key).cloned() {
                Some(_) if request.query.contains_key("forceDelete") => {
                    self.store.remove(&request.key);
                    Answer::new(200, Value::Null)
                }
                Some(resource) => {
                    self.hand_to_cluster(request, resource, Work::Remove, "Deleting", 202)
                }
                None => Answer::new(204, Value::Null),
            }),
            _ => Err(not_simulated(request)),
        }
    }

    fn put_extension(&mut self, request: &Request, cluster: &Value) -> Outcome {
        let body = &request.body;
        let is_arc = request.segment(6).eq_ignore_ascii_case("connectedClusters");
        if is_arc != is(&body["identity"]["type"], "SystemAssigned") {
            return Err(invalid("An extension has an identity of its own on Arc, and only there."));
        } else if !is_arc && cluster["identity"].is_null() {
            return Err(invalid("Extensions need a cluster with a managed identity."));
        } else if body["properties"]["version"].is_string()
            && body["properties"]["autoUpgradeMinorVersion"] != false
        {
            return Err(invalid("A version needs autoUpgradeMinorVersion to be false."));
        }
        let mut resource = json!({"properties": {"releaseTrain": "Stable", "aksAssignedIdentity": {"tenantId": TENANT}}});
        json_patch::merge(&mut resource, body);
        Ok(self.hand_to_cluster(request, resource, Work::Provision, "Creating", 201))
    }

    /// Writes a Flux configuration by merging the request's properties into `properties`.
    fn write_configuration(&mut self, request: &Request, mut properties: Value) -> Outcome {
        let given = &request.body["properties"];
        let old = self.store.get(&request.key);
        if self.store.running().any(|operation| operation.key() == request.key) {
            return Err(Answer::arm_error(
                409,
                "AnotherOperationInProgress",
                "The configuration is being changed.",
            ));
        }
        let fixed = ["scope", "namespace"].iter().any(|field| {
            !given[field].is_null()
                && old.is_some_and(|old| {
                    request.method == "PATCH" || old["properties"][field] != given[field]
                })
        });
        if fixed {
            return Err(invalid("scope and namespace cannot change."));
        }
        let status = if request.method == "PATCH" {
            202
        } else if old.is_some() {
            200
        } else {
            201
        };
        json_patch::merge(&mut properties, given);
        let properties = with_defaults(properties)?;
        let resource = json!({
            "properties": properties,
            "systemData": {"lastModifiedAt": time_text(self.now)},
        });
        Ok(self.hand_to_cluster(
            request,
            resource,
            Work::Provision,
            if status == 201 { "Creating" } else { "Updating" },
            status,
        ))
    }

    fn hand_to_cluster(
        &mut self,
        request: &Request,
        mut resource: Value,
        work: Work,
        state: &str,
        status: u16,
    ) -> Answer {
        let kind = format!("Microsoft.KubernetesConfiguration/{}", request.segment(10));
        json_patch::merge(
            &mut resource,
            &json!({
                "id": request.path,
                "name": request.segment(11),
                "type": kind,
                "properties": {"provisioningState": state},
            }),
        );
        let id = self.start_operation(request, &request.path, work, &durations::PROVISION);
        let report_at = self
            .store
            .operation(&id)
            .map(|operation| operation.due_at + SECONDS_TO_SYNC / self.speed);
        resource["simulator"] = json!({"reportAt": report_at});
        self.store.put(&request.key, resource.clone());
        let url = format!(
            "{}{}/operations/{id}?api-version={}",
            request.origin(),
            request.path,
            request.query["api-version"]
        );
        Answer::new(status, if work == Work::Remove { Value::Null } else { for_reply(&resource) })
            .with("azure-asyncoperation", url)
    }

    /// Simulates a report from the cluster's agent. The old statuses stay until a report is due.
    fn report_on(&mut self, key: &str) {
        let has_flux = self
            .store
            .under(&super::wire::ancestor(key, 8), "")
            .any(|(_, own)| is(&own["properties"]["extensionType"], "microsoft.flux"));
        let is_due = |resource: &&Value| {
            resource["properties"]["provisioningState"] == "Succeeded"
                && resource["simulator"]["reportAt"].as_f64() <= Some(self.now)
        };
        let Some(mut resource) = self
            .store
            .get(key)
            .filter(is_due)
            .filter(|_| has_flux && !self.settings.flux_paused)
            .cloned()
        else {
            return;
        };
        let name = text(&resource["name"]);
        let properties = &resource["properties"];
        let Some((kind, block)) =
            SOURCES.into_iter().find(|(kind, _)| properties["sourceKind"] == *kind)
        else {
            return;
        };
        let fetched = fetch(self, &properties[block]["url"], &properties[block]["repositoryRef"]);
        let status = |kind: &str, name: String, outcome: Result<String, String>, says| {
            let compliance = if outcome.is_ok() { "Compliant" } else { "Non-Compliant" };
            json!({
                "kind": kind,
                "name": name,
                "complianceState": compliance,
                "statusConditions": [ready(&outcome, says)],
            })
        };
        let applied =
            properties["kustomizations"].as_object().into_iter().flatten().map(|(own, spec)| {
                status(
                    "Kustomization",
                    format!("{name}-{own}"),
                    self.flux_failure(&spec["path"]).and(fetched.clone()),
                    "Applied revision: ",
                )
            });
        let statuses: Vec<_> = [status(
            kind.replace("AzureBlob", "Bucket").as_str(),
            name.into(),
            fetched.clone(),
            "stored artifact for revision ",
        )]
        .into_iter()
        .chain(applied)
        .collect();
        let worst = statuses.iter().map(|own| text(&own["complianceState"])).max();
        let makes_key = !text(&properties[block]["url"]).starts_with("http")
            && kind == "GitRepository"
            && properties["configurationProtectedSettings"]["sshPrivateKey"].is_null()
            && properties[block]["localAuthRef"].is_null();
        let report = json!({
            "statuses": statuses,
            "complianceState": if properties["suspend"] == true { Some("Suspended") } else { worst },
            "sourceSyncedCommitId": fetched.ok(),
            "statusUpdatedAt": time_text(self.now),
            "repositoryPublicKey": if makes_key { "ssh-rsa SIMULATED" } else { "" },
        });
        json_patch::merge(&mut resource["properties"], &report);
        self.store.put(key, resource);
    }
}

fn with_defaults(given: Value) -> Outcome<Value> {
    let mut properties = json!({
        "scope": "cluster",
        "namespace": "default",
        "sourceKind": "GitRepository",
        "suspend": false,
    });
    json_patch::merge(&mut properties, &given);
    let (_, block) = SOURCES
        .into_iter()
        .find(|(kind, _)| properties["sourceKind"] == *kind)
        .ok_or_else(|| invalid("sourceKind is not valid."))?;
    if !properties[block]["url"].is_string() {
        return Err(invalid("The source needs a url."));
    }
    let timed = json!({"timeoutInSeconds": 600, "syncIntervalInSeconds": 600});
    let mut defaults = json!({block: timed});
    for name in given["kustomizations"].as_object().into_iter().flat_map(|all| all.keys()) {
        defaults["kustomizations"][name] = timed.clone();
        json_patch::merge(
            &mut defaults["kustomizations"][name],
            &json!({"path": "", "prune": false, "force": false, "wait": true}),
        );
    }
    json_patch::merge(&mut defaults, &properties);
    json_patch::merge(
        &mut defaults,
        &SOURCES
            .into_iter()
            .filter(|(_, other)| *other != block)
            .map(|(_, other)| (other, Value::Null))
            .collect(),
    );
    Ok(defaults)
}

/// Returns the resource as a reply has it, without secrets or the simulator's own fields.
fn for_reply(resource: &Value) -> Value {
    let mut resource = resource.clone();
    json_patch::merge(&mut resource, &json!({"simulator": null}));
    for secret in [
        "configurationProtectedSettings",
        "ociRepository/tlsConfig/privateKey",
        "azureBlob/accountKey",
        "azureBlob/sasToken",
        "azureBlob/servicePrincipal/clientSecret",
        "azureBlob/servicePrincipal/clientCertificate",
        "azureBlob/servicePrincipal/clientCertificatePassword",
    ] {
        resource.pointer_mut(&format!("/properties/{secret}")).map(Value::take);
    }
    resource
}
