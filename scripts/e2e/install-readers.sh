#!/usr/bin/env bash
# Installs Debian's feed readers, which the end-to-end tests give our outputs to.
set -euo pipefail

missing=()
for package in python3-feedparser python3-podcastparser newsboat; do
	if [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
		missing+=("$package")
	fi
done
if ((${#missing[@]} == 0)); then
	exit 0
fi

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
if ((EUID != 0)); then
	apt=(sudo "${apt[@]}")
fi
"${apt[@]}" update
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
