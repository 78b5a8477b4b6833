import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

// The program gets a process group of its own, and a watcher that kills the group when our end of stdin closes.
// The kernel closes it however we end, so even SIGKILL leaves no server behind.
const TIED_TO_STDIN = 'exec 3<&0; (read -r _ <&3; kill -9 0) & exec "$@" </dev/null 3<&-';

/** A background program that cannot outlive this process. */
export class Daemon {
  private readonly name: string;
  private readonly logFile: string;
  private readonly child: ChildProcess;
  private readonly exited: Promise<unknown>;

  constructor(program: string, args: readonly string[], logFolder: string) {
    this.name = basename(program);
    this.logFile = join(logFolder, `${this.name}.log`);
    const log = openSync(this.logFile, 'a');
    this.child = spawn('sh', ['-c', TIED_TO_STDIN, 'sh', program, ...args], {
      detached: true,
      stdio: ['pipe', log, log],
    });
    closeSync(log);
    this.exited = once(this.child, 'exit');
    this.child.unref();
  }

  assertRunning(): void {
    if (this.child.exitCode === null && this.child.signalCode === null) return;
    const lastLines = readFileSync(this.logFile, 'utf8').trimEnd().split('\n').slice(-5);
    throw new Error(`${this.name} has stopped:\n${lastLines.join('\n')}`);
  }

  async stop(): Promise<void> {
    this.child.ref();
    this.child.stdin?.destroy();
    await this.exited;
  }
}
