import { serve } from '../../workers/serve.ts'
import { fileUses, pathsWritten } from '../shell/file-uses.ts'
import { asItStands, diffContents } from '../text-diff.ts'
import type { Ground } from './finder.ts'
import { Surveyor, type Fingerprint } from './surveyor.ts'
import { gistOf, readVersion, sameVersion, type Version } from './versions.ts'
import { writeVersion } from './write-version.ts'

const surveyor = new Surveyor()

const api = {
  survey: (ground: Ground) => surveyor.survey(ground),
  fingerprint: () => surveyor.fingerprint(),
  since: (fingerprint: Fingerprint, ground: Ground) => surveyor.since(fingerprint, ground),
  list: (ground: Ground) =>
    [...surveyor.finder.find(ground).files]
      .filter(([path, { onlyKey }]) => !onlyKey || gistOf(readVersion(path), onlyKey))
      .map(([path]) => path),
  written: (command: string, cwd: string, home: string) =>
    pathsWritten(fileUses(command, cwd, home)),
  read: (path: string) => readVersion(path),
  holds: (files: { path: string; version: Version | null }[]) =>
    files.map(({ path, version }) => sameVersion(readVersion(path), version)),
  write: writeVersion,
  diff: diffContents,
  asItStands,
}
export type SurveyApi = typeof api

serve(api)
