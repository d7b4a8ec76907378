import { join } from 'node:path'
import { expect, type Locator, type Page } from '@playwright/test'
import axe from 'axe-core'
import type { Belay } from './belay.ts'

export const NARROW = [900, 700] as const
const WIDE = [1440, 860] as const

/** Runs in the page. Every colour is a `light-dark()`, so the root's scheme is the whole theme. */
async function violationsIn(part: Element) {
  const checker = (globalThis as any).axe as typeof axe
  const root = document.documentElement.style
  const [before, found] = [root.colorScheme, [] as string[]]
  for (const theme of ['light', 'dark']) {
    root.colorScheme = theme
    // A colour that is still on its way would be judged as it is.
    for (const animation of document.getAnimations()) {
      if (animation.effect?.getTiming().iterations !== Infinity) animation.finish()
    }
    const { violations } = await checker.run(part, {
      resultTypes: ['violations'],
      ...(theme === 'dark' && { runOnly: ['color-contrast'] }),
    })
    for (const { id, impact, nodes } of violations) {
      if (impact !== 'serious' && impact !== 'critical') continue
      found.push(...nodes.map((node) => `${theme}, ${id}: ${node.html} ${node.failureSummary}`))
    }
  }
  root.colorScheme = before
  return found
}

/** axe finds nothing serious or critical, in either theme. */
export async function expectAccessible(page: Page, name: string, part = page.locator('html')) {
  if (!(await page.evaluate('"axe" in globalThis'))) await page.evaluate(`${axe.source};0`)
  expect.soft(await part.evaluate(violationsIn), `axe in "${name}"`).toEqual([])
}

/** Runs in the page. Names what leaves the window, and each control that a box cuts off at its side. */
function overflows() {
  const faults: string[] = []
  const describe = (element: Element) => element.ariaLabel ?? element.textContent!.slice(0, 60)
  const floating = '[role=dialog], [role=menu]'
  for (const element of document.querySelectorAll(`${floating}, button, input, select, textarea`)) {
    if (!element.checkVisibility() || element.closest('.xterm, input[aria-hidden]')) continue
    const { left, right, top, bottom } = element.getBoundingClientRect()
    if (element.matches(floating) && (top < 0 || bottom > innerHeight))
      faults.push(describe(element))
    for (let box = element.parentElement; box; box = box.parentElement) {
      if (getComputedStyle(box).overflowX === 'visible') continue
      const edges = box.getBoundingClientRect()
      if (left < edges.left - 1 || right > edges.right + 1) faults.push(describe(element))
    }
  }
  const { scrollWidth, scrollHeight } = document.documentElement
  return scrollWidth > innerWidth || scrollHeight > innerHeight ? ['the page', ...faults] : faults
}

/** Checks a view in a narrow window, and saves it in both themes and widths if SCREENSHOTS names a folder. */
export async function lookAt(belay: Belay, name: string, part?: Locator) {
  const { page } = belay
  const fits = () => expect.poll(() => page.evaluate(overflows), `cut off in "${name}"`).toEqual([])
  await expect((part ?? page).getByRole('status').filter({ hasText: 'Loading…' })).toHaveCount(0)
  await fits()
  await expectAccessible(page, name, part)
  const folder = process.env.SCREENSHOTS
  if (!folder) return
  for (const [width, height] of [WIDE, NARROW]) {
    await belay.resize(width, height)
    await expect(page.getByRole('navigation', { includeHidden: true })).toHaveJSProperty(
      'offsetWidth',
      width < 1100 ? 208 : 248,
    )
    await fits()
    for (const theme of ['dark', 'light'] as const) {
      await belay.setTheme(theme)
      await page.screenshot({ path: join(folder, `${name}-${theme}-${width}.png`) })
    }
  }
}
