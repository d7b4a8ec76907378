import { Folder, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { tildePath } from '../../shared/format.ts'
import { useThread } from '../thread/context.ts'
import { IconButton } from '../ui/Button.tsx'
import { useWorkspace } from '../workspace/store.ts'
import styles from './Attachments.module.css'
import { changeDraft, useDraft } from './drafts.ts'
import { focusMessageBox } from './focus.ts'
import { Thumbnail } from './Thumbnail.tsx'
import type { Chooser } from './use-choices.ts'

export function DraftImages(): ReactElement | null {
  const { threadId } = useThread()
  const { images } = useDraft(threadId)
  if (images.length === 0) return null
  const remove = (id: string): void => {
    changeDraft(threadId, { images: images.filter((image) => image.id !== id) })
    focusMessageBox()
  }
  return (
    <ul aria-label="Images" className={styles.list}>
      {images.map((image) => (
        <li key={image.id} className={styles.image}>
          <Thumbnail image={image} />
          <IconButton
            icon={X}
            label="Remove image"
            className={styles.remove}
            onClick={() => remove(image.id)}
          />
        </li>
      ))}
    </ul>
  )
}

export function ExtraFolders({ choices, choose }: Chooser): ReactElement | null {
  const home = useWorkspace((workspace) => workspace.home)
  const { extraFolders } = choices
  if (extraFolders.length === 0) return null
  const remove = (folder: string): void => {
    choose({ extraFolders: extraFolders.filter((other) => other !== folder) })
    focusMessageBox()
  }
  return (
    <ul aria-label="Extra folders" className={styles.list}>
      {extraFolders.map((folder) => (
        <li key={folder} title={folder} className={styles.folder}>
          <Folder aria-hidden />
          <span className="truncate">{tildePath(folder, home)}</span>
          <IconButton icon={X} label={`Remove ${folder}`} onClick={() => remove(folder)} />
        </li>
      ))}
    </ul>
  )
}
