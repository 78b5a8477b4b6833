import { evaluatePod } from '../../checker';
import { readJsonLines } from './support/shared-data';

test("all 2,000 of a real server's messages match exactly", () => {
  const cases = readJsonLines('pss/server-verdicts.jsonl');
  const misses = cases.flatMap(({ pod, level, version, message }, index) => {
    const { allowed, message: ours, violations } = evaluatePod(pod, { level, version });
    const agrees = ours === message && allowed === (message === null) && allowed === (violations.length === 0);
    return agrees ? [] : [{ line: index + 1, message, ours }];
  });
  expect(cases).toHaveLength(2000);
  expect(misses).toEqual([]);
});

test("all 4,537 of upstream's verdicts match", () => {
  const cases = readJsonLines('pss/upstream-fixtures.jsonl').flatMap(({ versions, ...fixture }, index) =>
    versions.map((version: string) => ({ ...fixture, version, line: index + 1 })),
  );
  const misses = cases.filter(
    ({ pod, level, version, allowed }) => evaluatePod(pod, { level, version }).allowed !== allowed,
  );
  expect(cases).toHaveLength(4537);
  expect(misses.map(({ line, version }) => ({ line, version }))).toEqual([]);
});
