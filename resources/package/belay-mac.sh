#!/bin/sh
# Belay's window and command line, on the Node inside Electron.
self=$(/usr/bin/readlink -f "$0")
contents=${self%/Resources/bin/belay}
export ELECTRON_RUN_AS_NODE=1
exec "$contents/MacOS/Belay" "$contents/Resources/app.asar/bin/belay.mjs" "$@"
