use fleetyard::azure::VmSize;

#[test]
fn vm_sizes_get_azures_own_spelling() {
    for size in [
        "Standard_D4s_v5",
        "Standard_DS2_v2",
        "Standard_M128ms",
        "Standard_E4-2ds_v5",
        "Standard_DC4as_cc_v5",
        "Standard_NC24ads_A100_v4",
        "Standard_NG8ads_V620_v1",
    ] {
        assert_eq!(size.to_lowercase().parse::<VmSize>().unwrap().as_str(), size);
        assert_eq!(size.to_uppercase().parse::<VmSize>().unwrap().as_str(), size);
    }
}
