import { join } from 'node:path'
import type { RepositoryState } from '../../../shared/changes.ts'
import { lstatOrNull } from '../../history/disk/fs.ts'
import { headCommit, type Repository } from './repository.ts'
import { lookUp } from './run.ts'

type Config = Map<string, string>
type Base = NonNullable<RepositoryState['base']>
type Branch = Pick<Base, 'remote' | 'branch'>

export interface Branches extends RepositoryState {
  hasUpstream: boolean
}

const IN_PROGRESS = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
] as const

export const refOf = ({ remote, branch }: Branch): string =>
  remote === null ? `refs/heads/${branch}` : `refs/remotes/${remote}/${branch}`

const shortName = (ref: string): string => ref.replace(/^refs\/heads\//, '')

async function readConfig(repository: Repository): Promise<Config> {
  const keys = '^(remote|branch|push|init)\\.'
  const text = await lookUp(repository, ['config', '-z', '--get-regexp', keys], { none: [1] })
  const pairs = text.split('\0').map((pair) => pair.split('\n'))
  return new Map(pairs.map(([key = '', value = '']) => [key, value]))
}

function upstreamOf(config: Config, name: string | null): Branch | null {
  const [remote, merge] = ['remote', 'merge'].map((key) => config.get(`branch.${name}.${key}`))
  if (name === null || !remote || !merge) return null
  return { remote: remote === '.' ? null : remote, branch: shortName(merge) }
}

function pushRemote(config: Config, name: string | null): string | null {
  const remotes = [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? [])
  const wanted = [
    config.get(`branch.${name}.pushremote`),
    config.get('remote.pushdefault'),
    upstreamOf(config, name)?.remote,
    'origin',
  ]
  return wanted.find((remote) => remote && remotes.includes(remote)) ?? remotes[0] ?? null
}

/** A branch made from origin/main tracks it, and must not be pushed onto it unless git would. */
function pushTarget(config: Config, name: string): { remote: string; branch: string } | null {
  const remote = pushRemote(config, name)
  if (remote === null) return null
  const upstream = upstreamOf(config, name)
  const follows = ['upstream', 'tracking'].includes(config.get('push.default') ?? '')
  return { remote, branch: follows && upstream?.remote === remote ? upstream.branch : name }
}

/** Best first. A remote's `HEAD` stands for its default branch. */
function baseCandidates(config: Config, name: string | null): Branch[] {
  const upstream = upstreamOf(config, name)
  const target = name === null ? null : pushTarget(config, name)
  const isCopy = upstream?.remote === target?.remote && upstream?.branch === target?.branch
  const usual = [config.get('init.defaultbranch') ?? 'main', 'main', 'master']
  const remotes = ['upstream', upstream?.remote, pushRemote(config, name), 'origin']
  return [
    ...(upstream && !isCopy && upstream.branch !== name ? [upstream] : []),
    ...remotes.flatMap((remote) =>
      remote ? ['HEAD', ...usual].map((branch) => ({ remote, branch })) : [],
    ),
    ...usual.filter((branch) => branch !== name).map((branch) => ({ remote: null, branch })),
  ]
}

/** Each of these refs that exists, with the ref that it points to if it is symbolic. */
async function findRefs(repository: Repository, refs: string[]): Promise<Map<string, string>> {
  const args = ['for-each-ref', '--format=%(refname) %(symref)', ...new Set(refs)]
  const pairs = (await lookUp(repository, args)).split('\n').map((line) => line.split(' '))
  return new Map(pairs.map(([ref = '', target]) => [ref, target || ref]))
}

async function distanceFrom(
  repository: Repository,
  ref: string,
): Promise<{ ahead: number; behind: number }> {
  const args = ['rev-list', '--left-right', '--count', `HEAD...${ref}`, '--']
  const [ahead = 0, behind = 0] = (await lookUp(repository, args)).split('\t').map(Number)
  return { ahead, behind }
}

/** Where HEAD stands, where a push would go, and what the branch is to be compared with. */
export async function readBranches(repository: Repository): Promise<Branches> {
  const [config, commit, headRef] = await Promise.all([
    readConfig(repository),
    headCommit(repository),
    lookUp(repository, ['symbolic-ref', '-q', 'HEAD'], { none: [1] }),
  ])
  const branch = headRef ? shortName(headRef) : null
  const marker = IN_PROGRESS.find(([file]) => lstatOrNull(join(repository.gitDir, file)))
  const hasUpstream = upstreamOf(config, branch) !== null
  const head = { branch, commit, inProgress: marker?.[1] ?? null, hasUpstream }
  if (commit === null) return { ...head, push: null, base: null }

  const target = branch === null ? null : pushTarget(config, branch)
  const candidates = baseCandidates(config, branch)
  const refs = await findRefs(repository, [...candidates, ...(target ? [target] : [])].map(refOf))
  const isPushed = target && refs.has(refOf(target))
  const push = target && {
    ...target,
    distance: isPushed ? await distanceFrom(repository, refOf(target)) : null,
  }
  const found = candidates.find((candidate) => refs.has(refOf(candidate)))
  const baseRef = found && refs.get(refOf(found))
  if (!found || !baseRef) return { ...head, push, base: null }
  const base = {
    remote: found.remote,
    branch: baseRef.slice(refOf({ ...found, branch: '' }).length),
    commits: (await distanceFrom(repository, baseRef)).ahead,
  }
  return { ...head, push, base }
}
