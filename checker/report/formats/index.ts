import type { Report } from '../types';

export interface RenderOptions {
  color?: boolean;
  /** Name every field and namespace, however many there are. */
  verbose?: boolean;
}

/** Takes one report for each cluster. */
type Renderer = (reports: readonly Report[], options: RenderOptions) => string;

/** Each is loaded on use. */
const FORMATS = {
  table: { extension: '.txt', load: (): Renderer => require('./table').renderTable },
  json: { extension: '.json', load: (): Renderer => require('./json').renderJson },
};

export type ReportFormat = keyof typeof FORMATS;
export const REPORT_FORMATS = Object.keys(FORMATS) as ReportFormat[];

export function render(format: ReportFormat, reports: readonly Report[], options: RenderOptions = {}): string {
  return FORMATS[format].load()(reports, options);
}

export function formatOfFile(path: string): ReportFormat | undefined {
  return REPORT_FORMATS.findLast((format) => path.toLowerCase().endsWith(FORMATS[format].extension));
}
