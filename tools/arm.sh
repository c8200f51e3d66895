#!/bin/sh
# Runs Debian's Python for 64-bit ARM under QEMU, with the given arguments and this checkout's core.
# It needs Debian 12 and uv, and keeps all that it fetches in .tools/arm.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
home=$root/.tools/arm
system=$home/system

# Unpacks packages and what they depend on. apt gets a state of its own, so the machine's is left alone.
unpack() {
    architecture=$1
    state=$home/apt-$architecture
    shift
    mkdir -p "$state/lists/partial" "$state/archives/partial" "$system"
    touch "$state/status"
    for action in update "install --download-only --no-install-recommends --yes $*"; do
        # shellcheck disable=SC2086
        apt-get -qq -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
            -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state" $action
    done
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$system"
    done
    rm -r "$state"
}

if [ ! -x "$system/usr/bin/qemu-aarch64-static" ]; then
    unpack arm64 python3.11 libstdc++6 libgomp1 tzdata
    unpack "$(dpkg --print-architecture)" qemu-user-static
fi
uv pip install --quiet --python-platform aarch64-manylinux_2_28 --python-version 3.11 --only-binary :all: \
    --target "$home/packages" --requirements "$root/pyproject.toml" pytest

export PYTHONHOME="$system/usr" PYTHONPATH="$root/python:$home/packages" BROODNET_CACHE="$home/cache"
exec "$system/usr/bin/qemu-aarch64-static" -cpu neoverse-n1 -L "$system" "$system/usr/bin/python3.11" "$@"
