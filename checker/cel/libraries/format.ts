import { isDnsLabel, isDnsSubdomain, isLabelValue, isQualifiedName } from '../../k8s/names';
import { spend } from '../run-state';
import { Hole, NONE, Opaque, Optional } from '../values';
import type { Library } from '.';
import { isBase64 } from './base64';
import { isDate } from './time';
import { isUrl } from './url';

class Format extends Opaque {
  readonly type = 'Format';

  constructor(
    readonly accepts: (text: string) => boolean,
    /** The server prices a check as a regular expression of up to this length. */
    readonly patternLength = 100,
  ) {
    super();
  }
}

const isDns1035Label = (text: string): boolean => isDnsLabel(text) && /^[a-z]/.test(text);

/** A prefix may end in a dash. The server then overlooks the character before it too. */
const prefixOf = (accepts: (text: string) => boolean): Format =>
  new Format((text) => accepts(text.replace(/.-$/s, 'a')));

function isDateTime(text: string): boolean {
  const [date = '', time = ''] = text.toLowerCase().split('t');
  return isDate(date) && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[-+]\d\d:\d\d)$/.test(time);
}

const FORMATS = new Map([
  ['dns1123Label', new Format(isDnsLabel)],
  ['dns1123Subdomain', new Format(isDnsSubdomain)],
  ['dns1035Label', new Format(isDns1035Label)],
  ['dns1123LabelPrefix', prefixOf(isDnsLabel)],
  ['dns1123SubdomainPrefix', prefixOf(isDnsSubdomain)],
  ['dns1035LabelPrefix', prefixOf(isDns1035Label)],
  ['qualifiedName', new Format(isQualifiedName)],
  ['labelValue', new Format(isLabelValue)],
  ['uri', new Format(isUrl, 1103)],
  ['uuid', new Format((text) => /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text))],
  ['byte', new Format((text) => text !== '' && isBase64(text))],
  ['date', new Format(isDate)],
  ['datetime', new Format(isDateTime)],
]);

/** Each release words its complaints in its own way, so only the fact that there are some is known. */
const COMPLAINTS = new Optional(new Hole("the wording of a format's validation errors is the server's own"));

export const format: Library = {
  since: 31,
  inKubewarden: false,
  functions: {
    ...Object.fromEntries(Array.from(FORMATS, ([name, value]) => [`format.${name}(): Format`, () => value])),
    'format.named(string): optional': (name: string) => (FORMATS.has(name) ? new Optional(FORMATS.get(name)) : NONE),
    'Format#validate(string): optional': ({ accepts, patternLength }: Format, text: string) => {
      spend(Math.ceil((text.length + 1) / 10) * Math.ceil(patternLength / 4));
      return accepts(text) ? NONE : COMPLAINTS;
    },
  },
};
