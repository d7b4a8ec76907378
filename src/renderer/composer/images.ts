import type { Input } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import { formatBytes } from '../../shared/format.ts'
import type { ImageRef } from '../../shared/items.ts'
import { call } from '../bridge.ts'
import { showError } from '../ui/toasts.ts'
import { changeDraft, draftOf } from './drafts.ts'

export const IMAGE_TYPES: Input<'images.add'>['mediaType'][] = [
  'image/png',
  'image/jpeg',
  'image/gif',
  'image/webp',
]

/** Main has the exact limit. This one only keeps a huge file from being read at all. */
const FAR_TOO_LARGE = 50_000_000

async function store(threadId: string, file: File): Promise<ImageRef> {
  const mediaType = IMAGE_TYPES.find((type) => type === file.type)
  if (!mediaType)
    throw new Error('It is not a PNG, JPEG, GIF or WebP image. Type @ to name a file.')
  if (file.size > FAR_TOO_LARGE) throw new Error(`At ${formatBytes(file.size)} it is too large.`)
  // A broken image would fail this turn and every later one.
  const picture = await createImageBitmap(file).catch((cause: unknown) => {
    throw new Error('It is damaged, or not an image.', { cause })
  })
  picture.close()
  const base64 = new Uint8Array(await file.arrayBuffer()).toBase64()
  return call('images.add', { threadId, mediaType, base64 })
}

/** Adds each file to the draft, or says why not. */
export async function attachImages(threadId: string, files: File[]): Promise<void> {
  for (const file of files) {
    try {
      const image = await store(threadId, file)
      const others = draftOf(threadId).images.filter(({ id }) => id !== image.id)
      changeDraft(threadId, { images: [...others, image] })
    } catch (error) {
      showError(`${file.name} was not attached. ${messageOf(error)}`)
    }
  }
}

/** The files that a paste means. Office programs add a picture of the text, and the text wins. */
export function pastedFiles({ files, types }: DataTransfer): File[] {
  if (!types.includes('text/plain')) return [...files]
  if (types.includes('text/html')) return []
  return [...files].filter((file) => file.type.startsWith('image/'))
}
