/** How to read the arguments of a program that only reads. Any flag not listed disproves it. */
export interface ReadProgram {
  /** Single-letter flags with no value. */
  letters?: string
  /** Single-letter flags whose value is never a file. */
  valued?: string
  /** Long flags. With `=`, the value may also be the next word; with `=?`, it is optional. */
  long?: string
  /** Other whole words that are flags. */
  also?: RegExp
  /** What the other words are; files, if left out. */
  operands?: 'text' | 'none' | 'pattern-then-files' | 'one-file'
}

const COUNT = /^-\d+$/

const HEAD_OR_TAIL: ReadProgram = {
  letters: 'qv',
  valued: 'nc',
  long: 'lines= bytes=',
  also: COUNT,
}

const SEARCH_FLAGS =
  'regexp= ignore-case invert-match word-regexp line-regexp fixed-strings count line-number ' +
  'files-with-matches files-without-match only-matching quiet with-filename no-filename null ' +
  'no-messages text max-count= after-context= before-context= '

/** Flags that follow links while walking (`grep -R`, `rg -L`, `ls -L`) are left out on purpose. */
export const READ_PROGRAMS = new Map<string, ReadProgram>(
  Object.entries({
    ls: {
      letters: '1aAcCdFGhilnoprRsStu',
      long: 'all almost-all human-readable recursive group-directories-first color=?',
    },
    cat: { letters: 'AbeEnstTv', long: 'number' },
    head: HEAD_OR_TAIL,
    tail: HEAD_OR_TAIL,
    wc: { letters: 'clLmw', long: 'lines words bytes chars' },
    nl: { valued: 'bnsvw' },
    stat: { letters: 'L', valued: 'c', long: 'format=' },
    du: { letters: 'achkms', valued: 'd', long: 'max-depth=' },
    sort: { letters: 'bdfghnruV', valued: 'kt', long: 'reverse unique numeric-sort' },
    // A second file would be written.
    uniq: { letters: 'cdiu', operands: 'one-file' },
    cut: { letters: 's', valued: 'bcdf' },
    tr: { letters: 'cds', operands: 'text' },
    echo: { letters: 'neE', also: /^--/, operands: 'text' },
    pwd: { letters: 'LP', operands: 'none' },
    true: { operands: 'none' },
    grep: {
      letters: 'abcEFGhHiIlLnoPqrsvwxz',
      valued: 'ABCem',
      long: `${SEARCH_FLAGS} recursive extended-regexp include= exclude= exclude-dir= color=? context=?`,
      operands: 'pattern-then-files',
    },
    rg: {
      letters: '0acFHiIlnNoPqsSuUvwx',
      valued: 'ABCdegmMrtT',
      long:
        `${SEARCH_FLAGS} context= glob= iglob= type= type-not= files hidden no-ignore smart-case ` +
        'case-sensitive heading no-heading no-line-number column vimgrep json multiline pcre2 ' +
        'count-matches max-depth= max-columns= sort= color= stats trim',
      operands: 'pattern-then-files',
    },
  } satisfies Record<string, ReadProgram>),
)

const HISTORY: ReadProgram = {
  letters: 'bipRsuwz',
  valued: 'nGS',
  long:
    'cached staged stat=? shortstat numstat summary name-only name-status patch no-patch raw ' +
    'check quiet exit-code color=? no-color word-diff=? unified=? diff-filter= ignore-all-space ' +
    'ignore-space-change no-ext-diff no-renames find-renames=? merge-base oneline graph all ' +
    'decorate=? no-decorate reverse follow first-parent merges no-merges abbrev-commit ' +
    'pretty=? format=? date= since= until= after= before= author= grep= max-count= skip=',
  also: /^-[UM]?\d+$|^-M$/,
}

/** Git's subcommands. `branch`, `tag` and `remote` change things once they are given a name. */
export const GIT_READS = new Map<string, ReadProgram>(
  Object.entries({
    status: {
      letters: 'bsvz',
      long: 'short branch long porcelain=? untracked-files=? ignored=?',
      also: /^-u(no|normal|all)?$/,
    },
    diff: HISTORY,
    log: HISTORY,
    show: HISTORY,
    blame: { letters: 'elsw', valued: 'L', long: 'porcelain line-porcelain date=' },
    'ls-files': {
      letters: 'cdmosz',
      long: 'cached deleted modified others stage exclude-standard',
    },
    'rev-parse': { long: 'abbrev-ref short=? verify show-toplevel is-inside-work-tree' },
    branch: { letters: 'arv', long: 'all remotes verbose list show-current', operands: 'none' },
    tag: { letters: 'l', long: 'list', operands: 'none' },
    remote: { letters: 'v', long: 'verbose', operands: 'none' },
  } satisfies Record<string, ReadProgram>),
)

export const FIND_TESTS = {
  plain: /^(-(a|and|o|or|not|empty|prune|print|print0)|[!()])$/,
  valued: /^-(i?name|i?path|i?regex|type|m(ax|in)depth|mtime|mmin|size)$/,
}
