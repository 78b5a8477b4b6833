import { App, type AppProps } from 'cdk8s';
import { loadAll } from 'js-yaml';
import { ClusterSecurity, type ClusterSecurityProps } from '../../constructs';
import { dumpOf, readTree, scratchFolder } from './folders';

/** Runs `action` with stderr captured. What it throws is given back. */
export function captured<T>(action: () => T): { result?: T; error?: Error; stderr: string } {
  let stderr = '';
  const spy = jest.spyOn(process.stderr, 'write').mockImplementation((text) => {
    stderr += text;
    return true;
  });
  try {
    const result = action();
    return { result, stderr };
  } catch (error) {
    return { error: error as Error, stderr };
  } finally {
    spy.mockRestore();
  }
}

/** Builds an App and synthesizes it into a scratch folder. A failure is given as `error`, beside what was written. */
export function trySynth(build: (app: App) => unknown, props: AppProps = {}) {
  const outdir = scratchFolder();
  const { error, stderr } = captured(() => {
    const app = new App({ outdir, ...props });
    build(app);
    app.synth();
  });
  const files = readTree(outdir);
  const manifests = Object.values(files).flatMap((text) => loadAll(text).filter(Boolean)) as any[];
  return { outdir, files, manifests, stderr, error };
}

/** As `trySynth`, for an App that must succeed. */
export function synth(build: (app: App) => unknown, props?: AppProps) {
  const outcome = trySynth(build, props);
  if (outcome.error) throw outcome.error;
  return outcome;
}

/** A chart `prod` for a v1.34 cluster that holds these objects, to hand to `synth` or `trySynth`. */
export const prod =
  (objects: object[], declare: (chart: ClusterSecurity) => unknown, props: Partial<ClusterSecurityProps> = {}) =>
  (app: App) =>
    declare(new ClusterSecurity(app, 'prod', { snapshot: dumpOf(objects), kubeVersion: 'v1.34', ...props }));
