export const changesCalls = {}

export const changesEvents = {}
