import { pipeline, type Readable, Transform } from 'node:stream'
import { StringDecoder } from 'node:string_decoder'

/**
 * Node's `readline`, which agents' client libraries use, also ends a line at U+2028 and U+2029.
 * In JSON those can stand only inside a string, where their escapes mean the same.
 */
export function escapeLineSeparators(jsonLines: Readable): Readable {
  const decoder = new StringDecoder('utf8')
  const escaped = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const text = decoder.write(chunk)
      done(null, text.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029'))
    },
    flush: (done) => done(null, decoder.end()),
  })
  // `pipeline` passes a failure on to the reader of `escaped`.
  return pipeline(jsonLines, escaped, () => undefined)
}
