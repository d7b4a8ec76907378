/** Where the standard tools are, whatever PATH the app was given. The last folder is NixOS's. */
export const SYSTEM_PATH = '/usr/bin:/bin:/run/current-system/sw/bin'
