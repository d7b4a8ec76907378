import type { TestEngine } from './engine.ts'

/** What the model was told after its last reply. */
export const told = (app: TestEngine) => app.model.requests.at(-1)!.latest
export const lastAction = async (app: TestEngine) => (await app.items('action')).at(-1)
export const lastNotice = async (app: TestEngine) => (await app.items('notice')).at(-1)
