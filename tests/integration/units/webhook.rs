use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fleetyard::events::Webhook;
use fleetyard::input::FromInput;

#[test]
fn a_known_message_has_its_known_signature() {
    let secret = format!("whsec_{}", STANDARD.encode(Vec::from_iter(0..32)));
    let webhook = fleetyard::input::read(
        &serde_json::json!({"url": "https://example.com", "secrets": [secret]}),
        Webhook::from_input,
    )
    .unwrap();
    assert_eq!(
        webhook.signature("evt_1", 1_700_000_000, r#"{"type":"job.succeeded"}"#),
        "v1,H9aCFSWwGsPysmae//KS/BJrcp/SQZEeYGo6fMpbyDQ="
    );
}
