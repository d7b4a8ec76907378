import { BlockList, isIP } from 'node:net'
import type { Address } from './facts.ts'

const LOCAL_RANGES = [
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16'],
  ...['172.16.0.0/12', '192.0.0.0/24', '192.168.0.0/16', '198.18.0.0/15', '224.0.0.0/3'],
  ...['::/96', '64:ff9b::/32', 'fc00::/7', 'fe80::/9', 'ff00::/8'],
]
/** A name with no dot, or with an ending that only private networks use. */
const LOCAL_NAME =
  /^[^.]*$|\.(localhost|localdomain|local|internal|intranet|lan|corp|home|arpa|test)$/

const family = (ip: string): 'ipv4' | 'ipv6' => (isIP(ip) === 4 ? 'ipv4' : 'ipv6')

let ranges: BlockList | undefined

/** Made at first use: reading IPv6 addresses would add to every start. */
function localRanges(): BlockList {
  if (ranges) return ranges
  ranges = new BlockList()
  for (const range of LOCAL_RANGES) {
    const [network = '', bits] = range.split('/')
    ranges.addSubnet(network, Number(bits), family(network))
  }
  return ranges
}

/** Judges by the text alone, with no DNS look-up. Throws for anything but a web address. */
export function readAddress(text: string): Address {
  // The URL parser turns every spelling of an IP address into the usual one.
  const url = URL.parse(text)
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new Error('its address is not an http or https one')
  }
  const name = url.hostname.replace(/^\[|\]$|(?<!\.)\.+$/g, '')
  const local = isIP(name) ? localRanges().check(name, family(name)) : LOCAL_NAME.test(name)
  return { host: url.host, hostname: url.hostname, local }
}
