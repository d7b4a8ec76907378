import { Download, Eye, ListChecks, Pencil } from 'lucide-react'
import { useRef, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import type { RequestOf } from '../../shared/requests.ts'
import { call } from '../bridge.ts'
import { Markdown } from '../markdown/Markdown.tsx'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { stopIfScrolls } from '../ui/focus.ts'
import { attempt, showToast } from '../ui/toasts.ts'
import { useCardDraft } from './card-drafts.ts'
import styles from './Card.module.css'
import { Card } from './Card.tsx'
import { ReasonField } from './ReasonField.tsx'
import { useAnswer } from './use-answer.ts'

async function savePlan(projectId: string, text: string): Promise<void> {
  const path = await call('desktop.saveText', { projectId, suggestedName: 'plan.md', text })
  if (path) showToast(`Saved the plan as ${path}`)
}

export function PlanCard({ request }: { request: RequestOf<'plan'> }): ReactElement {
  const { agentName, projectId, compose } = useThread()
  const answer = useAnswer(request.id)
  const [draft, change] = useCardDraft(request.id)
  const editor = useRef<HTMLTextAreaElement>(null)
  const plan = draft.plan ?? request.plan
  const edited = plan !== request.plan

  const approve = (edits: 'accept' | 'ask'): void => {
    answer({ type: 'approve-plan', edits, plan })
    if (!draft.reason?.trim()) return
    compose({ text: draft.reason, images: [] })
    showToast('Feedback does not go with an approval. Yours is in the message box.')
  }
  const keepPlanning = (): void => {
    const parts = [draft.reason?.trim(), edited && `I edited the plan to this:\n\n${plan}`]
    answer({ type: 'deny', reason: parts.filter(Boolean).join('\n\n') })
  }
  const toggleEditing = (): void => {
    flushSync(() => change({ editingPlan: !draft.editingPlan }))
    editor.current?.focus()
  }

  const toggleLabel = draft.editingPlan ? 'Preview' : 'Edit'
  const tools = (
    <>
      <Button
        variant="quiet"
        icon={draft.editingPlan ? Eye : Pencil}
        title={toggleLabel}
        onClick={toggleEditing}
      >
        {toggleLabel}
      </Button>
      <Button
        variant="quiet"
        icon={Download}
        title="Save as file"
        onClick={() => attempt(savePlan(projectId, plan))}
      >
        Save as file
      </Button>
    </>
  )
  return (
    <Card request={request} icon={ListChecks} title={`${agentName} has a plan`} tools={tools}>
      {draft.editingPlan ? (
        <textarea
          ref={editor}
          aria-label="Plan"
          className={`field ${styles.planText}`}
          value={plan}
          onChange={(event) => change({ plan: event.target.value })}
        />
      ) : (
        <div ref={stopIfScrolls} className={styles.plan}>
          {plan.trim() ? <Markdown text={plan} /> : <p className="dim">The plan is empty.</p>}
        </div>
      )}
      <ReasonField
        label="Feedback on the plan"
        placeholder="To keep planning, say what should change"
        value={draft.reason ?? ''}
        onChange={(reason) => change({ reason })}
        onSubmit={keepPlanning}
      />
      <div className={styles.buttons}>
        <Button variant="primary" onClick={() => approve('accept')}>
          Approve, accept edits
        </Button>
        <Button onClick={() => approve('ask')}>Approve, ask for edits</Button>
        <Button onClick={keepPlanning}>Keep planning</Button>
        {edited && <p className={styles.note}>With your edits</p>}
      </div>
    </Card>
  )
}
