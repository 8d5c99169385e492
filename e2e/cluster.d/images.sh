# shellcheck shell=bash
# Putting images on the nodes without a registry.

PAUSE_IMAGE=localhost/pause:1

load_base_images() {
  local root=$DIR/busybox applet
  install -D /bin/busybox "$root/bin/busybox"
  install -d -m 1777 "$root/tmp"
  chmod 755 "$root"
  for applet in $(busybox --list | grep -vx busybox); do ln -s busybox "$root/bin/$applet"; done
  load_directory "$PAUSE_IMAGE" "$root" '["sh","-c","trap exit TERM; sleep 2147483647 & wait"]'
  load_directory docker.io/library/busybox:latest "$root" '["sh"]'
}

load_directory() { # NAME ROOTFS COMMAND_JSON
  load_output_of "$REPOSITORY/deploy/archive-image" "$1" "$2" "\"Cmd\":$3"
}

load_sluice() { # BINARY
  load_output_of "$REPOSITORY/deploy/build-image" localhost/sluice:dev "$1"
}

load_output_of() { # CMD...
  require_cluster
  local archive
  archive=$(mktemp -p "$DIR")
  "$@" >"$archive"
  on_each_node images import "$archive"
  rm "$archive"
}

on_each_node() { # CTR_ARGUMENT...
  require_cluster
  local file node pid
  for file in "$DIR"/node-*.pid; do
    node=$(basename "$file" .pid) pid=$(<"$file")
    is_running "$node" || continue
    await "$node" test -S "$DIR/$node/containerd.sock" || fail_with_log "$node"
    nsenter --mount="/proc/$pid/ns/mnt" --pid="/proc/$pid/ns/pid_for_children" \
      ctr --address "$DIR/$node/containerd.sock" --namespace k8s.io "$@" >/dev/null
  done
}
