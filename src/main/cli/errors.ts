/** The command was typed wrongly. */
export class UsageError extends Error {}

/** The engine ran the call, and says why it failed. */
export class CallFailed extends Error {}
