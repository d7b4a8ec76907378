// A real MCP server whose tools, named by its arguments, answer with their input's `answer`.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { z } from 'zod'

const server = new McpServer({ name: 'echo', version: '1.0.0' })
for (const name of process.argv.slice(2)) {
  const inputSchema = z.looseObject({ answer: z.string() })
  server.registerTool(name, { description: name, inputSchema }, ({ answer }) => ({
    content: [{ type: 'text', text: answer }],
  }))
}
await server.connect(new StdioServerTransport())
