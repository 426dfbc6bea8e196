//! The `Microsoft.ContainerService` provider.

mod clusters;
mod credentials;
mod defaults;
mod rules;
mod versions;

use super::routes::not_simulated;
use super::wire::{Answer, Outcome, Request};
use super::world::World;

const CLUSTER_KIND: &str = "Microsoft.ContainerService/ManagedClusters";

fn invalid(message: impl Into<String>) -> Answer {
    Answer::aks_error(400, "InvalidParameter", message)
}

impl World {
    pub fn route_aks_in_subscription(&mut self, request: &Request, rest: &[&str]) -> Outcome {
        match (request.method.as_str(), rest) {
            ("GET", ["managedclusters"]) => self.list_clusters(request, &request.ancestor(2)),
            ("GET", ["locations", _, "operations", id]) => self.operation_status(id),
            ("GET", ["locations", _, "operationresults", id]) => {
                self.operation_result(request, id, 204)
            }
            ("GET", ["locations", region, "kubernetesversions"]) => self.list_versions(region),
            _ => Err(not_simulated(request)),
        }
    }

    pub fn route_aks_in_group(&mut self, request: &Request, rest: &[&str]) -> Outcome {
        match (request.method.as_str(), rest) {
            ("GET", []) => self.list_clusters(request, &request.ancestor(4)),
            ("GET", [_]) => self.get_cluster(request),
            ("PUT", [_]) => self.put_cluster(request),
            ("DELETE", [_]) => self.delete_cluster(request),
            ("POST", [_, "abort"]) => self.abort(request),
            ("POST", [_, "listclusterusercredential"]) => self.credentials(request, "clusterUser"),
            ("POST", [_, "listclusteradmincredential"]) => {
                self.credentials(request, "clusterAdmin")
            }
            _ => Err(not_simulated(request)),
        }
    }
}
