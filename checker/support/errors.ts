/** A mistake in what the user gave us. Its message is complete, so it is shown without a stack. */
export class InputError extends Error {
  override readonly name = 'InputError';
}
