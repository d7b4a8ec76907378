import { expect, test } from 'vitest'
import { fileUses } from './file-uses.ts'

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
