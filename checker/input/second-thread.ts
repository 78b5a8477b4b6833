// Shares parsing with one worker while the caller stays synchronous, as a construct must. The main thread never waits:
// it does again whatever the worker has not answered, so a slow or dead worker costs time and nothing else.
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker, workerData } from 'node:worker_threads';
import type { Piece } from './format';
import type { Context, TypeMeta } from './objects';

export interface Request {
  piece: Piece;
  skipsForeign: boolean;
  itemType: TypeMeta | undefined;
}

export interface Job<T> {
  results?: T[];
  /** The main thread finds the same fault, and words it. */
  failed?: boolean;
}

export interface Helper<T> {
  /** Gives no job when the worker has enough to do. */
  offer(request: Request): Job<T> | undefined;
  /** Fills in the jobs that are done. */
  collect(): void;
  close(): void;
}

const MAX_OPEN_JOBS = 12;
const MIN_BYTES_WORTH_SENDING = 4096;

/** `script` calls `serve`. */
export function startHelper<T>(script: string, options: unknown): Helper<T> {
  const { port1: port, port2 } = new MessageChannel();
  const worker = new Worker(script, { workerData: { port: port2, options }, transferList: [port2], execArgv: [] });
  worker.on('error', () => {}).unref();
  const open: Job<T>[] = [];
  return {
    offer({ piece, ...context }) {
      if (open.length >= MAX_OPEN_JOBS || piece.bytes.length < MIN_BYTES_WORTH_SENDING) return undefined;
      const bytes = new Uint8Array(piece.bytes);
      port.postMessage({ ...context, piece: { ...piece, bytes } }, [bytes.buffer]);
      const job: Job<T> = {};
      open.push(job);
      return job;
    },
    collect() {
      for (let reply = receiveMessageOnPort(port); reply; reply = receiveMessageOnPort(port)) {
        Object.assign(open.shift() as Job<T>, reply.message);
      }
    },
    close() {
      port.close();
      void worker.terminate();
    },
  };
}

export function serve<Options, T>(converter: (options: Options) => (piece: Piece, context: Context) => T[]): void {
  const { port, options } = workerData as { port: MessagePort; options: Options };
  const convert = converter(options);
  port.on('message', ({ piece, skipsForeign, itemType }: Request) => {
    try {
      const knownType = (): TypeMeta => {
        if (!itemType) throw new Error('Only the main thread can look up the type of a list');
        return itemType;
      };
      port.postMessage({ results: convert(piece, { skipsForeign, itemType: knownType }) } satisfies Job<T>);
    } catch {
      port.postMessage({ failed: true } satisfies Job<T>);
    }
  });
}
