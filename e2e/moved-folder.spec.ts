import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { canMakeReadOnly, makeReadOnly } from '../src/main/testing/small-disk.ts'
import { actInMain } from './support/main-process.ts'
import { expect, test, writeFiles } from './support/test.ts'
import { lookAt, NARROW } from './support/views.ts'

test('a moved folder is located, a deleted one is brought back, and a read-only one says so', async ({
  belay,
}) => {
  const page = await belay.open({ 'price.js': '2', 'cart.js': '' })
  const { projectId } = await belay.thread()
  await belay.call('checkpoints.save', { projectId })
  const card = page.getByRole('region', { name: 'Folder', exact: true })
  const inSidebar = page.getByRole('button', { name: 'Folder is gone' })
  const press = (name: string) => card.getByRole('button', { name }).click()
  const willPick = (folder: string) =>
    actInMain(
      belay.app.evaluate(({ dialog }, folder) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] })
      }, folder),
    )

  const [moved, blog] = [join(belay.home, 'store'), join(belay.home, 'blog')]
  writeFiles(blog, { 'post.md': '' })
  renameSync(belay.project, moved)
  await belay.messageBox.fill('Halve the price')
  await belay.messageBox.press('Enter')
  await expect(card).toContainText(/The folder .*shop is gone/)
  await expect(inSidebar).toBeVisible()
  await expect(belay.messageBox).toHaveValue('Halve the price')
  const toasts = page.getByRole('region', { name: 'Notifications' })
  await expect(toasts).toContainText('is gone')
  await expect(page.getByText(/worktree/)).toHaveCount(0)
  await belay.resize(...NARROW)
  await lookAt(belay, 'folder-gone', card)

  await willPick(blog)
  await press('Locate…')
  await expect(card).toContainText('It looks like another project')
  await lookAt(belay, 'folder-doubtful', card)
  await willPick(moved)
  await press('Choose another…')
  await expect(page.getByRole('region', { name: 'store', exact: true })).toBeVisible()
  await expect(card.or(inSidebar)).toHaveCount(0)
  await expect(belay.messageBox).toHaveValue('Halve the price')
  await expect(page.getByText('is gone')).toHaveCount(0)

  renameSync(moved, join(belay.root, 'deleted'))
  await page.evaluate("dispatchEvent(new Event('focus'))")
  await press('Bring it back')
  await expect(page.getByText('Brought back 2 files.').first()).toBeVisible()
  await expect(card.or(inSidebar)).toHaveCount(0)
  await expect(page.getByText('is not in a Git repository')).toBeVisible()
  expect(belay.read('../store/price.js')).toBe('2')

  if (!canMakeReadOnly) return
  const undo = makeReadOnly(moved)
  try {
    await page.evaluate("dispatchEvent(new Event('focus'))")
    await expect(card).toContainText(/The folder .*store is read-only/)
    await expect(page.getByRole('button', { name: 'Folder is read-only' })).toBeVisible()
    await lookAt(belay, 'folder-read-only', card)
  } finally {
    undo()
  }
  await page.evaluate("dispatchEvent(new Event('focus'))")
  await expect(page.getByText('is read-only')).toHaveCount(0)
})
