#!/usr/bin/env bash
# Builds dist/coachwhip-windows-x86_64.zip on Debian or Ubuntu, with MinGW and Wine.
# It installs what it needs, except a conda client (micromamba, mamba or conda), which fetches Windows's Python.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/.cache/windows
mkdir -p "$work" dist

if ! { command -v x86_64-w64-mingw32-gcc-posix && command -v wine && command -v zip; } >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update
    $as_root apt-get install -y --no-install-recommends gcc-mingw-w64-x86-64-posix wine wine64 zip
fi

if [ ! -e "$work/python/python.exe" ]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "windows.sh: install micromamba, mamba or conda first" >&2
        exit 2
    }
    CONDA_SUBDIR=win-64 "$conda" create -q -y -p "$work/python" --override-channels -c conda-forge python=3.11
fi

python3 -m venv "$work/venv"
"$work/venv/bin/pip" install -q "setuptools>=77" "Cython==3.3.*"
python3 -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' \
    >"$work/requirements.txt"
# pip judges markers by the machine that it runs on, so what only the target requires is named outright.
rm -rf "$work/packages"
"$work/venv/bin/pip" install -q --no-compile --platform win_amd64 --python-version 3.11 --only-binary :all: \
    --target "$work/packages" -r "$work/requirements.txt" pyinstaller pefile pywin32-ctypes backports.zstd

"$work/venv/bin/python" build/cross.py "$work/python" "$work/tree"

# Without Library/bin on its path, PyInstaller leaves DLLs out with only a warning.
# Python under Wine dies if a standard stream is a regular file, hence the pipes.
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEPATH="Z:$work/python;Z:$work/python/Library/bin"
true | PYTHONPATH="Z:$work/tree;Z:$work/packages" wine "$work/python/python.exe" -X utf8 -m PyInstaller \
    build/coachwhip.spec --noconfirm --log-level WARN --workpath .cache/windows/work --distpath .cache/windows/dist 2>&1 | cat

sed 's/$/\r/' LICENSE >"$work/dist/coachwhip/LICENSE.txt"
sed 's/$/\r/' build/README.txt >"$work/dist/coachwhip/README.txt"
archive=$PWD/dist/coachwhip-windows-x86_64.zip
rm -f "$archive"
(cd "$work/dist" && zip -qr "$archive" coachwhip)
echo "Built $archive"
