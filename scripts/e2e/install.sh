#!/usr/bin/env bash
# Installs the servers, readers, browser and checkers that the end-to-end tests use.
# Needs Debian, Go and micromamba. Only Debian's own packages need root; the rest
# goes into the user's cache. What is already installed is left alone.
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

debian_packages() {
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
	((EUID == 0)) || apt=(sudo "${apt[@]}")
	"${apt[@]}" update
	# Slim images leave out /usr/share/doc, where the site that we walk is.
	"${apt[@]}" install --yes --no-install-recommends -o 'Dpkg::Options::=--path-include=/usr/share/doc/python3*' "$@"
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
	install files/usr/bin/snac "$cache/bin/snac"
)

# Unpacked and not installed, since the package would start a server.
promtool() (
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	cd "$work"
	apt-get -qq download "$1"
	dpkg-deb --extract ./*.deb files
	install files/usr/bin/promtool "$cache/bin/promtool"
)

# Apart from the other conda packages, whose change would rebuild the PDS.
deploy_checkers() {
	rm -rf "$cache/deploy"
	micromamba create --quiet --yes --prefix "$cache/deploy" --override-channels --channel conda-forge "$@"
}

dendrite() {
	GOBIN="$cache/bin" go install "github.com/matrix-org/dendrite/cmd/dendrite@$1"
}

# The module holds a snapshot of Go's vulnerability database.
govulncheck() {
	GOBIN="$cache/bin" go install "golang.org/x/vuln/cmd/govulncheck@$1"
	go -C "$cache" mod download "golang.org/x/vulndb@$2"
	rm -rf "$cache/vulnerabilities"
	cp -r --no-preserve=mode "$(go env GOMODCACHE)/golang.org/x/vulndb@$2/data/osv" "$cache/vulnerabilities"
}

once debian_packages chromium g++ libcurl4 make newsboat python3-doc python3-feedparser python3-podcastparser systemd
once conda_packages nodejs=22 ntfy=2.21 shellcheck
once bluesky_pds "$(cksum <"$here/pds/package.json")"
once browser_checkers "$(cksum <"$here/browser/package.json")"
once snac snac2
once promtool prometheus
once deploy_checkers docker-compose nginx
once dendrite v0.13.8
once govulncheck v1.11.0 v0.0.0-20261105234957-e22db6528018
