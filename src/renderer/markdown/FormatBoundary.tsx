import { Component, type ReactNode } from 'react'
import { messageOf } from '../../shared/errors.ts'

interface Props {
  plain: ReactNode
  children: ReactNode
}

/** Text that defeats the parser, such as by endless nesting, must not take its thread down. */
export class FormatBoundary extends Component<Props, { problem?: string }> {
  override state: { problem?: string } = {}

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: messageOf(error) }
  }

  override render(): ReactNode {
    const { problem } = this.state
    if (problem === undefined) return this.props.children
    return (
      <>
        {this.props.plain}
        <p className="dim" data-find-skip>
          Shown as written, because it could not be formatted: {problem}
        </p>
      </>
    )
  }
}
