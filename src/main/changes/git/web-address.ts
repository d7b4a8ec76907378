const SCP_STYLE = /^(?:[^/]*@)?([^/:@\\]{2,}):(?!\/\/)(.+)$/

/** A remote's page on the web, without any user or token. Null for a remote that is a folder. */
export function webAddress(remoteUrl: string): URL | null {
  const scp = SCP_STYLE.exec(remoteUrl)
  const url = URL.parse(scp ? `ssh://${scp[1]}/${scp[2]?.replace(/^\//, '')}` : remoteUrl)
  if (!url?.hostname || url.protocol === 'file:') return null
  const path = url.pathname.replace(/(?<!\/)\/+$/, '').replace(/\.git$/, '')
  if (/^https?:$/.test(url.protocol)) return URL.parse(`${url.protocol}//${url.host}${path}`)
  // An ssh port is not the web's, and nor is the host that offers ssh on port 443.
  return URL.parse(`https://${url.hostname.replace(/^(ssh|altssh)\.(?=.)/, '')}${path}`)
}

/** How GitHub names a branch: with its owner in front, if it is in a fork. */
export function headName(base: URL, head: URL, branch: string): string {
  return base.href === head.href ? branch : `${head.pathname.split('/')[1]}:${branch}`
}

interface WebBranch {
  site: URL
  branch: string
}

/** The page on which a host offers to merge one branch into another. */
export function compareUrl(base: WebBranch, head: WebBranch): string {
  const { hostname } = head.site
  if (hostname.includes('gitlab')) {
    const query = new URLSearchParams({
      'merge_request[source_branch]': head.branch,
      'merge_request[target_branch]': base.branch,
    })
    return `${head.site.href}/-/merge_requests/new?${query.toString()}`
  }
  if (hostname === 'bitbucket.org') {
    const query = new URLSearchParams({ source: head.branch, dest: base.branch })
    return `${head.site.href}/pull-requests/new?${query.toString()}`
  }
  const encode = (branch: string): string => branch.split('/').map(encodeURIComponent).join('/')
  const range = `${encode(base.branch)}...${headName(base.site, head.site, encode(head.branch))}`
  return `${base.site.href}/compare/${range}?expand=1`
}
