/* eslint-disable no-control-regex -- terminal escapes are made of control characters */
import Anser from 'anser'
import type { CSSProperties } from 'react'

export interface StyledText {
  text: string
  style?: CSSProperties
}

const COLOUR_CODE = /\x1b\[[\d;]*m/g
/** Titles and links, cursor movement, and short escapes; also one that the text's end cuts off. */
const ESCAPE = /\x1b(?:[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\[[0-?]*[ -/]*[@-~]?|[ -/]*[0-~]?)/g
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f]/g

const NAMED_COLOURS = [
  '--text-dim',
  '--del',
  '--add',
  '--wait',
  '--kind-search',
  '--kind-terminal',
  '--kind-edit',
  '--text',
]
const NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white']

/** After a carriage return a line is drawn again, as by a progress bar. Its last drawing stays. */
function lastDrawing(line: string): string {
  if (!line.includes('\r')) return line
  const drawings = line.split('\r')
  const last = drawings.findLastIndex((drawing) => drawing.replace(COLOUR_CODE, '') !== '')
  return drawings
    .map((drawing, index) =>
      index === last ? drawing : (drawing.match(COLOUR_CODE)?.join('') ?? ''),
    )
    .join('')
}

function paletteColour(index: number): string {
  if (index >= 232) return `rgb(${`${8 + (index - 232) * 10} `.repeat(3)})`
  const levels = [36, 6, 1].map((unit) => Math.floor((index - 16) / unit) % 6)
  return `rgb(${levels.map((level) => level && 55 + level * 40).join(' ')})`
}

/** The sixteen named colours become the window's own. Others are kept readable in both themes. */
function colourOf(name: string | null, trueColour: string | null): string | undefined {
  if (!name) return undefined
  const named = NAMED_COLOURS[NAMES.indexOf(name.replace(/^ansi-(bright-)?/, ''))]
  if (named) return `var(${named})`
  const colour =
    name === 'ansi-truecolor' ? `rgb(${trueColour})` : paletteColour(Number(name.split('-').at(-1)))
  return `light-dark(oklch(from ${colour} min(l, 0.55) c h), oklch(from ${colour} max(l, 0.65) c h))`
}

function styleOf({
  fg,
  bg,
  fg_truecolor,
  bg_truecolor,
  decorations,
}: Anser.AnserJsonEntry): CSSProperties | undefined {
  if (!fg && !bg && decorations.length === 0) return undefined
  const background = colourOf(bg, bg_truecolor)
  return {
    // On a tint, a colour chosen for a solid background could vanish.
    color: background ? undefined : colourOf(fg, fg_truecolor),
    background: background && `color-mix(in srgb, ${background} 25%, transparent)`,
    fontWeight: decorations.includes('bold') ? 600 : undefined,
    fontStyle: decorations.includes('italic') ? 'italic' : undefined,
    opacity: decorations.includes('dim') ? 0.7 : undefined,
    textDecoration: decorations.includes('underline') ? 'underline' : undefined,
  }
}

/** A command's output as a terminal would leave it, in runs of one style. */
export function styleOutput(output: string): StyledText[] {
  const colourOnly = output
    .replace(ESCAPE, (escape) => (/^\x1b\[[\d;]*m$/.test(escape) ? escape : ''))
    .replace(CONTROL, '')
  const drawn = colourOnly.split('\n').map(lastDrawing).join('\n')
  return Anser.ansiToJson(drawn, { use_classes: true, remove_empty: true }).map((entry) => ({
    text: entry.content,
    style: styleOf(entry),
  }))
}
