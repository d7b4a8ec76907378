import { useEffect } from 'react'
import type { RemoteStatus, Service } from '../../shared/remote.ts'
import { call, on } from '../bridge.ts'
import { useLoad } from '../ui/use-load.ts'

const loadStatus = (): Promise<RemoteStatus> => call('remote.status', {})

export function useRemoteStatus(): ReturnType<typeof useLoad<RemoteStatus>> {
  const loaded = useLoad(loadStatus)
  const { reload } = loaded
  useEffect(() => on('remote.changed', reload), [reload])
  return loaded
}

let lastSwitch: Promise<unknown> = Promise.resolve()

/** One at a time, since each reads the whole list and writes it back. */
export function switchService(service: Service, isOn: boolean): Promise<void> {
  const done = lastSwitch.then(() => writeServices(service, isOn))
  lastSwitch = Promise.allSettled([done])
  return done
}

async function writeServices(service: Service, isOn: boolean): Promise<void> {
  const others = (await loadStatus()).settings.services.filter((name) => name !== service)
  await call('remote.configure', { patch: { services: isOn ? [...others, service] : others } })
}
