import { writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { app, clipboard, dialog, shell, type BrowserWindow } from 'electron'
import type { Handlers } from '../../shared/contract/define.ts'
import type { desktopCalls } from '../../shared/contract/desktop.ts'
import type { Engine } from '../engine/engine.ts'
import { exportThread, fileNameFor, FORMATS } from '../export/index.ts'
import { openInEditor, projectFile } from './editor.ts'
import { showInMenu } from './menu.ts'
import type { Viewing } from './viewing.ts'
import { actOnWindow } from './window-actions.ts'

const LINK_PROTOCOLS = ['http:', 'https:', 'mailto:']

export function desktopHandlers(
  { dataFolder, store, events, environment, handlers }: Engine,
  window: BrowserWindow,
  viewing: Viewing,
): Handlers<typeof desktopCalls> {
  const folderOf = (projectId: string): string => store.projects.get(projectId).folder
  return {
    'desktop.landing': () => viewing.landing(),
    'desktop.viewing': ({ threadId }) => viewing.show(threadId),
    async 'desktop.pickFolder'({ title }) {
      const picked = await dialog.showOpenDialog(window, {
        title,
        properties: ['openDirectory', 'createDirectory'],
      })
      return picked.canceled ? null : (picked.filePaths[0] ?? null)
    },
    async 'desktop.saveText'({ projectId, suggestedName, text }) {
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath: join(folderOf(projectId), basename(suggestedName)),
        properties: ['showOverwriteConfirmation', 'createDirectory'],
      })
      if (canceled) return null
      await writeFile(filePath, text)
      return filePath
    },
    async 'desktop.exportThread'({ threadId, format }) {
      const { name, extension } = FORMATS[format]
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title: `Export as ${name}`,
        defaultPath: join(
          app.getPath('downloads'),
          fileNameFor(store.threads.get(threadId).title, format),
        ),
        filters: [{ name, extensions: [extension] }],
        properties: ['showOverwriteConfirmation', 'createDirectory'],
      })
      if (canceled) return null
      events.emit('desktop.exporting', { threadId })
      return { path: filePath, ...(await exportThread(store, threadId, format, filePath)) }
    },
    'desktop.window': ({ action }) => actOnWindow(window, dataFolder, action),
    'desktop.menuState': showInMenu,
    'desktop.copy': ({ text }) => clipboard.writeText(text),
    async 'desktop.openLink'({ url }) {
      const link = URL.parse(url)
      if (!link || !LINK_PROTOCOLS.includes(link.protocol)) {
        throw new Error('Only http, https and mailto links can be opened.')
      }
      await shell.openExternal(link.href)
    },
    async 'desktop.existingFiles'({ projectId, paths }) {
      const files = await Promise.all(paths.map((path) => projectFile(folderOf(projectId), path)))
      return paths.filter((_, index) => files[index] !== null)
    },
    async 'desktop.openInEditor'({ projectId, path, line }) {
      const file = await projectFile(folderOf(projectId), path)
      if (!file) throw new Error(`${path} is not a file in this project.`)
      await openInEditor(file, line, store.settings.read().editorCommand, await environment())
    },
    async 'desktop.openInstructionFile'(input) {
      const file = await handlers['instructions.locate'](input)
      await openInEditor(file, undefined, store.settings.read().editorCommand, await environment())
    },
  }
}
