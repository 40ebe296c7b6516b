#!/usr/bin/env bash
# Builds an export template of Godot from Debian's sources, for the engine tests. Debian packages
# none of these kinds. Each takes about ten minutes on two cores.
#
#   bash godot-template.sh windows|web|no-3d FOLDER
#
# The result is FOLDER/template, which is a program, or for the web a zip. None has XR or Jolt.
# The web needs Emscripten on the PATH.
set -euo pipefail
source "$(dirname "$0")/debian.sh"

kind=$1
prefix=$(realpath -m "$2")
work=$prefix/build
godot=$work/godot

# Debian takes the libraries that it packages itself out of Godot's sources, so they are put back.
fetch_sources() {
  local archive third=$godot/thirdparty
  rm -rf "$work"
  mkdir -p "$work"
  cd "$work"
  # Only the makers' archives are needed. A mirror may lack Debian's own files beside them.
  apt_in "$work/forky" forky amd64 source --download-only --tar-only godot pcre2 brotli recastnavigation libwebp || true
  apt_in "$work/trixie" trixie amd64 source --download-only --tar-only zlib libzstd libpng1.6 mbedtls freetype || true
  for archive in *.orig.tar.{gz,xz,bz2}; do
    mkdir "${archive%%_*}"
    tar --extract --strip-components=1 --directory="${archive%%_*}" --file="$archive"
  done
  mv brotli/c "$third/brotli"
  mv libzstd/lib "$third/zstd"
  mv libpng1.6 "$third/libpng"
  mv freetype libwebp mbedtls pcre2 recastnavigation zlib "$third"
  cd "$third"
  cp libpng/scripts/pnglibconf.h.prebuilt libpng/pnglibconf.h
  cp pcre2/src/config.h{.generic,}
  cp pcre2/src/pcre2.h{.generic,}
  cp pcre2/src/pcre2_chartables.c{.dist,}
  mkdir certs
  : >certs/ca-bundle.crt
  {
    echo '#include <limits.h>'
    printf '#define MBEDTLS_%s\n' AES_C BASE64_C CIPHER_MODE_CBC CIPHER_MODE_CFB CTR_DRBG_C ENTROPY_C MD_C MD5_C \
      SHA1_C SHA256_C PLATFORM_C NO_DEFAULT_ENTROPY_SOURCES NO_PLATFORM_ENTROPY
  } >mbedtls/include/godot_core_mbedtls_config.h
  printf '#include "%s"\n' platform_util.c platform.c >mbedtls/library/godot_core_mbedtls_platform.c
  : >"$work/ready"
}

# Godot's build expects LLVM-MinGW, which Debian lacks. These scripts stand in for its programs.
write_mingw_tools() {
  local bin=$work/mingw/bin tool
  mkdir -p "$bin"
  stand_in() {
    printf '#!/bin/sh\nexec %s "$@"\n' "$2" >"$bin/x86_64-w64-mingw32-$1"
    chmod +x "$bin/x86_64-w64-mingw32-$1"
  }
  for tool in clang clang++; do
    stand_in $tool "$tool-19 --target=x86_64-w64-mingw32 -fuse-ld=lld-19 -pthread -Qunused-arguments"
  done
  for tool in ar ranlib dlltool objcopy strip; do stand_in $tool "llvm-$tool-19"; done
  stand_in windres "$(command -v x86_64-w64-mingw32-windres) --preprocessor=x86_64-w64-mingw32-gcc-posix \
    --preprocessor-arg=-E --preprocessor-arg=-xc --preprocessor-arg=-DRC_INVOKED"
}

# An optimized engine would take several times as long to build.
options=(target=template_debug disable_path_overrides=no optimize=none debug_symbols=no lto=none
  scu_build=yes scu_limit=64 warnings=no builtin_certs=no builtin_pcre2_with_jit=no disable_xr=yes
  vulkan=no accesskit=no sdl=no modules_enabled_by_default=no)
modules=(gdscript regex freetype text_server_fb webp godot_physics_2d)
modules_3d=(godot_physics_3d csg gridmap navigation_2d navigation_3d)
case $kind in
  windows)
    require scons:scons clang-19:clang-19 lld-19:lld-19 llvm-ar-19:llvm-19 \
      x86_64-w64-mingw32-g++-posix:g++-mingw-w64-x86-64-posix
    options+=(platform=windows arch=x86_64 use_mingw=yes use_llvm=yes "mingw_prefix=$work/mingw"
      windows_subsystem=console opengl3=no d3d12=no)
    modules+=("${modules_3d[@]}")
    result='godot.windows.*.exe'
    ;;
  web)
    require scons:scons
    options+=(platform=web dlink_enabled=yes threads=no)
    modules+=("${modules_3d[@]}")
    result='godot.web.*.zip'
    ;;
  no-3d)
    require scons:scons clang-19:clang-19 lld-19:lld-19 pkg-config:pkg-config
    options+=(platform=linuxbsd use_llvm=yes CC=clang-19 CXX=clang++-19 linker=default linkflags=-fuse-ld=lld-19
      disable_3d=yes disable_advanced_gui=yes disable_navigation_2d=yes opengl3=no x11=no wayland=no
      alsa=no pulseaudio=no dbus=no speechd=no fontconfig=no udev=no)
    result='godot.linuxbsd.*'
    ;;
  *)
    echo "usage: godot-template.sh windows|web|no-3d FOLDER" >&2
    exit 2
    ;;
esac
for module in "${modules[@]}"; do options+=("module_${module}_enabled=yes"); done

# A build that was interrupted goes on where it stopped.
[[ -e $work/ready ]] || fetch_sources
[[ $kind != windows ]] || write_mingw_tools
cd "$godot"
# Unoptimized, the engine needs more than its usual 8 MB of stack for the oracles' scripts.
sed -i 's/^STACK_SIZE = .*/STACK_SIZE = 128 * 1024 * 1024/' platform/windows/detect.py
MINGW_PREFIX=$work/mingw scons --jobs="$(nproc)" "${options[@]}"
# shellcheck disable=SC2086  # The name is a pattern.
mv bin/$result "$prefix/template"
rm -rf "$work"
