import { Ellipsis } from 'lucide-react'
import { useCallback, useEffect, useMemo, useState } from 'react'
import { formatCount } from '../../shared/format.ts'
import type { ProjectFile } from '../../shared/search.ts'
import { call } from '../bridge.ts'
import { useLoad } from '../ui/use-load.ts'
import { useCurrentProjectId } from '../workspace/current-project.ts'
import { useWorkspace } from '../workspace/store.ts'
import { allCommands } from './commands.ts'
import { fileEntries, matchGroups } from './found.tsx'
import { matching, startsWith } from './matching.ts'
import { projectEntries, threadEntries } from './places.ts'
import { useShownThread } from './store.ts'
import type { Entry, Group } from './types.ts'
import { useSearch, type Searching } from './use-search.ts'

const FIRST = { rows: 5, threads: 12 }
const STEP = 40
const MOST_THREADS = 500
const PATH = /^(?=.{1,500}$)(?:.*[\\/].*|\S*\.[\p{L}\d]+)$/u

const listAll = (): Record<'commands' | 'threads' | 'projects', Entry[]> => ({
  commands: allCommands(useShownThread.getState().thread),
  threads: threadEntries(),
  projects: projectEntries(),
})

/** Kept up to date, since a turn can end while the palette is open. */
function useLists(): ReturnType<typeof listAll> {
  const thread = useShownThread((shown) => shown.thread)
  const [lists, setLists] = useState(listAll)
  useEffect(() => {
    const update = (): void => setLists(listAll())
    const stops = [useWorkspace, useShownThread, thread?.state].map((store) =>
      store?.subscribe(update),
    )
    return () => stops.forEach((stop) => stop?.())
  }, [thread])
  return lists
}

/** For a query that looks like a path: the project's files that hold it. */
function useProjectFiles(query: string): { value?: ProjectFile[]; error?: string } {
  const projectId = useCurrentProjectId()
  return useLoad(
    useCallback(async () => {
      if (!projectId || !PATH.test(query)) return []
      const paths = await call('projects.findFiles', { projectId, query })
      return paths
        .filter((path) => path.toLowerCase().includes(query.toLowerCase()))
        .map((path) => ({ projectId, path }))
    }, [projectId, query]),
  )
}

const more = (title: string, run: () => void): Entry => ({
  key: 'more',
  title,
  icon: Ellipsis,
  staysOpen: true,
  run,
})

export function useGroups(query: string): { groups: Group[]; search: Searching } {
  const lists = useLists()
  const projectId = useCurrentProjectId()
  const [widened, setWidened] = useState<{ query: string; by: Record<string, number> }>()
  const extra = widened?.query === query ? widened.by : {}
  const widen = (key: string) => (): void =>
    setWidened({ query, by: { ...extra, [key]: (extra[key] ?? 0) + STEP } })
  const threadLimit = Math.min(FIRST.threads + (extra.matches ?? 0), MOST_THREADS)
  const search = useSearch(query, threadLimit)
  const onDisk = useProjectFiles(query)
  const matches = useMemo(() => matchGroups(search.results?.threads ?? []), [search.results])

  const group = (heading: string, all: Entry[], first = FIRST.rows): Group => {
    const entries = all.slice(0, first + (extra[heading] ?? 0))
    const left = formatCount(all.length - entries.length)
    if (entries.length < all.length) entries.push(more(`${left} more`, widen(heading)))
    return { key: heading, heading, entries }
  }
  const files = [...(search.results?.files ?? []), ...(onDisk.value ?? [])]
  // A file that has been deleted is in no list, and still has a history.
  const isUnlisted =
    projectId && files.length === 0 && onDisk.value && !search.isLoading && PATH.test(query)
  const commands = group('Commands', matching(lists.commands, query), query ? 8 : Infinity)
  const threads = group('Threads', matching(lists.threads, query))
  const projects = group('Projects', matching(lists.projects, query))
  // A project's name should lead to it, and not to a command that mentions it.
  const leads = ({ entries }: Group): number => Number(startsWith(entries[0], query))
  const hasMore = search.results?.more && threadLimit < MOST_THREADS
  const groups: Group[] = [
    ...(query
      ? [commands, threads, projects].sort((a, b) => leads(b) - leads(a))
      : [threads, commands, projects]),
    group('What changed a file', fileEntries(files), 3),
    ...matches,
    {
      key: 'matches',
      heading: '',
      entries: hasMore ? [more('Matches in more threads', widen('matches'))] : [],
    },
    group('What changed this path', fileEntries(isUnlisted ? [{ projectId, path: query }] : [])),
  ]
  return {
    groups: groups.filter(({ entries }) => entries.length > 0),
    search: { ...search, error: search.error ?? onDisk.error },
  }
}
