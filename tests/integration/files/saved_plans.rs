//! `plan --out FILE` and `apply FILE`.

use fleetyard::client::SECRET_FIELDS;

use super::*;
use crate::calendar::waiting::window_in;
use crate::contract::DOCUMENT;

#[tokio::test]
async fn a_saved_plan_is_applied_exactly_or_refused() {
    let (yard, api) = start().await;
    let git = Checkout::new(&yard, &api);
    let planner = new_key(&api, "planner").await;
    let save = async |arguments: &str| {
        git.run_with(&planner, &format!("plan -f fleet --out plan.json{arguments}"))
            .await
            .exits(0, &[])
    };
    let tagged = |cost: &str| {
        file(json!({"labels": {"source": "git"}, "aks": {"tags": {"cost": cost, "owner": "us"}}}))
    };
    git.write("fleet/demo.yaml", tagged("1"));
    git.write("fleet/old.yaml", spec_with("old", json!({"labels": {"source": "git"}})));
    save("").await;
    git.run_with(&planner, "apply plan.json").await.exits(1, &["Forbidden"]);
    git.write("fleet/demo.yaml", tagged("edited afterwards"));
    git.run("apply plan.json").await.exits(0, &["demo: succeeded"]);
    assert_eq!(yard.azure.cluster("demo").await["tags"]["cost"], "1");
    git.run("apply plan.json")
        .await
        .exits(1, &["out of date", "cluster demo: it has been changed"]);

    // Drift that appears after the review is not undone unseen.
    git.write("fleet/demo.yaml", tagged("2"));
    git.remove("fleet/old.yaml");
    save(" --prune -l source=git").await;
    let apply = "apply plan.json --confirm-delete";
    yard.azure.tamper(&cluster_path("demo", "demo"), json!({"tags": {"owner": "them"}})).await;
    git.run(apply).await.exits(1, &["its plan now has: ", "aks.tags.owner: them -> us"]);
    save(" --prune -l source=git").await;
    api.succeeds(&api.patch("/clusters/old", &json!({"labels": {"source": "portal"}})).await.job())
        .await;
    git.run(apply).await.exits(1, &["cluster old no longer matches"]);

    // A document that is edited inside the plan no longer gives that plan.
    save("").await;
    let plan = git.read("plan.json");
    let mut edited: Value = plan.parse().unwrap();
    edited["documents"][0]["body"]["aks"]["tier"] = json!("standard");
    git.write("edited.json", edited);
    git.run("apply edited.json")
        .await
        .exits(1, &["its plan now has: ", "aks.tier: free -> standard"]);
    git.run("apply plan.json --server http://127.0.0.1:1").await.exits(1, &["was made for"]);
    git.run("apply plan.json --when window").await.exits(1, &["cannot be used with"]);
    git.run("apply -f plan.json").await.exits(1, &["is a saved plan"]);
    git.run("apply fleet/demo.yaml").await.exits(1, &["use -f"]);
    git.run("plan -f fleet --out fleet/demo.yaml").await.exits(1, &["is not a saved plan"]);
    assert_eq!(yard.azure.cluster("demo").await["tags"]["cost"], "1");
    git.write("windows.json", format!("\u{feff}{}", plan.replace('\n', "\r\n")));
    git.run("apply windows.json").await.exits(0, &["aks.tags.cost: 1 -> 2"]);

    git.write("fleet/demo.yaml", "name: demo");
    git.run("plan -f fleet --out plan.json").await.exits(1, &[]);
    assert!(!git.path("plan.json").exists(), "a failed plan leaves no older one to apply");

    // A new cluster's plan is the same each time, whatever its kind.
    for example in ["self-managed.json", "cluster.json"] {
        let path = in_repository(&format!("examples/{example}"));
        git.run(&format!("plan -f {} --out plan.json", path.display())).await.exits(0, &[]);
        git.run("apply plan.json --no-wait").await.exits(0, &["cluster.create"]);
    }
}

#[tokio::test]
async fn a_saved_plan_holds_no_secret_and_takes_it_from_the_file_again() {
    let (yard, api) = start().await;
    let git = Checkout::new(&yard, &api);
    let planner = new_key(&api, "planner").await;
    let with_key = |key: &str, user: &str| {
        file(
            json!({"gitops": {"app": config(json!({"git": {"httpsUser": user, "httpsKey": key}}))}}),
        )
    };
    let save = async |key: &str| {
        let comment =
            git.run_with(key, "plan -f fleet --out plan.json -o markdown").await.exits(0, &[]);
        assert_hides(&(comment + &git.read("plan.json")), "hunter");
        let mut plan: Value = git.read("plan.json").parse().unwrap();
        // Prices arrive in the background, so two plans may differ in them.
        plan["plans"]["cluster demo"]["plan"]["cost"].take();
        plan
    };
    git.write("fleet/demo.yaml", with_key("hunter-1", "ci"));
    save(&planner).await;
    git.write("fleet/demo.yaml", with_key("hunter-1", "someone-else"));
    git.run("apply plan.json").await.exits(1, &["fleet/demo.yaml has changed since"]);
    git.remove("fleet/demo.yaml");
    git.run("apply plan.json").await.exits(1, &["holds no secret", "-f"]);
    git.write("moved/demo.yaml", with_key("hunter-1", "ci"));
    git.run("apply plan.json -f moved").await.exits(0, &["demo: succeeded"]);
    git.run("plan -f moved --detailed-exitcode").await.exits(0, &["nothing to do"]);

    // A planner's plan is the same for a right guess and a wrong one, and either can be applied.
    git.write("fleet/demo.yaml", with_key("hunter-2", "ci"));
    let wrong_guess = save(&planner).await;
    git.write("fleet/demo.yaml", with_key("hunter-1", "ci"));
    assert_eq!(save(&planner).await, wrong_guess);
    git.run("apply plan.json").await.exits(0, &["nothing to do"]);

    // An admin's plan did compare the secret, and showed no change to it.
    save(&yard.admin_key).await;
    git.write("fleet/demo.yaml", with_key("hunter-2", "ci"));
    git.run("apply plan.json").await.exits(1, &["its plan now has", "httpsKey"]);
}

#[test]
fn the_command_line_knows_every_secret_field_of_the_api() {
    fn secret_fields<'a>(schema: &'a Value, found: &mut Vec<&'a str>) {
        for (name, field) in members(&schema["properties"]) {
            if field.to_string().contains("\"#/components/schemas/Secret\"")
                && field["properties"].is_null()
            {
                found.push(name);
            }
        }
        let items = schema.as_array().into_iter().flatten();
        members(schema)
            .map(|(_, inner)| inner)
            .chain(items)
            .for_each(|own| secret_fields(own, found));
    }
    let mut found = Vec::new();
    secret_fields(&DOCUMENT["components"]["schemas"], &mut found);
    found.sort_unstable();
    found.dedup();
    assert_eq!(found, SECRET_FIELDS);
}

#[tokio::test]
async fn a_saved_plan_does_not_withdraw_a_waiting_change_that_it_never_showed() {
    let (yard, api) = start().await;
    let git = Checkout::new(&yard, &api);
    let document = file(json!({"maintenance": window_in(8)}));
    git.write("fleet/demo.yaml", &document);
    git.run("apply -f fleet").await.exits(0, &[]);
    git.run("plan -f fleet --when window --out plan.json").await.exits(0, &[]);

    let changed = merged(document, &json!({"aks": {"tier": "standard"}}));
    api.put("/clusters/demo?when=window", &changed).await.job();
    git.run("apply plan.json").await.exits(1, &["its plan now has: ", "waits for the window"]);
    git.run("plan -f fleet --when window --detailed-exitcode").await.exits(2, &[]);
}
