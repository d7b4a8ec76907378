const BLINKS_FOR_MS = 5000
const FIELDS = 'input, textarea, [contenteditable]'

/** Each blink draws a frame, which is all that an idle window costs. So a caret at rest stays lit. */
export function restCaretWhenIdle(): void {
  let timer: number | undefined
  function blink({ target: field }: Event): void {
    if (!(field instanceof HTMLElement) || !field.matches(FIELDS)) return
    field.style.removeProperty('caret-animation')
    clearTimeout(timer)
    timer = window.setTimeout(
      () => field.style.setProperty('caret-animation', 'manual'),
      BLINKS_FOR_MS,
    )
  }
  for (const type of ['focusin', 'keydown', 'pointerdown']) {
    document.addEventListener(type, blink, true)
  }
}
