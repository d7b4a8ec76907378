import { Popover } from 'radix-ui'
import type { ReactElement } from 'react'
import type { UsageLimit } from '../../shared/thread-state.ts'
import { useThreadState } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import styles from './Usage.module.css'

const NEARLY = 0.8

const percent = (share: number): string => `${Math.round(share * 100)}%`
const shareOf = ({ reached, used }: UsageLimit): number | null => (reached ? 1 : used)
const resetTime = (at: number): string =>
  new Date(at).toLocaleString([], { weekday: 'short', hour: '2-digit', minute: '2-digit' })

/** How full the context is, or a usage limit once that is close. It opens to show them all. */
export function Usage(): ReactElement | null {
  const context = useThreadState((state) => state.context)
  const limits = useThreadState((state) => state.limits)
  const full = context && context.maxTokens > 0 ? context.usedTokens / context.maxTokens : null
  const [nearest] = limits.toSorted((a, b) => (shareOf(b) ?? 0) - (shareOf(a) ?? 0))
  const close = nearest && (shareOf(nearest) ?? 0) >= NEARLY ? nearest : null
  if (full === null && !nearest) return null

  const share = close ? shareOf(close) : full
  const [figure, rest] =
    share === null ? ['Usage', ''] : [percent(share), ` of ${close?.name ?? 'context'}`]
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button
          variant="quiet"
          aria-label={figure + rest}
          title={figure + rest}
          data-reached={close?.reached}
          className={styles.summary}
        >
          <span className="truncate">
            {figure}
            <span className={styles.rest}>{rest}</span>
          </span>
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Usage"
          side="top"
          align="end"
          sideOffset={6}
          className={styles.details}
        >
          {context && (
            <Gauge
              name="Context"
              share={full}
              note={`${context.usedTokens.toLocaleString()} of ${context.maxTokens.toLocaleString()} tokens`}
            />
          )}
          {limits.map((limit) => (
            <Gauge
              key={limit.name}
              name={limit.name}
              share={shareOf(limit)}
              note={limit.resetsAt === null ? null : `Resets ${resetTime(limit.resetsAt)}`}
            />
          ))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}

interface GaugeProps {
  name: string
  share: number | null
  note: string | null
}

function Gauge({ name, share, note }: GaugeProps): ReactElement {
  return (
    <div className={styles.gauge}>
      <span>{name}</span>
      <span className="dim">{share === null ? 'not reached' : percent(share)}</span>
      {share !== null && <progress aria-label={name} value={share} />}
      {note && <small className="dim">{note}</small>}
    </div>
  )
}
