// Builds dist/: the compiled source, the review app and the JSON Schemas.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { sourceDigest, STAMP } from './stamp.mjs';

const run = (...args) => execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2] });

rmSync('dist', { recursive: true, force: true });
run('node_modules/typescript/bin/tsc', '--noCheck');
run('node_modules/vite/bin/vite.js', 'build', '--logLevel', 'warn');
chmodSync('dist/cli/main.js', 0o755);

const { jsonSchemas } = await import('../dist/workflows/steps/schemas.js');
mkdirSync('dist/schemas');
for (const [name, schema] of Object.entries(jsonSchemas())) writeFileSync(`dist/schemas/${name}`, schema);
writeFileSync(STAMP, sourceDigest());
