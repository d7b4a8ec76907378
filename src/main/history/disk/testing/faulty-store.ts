// Runs one save or restore over a file system that fails on cue. Usage: faulty-store.ts JOB_AS_JSON
import { flushCompileCache } from 'node:module'
import { Engine } from '../engine.ts'
import { fs } from '../fs.ts'

// A killed process would never write it, and every run would compile the sources again.
flushCompileCache()

const { options, target, fault } = JSON.parse(process.argv[2]!)

const WRITES = ['writeFileSync', 'renameSync', 'unlinkSync', 'rmdirSync', 'symlinkSync']
const MORE_WRITES = ['chmodSync', 'mkdirSync']
let steps = 0

function wrap(name: string, before: (real: any, args: any[]) => void) {
  const real = (fs as any)[name]
  ;(fs as any)[name] = (...args: any[]) => {
    before(real, args)
    return real(...args)
  }
}

function injectFault() {
  if (fault.killAt !== undefined) {
    for (const name of [...WRITES, ...MORE_WRITES]) {
      wrap(name, (real, args) => {
        const changesNothing = name === 'mkdirSync' && fs.existsSync(args[0])
        if (changesNothing || steps++ !== fault.killAt) return
        if (name === 'writeFileSync') real(args[0], Buffer.from(args[1]).subarray(0, 3))
        process.kill(process.pid, 'SIGKILL')
      })
    }
  } else {
    wrap(fault.call, (_, args) => {
      if (!args.some((arg) => typeof arg === 'string' && arg.match(fault.path))) return
      throw Object.assign(new Error(`${fault.code}: refused`), { code: fault.code })
    })
  }
}

const store = new Engine(options)
const plan = target ? await store.planRestore(target) : null
injectFault()
try {
  const onSafetySaved = ({ id }: { id: string }) => void fs.writeSync(2, id)
  if (plan) await store.apply(plan.changes, { label: 'cut short', onSafetySaved })
  else if (fault.compact) await store.compact(fault.compact)
  else await store.save()
  await store.close()
} catch (error: any) {
  console.log(error.message)
}
