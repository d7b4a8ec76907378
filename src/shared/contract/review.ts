export const reviewCalls = {}

export const reviewEvents = {}
