import {
  BookOpen,
  Bot,
  Brain,
  CalendarClock,
  Code,
  ClipboardList,
  FilePen,
  FilePlus,
  FileText,
  Globe,
  ListChecks,
  MessageCircleQuestion,
  Search,
  Sparkles,
  Terminal,
  Workflow,
  Wrench,
  type LucideIcon,
} from 'lucide-react'
import type { ReactElement } from 'react'
import type { ActionItem, ActionKind } from '../../shared/items.ts'

interface Look {
  icon: LucideIcon
  colour: string
  /** Whether its object is a path, a command or a name, rather than a sentence. */
  code: boolean
}

const LOOKS: Record<ActionKind, Look> = {
  terminal: { icon: Terminal, colour: '--kind-terminal', code: true },
  read: { icon: FileText, colour: '--kind-read', code: true },
  edit: { icon: FilePen, colour: '--kind-edit', code: true },
  search: { icon: Search, colour: '--kind-search', code: true },
  web: { icon: Globe, colour: '--kind-search', code: true },
  subtask: { icon: Bot, colour: '--kind-terminal', code: false },
  skill: { icon: Sparkles, colour: '--kind-terminal', code: true },
  question: { icon: MessageCircleQuestion, colour: '--kind-read', code: false },
  plan: { icon: ClipboardList, colour: '--kind-read', code: false },
  todos: { icon: ListChecks, colour: '--kind-read', code: false },
  code: { icon: Code, colour: '--kind-terminal', code: true },
  handbook: { icon: BookOpen, colour: '--kind-search', code: false },
  automation: { icon: CalendarClock, colour: '--kind-terminal', code: false },
  workflow: { icon: Workflow, colour: '--kind-terminal', code: false },
  knowledge: { icon: Brain, colour: '--kind-search', code: false },
  other: { icon: Wrench, colour: '--kind-read', code: true },
}

export const colourOf = (kind: ActionKind): string => `var(${LOOKS[kind].colour})`

export function ActionIcon({ action: { kind, verb } }: { action: ActionItem }): ReactElement {
  const Icon = kind === 'edit' && verb === 'Wrote' ? FilePlus : LOOKS[kind].icon
  return <Icon aria-hidden style={{ color: colourOf(kind) }} />
}

export function ActionObject({ action: { kind, object } }: { action: ActionItem }): ReactElement {
  return LOOKS[kind].code ? <code>{object}</code> : <>{object}</>
}
