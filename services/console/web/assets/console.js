// Keeps parts of a page current. Every page works without this.

const typingPause = 250
const refreshEvery = 15000
const refreshBusyEvery = 3000
const refreshAtMostEvery = 1000

/**
 * Replaces an element with its like from another rendering of the page.
 * @param {string} id
 * @param {string} url
 * @param {RequestInit} [request]
 */
async function reload(id, url, request) {
  let fresh
  try {
    const response = await fetch(url, request)
    fresh = new DOMParser().parseFromString(await response.text(), 'text/html').getElementById(id)
  } catch {
    return // The server is away, or a newer request has taken over.
  }
  const current = document.getElementById(id)
  if (!fresh || !current || fresh.isEqualNode(current)) return
  const focused = current.contains(document.activeElement) ? document.activeElement?.id : undefined
  current.replaceWith(fresh)
  if (focused) document.getElementById(focused)?.focus()
}

/** @param {HTMLFormElement} form */
function previewWhileTyping(form) {
  let timer = 0
  let latest = new AbortController()
  const update = () => {
    latest.abort()
    latest = new AbortController()
    const body = new URLSearchParams({ go: 'preview' })
    new FormData(form).forEach((value, name) => body.append(name, String(value)))
    reload('preview', form.action, { method: 'POST', body, signal: latest.signal })
  }
  form.addEventListener('input', () => {
    clearTimeout(timer)
    timer = setTimeout(update, typingPause)
  })
  form.querySelector('button[value=preview]')?.remove()
  if (form.dataset.preview === 'now') update()
}

/**
 * Resolves when an element is due for a refresh: after a while, or at the next event if it shows those.
 * @param {HTMLElement} element
 * @returns {Promise<unknown>}
 */
function due(element) {
  const { eventsAfter, busy } = element.dataset
  // A hidden tab must not hold one of the browser's few connections.
  const events = eventsAfter && !document.hidden ? new EventSource(`/api/v1/events?after=${eventsAfter}`) : undefined
  return new Promise(resolve => {
    setTimeout(resolve, busy === undefined ? refreshEvery : refreshBusyEvery)
    events?.addEventListener('message', resolve)
  }).finally(() => events?.close())
}

/** @param {string} id */
async function keepFresh(id) {
  for (let element; (element = document.getElementById(id)); ) {
    await due(element)
    const inUse = element.contains(document.activeElement) || element.querySelector('button:hover') || String(getSelection())
    if (!document.hidden && !inUse) await reload(id, location.href)
    await new Promise(resolve => setTimeout(resolve, refreshAtMostEvery))
  }
}

/** @param {MouseEvent} event */
function insertSnippet({ target }) {
  if (!(target instanceof HTMLElement) || !target.dataset.insert) return
  const field = document.getElementById(target.dataset.insert)
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) || field.matches(':disabled')) return
  field.setRangeText(target.textContent ?? '', field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end')
  field.focus()
  field.dispatchEvent(new Event('input', { bubbles: true }))
}

for (const form of document.forms) {
  if ('preview' in form.dataset) previewWhileTyping(form)
}
for (const element of document.querySelectorAll('[data-refresh]')) keepFresh(element.id)
document.addEventListener('click', insertSnippet)

// A check or a test can take seconds, so the button shows that it is at work.
document.addEventListener('submit', ({ submitter }) => submitter?.classList.add('working'))
addEventListener('pageshow', () => document.querySelector('.working')?.classList.remove('working'))
