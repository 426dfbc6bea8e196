use reqwest::Method;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use super::{each, eventually, spec, text};

/// An HTTP client with a base URL and some standing headers.
#[derive(Clone)]
pub struct Api {
    pub url: String,
    client: reqwest::Client,
    headers: HeaderMap,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// A body that is not JSON is held as a string.
    pub body: Value,
}

impl Api {
    pub fn new(url: String) -> Self {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { url, client, headers: HeaderMap::new() }
    }

    pub fn with(&self, header: &'static str, value: &str) -> Self {
        let mut api = self.clone();
        api.headers.insert(header, value.as_bytes().try_into().unwrap());
        api
    }

    pub fn with_key(&self, key: &str) -> Self {
        self.with("authorization", &format!("Bearer {key}"))
    }

    pub async fn send(&self, method: Method, path: &str, body: impl Into<Vec<u8>>) -> Reply {
        self.try_send(method, path, body).await.unwrap()
    }

    pub async fn try_send(
        &self,
        method: Method,
        path: &str,
        body: impl Into<Vec<u8>>,
    ) -> reqwest::Result<Reply> {
        let request = self.client.request(method, format!("{}{path}", self.url));
        let response = request.headers(self.headers.clone()).body(body.into()).send().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await?;
        Ok(Reply { status, headers, body: serde_json::from_str(&text).unwrap_or(text.into()) })
    }

    pub async fn get(&self, path: &str) -> Reply {
        self.send(Method::GET, path, "").await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        self.send(Method::DELETE, path, "").await
    }

    /// A POST with no body.
    pub async fn act(&self, path: &str) -> Reply {
        self.send(Method::POST, path, "").await
    }

    pub async fn post(&self, path: &str, body: &Value) -> Reply {
        self.send(Method::POST, path, body.to_string()).await
    }

    pub async fn put(&self, path: &str, body: &Value) -> Reply {
        self.send(Method::PUT, path, body.to_string()).await
    }

    pub async fn patch(&self, path: &str, body: &Value) -> Reply {
        self.send(Method::PATCH, path, body.to_string()).await
    }

    /// Returns the job's URL.
    pub async fn begin_create(&self, spec: &Value) -> String {
        self.post("/clusters", spec).await.job()
    }

    pub async fn create(&self, name: &str) {
        self.create_from(&spec(name)).await;
    }

    pub async fn create_from(&self, spec: &Value) {
        self.succeeds(&self.begin_create(spec).await).await;
    }

    /// Returns the finished job.
    pub async fn destroy(&self, name: &str) -> Value {
        self.succeeds(&self.delete(&format!("/clusters/{name}")).await.job()).await
    }

    /// Patches `aks`, with every confirmation. Returns the job's URL.
    pub async fn begin_change(&self, name: &str, aks: Value) -> String {
        let path = format!("/clusters/{name}?confirmRemove=true&allowReplace=true");
        self.patch(&path, &json!({"aks": aks})).await.job()
    }

    /// Returns the finished job.
    pub async fn change(&self, name: &str, aks: Value) -> Value {
        self.succeeds(&self.begin_change(name, aks).await).await
    }

    pub async fn plan(&self, name: &str, aks: Value) -> Value {
        self.patch(&format!("/clusters/{name}?dryRun=true"), &json!({"aks": aks})).await.expect(200)
    }

    /// Posts an action such as `stop`, and returns the finished job.
    pub async fn run(&self, name: &str, action: &str) -> Value {
        self.succeeds(&self.act(&format!("/clusters/{name}/{action}")).await.job()).await
    }

    /// After a fresh look at Azure.
    pub async fn drift(&self, name: &str) -> Value {
        self.run(name, "refresh").await;
        self.cluster(name).await["status"]["drift"].take()
    }

    pub async fn assert_settled(&self, name: &str) {
        let plan = self.act(&format!("/clusters/{name}/reconcile?dryRun=true")).await.expect(200);
        assert_eq!((&plan["steps"], self.drift(name).await), (&json!([]), json!([])), "{name}");
    }

    pub async fn cluster(&self, name: &str) -> Value {
        self.get(&format!("/clusters/{name}")).await.expect(200)
    }

    pub async fn phase(&self, name: &str) -> Value {
        self.cluster(name).await["status"]["phase"].take()
    }

    pub async fn names(&self, path: &str) -> Value {
        each(&self.get(path).await.expect(200)["items"], "name")
    }

    pub async fn ends_as(&self, job: &str, status: &str) -> Value {
        let finished = async || {
            Some(self.get(&format!("{job}?wait=10")).await.expect(200))
                .filter(|job| job["done"] == true)
        };
        let job = eventually("the job to end", finished).await;
        assert_eq!(job["status"], status, "{job:#}");
        job
    }

    pub async fn succeeds(&self, job: &str) -> Value {
        self.ends_as(job, "succeeded").await
    }

    /// Returns the job's error.
    pub async fn fails_with(&self, job: &str, code: &str) -> Value {
        let error = self.ends_as(job, "failed").await["error"].take();
        assert_eq!(error["code"], code, "{error:#}");
        error
    }

    pub async fn retry(&self, job: &str) -> String {
        self.act(&format!("{job}/retry")).await.job()
    }

    pub async fn cancel(&self, job: &str) {
        self.act(&format!("{job}/cancel")).await.expect(202);
    }

    pub async fn waits_for(&self, job: &str, words: &str) -> Value {
        eventually(&format!("the job to wait for '{words}'"), async || {
            let job = self.get(job).await.expect(200);
            assert_eq!(job["done"], false, "it never waited for '{words}': {job:#}");
            job["waitingFor"].as_str()?.contains(words).then_some(job)
        })
        .await
    }
}

impl Reply {
    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{:#}", self.body);
        self.body
    }

    #[track_caller]
    pub fn job(self) -> String {
        text(&self.expect(202)["url"]).into()
    }

    #[track_caller]
    pub fn problem(self, status: u16, code: &str) -> Value {
        assert_eq!(
            (self.status, self.body["code"].as_str()),
            (status, Some(code)),
            "{:#}",
            self.body
        );
        assert_eq!(self.header("content-type"), "application/problem+json");
        self.body
    }

    /// The pointers of a 422, sorted.
    #[track_caller]
    pub fn faults(self) -> Vec<String> {
        let problem = self.problem(422, "InvalidContent");
        let mut pointers: Vec<String> =
            serde_json::from_value(each(&problem["errors"], "pointer")).unwrap();
        pointers.sort();
        pointers
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> String {
        self.headers
            .get(name)
            .unwrap_or_else(|| panic!("no {name} in {self:?}"))
            .to_str()
            .unwrap()
            .into()
    }
}
