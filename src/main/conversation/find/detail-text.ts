import { rowHoldsFirstLine } from '../../../shared/find.ts'

/** Columns for `searchedDetail`, of items joined to their details. `instr` spares parsing each row. */
export const DETAIL_COLUMNS = `row_text AS rowText, detail_text AS detailText,
  iif(type = 'action' AND instr(data, '"kind":"terminal"'), body ->> 'command', NULL) AS command`

export interface DetailRow {
  rowText: string
  detailText: string | null
  command: string | null
}

/** The stored text leaves a command's first line to its row, which may have had to cut it. */
export const searchedDetail = ({ rowText, detailText, command }: DetailRow): string =>
  command === null || rowHoldsFirstLine(rowText, command) ? (detailText ?? '') : command
