import { printable } from '../../support/text';
import type { Report } from '../types';

/** JSON.stringify leaves these as they are, and some terminals obey them. */
const RAW_CONTROLS = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2).replace(RAW_CONTROLS, printable)}\n`;
}

export function renderJson(reports: readonly Report[]): string {
  return jsonText(reports.length === 1 ? reports[0] : { formatVersion: 1, clusters: reports });
}
