# Use `npm run package`, which stages the app's files and names the runtime. See docs/install.md.
appId: app.belay.desktop
productName: Belay
copyright: Copyright © 2026 The Belay contributors
artifactName: belay-${version}-${os}-${arch}.${ext}
publish: null
directories:
  buildResources: resources
icon: resources/icon.png

# The staged folder holds only what runs.
files:
  - '**'
  - from: node_modules
    to: node_modules
# The system loads or starts these, and can't read an archive. node-pty starts scripts of its own too.
asarUnpack:
  - '**/*.node'
  - '**/node_modules/node-pty/**'

linux:
  # The launcher takes this name, so the PATH, the menu entry and an AppImage all go through it.
  executableName: belay
  # A path rather than a URL. It also keeps --no-sandbox out of an AppImage's menu entry.
  executableArgs: ['%f']
  syncDesktopName: true
  icon: resources/icon.svg
  category: Development
  synopsis: A desktop workspace for coding agents
  maintainer: The Belay contributors
deb:
  appArmorProfile: resources/package/apparmor-profile
  depends:
    - libgtk-3-0
    - libnss3
    - libasound2t64 | libasound2
    - libgbm1
    - libnotify4
    - libsecret-1-0
    - xdg-utils
  recommends: [git]

mac:
  category: public.app-category.developer-tools
  extraResources:
    - from: resources/package/belay-mac.sh
      to: bin/belay
dmg:
  writeUpdateInfo: false

win:
  extraFiles:
    - from: resources/package/belay.cmd
      to: bin/belay.cmd
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
  differentialPackage: false
