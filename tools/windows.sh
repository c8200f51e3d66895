#!/bin/bash
# Runs Windows' Python under Wine, with the given arguments and this checkout's core.
# It needs wine, uv and micromamba, and keeps all that it fetches in .tools/windows.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
home=$root/.tools/windows
if [ ! -f "$home/python/python.exe" ]; then
    micromamba create --yes --quiet --prefix "$home/python" --platform win-64 \
        --override-channels --channel conda-forge python=3.11
fi
uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.11 --only-binary :all: \
    --target "$home/python/Lib/site-packages" --requirements "$root/pyproject.toml" openpyxl pytest

export WINEPREFIX="$home/wine" WINEDEBUG=-all
# Microsoft's C runtime in place of Wine's, no offer to download Mono or Gecko, and no desktop menus.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree=;mshtml=;winemenubuilder.exe="
export WINEPATH="Z:$home/python;Z:$home/python/Library/bin" PYTHONPATH="Z:$root/python"
# Wine spells file names by the locale.
export LC_ALL=C.UTF-8
unset BROODNET_CACHE PYTHONPYCACHEPREFIX

# Python can use pipes for its standard streams there, but not files.
set -o pipefail
true | wine "$home/python/python.exe" "$@" 2>&1 | cat
