use super::*;

#[tokio::test]
async fn the_trail_shows_who_did_what_for_whom_within_the_readers_teams() {
    let (_yard, api) = Yard::start().await;
    let portal =
        api.as_a("operator", &["red", "blue"]).await.with("x-requested-by", "zoë@example.com");
    for team in ["red", "blue"] {
        portal.with("x-act-as-team", team).create(team).await;
    }
    api.with("x-request-id", "the-request").act("/clusters/red/kubeconfig").await.expect(200);
    let read = async |api: &Api, query: &str| {
        api.get(&format!("/audit?{query}")).await.expect(200)["items"].take()
    };

    let all = read(&api, "").await;
    assert_eq!(
        each(&all, "action"),
        json!([
            "cluster.kubeconfig",
            "cluster.create",
            "cluster.create",
            "apiKey.create",
            "apiKey.create"
        ])
    );
    assert_eq!(
        json!([all[0]["caller"], all[0]["requestId"], all[0]["cluster"]]),
        json!(["admin", "the-request", "red"])
    );
    assert_eq!(
        json!([all[1]["caller"], all[1]["requestedBy"], all[1]["detail"]["spec"]["name"]]),
        json!(["red+blue operator", "zoë@example.com", "blue"])
    );
    let between = format!(
        "since={}&until={}",
        text(&all[1]["at"]),
        text(&all[0]["at"]).replace('Z', "+00:00")
    );
    for (query, clusters) in [
        ("cluster=RED", json!(["red", "red"])),
        ("team=blue", json!(["blue"])),
        ("caller=zoë@example.com", json!(["blue", "red"])),
        ("action=cluster.kubeconfig", json!(["red"])),
        (&between, json!(["blue"])),
    ] {
        assert_eq!(each(&read(&api, query).await, "cluster"), clusters, "{query}");
    }
    let first = api.get("/audit?limit=2").await.expect(200);
    assert_eq!(
        read(&api, &format!("cursor={}", text(&first["nextCursor"]))).await,
        json!(items(&all)[2..])
    );

    let blue = api.as_a("viewer", &["blue"]).await;
    assert_eq!(read(&blue, "").await, json!([all[1]]));
    blue.get("/audit?team=red").await.problem(403, "Forbidden");
    assert_eq!(read(&api.as_a("viewer", &["*"]).await, "").await, json!(items(&all)[..3]));
}
