// `npm run snapshots`: dumps each example cluster anew from a real API server.
import writeFileAtomic from 'write-file-atomic';
import { dumpExample, EXAMPLE_FLEET, startExample } from './example-fleet';

async function refreshSnapshots(): Promise<void> {
  for (const example of EXAMPLE_FLEET) {
    const file = `snapshots/${example.name}.json`;
    const cluster = await startExample(example);
    try {
      await writeFileAtomic(file, await dumpExample(cluster, example));
    } finally {
      await cluster.stop();
    }
    console.error(`Wrote ${file}`);
  }
}

refreshSnapshots().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
