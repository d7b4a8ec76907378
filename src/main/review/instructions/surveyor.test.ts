import { join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder, writeFiles } from '../../testing/temp.ts'
import { Surveyor, type Sighting } from './surveyor.ts'

const names = (root: string, sightings: Sighting[]) =>
  sightings.map(({ path }) => relative(root, path))

test('in a file that holds other things too, only the instructions count', () => {
  const root = tempFolder()
  const ground = {
    folders: [],
    places: [{ path: join(root, 'state.json'), onlyKey: 'mcpServers' }],
  }
  const surveyor = new Surveyor()
  const after = (state: object) => {
    writeFiles(root, { 'state.json': JSON.stringify(state) })
    return names(root, surveyor.survey(ground))
  }
  surveyor.survey(ground)
  expect(after({ starts: 1 })).toEqual([])
  expect(after({ starts: 2, projects: { shop: { mcpServers: {} } } })).toEqual([])
  expect(after({ projects: { shop: { mcpServers: { x: { command: 'x' } } } } })).toEqual([
    'state.json',
  ])
})

test('a folder that comes into view or leaves it has not changed', () => {
  const root = tempFolder({ 'a/CLAUDE.md': 'a', 'b/CLAUDE.md': 'b' })
  const surveyor = new Surveyor()
  surveyor.survey({ folders: [join(root, 'a')], places: [] })
  expect(surveyor.survey({ folders: [join(root, 'b')], places: [] })).toEqual([])
})

test('after a crash, tells what changed though not from what', () => {
  const root = tempFolder({ 'CLAUDE.md': 'old', 'GEMINI.md': 'same' })
  const ground = { folders: [root], places: [] }
  const crashed = new Surveyor()
  crashed.survey(ground)
  writeFiles(root, { 'CLAUDE.md': 'new', 'a/AGENTS.md': 'made', 'node_modules/x/AGENTS.md': 'x' })
  const found = new Surveyor().since(JSON.parse(JSON.stringify(crashed.fingerprint())), ground)
  expect(names(root, found)).toEqual(['CLAUDE.md', 'a/AGENTS.md'])
  expect(found.map(({ before }) => before)).toMatchObject([{ content: null }, null])
})
