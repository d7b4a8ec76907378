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

const root = document.getElementById('root')
if (!root) throw new Error('The page has no root element.')
restCaretWhenIdle()
// The app shows a failure. A browser must first be paired.
if (!inBrowser) void Promise.allSettled([start()])
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
)
