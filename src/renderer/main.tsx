import '@fontsource-variable/inter'
import '@fontsource-variable/jetbrains-mono'
import './ui/tokens.css'
import './ui/base.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { App } from './app/App.tsx'
import { start } from './app/start.ts'
import { inBrowser } from './ui/device.ts'
import { restCaretWhenIdle } from './ui/resting-caret.ts'

/** A start that is quicker than this goes without the loading screen. */
const QUICK_START_MS = 50

const root = document.getElementById('root')
if (!root) throw new Error('The page has no root element.')
restCaretWhenIdle()
// The app shows a failure. A browser must first be paired.
const started = Promise.allSettled([!inBrowser && start()])
const isSlow = new Promise((resolve) => setTimeout(resolve, QUICK_START_MS))
void Promise.race([started, isSlow]).then(() =>
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  ),
)
