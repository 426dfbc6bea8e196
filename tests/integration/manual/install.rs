use crate::harness::*;

/// `.ci/run` installs it from the output of `cargo package`.
#[tokio::test]
#[ignore = "conformance tier"]
async fn an_installed_binary_needs_nothing_of_the_checkout() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new(required_path("FLEETYARD_TEST_INSTALLED"));
    command.current_dir(folder.path()).args(["dev", "--listen", "127.0.0.1:0", "--speed", "200"]);
    let mut process = Process::spawn(&mut command);
    let api = Api::new(process.url_after("Fleetyard is at http://").await);
    api.create("a").await;
    for path in ["/", "/console/main.js", "/docs/", "/openapi.json"] {
        api.get(path).await.expect(200);
    }
    api.destroy("a").await;
    process.signal(nix::sys::signal::Signal::SIGINT);
    assert!(process.exited().await.success());
}
