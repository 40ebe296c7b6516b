#!/usr/bin/env bash
# Gives the other scripts packages of a newer Debian suite. apt keeps its state in a private folder,
# so the system's own packages stay as they are, and root is not needed.

# Stops with one line that names the Debian packages of the programs that are missing.
#   require PROGRAM:PACKAGE...
require() {
  local tool missing=()
  for tool in "$@"; do command -v "${tool%:*}" >/dev/null || missing+=("${tool#*:}"); done
  ((${#missing[@]} == 0)) || { echo "A tool is missing. Install it with: apt-get install ${missing[*]}" >&2; exit 1; }
}

# Runs apt-get for one suite. The first call reads the suite's index into the folder STATE.
#   apt_in STATE SUITE ARCHITECTURE ARGUMENT...
apt_in() {
  local state=$1 suite=$2 architecture=$3 mirror
  shift 3
  local private=(-qq -o "Dir::Etc::sourcelist=$state/sources.list" -o "Dir::Etc::sourceparts=$state/parts"
    -o "Dir::State::lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache"
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)")
  if [[ ! -e $state/ready ]]; then
    # shellcheck disable=SC2016  # apt expands the placeholder
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$') ||
      { echo "apt has no Debian mirror configured" >&2; exit 1; }
    mkdir -p "$state"/{lists/partial,cache/archives/partial,parts}
    : >"$state/status"
    printf "%s [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main\n" deb deb-src \
      >"$state/sources.list"
    apt-get "${private[@]}" update
    : >"$state/ready"
  fi
  apt-get "${private[@]}" "$@"
}

# Unpacks packages, and all that they depend on, into the folder ROOT.
#   unpack_packages ROOT SUITE ARCHITECTURE PACKAGE...
unpack_packages() {
  local root=$1 suite=$2 architecture=$3 state=$1.apt deb
  shift 3
  rm -rf "$root" "$state"
  apt_in "$state" "$suite" "$architecture" install --download-only --no-install-recommends "$@"
  for deb in "$state"/cache/archives/*.deb; do dpkg-deb -x "$deb" "$root"; done
  rm -rf "$state"
}
