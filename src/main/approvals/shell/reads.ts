import { FIND_TESTS, GIT_READS, READ_PROGRAMS, type ReadProgram } from './read-programs.ts'

/** The paths that a command reads, as written; null unless it is proven to do nothing else. */
export function pathsRead([program = '', ...args]: string[]): string[] | null {
  if (program === 'git') return gitPaths(args)
  if (program === 'find') return findPaths(args)
  if (program === 'sed') return sedPaths(args)
  const known = READ_PROGRAMS.get(program)
  return known ? filesIn(args, known) : null
}

function gitPaths(args: string[]): string[] | null {
  const [subcommand = '', ...rest] = args[0] === '--no-pager' ? args.slice(1) : args
  const known = GIT_READS.get(subcommand)
  return known ? filesIn(rest, known) : null
}

function findPaths(args: string[]): string[] | null {
  const firstTest = args.findIndex((word) => /^[-!(]/.test(word))
  if (firstTest < 0) return args
  const tests = args.slice(firstTest).values()
  for (const test of tests) {
    if (FIND_TESTS.valued.test(test)) tests.next()
    else if (!FIND_TESTS.plain.test(test)) return null
  }
  return args.slice(0, firstTest)
}

/** Only `sed -n 10,20p`: other scripts can write files and run programs. */
function sedPaths([flag, script = '', ...files]: string[]): string[] | null {
  const printsLines = flag === '-n' && /^\d+(,(\d+|\$))?p$/.test(script)
  return printsLines && !files.some((file) => file.startsWith('-')) ? files : null
}

function filesIn(args: string[], program: ReadProgram): string[] | null {
  const operands: string[] = []
  /** BSD tools stop looking for flags at the first operand, and open all the rest. */
  const lateWords: string[] = []
  let firstIsPattern = program.operands === 'pattern-then-files'
  const words = args.values()
  for (const word of words) {
    if (word === '--') operands.push(...words)
    else if (word === '-' || !word.startsWith('-')) operands.push(word)
    else {
      const flag = readFlag(word, program)
      if (!flag) return null
      if (['e', 'regexp', 'files'].includes(flag.name)) firstIsPattern = false
      const value = flag.takesNext ? (words.next().value ?? '') : null
      // Should some version take no value there, this word would be a flag that nobody checked.
      if (value?.startsWith('-') && flag.name !== 'e' && !/^-\d*$/.test(value)) return null
      if (operands.length > 0) lateWords.push(word, ...(value === null ? [] : [value]))
    }
  }
  if (program.operands === 'text') return []
  if (program.operands === 'none') return operands.length === 0 ? [] : null
  const files = [...operands.slice(firstIsPattern ? 1 : 0), ...lateWords]
  return program.operands === 'one-file' && files.length > 1 ? null : files
}

/** Null for a flag that isn't known. Of a cluster such as `-rne`, it gives the one with a value. */
function readFlag(word: string, program: ReadProgram): { name: string; takesNext: boolean } | null {
  if (program.also?.test(word)) return { name: word, takesNext: false }
  if (word.startsWith('--')) {
    const [name = '', value] = word.slice(2).split('=')
    const long = program.long?.split(' ') ?? []
    if (long.includes(`${name}=`)) return { name, takesNext: value === undefined }
    const known = long.includes(`${name}=?`) || (value === undefined && long.includes(name))
    return name && known ? { name, takesNext: false } : null
  }
  for (let index = 1; index < word.length; index++) {
    const name = word.charAt(index)
    if (program.valued?.includes(name)) return { name, takesNext: index === word.length - 1 }
    if (!program.letters?.includes(name)) return null
  }
  return { name: word, takesNext: false }
}
