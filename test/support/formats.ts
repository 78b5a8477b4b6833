// Real parsers for the report formats.
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { Marked } from 'marked';
import { SaxesParser } from 'saxes';

// One pattern in the schema is not valid as a Unicode regular expression.
const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }) as any);
const validateSarif = ajv.compile(require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'));

/** The log's one run. Throws unless the log is valid. */
export function sarifRun(text: string): any {
  const log = JSON.parse(text);
  if (!validateSarif(log)) throw new Error(ajv.errorsText(validateSarif.errors));
  return (log as any).runs[0];
}

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  text: string;
  children: XmlElement[];
}

/** The root element. Throws unless the text is well-formed. */
export function parseXml(xml: string): XmlElement {
  const open: XmlElement[] = [{ name: '', attributes: {}, text: '', children: [] }];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name, attributes: { ...attributes }, text: '', children: [] };
    open.at(-1).children.push(element);
    open.push(element);
  });
  parser.on('text', (text) => {
    open.at(-1).text += text;
  });
  parser.on('closetag', () => open.pop());
  parser.write(xml).close();
  return open[0].children[0];
}

/** Each case of a JUnit report, as `failure`, `skipped` or `passed`. */
export function junitStates(xml: string): Record<string, string> {
  const cases = parseXml(xml).children.flatMap(({ children }) => children.filter(({ name }) => name === 'testcase'));
  return Object.fromEntries(
    cases.map(({ attributes, children: [first] }) => [
      attributes.name,
      first.name === 'system-out' ? 'passed' : first.name,
    ]),
  );
}

/** Every token of a GFM document, at any depth. */
export function markdownTokens(text: string): any[] {
  const marked = new Marked({ gfm: true });
  const tokens: any[] = [];
  marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token));
  return tokens;
}
