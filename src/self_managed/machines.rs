//! Builds the ARM bodies of the control plane's machine and of the pools' scale sets.

use serde_json::{Value, json};

use super::network::named;
use super::spec::Machines;
use super::{Part, Subject};
use crate::nodes::PoolName;

impl Subject<'_> {
    pub(super) fn machine_body(self) -> Value {
        let machine = &self.spec.control_plane;
        let name = self.id(&Part::Machine).name().to_owned();
        let mut properties = self.profile(machine);
        json_patch::merge(
            &mut properties,
            &json!({
                "hardwareProfile": {"vmSize": machine.vm_size},
                "osProfile": {"computerName": name},
                "storageProfile": {"osDisk": {"name": name, "deleteOption": "Delete"}},
                "networkProfile": {"networkInterfaces": [self.link(&Part::Interface)]},
            }),
        );
        json!({
            "zones": zones(machine),
            "identity": {
                "type": "UserAssigned",
                "userAssignedIdentities": {self.id(&Part::Identity).to_string(): {}},
            },
            "properties": properties,
        })
    }

    /// Builds a pool's scale set. It has no managed identity, so that no pod can borrow one.
    pub(super) fn scale_set_body(self, name: &PoolName) -> Value {
        let pool = &self.spec.node_pools[name];
        let id = self.id(&Part::Pool(name.clone()));
        let address = json!({
            "primary": true,
            "subnet": {"id": self.subnet_id(&pool.machines.subnet)},
            "applicationSecurityGroups": [self.link(&Part::Members)],
        });
        let interface = json!({
            "primary": true,
            "networkSecurityGroup": self.link(&Part::NodeRules),
            "ipConfigurations": [named("primary", address)],
        });
        let mut profile = self.profile(&pool.machines);
        profile["osProfile"]["computerNamePrefix"] = id.name().into();
        profile["networkProfile"] =
            json!({"networkInterfaceConfigurations": [named("primary", interface)]});
        json!({
            "zones": zones(&pool.machines),
            "sku": {"name": pool.machines.vm_size, "capacity": pool.count},
            "properties": {
                "orchestrationMode": "Uniform",
                // With overprovisioning, the spare machines would join the cluster too.
                "overprovision": false,
                // With automatic upgrades, a new join token would reimage the running machines.
                "upgradePolicy": {"mode": "Manual"},
                "virtualMachineProfile": profile,
            },
        })
    }

    fn profile(self, machines: &Machines) -> Value {
        let linux = &self.spec.linux;
        let features = machines.vm_size.as_str().split('_').nth(1).unwrap_or_default();
        let path = format!("/home/{}/.ssh/authorized_keys", linux.admin_username);
        let keys: Value =
            linux.ssh_public_keys.iter().map(|key| json!({"path": path, "keyData": key})).collect();
        // In a size's name, `p` stands for an Arm processor and `s` for premium disks.
        let sku = if features.contains('p') { "server-arm64" } else { "server" };
        let disk = if features.contains('s') { "Premium_LRS" } else { "StandardSSD_LRS" };
        json!({
            "osProfile": {
                "adminUsername": linux.admin_username,
                "linuxConfiguration": {
                    "disablePasswordAuthentication": true,
                    "ssh": {"publicKeys": keys},
                },
            },
            "storageProfile": {
                "imageReference": {
                    "publisher": "Canonical",
                    "offer": "ubuntu-24_04-lts",
                    "sku": sku,
                    "version": "latest",
                },
                "osDisk": {
                    "createOption": "FromImage",
                    "caching": "ReadWrite",
                    "diskSizeGB": machines.os_disk_size_gb,
                    "managedDisk": {"storageAccountType": disk},
                },
            },
            "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}},
        })
    }
}

fn zones(machines: &Machines) -> Value {
    json!(Some(&machines.zones).filter(|zones| !zones.is_empty()))
}
