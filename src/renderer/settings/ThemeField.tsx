import { RadioGroup } from 'radix-ui'
import type { ReactElement } from 'react'
import type { Settings } from '../../shared/settings.ts'
import { Row } from './fields.tsx'
import styles from './Settings.module.css'

type Theme = Settings['theme']

const THEMES: Record<Theme, string> = { system: 'System', light: 'Light', dark: 'Dark' }

interface ThemeFieldProps {
  value: Theme
  onChange: (theme: Theme) => void
}

export function ThemeField({ value, onChange }: ThemeFieldProps): ReactElement {
  return (
    <Row label="Theme">
      {(control) => (
        <RadioGroup.Root
          {...control}
          aria-label="Theme"
          className={styles.segments}
          value={value}
          onValueChange={(theme) => onChange(theme as Theme)}
        >
          {Object.entries(THEMES).map(([theme, label]) => (
            <RadioGroup.Item key={theme} value={theme}>
              {label}
            </RadioGroup.Item>
          ))}
        </RadioGroup.Root>
      )}
    </Row>
  )
}
