import type { TestEngine } from '../../testing/engine.ts'
import { tool, type Step } from '../../testing/scripted-model.ts'

/** Tool calls for the scripted model, on paths in the project. */
export const toolsOf = (app: TestEngine) => ({
  read: (file: string) => tool('Read', { file_path: app.path(file) }),
  write: (file: string, content: string) => tool('Write', { file_path: app.path(file), content }),
  edit: (file: string, from: string, to: string) =>
    tool('Edit', { file_path: app.path(file), old_string: from, new_string: to }),
})

export async function turn(app: TestEngine, prompt: string, ...steps: Step[]) {
  app.model.on(prompt, ...steps)
  await app.turn(prompt)
}

export const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}.\n`).join('')
