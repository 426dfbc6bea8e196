#!/bin/bash
# Runs the kubelet with the arguments in a file, one on each line, so that neither systemd nor a shell reads them.
set -euo pipefail

# Kubelets are usually pointed at systemd-resolved's list of servers, which not every image has.
if [[ ! -e /run/systemd/resolve/resolv.conf ]]; then
  install -D -m 644 /etc/resolv.conf /run/systemd/resolve/resolv.conf
fi

mapfile -t arguments </etc/kubernetes/kubelet.args
PATH=$PATH:/usr/local/bin exec kubelet "${arguments[@]}" "$@"
