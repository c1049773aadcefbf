#!/usr/bin/env bash
# Installs Debian's Python manual, the real site that the end-to-end tests walk.
set -euo pipefail

if [[ -e /usr/share/doc/python3/html/index.html ]]; then
	exit 0
fi

root=(env DEBIAN_FRONTEND=noninteractive)
if ((EUID != 0)); then
	root=(sudo "${root[@]}")
fi
"${root[@]}" apt-get -qq update
# Small images tell dpkg to leave out all of /usr/share/doc.
"${root[@]}" apt-get -qq install --yes --no-install-recommends -o 'Dpkg::Options::=--path-include=/usr/share/doc/python3*' python3-doc
