import { hash } from 'node:crypto'
import { dataUrlOf, IMAGE_LEFT_OUT } from './images.ts'
import { PAGE_STYLE } from './page-style.ts'
import { proseToHtml } from './prose.ts'
import type { Block, Document, Section } from './types.ts'

const POLICY = [
  "default-src 'none'",
  'img-src data:',
  `style-src 'sha256-${hash('sha256', PAGE_STYLE, 'base64')}'`,
  "base-uri 'none'",
  "form-action 'none'",
].join('; ')

const DIFF_LINES: Record<string, string> = { '+': 'ins', '-': 'del', '@': 'i' }

const escaped = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)

const tag = (name: string, text: string | undefined): string =>
  text ? `<${name}>${escaped(text)}</${name}>` : ''

const diffLines = (hunks: string): string =>
  hunks
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => tag(DIFF_LINES[line.charAt(0)] ?? 'span', line || ' '))
    .join('')

class Page {
  #messages = 0;

  *blocks(blocks: Iterable<Block>): Generator<string> {
    for (const block of blocks) {
      if (block.type === 'section') yield* this.#section(block)
      else yield `${this.#leaf(block)}\n`
    }
  }

  *#section({ role, title, object, remark, failed, blocks }: Section): Generator<string> {
    const isMessage = role === 'user' || role === 'reply' || role === 'notice'
    const [outer, heading] = isMessage ? ['section', 'header'] : ['details', 'summary']
    const classes = escaped(failed ? `${role} failed` : role)
    const words = [tag('b', title), tag('code', object), tag('small', remark)].join(' ')
    yield `<${outer} class="${classes}"><${heading}>${words}</${heading}><div>`
    yield* this.blocks(blocks)
    yield `</div></${outer}>\n`
  }

  #leaf(block: Exclude<Block, Section>): string {
    switch (block.type) {
      case 'prose': {
        const drawn = proseToHtml(block.markdown, `m${++this.#messages}-`)
        if (drawn === null) return this.#leaf({ type: 'text', text: block.markdown })
        return `<div class="prose">${drawn}</div>`
      }
      case 'text':
        return `<p class="text">${escaped(block.text)}</p>`
      case 'code': {
        const code = block.language === 'diff' ? diffLines(block.text) : escaped(block.text)
        return `<figure>${tag('figcaption', block.label)}<pre><code>${code}</code></pre></figure>`
      }
      case 'note':
        return `<p class="note">${escaped(block.text)}</p>`
      case 'list': {
        const entries = block.entries.map(
          ({ text, done }) =>
            `<li><input type="checkbox" disabled${done ? ' checked' : ''}> ${escaped(text)}</li>`,
        )
        return `<ul class="checks">${entries.join('')}</ul>`
      }
      case 'image': {
        const url = dataUrlOf(block)
        if (!url) return this.#leaf({ type: 'note', text: IMAGE_LEFT_OUT })
        return `<img alt="${escaped(block.label)}" src="${url}">`
      }
    }
  }
}

export function* html({ title, facts, blocks }: Document): Generator<string> {
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
${tag('title', title)}
<style>${PAGE_STYLE}</style>
<main>
<hgroup>${tag('h1', title)}${tag('p', facts.join(' · '))}</hgroup>
`
  yield* new Page().blocks(blocks)
  yield '</main>\n</html>\n'
}
