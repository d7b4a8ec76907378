import type { changesCalls } from '../../shared/contract/changes.ts'
import type { Handlers } from '../../shared/contract/define.ts'
import type { FileChange } from '../history/disk/types.ts'
import type { Services } from '../history/services.ts'
import { WorkerClient } from '../workers/client.ts'
import { discard } from './discard.ts'
import type { GitApi } from './git.worker.ts'
import workerPath from './git.worker.ts?modulePath'
import { commit } from './git/commit.ts'
import { openPullRequest, planPullRequest } from './git/pull-request.ts'
import { push } from './git/push.ts'
import type { Repository } from './git/repository.ts'
import { TurnChanges, turnsOf } from './turn-changes.ts'
import { Writes } from './writes.ts'

export interface Changes {
  handlers: Handlers<typeof changesCalls>
  close(): Promise<void>
}

export function createChanges(services: Services): Changes {
  const { store, environment, works } = services
  const git = new WorkerClient<GitApi>(workerPath)
  const turnChanges = new TurnChanges(services)
  const writes = new Writes()

  const projectOf = (threadId: string): string => store.threads.get(threadId).projectId
  const find = async (projectId: string): Promise<Repository | null> =>
    git.call('findRepository', store.projects.get(projectId).folder, await environment())

  async function open(projectId: string): Promise<Repository> {
    const repository = await find(projectId)
    if (repository) return repository
    throw new Error(`${store.projects.get(projectId).folder} is not in a Git repository.`)
  }

  const write = <Value>(
    projectId: string,
    run: (repository: Repository) => Promise<Value>,
  ): Promise<Value> => writes.inTurn(projectId, async () => run(await open(projectId)))

  const handlers: Changes['handlers'] = {
    async 'repository.state'({ projectId }) {
      const repository = await find(projectId)
      return repository && git.call('readBranches', repository)
    },
    'repository.turns': ({ threadId }) => turnsOf(store, threadId),
    async 'repository.changes'({ threadId, scope, pages }) {
      if (scope.type === 'turn') {
        return turnChanges.list({ threadId, ...scope }, pages.turn)
      }
      const repository = await find(projectOf(threadId))
      const list = scope.type === 'branch' ? 'listBranch' : 'listUncommitted'
      return repository ? git.call(list, repository, pages) : []
    },
    async 'repository.diff'({ threadId, scope, group, file }) {
      if (scope.type === 'turn') {
        return turnChanges.diff({ threadId, ...scope }, file.path)
      }
      if (group === 'turn' || group === 'thread') return null
      return git.call('diffOf', await open(projectOf(threadId)), group, file)
    },

    'repository.stage': ({ projectId, group, selection }) =>
      write(projectId, (repository) => git.call('stage', repository, group, selection)),
    'repository.unstage': ({ projectId, selection }) =>
      write(projectId, (repository) => git.call('unstage', repository, selection)),
    'repository.discard': (input) =>
      write(projectOf(input.threadId), (repository) => {
        const plan = (storeDir: string): Promise<FileChange[]> =>
          git.call('planDiscard', repository, storeDir, input.selection)
        return works.run({ label: 'Discarding' }, (work) => discard(services, input, plan, work))
      }),

    'repository.commit': ({ projectId, message, staged }) =>
      writes.cancellable(projectId, (signal) =>
        write(projectId, async (repository) => {
          if ((await git.call('stagedVersion', repository)) !== staged) {
            throw new Error('What is staged has changed since it was shown, so nothing was done.')
          }
          return commit(repository, message, signal)
        }),
      ),
    'repository.push': ({ projectId }) =>
      writes.cancellable(projectId, async (signal) => push(await open(projectId), signal)),
    'repository.planPullRequest': async ({ projectId }) => planPullRequest(await open(projectId)),
    'repository.openPullRequest': ({ projectId, ...request }) =>
      writes.cancellable(projectId, async (signal) =>
        openPullRequest(await open(projectId), request, signal),
      ),
    'repository.cancel': ({ projectId }) => writes.cancel(projectId),
  }

  return {
    handlers,
    async close() {
      await writes.close()
      await git.close()
    },
  }
}
