use fleetyard::simulator::durations::CREATE_CLUSTER;

#[test]
fn creates_have_the_recorded_median_and_90th_percentile() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut draws: Vec<f64> = (0..20_000).map(|_| CREATE_CLUSTER.draw(&mut random)).collect();
    draws.sort_by(f64::total_cmp);
    assert_eq!(draws[0], 166.0);
    assert!((draws[10_000] - 307.0).abs() < 5.0, "median {}", draws[10_000]);
    assert!((draws[18_000] - 470.0).abs() < 8.0, "90th percentile {}", draws[18_000]);
}
