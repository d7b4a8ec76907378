export const historyCalls = {}

export const historyEvents = {}
