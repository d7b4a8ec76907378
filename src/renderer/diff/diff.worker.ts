import { expose } from 'comlink'
import { layOutDiff } from './layout.ts'

expose(layOutDiff)
