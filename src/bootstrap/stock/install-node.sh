#!/bin/bash
# Installs containerd and Kubernetes' programs on Ubuntu or Debian, and starts the kubelet.
#
# Settings are NAME=VALUE lines in /etc/fleetyard, which are read as data and never evaluated:
#   KUBERNETES_VERSION                 such as 1.34.1
#   PROGRAMS                           separated by spaces; kubelet by default
#   ARCHIVE_URL                        a kubernetes-node tarball to take them from
#   CONTAINERD_VERSION, RUNC_VERSION   the distribution's own by default
#   SERVING_CERTIFICATE, SERVING_KEY   paths at which to make a self-signed pair
#   SSH                                "off" stops the SSH server
#   http_proxy and the like
set -euo pipefail

for file in /etc/fleetyard/*.env; do
  while IFS= read -r line; do export "${line?}"; done <"$file"
done

retry() {
  for _ in {1..9}; do
    "$@" && return
    sleep 10
  done
  "$@"
}

download() { retry curl --fail --silent --show-error --location --connect-timeout 20 --output "$1" --url "$2"; }

install_packages() {
  export DEBIAN_FRONTEND=noninteractive
  retry apt-get update -qq
  retry apt-get install -qq -y --no-install-recommends -o Dpkg::Options::=--force-confold \
    "containerd${CONTAINERD_VERSION:+=$CONTAINERD_VERSION*}" "runc${RUNC_VERSION:+=$RUNC_VERSION*}" \
    apparmor conntrack containernetworking-plugins curl iptables
  apt-mark hold containerd runc
  mkdir -p /opt/cni/bin
  cp /usr/lib/cni/* /opt/cni/bin/
}

install_programs() {
  local programs program release
  read -ra programs <<<"${PROGRAMS:-kubelet}"
  release=https://dl.k8s.io/release/v${KUBERNETES_VERSION:?}/bin/linux/$(dpkg --print-architecture)
  if [[ ${ARCHIVE_URL:-} ]]; then
    download node.tar.gz "$ARCHIVE_URL"
    tar --extract --file node.tar.gz --strip-components 3 kubernetes/node/bin
  fi
  for program in "${programs[@]}"; do
    if [[ ! ${ARCHIVE_URL:-} ]]; then
      download "$program" "$release/$program"
      download digest "$release/$program.sha256"
      sha256sum --check <<<"$(<digest)  $program"
    fi
    install -m 755 "$program" /usr/local/bin/
  done
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

update-ca-certificates
install_packages
install_programs
mkdir -p /etc/kubernetes/manifests /etc/cni/net.d

if [[ ${SERVING_CERTIFICATE:-} && ${SERVING_KEY:-} ]]; then
  openssl req -x509 -newkey rsa:2048 -nodes -days 3650 -subj "/CN=$HOSTNAME" \
    -addext "subjectAltName=DNS:$HOSTNAME" -keyout key -out certificate
  install -D -m 600 key -- "$SERVING_KEY"
  install -D -m 644 certificate -- "$SERVING_CERTIFICATE"
fi

systemctl daemon-reload
systemctl restart systemd-modules-load systemd-sysctl containerd
systemd-tmpfiles --create --prefix /sys
if [[ ${SSH:-} == off ]]; then
  systemctl mask --now ssh.socket ssh.service
else
  systemctl try-reload-or-restart ssh.service
fi
systemctl enable --now kubelet
