import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../testing/temp.ts'
import { checkArguments, splitArguments } from './arguments.ts'
import { helpFor } from './help.ts'
import { windowArguments } from './window-arguments.ts'

const check = (line: string) => checkArguments(splitArguments(line.split(' ')))

test('options go anywhere', () => {
  expect(check('-C shop checkpoint --json restore -y -- -odd')).toMatchObject({
    command: { words: ['checkpoint', 'restore'] },
    operands: ['-odd'],
    options: { directory: 'shop', json: true, yes: true },
  })
  expect(check('checkpoint save --name=-x').options).toEqual({ name: '-x' })
})

test.for([
  ['chekpoint', '"chekpoint" is not a command or a folder'],
  ['checkpoint', 'needs a command. Choose from: save, list, diff, restore'],
  ['checkpoint undo', 'has no command "undo"'],
  ['--json', 'No command was given'],
  ['--bogus', '"belay" has no option --bogus'],
  ['doctor --constructor', 'has no option --constructor'],
  ['checkpoint list --yes', '"belay checkpoint list" has no option --yes'],
  ['checkpoint restore abcd --yes=no', '--yes takes no value'],
  ['checkpoint save --name', '--name needs a value'],
  ['checkpoint save --name=', '--name needs a value'],
  ['checkpoint save --name --json', '--name needs a value'],
  ['checkpoint save -C a -C b', '-C is given twice'],
  ['checkpoint save mine', '"mine" is one word too many'],
  ['checkpoint restore', 'ID is missing'],
])('%s', ([line, message]) => {
  expect(() => check(line!)).toThrow(message)
})

test('help covers all commands, a group or one', () => {
  expect(helpFor([]).join('\n')).toMatch(/belay \[folder\].*checkpoint save.*doctor/s)
  expect(helpFor(['checkpoint']).join('\n')).not.toContain('doctor')
  expect(helpFor(['checkpoint', 'restore']).join('\n')).toContain('--stop-threads')
})

test('a folder opens the window, unless it is spelled like a command', () => {
  const cwd = tempFolder({ 'doctor/a': '', 'shop/a': '', file: '' })
  expect(windowArguments([], cwd)).toEqual([])
  expect(windowArguments(['./doctor'], cwd)).toEqual([join(cwd, 'doctor')])
  expect(windowArguments(['shop', '--ozone-platform=x11'], cwd)).toEqual([
    '--ozone-platform=x11',
    join(cwd, 'shop'),
  ])
  for (const line of ['doctor', 'missing', 'file', 'shop shop', 'shop --help', '--bogus']) {
    expect(windowArguments(line.split(' '), cwd), line).toBeNull()
  }
})
