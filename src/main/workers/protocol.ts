export type WorkerApi = Record<string, (...args: never[]) => unknown>

export interface WorkerCall {
  id: number
  method: string
  args: unknown[]
}

/** Of a call's arguments or an answer's fields, each bare ArrayBuffer is moved and not copied. */
export function buffersIn(values: unknown): ArrayBuffer[] {
  if (typeof values !== 'object' || values === null || ArrayBuffer.isView(values)) return []
  return Object.values(values).filter((value) => value instanceof ArrayBuffer)
}

export type WorkerReply =
  | { id: number; value: unknown }
  | { id: number; error: { message: string; code?: string } }
