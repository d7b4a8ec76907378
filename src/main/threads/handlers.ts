import type { Handlers } from '../../shared/contract/define.ts'
import type { threadCalls } from '../../shared/contract/threads.ts'
import { formatBytes } from '../../shared/format.ts'
import type { EngineContext } from '../engine/context.ts'
import { hasFolder } from '../projects/presence.ts'
import { realFolder } from '../projects/real-folder.ts'
import type { Threads } from './threads.ts'

const MAX_IMAGE_BYTES = 20_000_000
const RECALLED_MESSAGES = 100

export function threadHandlers(
  { store, events }: EngineContext,
  threads: Threads,
): Handlers<typeof threadCalls> {
  const runner = (threadId: string): ReturnType<Threads['runner']> => threads.runner(threadId)
  return {
    'threads.create': ({ projectId }) => threads.create(projectId),
    'threads.rename'({ threadId, title }) {
      store.threads.rename(threadId, title)
      runner(threadId).thread.announce()
    },
    async 'threads.archive'({ threadId, archived }) {
      store.threads.mark(threadId, { archived })
      // Nothing should go on working out of sight. A turn that starts meanwhile brings it back.
      if (archived) await runner(threadId).shutDown()
      runner(threadId).thread.announce()
    },
    'threads.delete': ({ threadId }) => threads.deleteThread(threadId),
    'threads.open'({ threadId, peek }) {
      const { thread, trust, connection } = runner(threadId)
      const opened = () => ({ state: thread.state(), draft: store.threads.draft(threadId) })
      if (peek) return opened()
      // Such a thread is still good to read.
      const lacksFolder = !hasFolder({ store, events }, thread.projectId)
      if (!lacksFolder) threads.history.warmUp(thread.projectId)
      if (!lacksFolder && !connection.session) {
        events.inBackground("The folder's agent settings could not be read", trust.check())
      }
      return opened()
    },
    'threads.saveDraft': ({ threadId, draft }) => store.threads.saveDraft(threadId, draft),
    async 'threads.choose'({ threadId, patch }) {
      const { thread, connection, trust } = runner(threadId)
      const known = thread.memory.choices.extraFolders
      const folders = patch.extraFolders?.map((path) =>
        known.includes(path) ? path : realFolder(path),
      )
      thread.choose(folders ? { ...patch, extraFolders: [...new Set(folders)] } : patch)
      // An unattended run's mode is not the person's choice.
      if (!trust.unattended) store.projects.rememberChoices(thread.projectId, thread.memory.choices)
      thread.announce()
      // Configuring makes an agent read the folder's settings again, with any hooks that are new.
      if (!thread.live.turn || (await trust.check()) === null) return
      await connection.session?.configure(thread.memory.choices)
    },
    async 'threads.setAgent'({ threadId, agentId }) {
      await threads.setAgent(threadId, agentId)
      const { projectId, memory } = runner(threadId).thread
      store.settings.remember(`agent:${projectId}`, agentId)
      store.projects.rememberChoices(projectId, memory.choices)
    },
    'threads.agentOptions': async ({ threadId }) =>
      (await runner(threadId).connection.open()).options(),

    'threads.send'({ threadId, message }) {
      if (!message.text.trim() && message.images.length === 0) {
        throw new Error('The message is empty.')
      }
      const { removedAt, worktree } = store.projects.get(runner(threadId).thread.projectId)
      if (worktree?.gone) {
        throw new Error(
          "This thread's worktree is gone. Bring it back, or go on in the main folder.",
        )
      }
      if (removedAt !== null) {
        throw new Error("This thread's project has been removed. Open its folder to bring it back.")
      }
      runner(threadId).send(message)
      store.threads.saveDraft(threadId, null)
    },
    'threads.stop': ({ threadId }) => runner(threadId).stop(),
    'threads.retry'({ threadId, fresh }) {
      const { thread, connection } = runner(threadId)
      thread.checkOpen()
      const message = thread.memory.unanswered
      if (!message || thread.live.turn) throw new Error('There is no failed turn to try again.')
      if (fresh) {
        void connection.close()
        thread.remember({ resume: null, forking: false, context: null })
        const title = 'Started fresh: the agent remembers nothing above this line'
        thread.addNotice({ level: 'info', title, advice: null, detail: null, remedies: [] })
      }
      runner(threadId).send(message)
      // Where it has to wait in the queue, it must not be offered again.
      if (!thread.state().turn) thread.remember({ unanswered: null, remedyItemId: null })
    },
    'threads.recall': ({ threadId }) =>
      store.items.recentPrompts(store.threads.get(threadId).projectId, threadId, RECALLED_MESSAGES),

    'queue.edit': ({ threadId, messageId, text }) => runner(threadId).queue.edit(messageId, text),
    'queue.remove': ({ threadId, messageId }) => runner(threadId).queue.remove(messageId),
    'queue.sendNow': ({ threadId, messageId }) => runner(threadId).sendNow(messageId),

    'requests.answer': ({ threadId, requestId, answer }) =>
      runner(threadId).gate.requests.answer(requestId, answer),
    'grants.revoke'({ threadId, grantId }) {
      const { thread } = runner(threadId)
      thread.remember({ grants: thread.memory.grants.filter(({ id }) => id !== grantId) })
    },
    'background.stop': ({ threadId, actionId }) => runner(threadId).stopBackground(actionId),

    'images.add'({ threadId, mediaType, base64 }) {
      const content = Buffer.from(base64, 'base64')
      if (content.length === 0) throw new Error('That image is empty.')
      if (content.length > MAX_IMAGE_BYTES) {
        throw new Error(`That image is over ${formatBytes(MAX_IMAGE_BYTES)}.`)
      }
      return store.images.add(store.threads.get(threadId).id, mediaType, content)
    },
    'images.read'({ imageId }) {
      const { mediaType, base64 } = store.images.read(imageId)
      return { dataUrl: `data:${mediaType};base64,${base64}` }
    },
  }
}
