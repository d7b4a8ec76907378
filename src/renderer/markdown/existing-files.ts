import { useEffect, useState } from 'react'
import { call } from '../bridge.ts'
import { attempt } from '../ui/toasts.ts'

const MAX_BATCH = 200

interface Batch {
  projectId: string
  paths: Set<string>
  existing: Promise<string[]>
}

let gathering: Batch | undefined

function startBatch(projectId: string): Batch {
  const paths = new Set<string>()
  const existing = Promise.resolve().then(() => {
    gathering = undefined
    return call('desktop.existingFiles', { projectId, paths: [...paths] })
  })
  return { projectId, paths, existing }
}

/** The paths of everything that is drawn together go to main in one call. */
async function fileExists(projectId: string, path: string): Promise<boolean> {
  if (gathering?.projectId !== projectId || gathering.paths.size >= MAX_BATCH) {
    gathering = startBatch(projectId)
  }
  gathering.paths.add(path)
  return (await gathering.existing).includes(path)
}

/** False until the file is known to exist in the project. */
export function useFileExists(projectId: string, path: string | undefined): boolean {
  const [found, setFound] = useState<string>()
  useEffect(() => {
    if (path === undefined) return
    attempt(fileExists(projectId, path).then((exists) => exists && setFound(path)))
  }, [projectId, path])
  return path !== undefined && found === path
}
