#!/usr/bin/env bash
# Unpacks Debian's debug export template of Godot for arm64 as FOLDER/template, with QEMU to run it:
# FOLDER/run PROGRAM ... starts an arm64 program. The system needs no binfmt handler.
#
#   bash debian-arm64.sh FOLDER
#
# Needs apt-get and dpkg-deb, but not root.
set -euo pipefail
source "$(dirname "$0")/debian.sh"

folder=$(realpath -m "$1")
root=$folder/root
libs=$root/usr/lib/aarch64-linux-gnu

unpack_packages "$root" "${GODOT_DEBIAN_SUITE:-forky}" arm64 godot-template-debug
ln -s usr/lib "$root/lib"
# The package has a static program for each of some thirty architectures, and only one is needed.
unpack_packages "$folder/qemu" trixie "$(dpkg --print-architecture)" qemu-user
mv "$folder/qemu/usr/bin/qemu-aarch64" "$folder"
rm -rf "$folder/qemu"

# QEMU's default processor signs each return address, which is slow to emulate.
cat >"$folder/run" <<LAUNCHER
#!/bin/sh
exec "$folder/qemu-aarch64" -cpu cortex-a72 -L "$root" -E LD_LIBRARY_PATH="$libs:$libs/pulseaudio" "\$@"
LAUNCHER
chmod +x "$folder/run"
# The template gets its name last, so that it is there only if all the rest is.
ln -f "$root/usr/bin/godot-template-debug" "$folder/template"
