export const CALL_CHANNEL = 'belay:call'
export const EVENT_CHANNEL = 'belay:event'
export const FIRST_SCREEN_CHANNEL = 'belay:first-screen'
