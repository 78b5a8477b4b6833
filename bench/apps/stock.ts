// node stock.js OBJECTS.json OUTDIR
import { readFileSync } from 'node:fs';
import { ApiObject, type ApiObjectProps, App, Chart } from 'cdk8s';

const [file = '', outdir] = process.argv.slice(2);
const app = new App({ outdir });
const chart = new Chart(app, 'stock');
for (const [index, object] of (JSON.parse(readFileSync(file, 'utf8')) as ApiObjectProps[]).entries())
  new ApiObject(chart, `o${index}`, object);
app.synth();
