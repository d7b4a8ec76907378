import { create } from 'zustand'
import { messageOf } from '../../shared/errors.ts'

export interface Toast {
  /** A toast with the same key replaces this one. */
  key: string
  text: string
  tone: 'info' | 'error'
  actions: { label: string; run: () => void }[]
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }))

export function dismissToast(key: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.key !== key) }))
}

export function showToast(text: string, options: Partial<Omit<Toast, 'text'>> = {}): void {
  const toast: Toast = { key: text, tone: 'info', actions: [], text, ...options }
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ key }) => key !== toast.key), toast],
  }))
}

export function showError(error: unknown): void {
  showToast(messageOf(error), { tone: 'error' })
}

/** For work that nothing waits on: its failure is shown. */
export function attempt(work: Promise<unknown>): void {
  work.catch(showError)
}
