import { isTextField } from '../ui/fields.ts'

/** Whether keys, undo and paste go into text: a field, or a code editor. */
export const isTyping = (focused: Element | null): boolean =>
  isTextField(focused) || (focused instanceof HTMLElement && focused.isContentEditable)
