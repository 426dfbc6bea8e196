#!/bin/bash
# Succeeds once the kubelet is running and has been given its client certificate.
set -euo pipefail

for _ in {1..150}; do
  systemctl is-active --quiet kubelet && [[ -s /var/lib/kubelet/kubeconfig && -e /var/lib/kubelet/pki/kubelet-client-current.pem ]] && exit
  sleep 2
done
echo "The kubelet has not joined the cluster." >&2
tail -n 15 /var/log/cloud-init-output.log >&2
journalctl --unit kubelet --lines 15 --no-pager >&2
exit 1
