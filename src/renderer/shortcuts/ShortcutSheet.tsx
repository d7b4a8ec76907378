import type { ReactElement } from 'react'
import { ALL_SHORTCUTS, namesIn, SHORTCUT_GROUPS } from '../../shared/shortcuts.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { isKeyFor, spelledKeysFor, worksHere } from './keys.ts'
import styles from './ShortcutSheet.module.css'

export function ShortcutSheet({ onClose }: { onClose: () => void }): ReactElement {
  const groups = Map.groupBy(
    namesIn(ALL_SHORTCUTS).filter(worksHere),
    (name) => ALL_SHORTCUTS[name].group,
  )
  return (
    <div
      className={styles.keys}
      onKeyDown={(event) => {
        if (!isKeyFor('shortcuts', event.nativeEvent) || event.repeat) return
        event.preventDefault()
        onClose()
      }}
    >
      <Dialog
        title="Keyboard shortcuts"
        width={980}
        footer={<Button onClick={onClose}>Close</Button>}
        onClose={onClose}
      >
        <div role="region" aria-label="Shortcuts" tabIndex={0} className={styles.scroller}>
          <div className={styles.columns}>
            {SHORTCUT_GROUPS.filter((group) => groups.has(group)).map((group) => (
              <section key={group}>
                <h3>{group}</h3>
                <dl>
                  {groups.get(group)?.map((name) => (
                    <div key={name}>
                      <dt>{ALL_SHORTCUTS[name].title.replace('…', '')}</dt>
                      <dd>
                        <kbd>{spelledKeysFor(name)}</kbd>
                      </dd>
                    </div>
                  ))}
                </dl>
              </section>
            ))}
          </div>
        </div>
      </Dialog>
    </div>
  )
}
