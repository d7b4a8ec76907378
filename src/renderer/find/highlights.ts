import { findPattern } from '../../shared/find.ts'
import { bringIntoView } from '../conversation/bring-into-view.ts'
import { useFind, type Match } from './store.ts'

/** Painting slows with the number of ranges, and far fewer than this fit on a screen. */
const MAX_PAINTED = 2000
const BLOCKS = 'p, div, li, td, th, pre, h1, h2, h3, h4, h5, h6'

/** A region's text as one string, with a line end between blocks, and where each node starts. */
function readText(region: Element): { text: string; nodes: { node: Node; start: number }[] } {
  const walker = document.createTreeWalker(
    region,
    NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT,
    (node) => {
      if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT
      return node.hasAttribute('data-find-skip') ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP
    },
  )
  const nodes = []
  let text = ''
  let block: Element | null | undefined
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const ownBlock = node.parentElement?.closest(BLOCKS)
    if (ownBlock !== block) text += '\n'
    block = ownBlock
    nodes.push({ node, start: text.length })
    text += node.nodeValue ?? ''
  }
  return { text, nodes }
}

/**
 * The matches in a region, and ranges for those near the nth. A match may span several elements.
 * The ranges are static, since the browser updates every live one whenever the page changes.
 */
function matchesIn(
  region: Element,
  query: string,
  nth = 0,
): { count: number; ranges: StaticRange[]; current?: StaticRange } {
  const { text, nodes } = readText(region)
  const matches = [...text.matchAll(findPattern(query))]
  let at = 0
  const pointAt = (offset: number, isEnd: boolean): [Node, number] => {
    while ((nodes[at + 1]?.start ?? Infinity) <= offset - Number(isEnd)) at += 1
    return [nodes[at]?.node ?? region, offset - (nodes[at]?.start ?? offset)]
  }
  const first = Math.max(0, Math.min(nth, matches.length) - MAX_PAINTED / 2)
  const ranges = matches.slice(first, first + MAX_PAINTED).map((match) => {
    const [startContainer, startOffset] = pointAt(match.index, false)
    const [endContainer, endOffset] = pointAt(match.index + match[0].length, true)
    return new StaticRange({ startContainer, startOffset, endContainer, endOffset })
  })
  // A terminal can have written over a match. The last that is left stands in for it.
  return { count: matches.length, ranges, current: ranges[nth - first] ?? ranges.at(-1) }
}

/** Only a live range can be measured. */
function live({ startContainer, startOffset, endContainer, endOffset }: StaticRange): Range {
  const range = new Range()
  range.setStart(startContainer, startOffset)
  range.setEnd(endContainer, endOffset)
  return range
}

/** The current match, if it is drawn in or on this element. */
export function currentRange(root: Element): Range | undefined {
  const { current } = useFind.getState()
  const region = root.querySelector<HTMLElement>('[data-find-nth]')
  const found =
    region && current && matchesIn(region, current.query, Number(region.dataset.findNth))
  return found?.current && live(found.current)
}

/** Keeps every drawn match of the query highlighted. Returns a function that ends that. */
export function paintMatches(query: string, match: Match | null): () => void {
  let frame = 0
  let shown = false

  function paint(): void {
    const [all, current] = [new Highlight(), new Highlight()]
    current.priority = 1
    for (const region of document.querySelectorAll<HTMLElement>('[data-find]')) {
      const { findNth, findFormatted } = region.dataset
      const found = matchesIn(region, query, Number(findNth ?? 0))
      for (const range of found.ranges) all.add(range)
      if (findNth === undefined || !match) continue
      if (findFormatted === 'true' && found.count < match.hit.count)
        useFind.setState({ asWritten: match })
      if (!found.current) continue
      const range = live(found.current)
      current.add(range)
      // The conversation scrolls by itself, since its rows move as they load.
      if (!shown && match.hit.part !== 'row') bringIntoView(range)
      shown = true
    }
    CSS.highlights.set('find', all).set('find-current', current)
  }

  function schedule(): void {
    cancelAnimationFrame(frame)
    frame = requestAnimationFrame(paint)
  }

  const changes = new MutationObserver(schedule)
  changes.observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['data-find-nth'],
  })
  schedule()
  return () => {
    changes.disconnect()
    cancelAnimationFrame(frame)
    CSS.highlights.delete('find')
    CSS.highlights.delete('find-current')
  }
}
