import { expose } from 'comlink'
import { createHighlighterCoreSync, type ThemeRegistration } from 'shiki/core'
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript'
import { GRAMMARS, grammarFor } from './grammars.ts'
import type { ColouredLine } from './segments.ts'

const PLAIN = 'currentcolor'

// The colours are the window's tokens, so one result serves both themes.
const SCOPES: Record<string, string[]> = {
  'var(--kind-terminal)': [
    'keyword',
    'storage',
    'keyword.operator.new',
    'keyword.operator.expression',
    'markup.heading',
  ],
  'var(--kind-edit)': ['string', 'markup.inline.raw'],
  'var(--kind-search)': [
    'constant',
    'entity.name.function',
    'entity.name.tag',
    'support.function',
    'support.type.property-name',
  ],
  'var(--text-dim)': ['comment'],
  'var(--add)': ['markup.inserted'],
  'var(--del)': ['markup.deleted'],
  [PLAIN]: ['keyword.operator', 'meta.template.expression', 'string.unquoted.argument'],
}

const theme: ThemeRegistration = {
  name: 'belay',
  fg: PLAIN,
  bg: 'transparent',
  settings: Object.entries(SCOPES).map(([foreground, scope]) => ({
    scope,
    settings: { foreground },
  })),
}

// The content security policy rules out the WebAssembly engine.
const engine = createJavaScriptRegexEngine({ forgiving: true })
const shiki = createHighlighterCoreSync({ themes: [theme], langs: [], engine })

async function highlight(code: string, labelOrPath: string): Promise<ColouredLine[]> {
  const lang = grammarFor(labelOrPath)
  const grammar = lang && GRAMMARS[lang]
  if (!grammar) return []
  if (!shiki.getLoadedLanguages().includes(lang)) await shiki.loadLanguage(grammar)
  // A time limit would cut the first lines short, which pay for compiling the grammar.
  const limits = { tokenizeMaxLineLength: 1000, tokenizeTimeLimit: 0 }
  return shiki.codeToTokensBase(code, { lang, theme: 'belay', ...limits }).map((tokens) =>
    tokens.map(({ content, color }) => ({
      text: content,
      colour: color === PLAIN ? undefined : color,
    })),
  )
}

export type Highlighter = typeof highlight
expose(highlight)
