import { Redo2, Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeTokens, describeTurnEnd, formatUse, plural } from '../../../shared/format.ts'
import type { ItemOf } from '../../../shared/items.ts'
import { setReverted } from '../../history/commands.ts'
import { useThread } from '../../thread/context.ts'
import { Button } from '../../ui/Button.tsx'
import { CheckpointFailure, RestoreButton } from './Checkpoint.tsx'
import styles from './rows.module.css'

export function TurnEnd({ item }: { item: ItemOf<'turn-end'> }): ReactElement {
  const { id, outcome, durationMs, costUsd, tokens, effect, reverted } = item
  const files = effect?.files ?? 0
  const facts = [
    describeTurnEnd(outcome, durationMs),
    formatUse(costUsd, tokens),
    files > 0 && `${plural(files, 'file')} changed`,
    reverted && 'reverted',
  ]
  return (
    <div className={styles.turnLine} data-item-id={id}>
      <p title={tokens && describeTokens(tokens)}>{facts.filter(Boolean).join(' · ')}</p>
      {files > 0 && (
        <Button
          variant="quiet"
          icon={reverted ? Redo2 : Undo2}
          onClick={() => setReverted(id, !reverted)}
        >
          {reverted ? 'Undo revert' : 'Revert turn'}
        </Button>
      )}
    </div>
  )
}

export function Wake({ item }: { item: ItemOf<'wake'> }): ReactElement {
  const { agentName } = useThread()
  return (
    <div data-item-id={item.id}>
      <div className={styles.turnLine}>
        <p>{agentName} went on by itself</p>
        <RestoreButton item={item} />
      </div>
      <CheckpointFailure item={item} />
    </div>
  )
}
