use serde_json::json;

use fleetyard::azure::permissions::Permissions;

#[test]
fn only_a_role_that_reads_everything_without_exception_allows_every_read() {
    for (actions, excluded, expected) in [
        ("*/read", "", true),
        ("*/READ", "Microsoft.Authorization/*/Write", true),
        ("*", "Microsoft.Authorization/elevateAccess/Action", true),
        ("*", "Microsoft.Storage/*", false),
        ("*", "Microsoft.Storage/stor*", false),
        ("*/read", "Microsoft.KeyVault/vaults/Read", false),
        ("Microsoft.*", "", false),
        ("Microsoft.Compute/*/read", "", false),
    ] {
        let role = json!({"actions": [actions], "notActions": [excluded]});
        assert_eq!(Permissions(vec![role]).allow_every_read(), expected, "{actions} {excluded}");
    }
}
