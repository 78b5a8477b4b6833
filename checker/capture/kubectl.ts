import { type ExecFileException, execFile } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { promisify } from 'node:util';
import { InputError } from '../support/errors';
import { failureIn, RequestFailure } from './failures';

export interface KubectlOptions {
  /** Default: `kubectl`, from the PATH. */
  kubectl?: string;
  kubeconfig?: string;
  context?: string;
}

/** Sends one GET request. Rejects with a `RequestFailure` if it gets no answer, or an error. */
export type Transport = (path: string) => Promise<Buffer>;

/** The server gives up after 60 s. kubectl's own --request-timeout would make it ignore a pod's service account. */
const TIMEOUT_SECONDS = 120;

/** Requests through `kubectl get --raw`, all to the cluster that is current now. `signal` ends those under way. */
export async function kubectlTransport(options: KubectlOptions, signal: AbortSignal): Promise<Transport> {
  const { kubectl = 'kubectl', kubeconfig } = options;
  setMaxListeners(0, signal);
  const run = (context: string | undefined, ...args: string[]): Promise<Buffer> => {
    const flags = Object.entries({ kubeconfig, context }).filter(([, value]) => value !== undefined);
    return output(kubectl, [...args, ...flags.map(([flag, value]) => `--${flag}=${value}`)], signal);
  };

  const template = '--output=jsonpath={.clusters[0].cluster.server} {.current-context}';
  const current = await run(options.context, 'config', 'view', '--minify', template).catch((error: unknown) => {
    // In a pod there is no kubeconfig, and kubectl uses the service account.
    if (error instanceof RequestFailure && error.message.includes('current-context must exist')) return '';
    throw error;
  });
  const [, server = '', context = options.context] = /^(\S*) (.+)/.exec(current.toString()) ?? [];
  // --raw drops the path of the server's URL. Behind Rancher, that would reach the management cluster instead.
  const prefix = server.replace(/^(\w+:\/\/)?[^/]*/, '').replace(/\/+$/, '');
  return (path) => run(context, 'get', `--raw=${prefix}${path}`);
}

async function output(program: string, args: string[], signal: AbortSignal): Promise<Buffer> {
  try {
    const running = promisify(execFile)(program, args, {
      encoding: 'buffer',
      maxBuffer: Infinity,
      timeout: TIMEOUT_SECONDS * 1000,
      signal,
    });
    running.child.stdin?.end();
    return (await running).stdout;
  } catch (error) {
    signal.throwIfAborted();
    const { code, killed, stderr } = error as ExecFileException;
    if (typeof code === 'string') {
      const reason = code === 'ENOENT' ? 'it was not found' : code;
      throw new InputError(`Cannot run ${program}: ${reason}. Install kubectl, or name the program with --kubectl.`);
    }
    throw killed ? new RequestFailure('unreachable', `no answer in ${TIMEOUT_SECONDS} s`) : failureIn(String(stderr));
  }
}
