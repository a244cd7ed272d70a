#!/bin/sh
# Makes the database's password and the API token on the first start, and keeps them after that.
set -eu
root=${1:-/secrets}

make_secret() {
    if [ ! -s "$1" ]; then
        od -An -N24 -tx1 /dev/urandom | tr -d ' \n' >"$1.new"
        chmod 644 "$1.new" # each image has its own user; the mounts decide who sees what
        mv "$1.new" "$1"
    fi
}

make_secret "$root/api/token"
make_secret "$root/database/password"

# A password file is ignored unless it belongs to its reader alone, here the user of Gabo's image.
umask 077
printf '*:*:*:gabo:%s\n' "$(cat "$root/database/password")" >"$root/database/pgpass"
if [ "$(id -u)" = 0 ]; then chown 10001:10001 "$root/database/pgpass"; fi
