import { createContext, use, type ReactElement } from 'react'
import { CodeBlock } from './CodeBlock.tsx'
import { bareCode, PLACEHOLDER, type InnerFence } from './inner-fence.ts'

export const OpenFence = createContext<InnerFence | undefined>(undefined)

/** Code that the parser found. If it is still growing, its lines come past the parser. */
export function InnerCode({ code, language }: { code: string; language: string }): ReactElement {
  const fence = code === PLACEHOLDER ? use(OpenFence) : undefined
  if (!fence) return <CodeBlock code={code} language={language} />
  const open = bareCode(fence.open, fence.indent).replace(/\n$/, '')
  return <CodeBlock settled={fence.settled} code={open} language={language} />
}
