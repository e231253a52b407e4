import { hash } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { cachePath } from '../package.js';

/** Whether this machine's user has agreed that this study may run this program. The study itself cannot say so. */
export function hasConsent(dir: string, program: readonly string[]): boolean {
  const key = consentKey(dir, program);
  return process.env.EARWITNESS_AGREED?.split(',').includes(key) || existsSync(cachePath('consents', key));
}

/** Hands agreement to these very programs on to jobs on other machines. A later edit of the study is not covered. */
export function consentEnvironment(dir: string, programs: (readonly string[])[]): { EARWITNESS_AGREED: string } {
  return { EARWITNESS_AGREED: programs.map((program) => consentKey(dir, program)).join() };
}

export function keepConsent(dir: string, program: readonly string[]): void {
  const path = cachePath('consents', consentKey(dir, program));
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
  } catch {
    // With a read-only home folder, the question is asked again next time.
  }
}

/** A program as one line in which nothing can hide. */
export function showProgram(program: readonly string[]): string {
  const escape = (character: string): string => `\\u{${character.codePointAt(0)!.toString(16)}}`;
  const quote = (argument: string): string => JSON.stringify(argument).replace(/\p{C}/gu, escape);
  return program.map((argument) => (/^[\w{}./:=@+-]+$/.test(argument) ? argument : quote(argument))).join(' ');
}

function consentKey(dir: string, program: readonly string[]): string {
  return hash('sha256', JSON.stringify([realpathSync(dir), program]));
}
