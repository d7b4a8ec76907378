declare module 'launch-editor/guess.js' {
  /** Splits a command line into its words. */
  export default function guessEditor(command: string): unknown[]
}

declare module 'launch-editor/get-args.js' {
  /** The arguments that make this editor open a file at a line. */
  export default function getArguments(editor: string, file: string, line: string): unknown[]
}
