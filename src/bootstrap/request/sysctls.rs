//! The kernel settings that a request may give.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Serialize;
use serde::de::MapAccess;

use super::decode::{Decode, UnknownFields, member, next_field};

const TW_REUSE: &str = "net.ipv4.tcp_tw_reuse";
const PORT_RANGE: &str = "net.ipv4.ip_local_port_range";
const KERNEL_NAMES: &str = "net.core.somaxconn net.core.netdev_max_backlog net.core.rmem_default \
    net.core.rmem_max net.core.wmem_default net.core.wmem_max net.core.optmem_max \
    net.ipv4.tcp_max_syn_backlog net.ipv4.tcp_max_tw_buckets net.ipv4.tcp_fin_timeout \
    net.ipv4.tcp_keepalive_time net.ipv4.tcp_keepalive_probes net.ipv4.tcp_keepalive_intvl \
    net.ipv4.tcp_tw_reuse net.ipv4.ip_local_port_range net.ipv4.neigh.default.gc_thresh1 \
    net.ipv4.neigh.default.gc_thresh2 net.ipv4.neigh.default.gc_thresh3 \
    net.netfilter.nf_conntrack_max net.netfilter.nf_conntrack_buckets \
    fs.inotify.max_user_watches fs.file-max fs.aio-max-nr fs.nr_open \
    kernel.threads-max vm.max_map_count vm.swappiness vm.vfs_cache_pressure";

/// The names that a request uses, which are `KERNEL_NAMES` in camel case and in the same order.
static REQUEST_NAMES: LazyLock<Vec<&'static str>> = LazyLock::new(|| {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let camel_case = |name: &str| {
        let mut words = name.split(['.', '_', '-']);
        words.next().map(String::from).into_iter().chain(words.map(capitalised)).collect::<String>()
    };
    KERNEL_NAMES.split(' ').map(|name| &*camel_case(name).leak()).collect()
});

#[derive(Serialize)]
#[serde(untagged)]
pub enum Sysctl {
    Number(i32),
    Switch(bool),
    Text(String),
}

/// The settings that a request gives, keyed by the kernel's names for them.
#[derive(Default)]
pub struct Sysctls(pub BTreeMap<&'static str, Sysctl>);

impl Sysctls {
    pub fn port_range(&self) -> Option<&str> {
        match self.0.get(PORT_RANGE)? {
            Sysctl::Text(range) => Some(range),
            _ => None,
        }
    }
}

impl Decode for Sysctls {
    const EXPECTS: &'static str = "an object";

    fn object<'de, A: MapAccess<'de>>(
        &mut self,
        mut members: A,
        unknown: UnknownFields,
    ) -> Result<bool, A::Error> {
        while let Some(name) = next_field(&mut members, &REQUEST_NAMES, unknown)? {
            let mut names = REQUEST_NAMES.iter().zip(KERNEL_NAMES.split(' '));
            let (_, kernel_name) = names
                .find(|(request_name, _)| **request_name == name)
                .expect("it is one of the names");
            let value =
                match kernel_name {
                    TW_REUSE => value_of::<Option<_>, _>(&mut members, name, None, unknown)?
                        .map(Sysctl::Switch),
                    PORT_RANGE => {
                        let earlier = self.port_range().unwrap_or_default().to_owned();
                        Some(value_of(&mut members, name, earlier, unknown)?)
                            .filter(|range| !range.is_empty())
                            .map(Sysctl::Text)
                    }
                    _ => value_of::<Option<_>, _>(&mut members, name, None, unknown)?
                        .map(Sysctl::Number),
                };
            self.0.remove(kernel_name);
            self.0.extend(value.map(|value| (kernel_name, value)));
        }
        Ok(true)
    }
}

/// Returns `earlier` with the next member's value merged into it.
fn value_of<'de, T: Decode, A: MapAccess<'de>>(
    members: &mut A,
    name: &str,
    mut earlier: T,
    unknown: UnknownFields,
) -> Result<T, A::Error> {
    member(members, name, &mut earlier, unknown).map(|()| earlier)
}
