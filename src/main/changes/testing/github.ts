// A stand-in for GitHub's API. `http_unix_socket` has the real gh send it every request.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { writeFiles } from '../../testing/repository.ts'

export const GITHUB_REMOTE = 'http://github.localhost/acme/shop.git'
export const PULL_REQUEST = 'http://github.localhost/acme/shop/pull/7'

const REPOSITORY = {
  id: 'shop-id',
  name: 'shop',
  owner: { login: 'acme' },
  viewerPermission: 'WRITE',
  defaultBranchRef: { name: 'main' },
}

export async function startGitHub(home: string) {
  const socket = join(home, 'github.sock')
  const created: any[] = []
  const answer = ({ query, variables }: any) => {
    if (query.includes('createPullRequest')) {
      created.push(variables.input)
      return { createPullRequest: { pullRequest: { id: 'pull-id', url: PULL_REQUEST } } }
    }
    if (!query.includes('pullRequests(')) return { repository: REPOSITORY, repo_000: REPOSITORY }
    const nodes = created.map((pull) => ({ ...pull, state: 'OPEN', url: PULL_REQUEST }))
    return { repository: { ...REPOSITORY, pullRequests: { nodes } } }
  }
  const server = createServer(async (request, response) => {
    const data = request.method === 'POST' ? answer(await json(request)) : {}
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }))
  })
  await once(server.listen(socket), 'listening')
  writeFiles(home, { '.config/gh/config.yml': `http_unix_socket: ${socket}\n` })
  const env = { GH_HOST: 'github.localhost', GH_TOKEN: 'dummy-token-for-tests' }
  return { env, created, close: () => void server.close() }
}
