#!/usr/bin/env bash
# Installs the tools that check the files in deploy/, outside the repository.
# Needs Debian with current package lists, and micromamba.
set -euo pipefail

tools=${XDG_CACHE_HOME:-$HOME/.cache}/feedwire-e2e/deploy

if [[ ! -x $tools/bin/nginx ]]; then
	micromamba create --quiet --yes --prefix "$tools" --override-channels --channel conda-forge docker-compose nginx
fi

# Unpacked and not installed, since the package would start a server.
if [[ ! -x $tools/bin/promtool ]]; then
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	cd "$work"
	apt-get -qq download prometheus
	dpkg-deb --extract ./*.deb files
	install files/usr/bin/promtool "$tools/bin/promtool"
fi

command -v systemd-analyze >/dev/null || apt-get -qq install --yes --no-install-recommends systemd
