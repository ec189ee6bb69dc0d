#!/usr/bin/env bash
# Usage: replay-dockerfile.sh ROOT [ARGUMENT]... As root, with debootstrap installed.
# Takes the Dockerfile's steps in a bare Debian root, and runs serdemark there as an ordinary user.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$(realpath -m "$1")
shift
workdir=/
variables=(PATH=/usr/local/bin:/usr/bin:/bin)
# These say whom to trust on this network, and add nothing else.
for name in SSL_CERT_FILE PIP_CERT NODE_EXTRA_CA_CERTS; do
  if [[ -v $name ]]; then variables+=("$name=/etc/ssl/certs/ca-certificates.crt"); fi
done

inside() {
  local user=$1
  shift
  unshare --mount --pid --fork --mount-proc="$root/proc" chroot --userspec="$user" "$root" \
    env --ignore-environment --chdir="$workdir" "${variables[@]}" "$@"
}

while read -r -u 3 step rest; do
  case $step in
    FROM) # What the base image has, and no more.
      debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates "${rest##*-}" "$root"
      cp -RL --remove-destination /etc/ssl/certs/. "$root/etc/ssl/certs"
      ;;
    WORKDIR) workdir=$rest && mkdir -p "$root$workdir" ;;
    COPY) git ls-files -- . ':!results' | tar -c --files-from=- | tar -x -C "$root$workdir" ;;
    RUN) inside 0:0 sh -c "$rest" ;;
    ENV) mapfile -t variables < <(inside 0:0 sh -c "exec env $rest env") ;;
    ENTRYPOINT | CMD | VOLUME | '#' | '') ;;
    *) echo "Error: this script does not know the step $step." >&2 && exit 2 ;;
  esac
done 3<Dockerfile

mkdir -m 1777 "$root$workdir/results"
inside 1000:1000 serdemark "$@"
