export type WorkerApi = Record<string, (...args: never[]) => unknown>

export interface WorkerCall {
  id: number
  method: string
  args: unknown[]
}

export type WorkerReply =
  { id: number; value: unknown } | { id: number; error: { message: string; code?: string } }
