/** Pieces of Bash, for lines that are parsed and never run. */
export const SYNTAX = [
  ...' \n;&|()<>"\'`\\#${}[]*!a1=~/.,-\0\u202e',
  ...['$(', '${a:-', '$((', '<(', '<<a', '&&', '2>&1', "$'", '..', '[[ ', '((', '@(', 'f() ', '{ '],
  ...['if ', 'then ', 'fi', 'case a in ', 'for a in ', 'do ', 'done', 'coproc ', 'time ', ' ', ' '],
  ...['ls ', 'echo ', 'cat ', 'cd ', 'cp ', 'tee ', 'git ', 'sudo ', 'sh -c ', 'sed -i ', '-- '],
]
