import { ImageOff } from 'lucide-react'
import { useCallback, useState, type ReactElement } from 'react'
import type { ImageRef } from '../../shared/items.ts'
import { call } from '../bridge.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Button } from '../ui/Button.tsx'
import { useLoad } from '../ui/use-load.ts'
import styles from './Thumbnail.module.css'

/** A small picture of an attached image, which opens to its full size. */
export function Thumbnail({ image }: { image: ImageRef }): ReactElement {
  const { value, error } = useLoad(
    useCallback(() => call('images.read', { imageId: image.id }), [image.id]),
  )
  const [enlarged, setEnlarged] = useState(false)
  if (error) {
    const label = `The image can't be shown. ${error}`
    return (
      <span role="img" aria-label={label} title={label} className={styles.thumbnail}>
        <ImageOff aria-hidden />
      </span>
    )
  }
  if (!value) return <span className={styles.thumbnail} />
  const close = (): void => setEnlarged(false)
  return (
    <>
      <button type="button" className={styles.thumbnail} onClick={() => setEnlarged(true)}>
        <img src={value.dataUrl} alt="Attached image" />
      </button>
      {enlarged && (
        <Dialog
          title="Attached image"
          width={880}
          onClose={close}
          footer={<Button onClick={close}>Close</Button>}
        >
          <img src={value.dataUrl} alt="" className={styles.full} />
        </Dialog>
      )}
    </>
  )
}
