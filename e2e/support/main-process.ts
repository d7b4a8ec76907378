// Playwright can interrupt main while it is busy. The function then runs, but its answer may be
// collected as garbage before it is sent.
const isAnswerLost = (error: unknown) => String(error).includes('promise was garbage collected')

/** For an `app.evaluate` that only looks, and so can be asked again. */
export const lookInMain = <Value>(look: () => Promise<Value>): Promise<Value> =>
  look().catch((error) => (isAnswerLost(error) ? lookInMain(look) : Promise.reject(error)))

/** For one that acts, and must not be repeated. */
export const actInMain = (acting: Promise<unknown>) =>
  acting.catch((error) => isAnswerLost(error) || Promise.reject(error))
