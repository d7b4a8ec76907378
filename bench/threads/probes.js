// Runs in the page. Times are the page's own, and each ends once the frame that shows it is drawn.
{
  const { document, CSS, requestAnimationFrame, scheduler, MutationObserver } = globalThis
  const PATIENCE_MS = 120_000
  const $ = (selector) => document.querySelector(selector)
  const list = () => $('[role=log][aria-label=Conversation]')
  const messageBox = () => $('textarea[aria-label=Message]')
  const findField = () => $('input[aria-label="Find in this thread"]')
  const afterPaint = () =>
    scheduler.postTask(() => performance.now(), { priority: 'user-blocking' })

  /** Looks at each frame until it holds. */
  async function until(holds) {
    const limit = performance.now() + PATIENCE_MS
    for (;;) {
      await new Promise(requestAnimationFrame)
      const drawnAt = await afterPaint()
      if (holds()) return drawnAt
      const problem = $('[role=alert]')?.textContent
      if (problem || drawnAt > limit) throw new Error(`${problem || 'Timed out'}: ${holds}`)
    }
  }

  const next = (type) =>
    new Promise((resolve) =>
      document.addEventListener(type, (event) => resolve(event.timeStamp), {
        once: true,
        capture: true,
      }),
    )

  function isInView(box) {
    const view = list().getBoundingClientRect()
    return box.height > 0 && box.bottom > view.top && box.top < view.bottom
  }

  /** No row is a placeholder, or waits to be measured or formatted. */
  const isDrawn = () =>
    !list().querySelector('div[aria-busy], [style*="visibility: hidden"], [class*=_plain_]')

  function showsRow(position) {
    const row = list()?.querySelector(`[data-position="${position}"]`)
    return Boolean(row) && isDrawn() && isInView(row.getBoundingClientRect())
  }

  const rowOf = (title) => $(`nav button[data-row][title="${title}"]`)
  const isOpen = ({ title, items }) =>
    rowOf(title).ariaCurrent &&
    $('main').textContent.includes(title) &&
    messageBox() &&
    (items === 0 || showsRow(items - 1))
  const hasSummaries = () =>
    $('[aria-label=Timeline]') && $('[aria-label="What this session changed"] small')

  const HELD = 64
  const held = []
  /** DevTools holds a promise weakly, so a collection just as it resolves would lose its answer. */
  globalThis.hold = (result) => {
    if (held.push(Promise.resolve(result)) > HELD) held.shift()
    return held.at(-1)
  }

  let expected

  globalThis.probes = {
    drawn: () => until(() => document.readyState === 'complete'),
    listed: () =>
      until(
        () => $('nav li [data-row]') && messageBox() && document.activeElement === messageBox(),
      ),
    welcomed: () => until(() => $('nav') && $('main button')),
    async showImported() {
      const start = performance.now()
      await until(() => $('nav li [data-row]'))
      $('nav li [data-row]').click()
      return (await until(() => list()?.querySelector('[data-item-id]'))) - start
    },
    typed: (text) => until(() => messageBox().value.endsWith(text)),
    shown: (thread) => until(() => isOpen(thread)),
    summarized: () => until(hasSummaries),

    async call(name, input) {
      const reply = await globalThis.belay.call(name, input)
      if (!reply.ok) throw new Error(reply.message)
      return reply.value
    },

    async open(thread, { withSummaries }) {
      await until(() => rowOf(thread.title))
      const start = performance.now()
      rowOf(thread.title).click()
      const ms = (await until(() => isOpen(thread))) - start
      return { ms, summariesMs: withSummaries ? (await until(hasSummaries)) - start : null }
    },

    /** Goes to the top, each time by all that the list has drawn, so that few rows are passed over. */
    async scrollUp() {
      const seen = new Set()
      for (;;) {
        const rows = [...list().querySelectorAll('[data-position]')]
        for (const row of rows) seen.add(Number(row.dataset.position))
        if (seen.has(0)) return { rows: seen.size }
        const first = rows[0].dataset.position
        const view = list().getBoundingClientRect()
        list().scrollBy(0, rows[0].getBoundingClientRect().top - view.bottom + 1)
        await until(() => $('[data-position]').dataset.position !== first && isDrawn())
      }
    },

    findOpened: () => until(() => findField() && document.activeElement === findField()),
    async leaveFind() {
      // The bar would reopen on this query, and so spare the next one its jump.
      findField().select()
      document.execCommand('delete')
      await until(() => findField().value === '')
      $('[aria-label="Close find"]').click()
      await until(() => !findField())
      const buttons = [...document.querySelectorAll('main button')]
      buttons.find(({ textContent }) => textContent === 'Jump to the end')?.click()
    },
    async found() {
      const start = await next('beforeinput')
      const count = () => /^1 of ([\d,]+)$/.exec($('[role=search] [role=status]').textContent)?.[1]
      const end = await until(() => {
        const [range] = CSS.highlights.get('find-current') ?? []
        const box = range?.getBoundingClientRect()
        const top = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)
        return count() && top && range.intersectsNode(top)
      })
      return { ms: end - start, count: Number(count().replaceAll(',', '')) }
    },

    /** Until this much of a reply is drawn. It asks for no other frames, which would pad both sides. */
    expectText(threadId, length) {
      expected = new Promise((resolve) => {
        const stop = globalThis.belay.subscribe(({ name, payload }) => {
          if (name !== 'thread.items' || payload.threadId !== threadId) return
          if (!payload.appended.some(({ offset, text }) => offset + text.length >= length)) return
          stop()
          requestAnimationFrame(() => resolve(afterPaint()))
        })
      })
    },
    streamed: () => expected,
    /** Until the page has had a quarter of a second with no change. */
    atRest: () =>
      new Promise((resolve) => {
        let timer
        const wait = () => {
          clearTimeout(timer)
          timer = setTimeout(() => resolve(changes.disconnect()), 250)
        }
        const changes = new MutationObserver(wait)
        changes.observe(list(), { subtree: true, childList: true })
        wait()
      }),
    replyShows: (text) =>
      until(() => $('article[aria-busy=true]')?.textContent.includes(text) && isDrawn()),

    /** Records the time between frames, and from each key to the frame that shows it. */
    async watchFrames(ms) {
      const [frames, keys] = [[], []]
      const onKey = ({ timeStamp }) =>
        requestAnimationFrame(async () => keys.push((await afterPaint()) - timeStamp))
      document.addEventListener('keydown', onKey, true)
      let last = await new Promise(requestAnimationFrame)
      for (const end = last + ms; last < end;) {
        const now = await new Promise(requestAnimationFrame)
        frames.push(now - last)
        last = now
      }
      document.removeEventListener('keydown', onKey, true)
      return { frames, keys }
    },
  }
}
