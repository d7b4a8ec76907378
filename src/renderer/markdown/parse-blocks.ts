import type { Root } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table'
import { gfmTable } from 'micromark-extension-gfm-table'

const WITH_TABLES = { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] }

/** Finds the same blocks as `Formatted` draws. Of GitHub's additions, only tables and footnotes move them. */
export const parseBlocks = (text: string): Root => fromMarkdown(text, WITH_TABLES)
