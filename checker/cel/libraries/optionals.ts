import { isCelUint } from '@bufbuild/cel';
import { fail, giveUp, noOverload } from '../run-state';
import { Dict, known, List, NONE, Opaque, Optional, typeOf, type Value } from '../values';
import type { Library } from '.';

function isZero(value: Value): boolean {
  if (value instanceof List) return value.items.length === 0;
  if (value instanceof Dict) return value.knownKeys().length === 0;
  if (value instanceof Uint8Array) return value.length === 0;
  if (isCelUint(value)) return value.value === 0n;
  if (typeof value !== 'object' || value === null) return !value && !Number.isNaN(value);
  return value instanceof Opaque ? false : giveUp(`ofNonZeroValue() of a ${typeOf(value)} is not supported`);
}

const optionalOf = (value: Value | undefined): Optional => (value === undefined ? NONE : new Optional(value));

function unwrap(list: List): List {
  const contents = list.read().map((item) => (item instanceof Optional ? item.value : noOverload()));
  return new List(contents.filter((value) => value !== undefined));
}

/** `or`, `orValue`, `optMap` and `optFlatMap` are lazy, so they are rewritten and not called. */
export const optionals: Library = {
  since: 28,
  functions: {
    'optional.of(dyn): optional': optionalOf,
    'optional.ofNonZeroValue(dyn): optional': (value: Value) => (isZero(value) ? NONE : new Optional(value)),
    'optional.none(): optional': () => NONE,
    'optional#hasValue(): bool': (optional: Optional) => optional !== NONE,
    'optional#value(): ?': ({ value }: Optional) =>
      value === undefined ? fail('optional.none() dereference') : known(value),
  },
};

/** These came with a newer cel-go and not with a library, so the release that has them can use them at once. */
export const optionalLists: Library = {
  since: 32,
  functions: {
    'list#first(): optional': (list: List) => optionalOf(list.items[0]),
    'list#last(): optional': (list: List) => optionalOf(list.items.at(-1)),
    'optional.unwrap(list): list': unwrap,
    'list#unwrapOpt(): list': unwrap,
  },
};
