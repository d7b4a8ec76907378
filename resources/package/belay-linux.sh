#!/bin/sh
# Belay's window and command line, on the Node inside Electron.
self=$(PATH="$PATH:/usr/bin:/bin" readlink -f "$0")
here=${self%/*}
export ELECTRON_RUN_AS_NODE=1
exec "$here/belay-app" "$here/resources/app.asar/bin/belay.mjs" "$@"
