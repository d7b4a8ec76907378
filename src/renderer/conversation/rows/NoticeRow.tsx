import { CircleAlert, Info, TriangleAlert, Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ItemOf, Notice } from '../../../shared/items.ts'
import { call } from '../../bridge.ts'
import { findable } from '../../find/matches.ts'
import { useSeek } from '../../find/store.ts'
import { askToRestore } from '../../history/commands.ts'
import { showAgentSettings } from '../../settings/pages.ts'
import { useThread, useThreadState } from '../../thread/context.ts'
import { Button } from '../../ui/Button.tsx'
import { stopIfScrolls } from '../../ui/focus.ts'
import { attempt } from '../../ui/toasts.ts'
import styles from './cards.module.css'

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert }

const REMEDIES: Record<
  Notice['remedies'][number],
  { label: string; run: (threadId: string) => void }
> = {
  retry: {
    label: 'Try again',
    run: (threadId) => attempt(call('threads.retry', { threadId, fresh: false })),
  },
  'fresh-start': {
    label: 'Start fresh',
    run: (threadId) => attempt(call('threads.retry', { threadId, fresh: true })),
  },
  settings: { label: 'Open Settings', run: showAgentSettings },
}

export function NoticeRow({ item }: { item: ItemOf<'notice'> }): ReactElement {
  const { id, level, title, advice, detail, remedies, restoreItemId } = item
  const { threadId } = useThread()
  const applies = useThreadState((state) => state.remedyItemId === id)
  const seek = useSeek(id, 'row')
  const Icon = ICONS[level]
  return (
    <div
      role={applies ? 'alert' : 'note'}
      className={styles.notice}
      data-level={level}
      data-item-id={id}
    >
      <Icon aria-hidden />
      <div {...findable(seek)}>
        <p className={styles.noticeTitle}>{title}</p>
        {advice && <p className="dim">{advice}</p>}
        {detail && <pre ref={stopIfScrolls}>{detail}</pre>}
        {restoreItemId && (
          <div className={styles.remedies} data-find-skip>
            <Button icon={Undo2} onClick={() => askToRestore(restoreItemId)}>
              Review and restore
            </Button>
          </div>
        )}
        {applies && remedies.length > 0 && (
          <div className={styles.remedies} data-find-skip>
            {remedies.map((remedy) => (
              <Button key={remedy} onClick={() => REMEDIES[remedy].run(threadId)}>
                {REMEDIES[remedy].label}
              </Button>
            ))}
          </div>
        )}
      </div>
    </div>
  )
}
