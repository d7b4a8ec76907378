import { createContext, use, useLayoutEffect, useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { createStore, useStore, type StoreApi } from 'zustand'
import { CodeBlock } from './CodeBlock.tsx'
import { bareCode, PLACEHOLDER, type InnerFence } from './inner-fence.ts'

const storeOf = (fence?: InnerFence): StoreApi<{ fence?: InnerFence }> =>
  createStore(() => ({ fence }))

/** A store, since for a context that changes React would visit every coloured word below it. */
const FenceContext = createContext(storeOf())

export function OpenFence(props: { fence?: InnerFence; children: ReactNode }): ReactElement {
  const { fence, children } = props
  const [store] = useState(() => storeOf(fence))
  useLayoutEffect(() => store.setState({ fence }), [store, fence])
  return <FenceContext value={store}>{children}</FenceContext>
}

/** Code that the parser found. If it is still growing, its lines come past the parser. */
export function InnerCode({ code, language }: { code: string; language: string }): ReactElement {
  const fence = useStore(use(FenceContext), (open) =>
    code === PLACEHOLDER ? open.fence : undefined,
  )
  if (!fence) return <CodeBlock code={code} language={language} />
  const open = bareCode(fence.open, fence.indent).replace(/\n$/, '')
  return <CodeBlock settled={fence.settled} code={open} language={language} />
}
