#!/usr/bin/env bash
# Checks the project's shell and JavaScript with the tools from install.sh.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/feedwire-e2e
export PATH="$cache/pds/node_modules/.bin:$cache/env/bin:$PATH"

"$here/install.sh"
shellcheck "$here"/*.sh "$here/../../.ci/run"

# The launcher's imports resolve only beside the installed packages.
cp "$here"/pds/*.js "$cache/pds"
cd "$cache/pds"
eslint --max-warnings 0 ./*.js
tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --module nodenext --target es2023 --types node ./*.js

cp "$here"/browser/*.js "$here"/../../services/console/web/assets/*.js "$cache/browser"
cd "$cache/browser"
export PATH="$PWD/node_modules/.bin:$PATH"
eslint --max-warnings 0 ./*.js
tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --module nodenext --target es2023 --lib es2023,dom,dom.iterable console.js
