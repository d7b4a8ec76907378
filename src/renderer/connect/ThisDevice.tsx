import { useState, type ReactElement } from 'react'
import { Row, Section } from '../settings/fields.tsx'
import { Button } from '../ui/Button.tsx'
import { Confirm } from '../ui/Confirm.tsx'

const unpair = async (): Promise<void> => (await import('../browser/connection.ts')).unpair()

/** All that a paired browser has under "Connect". */
export function ThisDevice(): ReactElement {
  const [asking, setAsking] = useState(false)
  return (
    <Section
      title="This browser"
      description="Keys, other devices, the gateway, Telegram and the server are set up on Belay's own computer, in its window or with the belay command."
    >
      <Row
        label={`Paired with ${location.host}`}
        description="It acts as you until it is unpaired."
      >
        {() => <Button onClick={() => setAsking(true)}>Unpair…</Button>}
      </Row>
      {asking && (
        <Confirm
          title="Unpair this browser?"
          description="To use Belay here again, you will need a new link."
          verb="Unpair"
          run={unpair}
          onClose={() => setAsking(false)}
        />
      )}
    </Section>
  )
}
