import { expect, test } from 'vitest'
import { yesNoOptions } from './yes-no.ts'

const question = (labels: string[], multiple = false) => ({
  text: 'Go on?',
  header: '',
  multiple,
  options: labels.map((label) => ({ label, description: '' })),
})

test("Yes comes first, and the agent's own labels are kept", () => {
  const options = yesNoOptions([question(['no', 'Yes (Recommended)'])])
  expect(options?.map(({ label }) => label)).toEqual(['Yes (Recommended)', 'no'])
})

test('anything that says more than yes or no stays a form', () => {
  const plain = question(['Yes', 'No'])
  expect(yesNoOptions([plain, plain])).toBeNull()
  expect(yesNoOptions([question(['Yes', 'No'], true)])).toBeNull()
  expect(yesNoOptions([question(['Yes', 'No', 'Later'])])).toBeNull()
  expect(yesNoOptions([question(['Yes, and delete it', 'No'])])).toBeNull()
})
