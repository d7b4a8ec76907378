import { findCommand } from './arguments.ts'
import { COMMANDS, commandsUnder, COMMON_OPTIONS } from './catalogue.ts'
import { columns } from './text.ts'
import type { Command, Option } from './types.ts'

const usageOf = ({ words, operands }: Command): string => ['belay', ...words, ...operands].join(' ')

const optionLines = (options: Record<string, Option>): string[] =>
  columns(
    Object.entries(options).map(([name, { short, value, help }]) => [
      `  ${short ? `-${short},` : '   '} --${name}${value ? ` ${value}` : ''}`,
      help,
    ]),
  )

function notesOn(commands: Command[]): string[] {
  const takesId = commands.some(({ operands }) => operands.includes('ID'))
  return takesId ? ['', "ID is a checkpoint's id, the start of one, or its name."] : []
}

/** For one command, for a group of them, or for all. */
export function helpFor(words: string[]): string[] {
  const command = findCommand(words)
  if (command) {
    const options = optionLines({ ...command.options, ...COMMON_OPTIONS })
    const opening = [`Usage: ${usageOf(command)} [options]`, '', `${command.help}.`]
    return [...opening, '', 'Options:', ...options, ...notesOn([command])]
  }
  const group = commandsUnder(words[0])
  const commands = group.length > 0 ? group : COMMANDS
  const rows = commands.map((one) => [`  ${usageOf(one)}`, one.help])
  if (group.length === 0) {
    rows.unshift(['  belay [folder]', 'Open the window, on a new thread in that folder'])
  }
  return [
    ...['Usage:', ...columns(rows), '', 'Options:', ...optionLines(COMMON_OPTIONS)],
    ...notesOn(commands),
    'Add --help to a command to see its own options.',
  ]
}
