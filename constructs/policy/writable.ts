type Writable<T> = { -readonly [Key in keyof T]: Writable<Exclude<T[Key], null>> };

/** The imported types have neither `readonly` nor null, though their `manifest()` copies its input and drops nulls. */
export function writable<T>(value: T): Writable<T> {
  return value as Writable<T>;
}
