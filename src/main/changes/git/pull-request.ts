import type { CommandOutcome, PullRequestPlan } from '../../../shared/changes.ts'
import { findProgram } from '../../agents/process/find-program.ts'
import { readBranches, refOf } from './branches.ts'
import { runCommand } from './command.ts'
import type { Repository } from './repository.ts'
import { lookUp } from './run.ts'
import { compareUrl, headName, webAddress } from './web-address.ts'

const COMMITS_LISTED = 50

/** One commit speaks for itself. Several are listed under the branch's name. */
async function propose(
  repository: Repository,
  baseRef: string,
  branch: string,
): Promise<{ title: string; body: string }> {
  const args = ['rev-list', '--no-merges', `-${COMMITS_LISTED}`, '--format=%x00%s%x00%b%x00']
  const fields = (await lookUp(repository, [...args, `${baseRef}..HEAD`, '--'])).split('\0')
  const subjects = fields.filter((_, index) => index % 3 === 1).reverse()
  if (subjects.length === 1) return { title: subjects.join(), body: fields[2]?.trim() ?? '' }
  return { title: branch, body: subjects.map((subject) => `- ${subject}`).join('\n') }
}

export async function planPullRequest(repository: Repository): Promise<PullRequestPlan> {
  const { push, base } = await readBranches(repository)
  if (!push) throw new Error('A pull request needs a branch with a commit, and a remote.')
  if (!base) throw new Error('There is no default branch to open a pull request against.')
  const baseRemote = base.remote ?? push.remote
  if (baseRemote === push.remote && base.branch === push.branch) {
    throw new Error(`${base.branch} is the base branch itself. A pull request needs another.`)
  }
  const siteOf = async (remote: string): Promise<URL | null> =>
    webAddress(await lookUp(repository, ['remote', 'get-url', '--', remote]))
  const [baseSite, headSite] = await Promise.all([siteOf(baseRemote), siteOf(push.remote)])
  const isOnWeb = baseSite && headSite
  return {
    ...(await propose(repository, refOf(base), push.branch)),
    head: isOnWeb ? headName(baseSite, headSite, push.branch) : push.branch,
    base: base.branch,
    hasGh: (await findProgram({ name: 'gh', env: repository.env })) !== null,
    compareUrl: isOnWeb
      ? compareUrl({ site: baseSite, branch: base.branch }, { site: headSite, branch: push.branch })
      : null,
  }
}

export async function openPullRequest(
  repository: Repository,
  { title, body, draft }: { title: string; body: string; draft: boolean },
  signal: AbortSignal,
): Promise<CommandOutcome> {
  const gh = await findProgram({ name: 'gh', env: repository.env })
  if (!gh) throw new Error('The GitHub command line, gh, is not installed.')
  const { head, base } = await planPullRequest(repository)
  const flags = [`--base=${base}`, `--head=${head}`, `--title=${title}`, '--body-file=-']
  const args = [...gh.args, 'pr', 'create', ...flags, ...(draft ? ['--draft'] : [])]
  const result = await runCommand(repository, { ...gh, args }, { input: body, signal })
  if (result.outcome !== 'done') return result
  return { ...result, output: result.output.match(/^https?:\/\/\S+$/gm)?.at(-1) ?? result.output }
}
