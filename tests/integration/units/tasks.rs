use fleetyard::clusters::Task;
use serde_json::json;

/// A task that is missing from the list would leave its cluster's phase unchanged.
#[test]
fn the_list_of_tasks_has_every_variant() {
    let error = serde_json::from_value::<Task>(json!("unknown")).unwrap_err().to_string();
    let variants = error.split_once("expected one of ").unwrap().1.split(", ");
    let listed = json!(Task::ALL).to_string();
    for variant in variants {
        assert!(listed.contains(&variant.replace('`', "\"")), "Task::ALL lacks {variant}");
    }
}
