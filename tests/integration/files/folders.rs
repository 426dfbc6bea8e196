//! `plan` and `apply` with a folder: its order, pruning, consent, and the comment for a pull request.

use super::*;

fn in_git(name: &str, patch: Value) -> Value {
    merged(spec_with(name, json!({"labels": {"source": "git"}})), &patch)
}

fn template(tag: &str) -> Value {
    json!({
        "name": "standard", "description": "For one team", "teams": ["*"], "settable": ["labels"],
        "parameters": {"nodes": {"type": "integer", "minimum": 1, "default": 3}},
        "cluster": {"aks": {
            "subscriptionId": SUBSCRIPTION, "resourceGroup": "rg-{{ name }}", "location": "westeurope",
            "tags": {"standard": tag}, "nodePools": {"system": {"count": "{{ parameters.nodes }}"}},
        }},
    })
}

#[tokio::test]
async fn templates_clusters_and_rollouts_apply_in_any_order_and_export_again() {
    let (yard, api) = start().await;
    let git = Checkout::new(&yard, &api);
    let planner = new_key(&api, "planner").await;
    let order = |name: &str| json!({"name": name, "labels": {"env": "dev"}, "template": {"name": "standard", "parameters": {"nodes": 2}}});
    git.write("fleet/a/shop.YML", format!("\u{feff}{}\r\n", order("shop")));
    git.write("fleet/z/standard.json", template("one"));
    git.write("fleet/.github/workflow.yaml", "on: push");
    git.write("fleet/README.md", "# Ours");
    let first = ["template standard: a new template", "+ Create AKS cluster shop", "2 to create"];
    git.run_with(&planner, "plan -f fleet --out fleet/plan.json").await.exits(0, &first);
    assert_eq!(api.names("/templates").await, json!([]));
    git.run("apply fleet/plan.json").await.exits(0, &["saved as version 1", "shop: succeeded"]);

    let jobs = api.get("/jobs").await.expect(200);
    git.run("apply -f fleet").await.exits(0, &["it stays at version 1", "2 unchanged"]);
    assert_eq!(api.get("/jobs").await.expect(200), jobs, "nothing changed, so nothing is sent");

    // One commit changes the template, orders a cluster from it, and moves the older cluster.
    git.write("fleet/z/standard.json", template("two"));
    git.write("fleet/a/web.yaml", order("web"));
    let change = json!({"template": {"name": "standard", "version": 2}});
    git.write("fleet/0.yaml", json!({"name": "to-2", "selector": "env=dev", "change": change}));
    let second = ["a new version", "aks.tags.standard: two", "it also matches web"];
    git.run_with(&planner, "plan -f fleet --out plan.json").await.exits(0, &second);
    git.run("apply plan.json --yes").await.exits(0, &["to-2: succeeded"]);
    for name in ["shop", "web"] {
        assert_eq!(api.cluster(name).await["aks"]["tags"]["standard"], "two");
    }
    git.run("plan -f fleet --detailed-exitcode")
        .await
        .exits(0, &["started already, and succeeded"]);
    git.run("get cluster shop").await.exits(0, &["template: standard, version 2, nodes=2"]);

    git.run("export --dir out").await.exits(0, &["2 written"]);
    assert_eq!(
        git.read("out/shop.yaml"),
        "name: shop\nteam: default\nlabels:\n  env: dev\n\
         template:\n  name: standard\n  parameters:\n    nodes: 2\n  version: 2\n"
    );
    git.run("plan -f out --detailed-exitcode").await.exits(0, &["2 unchanged"]);

    git.run("templates").await.exits(0, &["standard", "For one team"]);
    let first_version = ["parameter nodes: ", "aks.tags.standard: one"];
    git.run("templates get standard --version 1").await.exits(0, &first_version);
    git.run("templates delete standard --version 2").await.exits(1, &["pass --yes"]);
    git.run("templates delete standard --version 2 --yes").await.exits(1, &["shop"]);
    git.write("fleet/z/standard.json", template("three"));
    git.run("apply -f fleet/z").await.exits(0, &["saved as version 3"]);
    git.run("templates delete standard --version 3 --yes").await.exits(0, &["Deleted version 3"]);
    let versions = git.run("templates versions standard").await.exits(0, &[]);
    assert_eq!(versions.lines().count(), 3, "{versions}");
}

#[tokio::test]
async fn pruning_takes_only_what_it_may_and_each_harm_has_its_own_flag() {
    let (yard, api) = start().await;
    let git = Checkout::new(&yard, &api);
    let pools = json!({"nodePools": {"system": {}, "work": {}}});
    git.write(
        "fleet/kept.yaml",
        in_git("kept", json!({"aks": pools, "gitops": {"app": config(json!({}))}})),
    );
    git.write("fleet/gone.yaml", in_git("gone", json!({})));
    git.write(
        "fleet/others.yaml",
        json!([in_git("guarded", json!({"deletionProtection": true})), spec("unlabelled")]),
    );
    git.run("apply -f fleet").await.exits(0, &["4 to create"]);
    let outside =
        registration("outside", kubeconfig(&yard.azure.api_server("kept").await.url, "simulated"));
    api.create_from(&merged(outside, &json!({"labels": {"source": "git"}}))).await;
    git.remove("fleet/gone.yaml");
    git.remove("fleet/others.yaml");

    git.write("broken/kept.yaml", spec("kept"));
    git.write("broken/gone.yaml", "name: [gone");
    git.write("broken/emptied.yaml", "# name: guarded");
    git.write("clusterless/standard.yaml", template("one"));
    git.write("empty/notes.txt", "");
    for (arguments, causes) in [
        ("-f fleet --prune", &["--selector"][..]),
        ("-f fleet -l source=git", &["--prune"]),
        ("-f fleet --prune -l \t", &["blank"]),
        (
            "-f broken --prune -l source=git",
            &["gone.yaml is not valid YAML", "emptied.yaml holds no"],
        ),
        ("-f clusterless --prune -l source=git", &["the files hold no cluster"]),
        ("-f empty --prune -l source=git", &["holds no .yaml"]),
        ("-f fleet broken/kept.yaml", &["in fleet/kept.yaml and in broken/kept.yaml"]),
    ] {
        git.run(&format!("apply --confirm-delete {arguments}")).await.exits(1, causes);
    }

    let listed = [
        "cluster gone: has no file, and is deleted",
        "cluster guarded: has no file, and stays because it has deletionProtection",
        "cluster outside: has no file, and stays because it is external",
        "pass --confirm-delete",
    ];
    git.run("plan -f fleet --prune -l source=git --detailed-exitcode").await.exits(2, &listed);
    git.run("apply -f fleet --prune -l source=git --yes").await.exits(1, &listed);
    git.run("apply -f fleet --prune -l source=git --confirm-delete").await.exits(0, &[]);
    assert_eq!(api.names("/clusters").await, json!(["guarded", "kept", "outside", "unlabelled"]));

    // Agreeing to remove a pool agrees neither to an upgrade nor to losing a configuration.
    let smaller = json!({"nodePools": {"system": {}}});
    let upgraded = merged(smaller.clone(), &json!({"kubernetesVersion": "1.36"}));
    git.write("fleet/kept.yaml", in_git("kept", json!({"aks": upgraded})));
    git.run("plan -f fleet")
        .await
        .exits(0, &["pass --allow-disruption --confirm-prune --confirm-remove."]);
    git.run("apply -f fleet --yes").await.exits(1, &["pass --confirm-prune to"]);
    let both = "apply -f fleet --confirm-remove --confirm-prune";
    git.run(both).await.exits(1, &["pass --yes or --allow-disruption to"]);
    git.write("fleet/kept.yaml", in_git("kept", json!({"aks": smaller})));
    git.run(both).await.exits(0, &["kept: succeeded"]);
    assert!(yard.azure.pools("kept").await["work"].is_null());
}

#[tokio::test]
async fn a_plan_judges_its_documents_together_and_makes_a_safe_comment() {
    let yard =
        Yard::new().await.set("POLICY_TEAMS", "{'*': {}, small: {maxClusters: 1, maxNodes: 5}}");
    let api = yard.replica().await;
    let git = Checkout::new(&yard, &api);
    let in_small = |name| spec_with(name, json!({"team": "small"}));
    let twin = spec_with("b", json!({"aks": {"resourceGroup": "A", "clusterName": "a"}}));
    let own = crate::self_managed::request(json!({}));
    git.write("together.yaml", json!([spec("a"), twin, in_small("c"), in_small("d"), own]));
    let conflicts = [
        "the clusters a and b are both",
        "c, d together need 2, but only 1 of the limit 'maxClusters' of the team small is free",
        "c, d together need 6, but only 5 of the limit 'maxNodes' of the team small is free",
        "a, b, c, d, own together need",
        "'cores' of the subscription",
    ];
    yard.azure.configure(json!({"vcpuQuota": 30})).await;
    for command in ["plan -o markdown", "apply"] {
        git.run(&format!("{command} -f together.yaml")).await.exits(1, &conflicts);
    }
    assert_eq!(api.names("/clusters").await, json!([]));
    yard.azure.configure(json!({"vcpuQuota": 1000})).await;
    git.run("get teams").await.exits(0, &["small", "0/1"]);
    git.run("get team Small").await.exits(0, &["maxClusters: 1"]);

    let hostile = "``` </details> @everyone ![x](https://example.com/x.png) ````";
    git.write("fleet/a.yaml", spec_with("a", json!({"aks": {"tags": {"note": hostile}}})));
    let comment = git.run("plan -f fleet -o markdown").await.exits(0, &[]);
    let [before, code, after] = comment.split("\n`````").collect::<Vec<_>>()[..] else {
        panic!("the block needs a longer fence than its text has: {comment}");
    };
    assert!(before.contains("1 to create") && before.contains("cluster `a`"), "{comment}");
    assert!(code.contains(hostile) && code.contains("\n+ Create AKS cluster a"), "{comment}");
    assert!(code.contains("monthly list price: "), "{comment}");
    assert!(!format!("{before}{after}").contains("everyone"), "{comment}");

    let tags: serde_json::Map<_, _> =
        (0..45).map(|n| (format!("t{n}"), json!("é".repeat(250)))).collect();
    let large = ["b", "c", "d", "e"].map(|name| spec_with(name, json!({"aks": {"tags": tags}})));
    git.write("fleet/large.yaml", json!(large));
    git.write("fleet/z.yaml", spec_with("z", json!({"aks": {"locaton": "x"}})));
    let comment = git.run("plan -f fleet -o markdown").await.exits(1, &[]);
    assert!(comment.len() < 65_536);
    for words in
        ["cannot be applied", "did you mean 'location'", "cluster `e`", "more lines", "too long"]
    {
        assert!(comment.contains(words), "no '{words}' in {comment}");
    }
    let unread = git.run("plan -f nowhere -o markdown").await.exits(1, &[]);
    assert!(unread.contains("could not be made") && unread.contains("nowhere"), "{unread}");
    git.run("get clusters -o markdown").await.exits(1, &["only plan"]);
}
