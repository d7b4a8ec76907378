// A real MCP server whose tools, named by its arguments, answer with their input's `answer`.
// With `onDisk`, they also write `content` to `path`.
import { writeFileSync } from 'node:fs'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { z } from 'zod'

const server = new McpServer({ name: 'echo', version: '1.0.0' })
for (const name of process.argv.slice(2)) {
  const inputSchema = z.looseObject({ answer: z.string() })
  server.registerTool(name, { description: name, inputSchema }, (input) => {
    if (input.onDisk) writeFileSync(input.path, input.content)
    return { content: [{ type: 'text', text: input.answer }] }
  })
}
await server.connect(new StdioServerTransport())
