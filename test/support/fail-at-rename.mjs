// Preloaded into the command. Kills it just before its n-th move of a file in `reports`, or has that move refused.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import process from 'node:process';

let left = Number(process.env.FAIL_AT);
for (const [owner, name] of [
  [fs, 'renameSync'],
  [fs, 'linkSync'],
  [fs, 'rmSync'],
  [fs.promises, 'rename'],
]) {
  const real = owner[name];
  owner[name] = (path, ...rest) => {
    if (/[\\/]reports[\\/]/.test(path) && --left === 0) {
      if (!process.env.FAIL_WITH) process.kill(process.pid, 'SIGKILL');
      throw Object.assign(new Error('Refused.'), { code: process.env.FAIL_WITH, syscall: name, path });
    }
    return real(path, ...rest);
  };
}
syncBuiltinESMExports();
