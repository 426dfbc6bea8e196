#[test]
fn derived_ids_are_agentbakers() {
    let ids = ["", "demo-dns", "fleet-prod-westeurope", "c147"]
        .map(fleetyard::bootstrap::names::derived_id);
    assert_eq!(ids, ["12857252", "98537448", "22763881", "05104437"]);
}
