use fleetyard::simulator::Simulator;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::{Api, cluster_path, each, eventually, group_path, items, merged, text};

pub const SPEED: f64 = 200.0;

/// A simulator in this process, seen through its HTTP routes.
pub struct Azure {
    pub api: Api,
    _faults: Option<FaultsMustFire>,
}

/// Fails the test if a scripted fault met no request, since the test then shows less than it claims.
struct FaultsMustFire(Simulator);

impl Drop for FaultsMustFire {
    fn drop(&mut self) {
        let unfired = self.0.unfired_faults();
        assert!(unfired.is_empty() || std::thread::panicking(), "never fired: {unfired:?}");
    }
}

impl Azure {
    /// A simulator that somebody else runs.
    pub fn at(api: Api) -> Self {
        Self { api, _faults: None }
    }

    pub async fn start(speed: f64) -> Self {
        Self::serve(TcpListener::bind("127.0.0.1:0").await.unwrap(), speed, None).await
    }

    pub async fn serve(listener: TcpListener, speed: f64, state: Option<&std::path::Path>) -> Self {
        let api =
            Api::new(format!("http://{}", listener.local_addr().unwrap())).with_key("simulator");
        let simulator = Simulator::open(speed, state).unwrap();
        tokio::spawn(simulator.clone().serve(listener));
        let azure = Self { api, _faults: Some(FaultsMustFire(simulator)) };
        azure.configure(json!({"seed": 1})).await;
        azure
    }

    pub async fn configure(&self, settings: Value) {
        self.api.patch("/_simulator/settings", &settings).await.expect(200);
    }

    /// Leaves Fleetyard with the shipped role, less these actions.
    pub async fn withhold(&self, actions: &[&str]) {
        let role: Value =
            serde_json::from_str(include_str!("../../../deploy/azure-role.json")).unwrap();
        let kept: Vec<_> =
            items(&role["Actions"]).iter().filter(|own| !actions.contains(&text(own))).collect();
        assert_eq!(kept.len() + actions.len(), items(&role["Actions"]).len(), "{actions:?}");
        self.configure(json!({"permissions": [{"actions": kept}]})).await;
    }

    /// Returns the lock's id.
    pub async fn lock(&self, scope: &str, name: &str, level: &str) -> String {
        let id = format!("{scope}/providers/Microsoft.Authorization/locks/{name}");
        self.put(&id, json!({"properties": {"level": level}})).await;
        id
    }

    /// Deletes a resource as another party would, and waits until it is gone.
    pub async fn remove(&self, id: &str) {
        let reply = self.api.delete(&format!("{id}?api-version=2026-05-01")).await;
        assert!(reply.status < 300, "{reply:?}");
        self.is_idle().await;
    }

    /// Scripts `effect` for the next request that matches.
    pub async fn on(&self, method: &str, path: &str, effect: Value) {
        self.api
            .post("/_simulator/faults", &merged(effect, &json!({"method": method, "path": path})))
            .await
            .expect(204);
    }

    pub async fn on_cluster_put(&self, effect: Value) {
        self.on("PUT", "/managedClusters/", effect).await;
    }

    pub async fn hold_next_create(&self) {
        self.on_cluster_put(json!({"hold": true})).await;
    }

    pub async fn release(&self) {
        self.api.act("/_simulator/release").await.expect(204);
    }

    pub async fn clear_faults(&self) {
        assert_eq!(self.stats().await["unfiredFaults"], json!([]), "these never fired");
        self.api.delete("/_simulator/faults").await.expect(204);
    }

    /// Changes or plants a resource behind everyone's back.
    pub async fn tamper(&self, id: &str, patch: Value) {
        self.api
            .patch("/_simulator/resources", &merged(patch, &json!({"id": id})))
            .await
            .expect(200);
    }

    pub async fn resource_names(&self) -> Value {
        each(&self.api.get("/_simulator/resources").await.expect(200), "name")
    }

    pub async fn resource(&self, id: &str) -> Value {
        let resources = self.api.get("/_simulator/resources").await.expect(200);
        let found = items(&resources)
            .iter()
            .find(|resource| text(&resource["id"]).eq_ignore_ascii_case(id));
        found.unwrap_or_else(|| panic!("Azure has no {id}")).clone()
    }

    /// Of a cluster in the group of the same name.
    pub async fn cluster(&self, name: &str) -> Value {
        self.resource(&cluster_path(name, name)).await
    }

    pub async fn pools(&self, cluster: &str) -> Value {
        let cluster = self.cluster(cluster).await;
        let profiles = items(&cluster["properties"]["agentPoolProfiles"]).iter();
        profiles.map(|profile| (text(&profile["name"]), profile.clone())).collect()
    }

    pub async fn tamper_with_pool(&self, cluster: &str, pool: &str, patch: Value) {
        let mut pools = self.pools(cluster).await;
        pools[pool] = merged(pools[pool].take(), &patch);
        let profiles: Vec<_> = pools.as_object().unwrap().values().collect();
        let patch = json!({"properties": {"agentPoolProfiles": profiles}});
        self.tamper(&cluster_path(cluster, cluster), patch).await;
    }

    /// As another party would.
    pub async fn put(&self, id: &str, body: Value) -> Value {
        let reply = self.api.put(&format!("{id}?api-version=2026-05-01"), &body).await;
        assert!(reply.status < 300, "{reply:?}");
        reply.body
    }

    /// The writes that arrive while `work` runs.
    pub async fn writes_during<T>(&self, work: impl Future<Output = T>) -> Vec<Value> {
        let earlier = self.stats().await["lastNumber"].take();
        work.await;
        let since =
            self.api.get(&format!("/_simulator/requests?after={earlier}")).await.expect(200);
        let is_write = |request: &&Value| {
            request["method"] != "GET" && !text(&request["path"]).ends_with("/token")
        };
        items(&since).iter().filter(is_write).cloned().collect()
    }

    pub async fn requests(&self, method: &str, path: &str) -> Vec<Value> {
        let query = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs([("method", method), ("path", path)])
            .finish();
        items(&self.api.get(&format!("/_simulator/requests?{query}")).await.expect(200)).to_vec()
    }

    pub async fn cluster_puts(&self) -> Vec<Value> {
        self.requests("PUT", "/managedClusters/").await
    }

    pub async fn has_received(&self, count: usize, method: &str, path: &str) {
        let what = format!("{count} of {method} {path}");
        eventually(&what, async || {
            (self.requests(method, path).await.len() >= count).then_some(())
        })
        .await;
    }

    pub async fn operations(&self) -> Value {
        self.api.get("/_simulator/operations").await.expect(200)
    }

    pub async fn stats(&self) -> Value {
        self.api.get("/_simulator/stats").await.expect(200)
    }

    pub async fn is_idle(&self) {
        let idle = async || {
            items(&self.operations().await)
                .iter()
                .all(|operation| !operation["finishedAt"].is_null())
                .then_some(())
        };
        eventually("Azure's operations to end", idle).await;
    }

    pub async fn create_group(&self, name: &str) {
        let body = json!({"location": "westeurope", "tags": {"owner": "someone else"}});
        self.api
            .put(&format!("{}?api-version=2021-04-01", group_path(name)), &body)
            .await
            .expect(201);
    }

    /// As another party would, in an existing group.
    pub async fn put_cluster(&self, group: &str, name: &str, patch: Value) -> super::Reply {
        let body = json!({
            "location": "westeurope",
            "identity": {"type": "SystemAssigned"},
            "properties": {
                "dnsPrefix": "theirs",
                "agentPoolProfiles": [{"name": "main", "mode": "System", "count": 2, "vmSize": "Standard_D4s_v5"}],
            },
        });
        self.api
            .put(
                &format!("{}?api-version=2026-05-01", cluster_path(group, name)),
                &merged(body, &patch),
            )
            .await
    }
}

impl Azure {
    /// The stand-in for the API server of a cluster in the group of the same name.
    pub async fn api_server(&self, cluster: &str) -> Api {
        let uid = self.cluster(cluster).await["properties"]["resourceUID"].take();
        Api::new(format!("{}/_simulator/kubernetes/{}", self.api.url, text(&uid)))
            .with_key("simulator")
    }

    /// Makes a cluster that is not Fleetyard's, and returns its API server.
    pub async fn run_elsewhere(&self, name: &str) -> Api {
        self.create_group(name).await;
        self.put_cluster(name, name, json!({})).await.expect(201);
        self.api_server(name).await
    }

    /// Returns the id of a cluster that is connected to Arc.
    pub async fn connect_to_arc(&self, name: &str) -> String {
        self.create_group(name).await;
        let id =
            format!("{}/providers/Microsoft.Kubernetes/connectedClusters/{name}", group_path(name));
        self.put(&id, json!({"location": "westeurope"})).await;
        id
    }
}

pub fn kubeconfig(server: &str, token: &str) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "c", "cluster": {"server": server}}],
        "users": [{"name": "u", "user": {"token": token}}],
        "contexts": [{"name": "x", "context": {"cluster": "c", "user": "u"}}],
        "current-context": "x",
    })
}

pub fn registration(name: &str, kubeconfig: impl ToString) -> Value {
    json!({"name": name, "external": {"kubeconfig": kubeconfig.to_string()}})
}
