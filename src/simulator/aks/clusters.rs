//! A cluster's life: one operation at a time, from create to delete.

use serde_json::{Value, json};

use super::{CLUSTER_KIND, defaults};
use crate::simulator::durations::{self, Spread};
use crate::simulator::groups::new_group;
use crate::simulator::operations::{Operation, Work};
use crate::simulator::wire::{Answer, Outcome, Request, ancestor, text};
use crate::simulator::world::World;

impl World {
    /// The cluster that the request's path lies in.
    pub(super) fn cluster(&self, request: &Request) -> Outcome<&Value> {
        let key = request.ancestor(8);
        self.store.get(&key).filter(|_| self.shows(&key)).ok_or_else(|| {
            let (name, group) = (request.segment(7), request.segment(3));
            let message = format!(
                "The Resource '{CLUSTER_KIND}/{name}' under resource group '{group}' was not found."
            );
            Answer::arm_error(404, "ResourceNotFound", message)
        })
    }

    fn shown(&self, cluster: &Value) -> Value {
        let mut cluster = cluster.clone();
        if !self.settings.etags {
            json_patch::merge(&mut cluster, &json!({"eTag": null}));
        }
        cluster
    }

    pub(super) fn get_cluster(&self, request: &Request) -> Outcome {
        Answer::ok(self.shown(self.cluster(request)?))
    }

    pub(super) fn list_clusters(&self, request: &Request, scope: &str) -> Outcome {
        self.page(request, scope, |resource| {
            let listed = self.settings.lists_new_clusters
                || resource["properties"]["provisioningState"] != "Creating";
            (resource["type"] == CLUSTER_KIND && listed).then(|| self.shown(resource))
        })
    }

    pub(super) fn put_cluster(&mut self, request: &Request) -> Outcome {
        let old = self.store.get(&request.key).cloned();
        self.check_preconditions(request, old.as_ref())?;
        self.refuse_if_busy(&request.key)?;
        let cluster = defaults::complete(request, old.as_ref(), &self.settings)?;
        self.check_cluster(request, &cluster, old.as_ref())?;

        if old.is_none() {
            let name = text(&cluster["properties"]["nodeResourceGroup"]);
            let mut group =
                new_group(&request.segment(1).to_lowercase(), name, text(&cluster["location"]));
            group["managedBy"] = cluster["id"].clone();
            self.store.put(&text(&group["id"]).to_lowercase(), group);
        }
        let (status, state, takes) = match &old {
            None => (201, "Creating", &durations::CREATE_CLUSTER),
            Some(_) => (200, "Updating", &durations::UPDATE_CLUSTER),
        };
        let mut answer = self.begin(request, cluster, state, Work::WriteCluster, takes);
        answer.headers.retain(|(name, _)| name != "location");
        let body =
            self.store.get(&request.key).map(|cluster| self.shown(cluster)).unwrap_or_default();
        Ok(Answer { status, body, ..answer })
    }

    pub(super) fn delete_cluster(&mut self, request: &Request) -> Outcome {
        let Some(cluster) = self.store.get(&request.key).cloned() else {
            return Ok(Answer::new(204, Value::Null));
        };
        self.check_preconditions(request, Some(&cluster))?;
        self.refuse_if_busy(&request.key)?;
        Ok(self.begin(
            request,
            cluster,
            "Deleting",
            Work::DeleteCluster,
            &durations::DELETE_CLUSTER,
        ))
    }

    pub(super) fn abort(&mut self, request: &Request) -> Outcome {
        let cluster = self.cluster(request)?.clone();
        let running = self
            .running_on(&request.ancestor(8))
            .filter(|operation| operation.work == Work::WriteCluster);
        let Some(running) = running.cloned() else {
            return Err(Answer::aks_error(
                409,
                "OperationNotAllowed",
                "There is no operation that can be aborted.",
            ));
        };
        let error = json!({"code": "Canceled", "message": "The operation was aborted."});
        self.store.record(Operation {
            finished_at: Some(self.now),
            canceled: true,
            error: Some(error),
            ..running
        });
        Ok(self.begin(request, cluster, "Canceling", Work::Abort, &durations::ABORT))
    }

    /// Stores the cluster in a passing state, and answers 202 with the links to a new operation.
    fn begin(
        &mut self,
        request: &Request,
        cluster: Value,
        state: &str,
        work: Work,
        takes: &Spread,
    ) -> Answer {
        let id = self.start_operation(request, &cluster, work, takes);
        let region = text(&cluster["location"]);
        let base = format!(
            "{}{}/providers/Microsoft.ContainerService/locations/{region}",
            request.origin(),
            request.ancestor(2)
        );
        self.store_in_state(cluster, state);
        let query = "api-version=2025-03-01&s=simulated-signature";
        Answer::new(202, Value::Null)
            .with("azure-asyncoperation", format!("{base}/operations/{id}?{query}"))
            .with("location", format!("{base}/operationresults/{id}?{query}"))
    }

    fn store_in_state(&mut self, mut cluster: Value, state: &str) {
        cluster["eTag"] = json!(uuid::Uuid::new_v4());
        cluster["properties"]["provisioningState"] = state.into();
        for pool in cluster["properties"]["agentPoolProfiles"].as_array_mut().into_iter().flatten()
        {
            pool["provisioningState"] = state.into();
        }
        self.store.put(&text(&cluster["id"]).to_lowercase(), cluster);
    }

    pub fn finish_cluster_operation(&mut self, operation: &Operation) {
        let Some(mut cluster) = self.store.get(&operation.key()).cloned() else { return };
        let state = match (operation.work, &operation.error) {
            (Work::Abort, _) => "Canceled",
            (_, Some(error)) => {
                cluster["properties"]["status"] = json!({"provisioningError": error});
                "Failed"
            }
            (Work::DeleteCluster, None) => return self.remove_with_node_group(&operation.key()),
            _ => "Succeeded",
        };
        self.store_in_state(cluster, state);
    }

    pub fn remove_with_node_group(&mut self, key: &str) {
        let node_group = self
            .store
            .get(key)
            .and_then(|resource| resource["properties"]["nodeResourceGroup"].as_str());
        if let Some(name) = node_group.map(str::to_lowercase) {
            self.store.remove(&format!("{}/resourcegroups/{name}", ancestor(key, 2)));
        }
        self.store.remove(key);
    }

    fn refuse_if_busy(&self, key: &str) -> Outcome<()> {
        let Some(operation) = self.running_on(key) else { return Ok(()) };
        let message = format!(
            "Operation is not allowed because there's an in progress operation (operation ID: {}) on the managed cluster.",
            operation.id
        );
        Err(Answer::aks_error(409, "OperationNotAllowed", message))
    }

    /// With ETags off, the headers are ignored altogether: the harsher case for a client.
    fn check_preconditions(&self, request: &Request, current: Option<&Value>) -> Outcome<()> {
        let etag = current.map(|resource| text(&resource["eTag"]));
        let holds = match (request.header("if-match"), request.header("if-none-match")) {
            _ if !self.settings.etags => true,
            (None, None) => true,
            (None, Some("*")) => etag.is_none(),
            (Some(wanted), None) => {
                etag.is_some_and(|etag| wanted == "*" || wanted.trim_matches('"') == etag)
            }
            _ => {
                return Err(Answer::aks_error(
                    400,
                    "BadRequest",
                    "Send If-Match, or If-None-Match: *.",
                ));
            }
        };
        if holds {
            Ok(())
        } else {
            Err(Answer::aks_error(412, "PreconditionFailed", "The ETag does not match."))
        }
    }
}
