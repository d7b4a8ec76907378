import { defineConfig } from '@playwright/test'
import { bringsDisplays } from './e2e/support/display.ts'

export default defineConfig({
  testDir: 'e2e',
  outputDir: `${process.env.E2E_BUILD ?? '.'}/test-results`,
  // Windows on one display take focus from each other.
  workers: bringsDisplays ? 2 : 1,
  forbidOnly: process.env.CI === 'true',
  // Limits catch hangs only; speed is measured in bench/.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: [['list'], ['./scripts/lib/no-skips-reporter.mjs']],
})
