export const MESSAGE_BOX_ID = 'message-box'

export function focusMessageBox(): void {
  document.getElementById(MESSAGE_BOX_ID)?.focus()
}

/** For a menu's `onCloseAutoFocus`: after a choice, the person goes on typing. */
export function returnToMessageBox(event: Event): void {
  event.preventDefault()
  if (document.activeElement === document.body) focusMessageBox()
}
