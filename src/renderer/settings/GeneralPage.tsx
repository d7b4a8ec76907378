import type { ReactElement } from 'react'
import { HistorySettings } from '../history/HistorySettings.tsx'
import { inBrowser } from '../ui/device.ts'
import { Segments } from '../ui/Segments.tsx'
import { changeSettings } from '../workspace/actions.ts'
import { useWorkspace } from '../workspace/store.ts'
import { Row, Section, TextField, Toggle } from './fields.tsx'

const THEMES = { system: 'System', light: 'Light', dark: 'Dark' }

export function GeneralPage(): ReactElement {
  const settings = useWorkspace((workspace) => workspace.settings)
  return (
    <>
      <Section title="General">
        <Row label="Theme">
          {() => (
            <Segments
              label="Theme"
              options={THEMES}
              value={settings.theme}
              onChange={(theme) => changeSettings({ theme })}
            />
          )}
        </Row>
        {!inBrowser && (
          <>
            <Toggle
              label="Notifications"
              description="When a thread that you aren't looking at needs you, finishes or fails."
              checked={settings.notifications}
              onChange={(notifications) => changeSettings({ notifications })}
            />
            <TextField
              label="Editor command"
              description="Opens files from a conversation. Leave it empty to use VISUAL, EDITOR or a well-known editor."
              placeholder="For example: code"
              value={settings.editorCommand}
              onChange={(command) => changeSettings({ editorCommand: command.trim() })}
            />
          </>
        )}
      </Section>
      <Section title="Approvals">
        <Toggle
          label="Read-only commands count as reads"
          description="Commands such as ls, grep and git diff are treated like reading a file, if Belay can prove that they only read inside the project."
          checked={settings.shellReads}
          onChange={(shellReads) => changeSettings({ shellReads })}
        />
      </Section>
      <HistorySettings />
    </>
  )
}
