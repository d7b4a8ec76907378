// Stands in for the app, so that a test can kill it.
import { launch } from '../launch.ts'
import { familyAgent } from './family.ts'

launch(familyAgent()).stdout.pipe(process.stdout)
process.stdin.on('data', () => process.exit())
