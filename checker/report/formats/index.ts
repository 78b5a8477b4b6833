import type { Source } from '../../input/sources';
import type { Report } from '../types';

/** What a report was made from. */
export interface Origin {
  snapshot: readonly string[];
  manifests?: readonly (string | Source)[];
  defaultNamespace?: string;
}

export interface RenderOptions {
  color?: boolean;
  /** Name every field and namespace, however many there are. */
  verbose?: boolean;
  /** One for each report, for a format that gives files and lines. */
  origins?: readonly Origin[];
}

/** Takes one report for each cluster. */
type Renderer = (reports: readonly Report[], options: RenderOptions) => string;

/** Each is loaded on use. */
const FORMATS = {
  table: { extension: '.txt', load: (): Renderer => require('./table').renderTable },
  json: { extension: '.json', load: (): Renderer => require('./json').renderJson },
  markdown: { extension: '.md', load: (): Renderer => require('./markdown').renderMarkdown },
  sarif: { extension: '.sarif', load: (): Renderer => require('./sarif').renderSarif },
  junit: { extension: '.xml', load: (): Renderer => require('./junit').renderJunit },
  openreports: { extension: '.yaml', load: (): Renderer => require('./openreports').renderOpenReports },
  html: { extension: '.html', load: (): Renderer => require('./html').renderHtml },
};

export type ReportFormat = keyof typeof FORMATS;
export const REPORT_FORMATS = Object.keys(FORMATS) as ReportFormat[];

export function render(format: ReportFormat, reports: readonly Report[], options: RenderOptions = {}): string {
  return FORMATS[format].load()(reports, options);
}

export function formatOfFile(path: string): ReportFormat | undefined {
  return REPORT_FORMATS.findLast((format) => path.toLowerCase().endsWith(FORMATS[format].extension));
}
