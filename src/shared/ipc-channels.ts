export const CALL_CHANNEL = 'belay:call'
export const EVENT_CHANNEL = 'belay:event'
