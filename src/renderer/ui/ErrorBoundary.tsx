import { Component, type ReactNode } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { Failed } from './Status.tsx'

interface Props {
  /** Completes "… could not be shown". */
  what: string
  children: ReactNode
}

interface State {
  message: string | null
}

/** Keeps a fault in one part of the window from blanking the rest. */
export class ErrorBoundary extends Component<Props, State> {
  override state: State = { message: null }

  static getDerivedStateFromError(error: unknown): State {
    return { message: messageOf(error) }
  }

  override render(): ReactNode {
    if (this.state.message === null) return this.props.children
    return (
      <Failed
        title={`${this.props.what} could not be shown`}
        message={this.state.message}
        onRetry={() => this.setState({ message: null })}
      />
    )
  }
}
