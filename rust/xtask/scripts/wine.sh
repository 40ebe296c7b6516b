#!/usr/bin/env bash
# Unpacks Wine 10 from Debian 13 into a private folder, with the launcher FOLDER/wine. The launcher
# runs a 64-bit Windows program without a display. The drive Z: is this machine's root.
#
#   bash wine.sh FOLDER
#
# Needs apt-get and dpkg-deb on x86-64, but not root.
set -euo pipefail
source "$(dirname "$0")/debian.sh"

folder=$(realpath -m "$1")
root=$folder/root
libs=$root/usr/lib/x86_64-linux-gnu
programs=$root/usr/lib/wine
loader=$libs/ld-linux-x86-64.so.2

patchelf() { "$loader" --library-path "$libs" "$root/usr/bin/patchelf" "$@"; }

relocate() {
  local file
  for file in "$programs"/{wine64,wineserver64}; do
    patchelf --set-interpreter "$loader" "$file"
    patchelf --force-rpath --set-rpath "$libs" "$file"
  done
  # The server stays for 20 seconds after its last program, so that the next one starts quickly.
  sed -i "s#=/usr/lib/wine#=$programs#; s/ -p0 / -p20 /" "$programs/wineserver"
  # Once it is moved, the server looks for its language tables one folder deeper.
  ln -s . "$root/usr/share/wine/wine"
}

write_launcher() {
  cat >"$1" <<LAUNCHER
#!/bin/sh
export WINEPREFIX="$folder/prefix" WINESERVER="$programs/wineserver" WINEDEBUG=-all LANG=C.UTF-8
export WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d"
# Debian's Wine aborts if TMPDIR is set, and LC_ALL would decide how it reads file names.
unset DISPLAY WAYLAND_DISPLAY TMPDIR LC_ALL
exec "$programs/wine64" "\$@"
LAUNCHER
  chmod +x "$1"
}

rm -rf "$folder/wine" "$folder/prefix"
unpack_packages "$root" trixie amd64 wine64 wine patchelf
relocate
# Wine's own libraries need zlib. Without it, no prefix can be made, and Godot exits in silence.
install -D -t "$folder/prefix/drive_c/windows/system32" "$root/usr/x86_64-w64-mingw32/lib/zlib1.dll"
# The first run makes the prefix. The launcher gets its name last, so that it is there only if it works.
write_launcher "$folder/wine.new"
"$folder/wine.new" cmd /c exit >"$folder/first-run.log" 2>&1 || { cat "$folder/first-run.log" >&2; exit 1; }
mv "$folder/wine.new" "$folder/wine"
