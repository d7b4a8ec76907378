import { expect, type Locator, type Page } from '@playwright/test'

/** Runs in the page. A text field shows its caret, and a divider its colour. */
function showsFocus() {
  const focused = document.activeElement!
  const isMarked =
    focused.matches('textarea, input, [role=separator]') ||
    getComputedStyle(focused).outlineStyle !== 'none'
  return isMarked && focused.checkVisibility({ opacityProperty: true }) ? '' : focused.outerHTML
}

/** Presses a key until the target has the focus. The walk must be short, and each stop plain to see. */
export async function walkTo(target: Locator, key = 'Tab', most = 12) {
  const page = target.page()
  await expect(target).toBeAttached()
  for (let presses = 0; presses < most; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return
    await page.keyboard.press(key)
    expect((await page.evaluate(showsFocus)).slice(0, 200), 'a stop that shows no focus').toBe('')
  }
  await expect(target).toBeFocused()
}

/** Records what a screen reader would say unasked: all text that is added to a live region. */
export async function listen(page: Page) {
  const heard = await page.evaluateHandle(() => {
    const said: string[] = []
    const live = '[aria-live], [role=status], [role=alert], [role=log]'
    new MutationObserver((changes) => {
      for (const { type, target, addedNodes } of changes) {
        const region = (target instanceof Element ? target : target.parentElement)?.closest(live)
        if (!region || region.ariaLive === 'off') continue
        const nodes = type === 'characterData' ? [target] : [...addedNodes]
        said.push(...nodes.map((node) => node.textContent ?? ''))
      }
    }).observe(document.body, { subtree: true, childList: true, characterData: true })
    return said
  })
  return () => heard.jsonValue()
}
