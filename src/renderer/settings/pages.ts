import { create } from 'zustand'
import { showView } from '../workspace/navigation.ts'

export type SettingsPage = 'general' | 'projects' | 'agents' | 'connect'

interface Place {
  page: SettingsPage
  /** The one chosen under "Projects". Without one, that page shows the project last on screen. */
  projectId: string | null
}

export const useSettingsPage = create<Place>(() => ({ page: 'general', projectId: null }))

export function showProjectSettings(projectId: string): void {
  useSettingsPage.setState({ page: 'projects', projectId })
  showView({ type: 'settings' })
}

export function showAgentSettings(): void {
  useSettingsPage.setState({ page: 'agents' })
  showView({ type: 'settings' })
}
