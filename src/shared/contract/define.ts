import { z } from 'zod'

export interface Call<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  input: Input
  /** For types and tests: a build leaves it out. */
  output: Output
}

/** Declares a call. Its input is always an object, so that fields can be added later. */
export const call = <Shape extends z.ZodRawShape, Output extends z.ZodType = z.ZodVoid>(
  input: Shape,
  output: Output = z.void() as z.ZodType as Output,
): Call<z.ZodObject<Shape>, Output> => ({ input: z.object(input), output })

/** The functions that answer a group of calls. They get validated input. */
export type Handlers<Calls extends Record<string, Call>> = {
  [Name in keyof Calls]: (
    input: z.output<Calls[Name]['input']>,
  ) => z.output<Calls[Name]['output']> | Promise<z.output<Calls[Name]['output']>>
}
