import { createContext, use, type MouseEvent, type ReactElement, type ReactNode } from 'react'
import { call } from '../bridge.ts'
import { useThread } from '../thread/context.ts'
import { attempt } from '../ui/toasts.ts'
import { useFileExists } from './existing-files.ts'
import { parseFilePlace } from './file-place.ts'

const InsideLink = createContext(false)

interface AnchorProps {
  title: string
  href: string
  open: () => Promise<unknown>
  children: ReactNode
}

/** The page itself never follows a link. */
function Anchor({ title, href, open, children }: AnchorProps): ReactNode {
  if (use(InsideLink)) return children
  const onClick = (event: MouseEvent): void => {
    event.preventDefault()
    if (event.button < 2) attempt(open())
  }
  return (
    <a href={href} title={title} draggable={false} onClick={onClick} onAuxClick={onClick}>
      <InsideLink value>{children}</InsideLink>
    </a>
  )
}

interface LinkProps {
  target: string
  children: ReactNode
}

/** Opens the editor if the target is a file in the project. Otherwise it is only its children. */
export function FileLink({ target, children }: LinkProps): ReactNode {
  const { projectId } = useThread()
  const place = parseFilePlace(target)
  const exists = useFileExists(projectId, place?.path)
  if (!place || !exists) return children
  return (
    <Anchor
      href="#"
      title={`Open ${target} in the editor`}
      open={() => call('desktop.openInEditor', { projectId, ...place })}
    >
      {children}
    </Anchor>
  )
}

/** Markdown percent-encodes a link's target. */
const decode = (target: string): string =>
  new URLSearchParams(`path=${target.replace(/[+&]/g, encodeURIComponent)}`).get('path') ?? target

export function Link({ target, children }: LinkProps): ReactElement {
  if (!/^(https?:\/\/|mailto:)/i.test(target)) {
    return <FileLink target={decode(target)}>{children}</FileLink>
  }
  return (
    <Anchor href={target} title={target} open={() => call('desktop.openLink', { url: target })}>
      {children}
    </Anchor>
  )
}
