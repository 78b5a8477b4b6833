const transform = { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022' } }] };

module.exports = {
  testTimeout: 120_000,
  projects: [
    {
      displayName: 'unit',
      transform,
      roots: ['<rootDir>/test'],
      testMatch: ['**/*.test.ts'],
      testPathIgnorePatterns: ['<rootDir>/test/conformance/'],
    },
    { displayName: 'conformance', transform, roots: ['<rootDir>/test/conformance'], testMatch: ['**/*.test.ts'] },
  ],
};
