import type { LanguageInput } from 'shiki/core'

/** Each grammar is a chunk of its own, loaded when first needed. */
export const GRAMMARS: Record<string, LanguageInput> = {
  c: () => import('shiki/langs/c.mjs'),
  cpp: () => import('shiki/langs/cpp.mjs'),
  csharp: () => import('shiki/langs/csharp.mjs'),
  css: () => import('shiki/langs/css.mjs'),
  dart: () => import('shiki/langs/dart.mjs'),
  diff: () => import('shiki/langs/diff.mjs'),
  docker: () => import('shiki/langs/docker.mjs'),
  dotenv: () => import('shiki/langs/dotenv.mjs'),
  elixir: () => import('shiki/langs/elixir.mjs'),
  go: () => import('shiki/langs/go.mjs'),
  graphql: () => import('shiki/langs/graphql.mjs'),
  haskell: () => import('shiki/langs/haskell.mjs'),
  hcl: () => import('shiki/langs/hcl.mjs'),
  html: () => import('shiki/langs/html.mjs'),
  ini: () => import('shiki/langs/ini.mjs'),
  java: () => import('shiki/langs/java.mjs'),
  json: () => import('shiki/langs/json.mjs'),
  jsonc: () => import('shiki/langs/jsonc.mjs'),
  kotlin: () => import('shiki/langs/kotlin.mjs'),
  lua: () => import('shiki/langs/lua.mjs'),
  make: () => import('shiki/langs/make.mjs'),
  markdown: () => import('shiki/langs/markdown.mjs'),
  nix: () => import('shiki/langs/nix.mjs'),
  perl: () => import('shiki/langs/perl.mjs'),
  php: () => import('shiki/langs/php.mjs'),
  powershell: () => import('shiki/langs/powershell.mjs'),
  prisma: () => import('shiki/langs/prisma.mjs'),
  proto: () => import('shiki/langs/proto.mjs'),
  python: () => import('shiki/langs/python.mjs'),
  r: () => import('shiki/langs/r.mjs'),
  ruby: () => import('shiki/langs/ruby.mjs'),
  rust: () => import('shiki/langs/rust.mjs'),
  scala: () => import('shiki/langs/scala.mjs'),
  scss: () => import('shiki/langs/scss.mjs'),
  shellscript: () => import('shiki/langs/shellscript.mjs'),
  sql: () => import('shiki/langs/sql.mjs'),
  svelte: () => import('shiki/langs/svelte.mjs'),
  swift: () => import('shiki/langs/swift.mjs'),
  toml: () => import('shiki/langs/toml.mjs'),
  tsx: () => import('shiki/langs/tsx.mjs'),
  typescript: () => import('shiki/langs/typescript.mjs'),
  vue: () => import('shiki/langs/vue.mjs'),
  xml: () => import('shiki/langs/xml.mjs'),
  yaml: () => import('shiki/langs/yaml.mjs'),
  zig: () => import('shiki/langs/zig.mjs'),
}

/** File extensions and fence labels that differ from their grammar's name. */
const OTHER_NAMES: Record<string, string> = {
  c: 'h',
  cpp: 'c++ cc cxx hh hpp',
  csharp: 'cs c#',
  diff: 'patch',
  docker: 'dockerfile',
  dotenv: 'env',
  elixir: 'ex exs',
  go: 'golang',
  graphql: 'gql',
  haskell: 'hs',
  hcl: 'tf terraform',
  html: 'htm',
  json: 'jsonl',
  jsonc: 'json5',
  kotlin: 'kt kts',
  make: 'makefile mk',
  markdown: 'md mdx',
  perl: 'pl',
  powershell: 'ps1 pwsh',
  python: 'py pyi',
  ruby: 'rb gemfile',
  rust: 'rs',
  shellscript: 'sh bash zsh shell console',
  tsx: 'js jsx mjs cjs javascript',
  typescript: 'ts mts cts',
  xml: 'svg plist',
  yaml: 'yml',
}

/** The grammar for a fence's label or a file's path. */
export function grammarFor(labelOrPath: string): string | undefined {
  const name =
    labelOrPath
      .toLowerCase()
      .split(/[./\\]/)
      .at(-1) ?? ''
  if (Object.hasOwn(GRAMMARS, name)) return name
  return Object.entries(OTHER_NAMES).find(([, names]) => names.split(' ').includes(name))?.[0]
}
