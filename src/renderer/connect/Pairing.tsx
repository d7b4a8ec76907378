import type { ReactElement } from 'react'
import { encode } from 'uqr'
import styles from './connect.module.css'

/** Dark on light in both themes, which is what cameras expect. */
export function QrCode({ text }: { text: string }): ReactElement {
  const { data, size } = encode(text, { ecc: 'M', border: 4 })
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')))
  return (
    <svg role="img" aria-label="QR code" viewBox={`0 0 ${size} ${size}`} className={styles.code}>
      <path d={squares.join('')} />
    </svg>
  )
}

/** At the start of a pairing dialog's footer. */
export function Expiry({ seconds }: { seconds: number }): ReactElement {
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
  return (
    <span className={styles.expiry}>
      {seconds > 0 ? `Expires in ${clock}` : 'The link has expired.'}
    </span>
  )
}
