#!/usr/bin/env bash
# Installs the real servers that the end-to-end tests post to, and the checkers
# of the console's pages, outside the repository and without root. Needs Debian,
# Go, micromamba and a C++ compiler; the console's tests also need Chromium.
# What is already installed at the right version is left alone.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/feedwire-e2e
mkdir -p "$cache/bin" "$cache/done"
export PATH="$cache/env/bin:$PATH"

# once STEP ARGUMENT... runs a step unless it last succeeded with the same arguments.
once() {
	local stamp="$cache/done/$1"
	if [[ ! -f $stamp || $(<"$stamp") != "$*" ]]; then
		echo "e2e: $*"
		rm -f "$stamp"
		"$@"
		echo "$*" >"$stamp"
	fi
}

conda_packages() {
	rm -rf "$cache/env" "$cache/done/bluesky_pds" # Its SQLite is built for one Node.js.
	micromamba create --quiet --yes --prefix "$cache/env" --override-channels --channel conda-forge "$@"
}

bluesky_pds() (
	rm -rf "$cache/pds"
	mkdir "$cache/pds"
	cd "$cache/pds"
	cp "$here/pds/package.json" .
	npm install --ignore-scripts --no-audit --no-fund --loglevel=error
	npm_config_build_from_source=true npm_config_nodedir="$cache/env" npm rebuild better-sqlite3
)

browser_checkers() (
	rm -rf "$cache/browser"
	mkdir "$cache/browser"
	cd "$cache/browser"
	cp "$here/browser/package.json" .
	npm install --ignore-scripts --no-audit --no-fund --loglevel=error
)

# snac is in Debian's backports. They are read from the machine's own mirror into
# lists of our own, so the system's packages and sources stay as they are.
snac() (
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	cd "$work"
	mkdir -p lists/partial none
	release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	# shellcheck disable=SC2016 # The placeholder is apt's.
	mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $release" 'Component: main' | sed -n 1p)
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release-backports main" >backports.list
	apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/backports.list" -o "Dir::Etc::SourceParts=$work/none"
		-o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
	"${apt[@]}" update
	"${apt[@]}" download "$1"
	dpkg-deb --extract ./*.deb files
	if ldd files/usr/bin/snac | grep 'not found'; then
		echo 'e2e: snac needs libraries: apt-get install libcurl4 libssl3' >&2
		exit 1
	fi
	install files/usr/bin/snac "$cache/bin/snac"
)

dendrite() {
	GOBIN="$cache/bin" go install "github.com/matrix-org/dendrite/cmd/dendrite@$1"
}

once conda_packages nodejs=22 ntfy=2.21 shellcheck
once bluesky_pds "$(cksum <"$here/pds/package.json")"
once browser_checkers "$(cksum <"$here/browser/package.json")"
once snac snac2
once dendrite v0.13.8
