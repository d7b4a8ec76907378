import { spawnSync } from 'node:child_process'
import { mkdtempSync } from 'node:fs'
import { basename, join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { SYNTAX } from '../../approvals/testing/syntax.ts'
import { bounded, fuzz, fuzzLong, madeOf, stretched } from '../../testing/fuzz.ts'
import { bytesOf } from '../../testing/repository.ts'
import { tempFolder, writeFiles } from '../../testing/temp.ts'
import { fileUses, pathsWritten } from './file-uses.ts'

const short = (path: string) => path.replace(/^\/shop\//, '')

function usesOf(command: string) {
  return fileUses(command, '/shop', '/home/me')
    .map((use) =>
      use.type === 'copy'
        ? `copy ${short(use.from.path)} ${use.intoFolder ? 'into' : 'to'} ${short(use.to.path)}`
        : `${use.type} ${short(use.name.path)}${use.name.glob ? ' (pattern)' : ''}`,
    )
    .join(', ')
}

test.each([
  ['echo a > a.txt', 'write a.txt'],
  ['echo a >> "my notes.md" 2>&1', 'write my notes.md'],
  ['make >& log; ls >&2 3>&- 4<> both', 'write log, write both'],
  ['make &> log 2> errors', 'write log, write errors'],
  ["cat > a.ts <<'EOF'\nrm b > c\nEOF", 'write a.ts'],
  ['echo "a > b" && grep x < list', ''],
  ['ls | tee -a one two', 'write one, write two'],
  ["sed -i 's/a/b/' a b", 'write a, write b'],
  ["sed -i '' -e 's/a/b/' -e 's/c/d/' a", 'write a'],
  ['sed -Ei.bak s/a/b/ src/*.ts', 'write src/*.ts (pattern)'],
  ["sed -n '1,20p' a", 'read a'],
  ["perl -pi -e 's/a/b/' a", 'write a'],
  ['perl script.pl a', ''],
  ['head -n 5 a; cat b c', 'read a, read b, read c'],
  ['cp -r a b', 'copy a to b'],
  ['cp a b lib', 'copy a into lib, copy b into lib'],
  ['cp -t lib a', 'copy a into lib'],
  ['mv a lib/', 'copy a into lib, delete a'],
  ['git mv a b && git rm -f c && git rm --cached d', 'copy a to b, delete a, delete c'],
  ["rm -rf -- -odd '*'", 'delete -odd, delete *'],
  ['sudo env A=1 /bin/rm a', 'delete a'],
  ['touch -d yesterday a; dd if=/dev/zero of=b', 'write a, write b'],
  ['cd src && echo > a; cd ../lib; rm b', 'write src/a, delete lib/b'],
  ['(cd src; touch a) > log; touch b', 'write log, write src/a, write b'],
  ['x=$(cd src && touch a); cd lib | cat; touch b', 'write src/a, write b'],
  ['cd "$DIR" && touch a /shop/b', 'write b'],
  ['for f in a b; do echo > "$f"; echo >> all; done', 'write all'],
  ['clean() { rm a; }', ''],
  ['bash -lc "cd src && rm a"; rm b', 'delete src/a, delete b'],
  ['touch ~/a "$HOME/b" "~/c"', 'write /home/me/a, write /home/me/b, write ~/c'],
  ['Set-Content -Path src\\a.txt -Value hi', 'write src/a.txt'],
  ['"hi" | Out-File -Append -Encoding utf8 a', 'write a'],
  ['Set-Location src; Remove-Item -Force a', 'delete src/a'],
  ['Move-Item a -Destination b; New-Item c -ItemType Directory', 'copy a to b, delete a'],
  ['echo "unclosed', ''],
])('%s', (command, expected) => {
  expect(usesOf(command)).toBe(expected)
})

test('any text is read without a crash or a hang, and gives only full paths', async () => {
  const check = (line: string) =>
    expect(pathsWritten(fileUses(line, '/shop', '/home/me')).join('\0')).not.toMatch(/^[^/]/)
  await fuzz(madeOf(SYNTAX, 16), 500, check)
  await fuzzLong(SYNTAX, 5, check)
  for (const line of [
    stretched('', 'f() '),
    stretched('((', 'a+', '1))'),
    stretched('', 'cd a;'),
    stretched('cd ', '$('),
  ]) {
    expect(await bounded(() => usesOf(line))).toBe('')
  }
})

test('every file that real Bash changes is named', async () => {
  const root = tempFolder()
  const name = fc.constantFrom('a', 'new', '"b c"', 'b\\ c', "'sub'/d", './a', 'sub/../a', '~/a')
  const forms = [
    ...['echo x > 1', 'echo x >>1 2>2', 'echo x &>1', 'echo x >&1', 'echo x | tee -a 1 2', ': <>1'],
    ...['cp -f 1 2', 'cp 1 sub', 'mv -- 1 2', 'rm -f 1 2', 'touch 1', 'sed -i -e s/o/0/ 1 2'],
    ...['(cd sub && : >1)', '{ echo x; } >1', 'echo "$(: >1)"', 'env A=b rm 1', 'cat <<E >1\nx\nE'],
  ]
  const step = fc
    .tuple(fc.constantFrom(...forms), name, name)
    .map(([form, ...names]) => form.replace(/1|2(?!>)/g, (digit) => names[Number(digit) - 1]))
  await fuzz(fc.array(step, { minLength: 1, maxLength: 3 }), 25, (steps) => {
    const cwd = mkdtempSync(join(root, 'run-'))
    writeFiles(cwd, { a: 'one\n', 'b c': 'two\n', 'sub/d': 'four\n' })
    const [line, before] = [steps.join('\n'), bytesOf(cwd)]
    const env = { PATH: process.env.PATH, HOME: cwd }
    spawnSync('/bin/bash', ['--norc', '-c', line], { cwd, env })
    const after = bytesOf(cwd)
    const uses = fileUses(line, cwd, cwd)
    // Only the disk can tell whether a copy's target is a folder.
    const inside = uses.flatMap((use) =>
      use.type === 'copy' ? join(use.to.path, basename(use.from.path)) : [],
    )
    const changed = Object.keys({ ...before, ...after }).filter((at) => before[at] !== after[at])
    const named = [...pathsWritten(uses), ...inside]
    expect(changed.filter((path) => !named.includes(join(cwd, path)))).toEqual([])
  })
})
