import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { agentEnvironment } from '../src/main/testing/agent-environment.ts'
import { commitAll, writeFiles } from '../src/main/testing/repository.ts'
import { ScriptedModel } from '../src/main/testing/scripted-model.ts'
import type { Settings } from '../src/shared/settings.ts'
import { App } from './app.ts'
import { AGENTS, CAST, FOLDERS } from './cast.ts'
import type { Patience } from './patience.ts'
import type { Seat } from './person.ts'

export interface Project {
  id: string
  name: string
  folder: string
  store: string
  /** Its people keep their hands off meanwhile. */
  isRestoring: boolean
}

export interface StageOptions {
  seed: number
  /** An empty folder, which takes everything that the run writes. */
  root: string
  build: string
  patience: Patience
}

/** What a run plays on: the app, with a home and a data folder of its own, and the scripted model. */
export interface Stage extends StageOptions {
  data: string
  gates: string
  model: ScriptedModel
  app: App
  agentSettings: Partial<Settings>
}

const FILES = Object.fromEntries(
  Array.from({ length: 30 }, (_, n) => [`src/part-${n % 5}/file-${n}.txt`, `Line ${n}\r\n`]),
)

export async function buildStage(options: StageOptions): Promise<Stage> {
  const { root } = options
  const [home, data, gates] = [join(root, 'home'), join(root, 'data'), join(root, 'gates')]
  mkdirSync(gates)
  const model = await ScriptedModel.start()
  const { DISPLAY = '', XAUTHORITY = '' } = process.env
  const env = {
    ...agentEnvironment(home, model.url),
    ...{ DISPLAY, XAUTHORITY, BELAY_HOME: data, DBUS_SESSION_BUS_ADDRESS: 'disabled:' },
  }
  const agentSettings = {}
  for (const agent of AGENTS) {
    const prepared = await agent.prepare(home, model.url)
    Object.assign(env, prepared.env)
    Object.assign(agentSettings, prepared.settings)
  }
  return { ...options, data, gates, model, agentSettings, app: new App({ ...options, env }) }
}

export async function openProjects({ app, root, data }: Stage): Promise<Project[]> {
  const projects: Project[] = []
  for (const { name, isRepository } of FOLDERS) {
    const folder = join(root, 'home', name)
    writeFiles(folder, FILES)
    if (isRepository) commitAll(folder)
    const { id } = await app.call('projects.open', { folder })
    projects.push({ id, name, folder, store: join(data, 'checkpoints', id), isRestoring: false })
  }
  return projects
}

/** A project has one empty thread at a time, so send a message before asking for its next. */
export async function openThread(
  { app }: Stage,
  projects: Project[],
  index: number,
): Promise<Seat> {
  const role = CAST[index]
  const project = projects.find(({ name }) => name === role?.folder)
  if (!role || !project) throw new Error(`There is no thread number ${index}.`)
  const { agent, mode } = role
  const title = `Thread ${index}`
  const { id: threadId } = await app.call('threads.create', { projectId: project.id })
  await app.call('threads.setAgent', { threadId, agentId: agent.agentId })
  await app.call('threads.choose', { threadId, patch: { mode } })
  await app.call('threads.rename', { threadId, title })
  return { index, threadId, title, agent, project }
}
