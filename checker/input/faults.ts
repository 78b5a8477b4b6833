import { FieldError, InputError } from '../support/errors';
import { utf8Chunks } from './decode';
import { formatNamed, type Piece, SplitFault, SyntaxFault } from './format';
import { offsetIn, positionsAt } from './pieces';
import type { Source } from './sources';

const KUBECTL_ERROR =
  /^\uFEFF?(?:error:|Error from server|Unable to connect|The connection to the server|No resources found|Warning:|[EW]\d{4} |kubectl(?:\.exe)? ?:)/i;

/** Gives a fault its file, line and column. Any other error is returned as it is. */
export function located(error: unknown, source: Source, piece?: Piece): unknown {
  const offset = offsetOf(error, piece);
  if (offset === undefined) return error;
  const [{ line, column }] = positionsAt(source, [offset]) as [{ line: number; column: number }];
  const message = isKubectlText(source, offset)
    ? "this is a message from kubectl, not cluster data. Run the command again, and don't redirect its stderr"
    : (error as Error).message;
  return new InputError(`${source.name}:${line}:${column}: ${message}`);
}

function offsetOf(error: unknown, piece?: Piece): number | undefined {
  if (error instanceof SplitFault) return error.offset;
  if (!piece) return undefined;
  const text = piece.bytes.toString();
  if (error instanceof SyntaxFault) return offsetIn(piece, text, error.index);
  if (!(error instanceof FieldError)) return undefined;
  return offsetIn(piece, text, formatNamed(piece.format).locator(text, piece.role)(error.path));
}

/** kubectl's messages come before its output or after it, where they are the fault. */
function isKubectlText(source: Source, faultOffset: number): boolean {
  let start = 0;
  for (const chunk of utf8Chunks(source)) {
    const fault = faultOffset - start;
    const lineStart = fault > 0 && fault <= chunk.length ? chunk.lastIndexOf(0x0a, fault - 1) + 1 : fault;
    const lines = [...(start === 0 ? [0] : []), ...(fault <= chunk.length ? [lineStart] : [])];
    if (lines.some((at) => KUBECTL_ERROR.test(chunk.toString('utf8', at, at + 40).split('\n')[0] ?? ''))) return true;
    start += chunk.length;
    if (start > faultOffset) break;
  }
  return false;
}
