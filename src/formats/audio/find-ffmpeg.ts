import { execFile } from 'node:child_process';
import { access, chmod, constants } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '../../errors.js';

interface Ffmpeg {
  path: string;
  /** Such as `ffmpeg 7.1.1`. Lossy formats decode to different samples in different versions. */
  version: string;
}

const found = new Map<string, Promise<Ffmpeg>>();

/** FFMPEG_PATH, else ffmpeg on PATH, else the one that npm installs. */
export function findFfmpeg(): Promise<Ffmpeg> {
  const { FFMPEG_PATH = '', PATH = '' } = process.env;
  const key = `${FFMPEG_PATH}\0${PATH}`;
  const search = found.get(key) ?? locate(FFMPEG_PATH, PATH);
  found.set(key, search);
  return search;
}

async function locate(named: string, searchPath: string): Promise<Ffmpeg> {
  const given = /[\\/]/.test(named) ? await tryFfmpeg(resolve(named)) : await onPath(named || 'ffmpeg', searchPath);
  const ffmpeg = given ?? (named ? undefined : await fromNpm());
  if (ffmpeg) return ffmpeg;
  const [message, cure] = named
    ? ['FFMPEG_PATH does not name an ffmpeg that runs.', 'Set it to the ffmpeg program itself, or unset it.']
    : [
        'Reading audio needs ffmpeg, and there is none on PATH or from npm.',
        'Install ffmpeg, or set FFMPEG_PATH to it.',
      ];
  throw new InputError({ code: 'ffmpeg-missing', message, cure });
}

async function onPath(name: string, searchPath: string): Promise<Ffmpeg | undefined> {
  const file = process.platform === 'win32' && !/\.exe$/i.test(name) ? `${name}.exe` : name;
  // A relative entry would run whatever a study folder calls ffmpeg.
  for (const folder of searchPath.split(delimiter).filter((entry) => isAbsolute(entry))) {
    const ffmpeg = await tryFfmpeg(join(folder, file));
    if (ffmpeg) return ffmpeg;
  }
  return undefined;
}

async function fromNpm(): Promise<Ffmpeg | undefined> {
  try {
    const { path } = createRequire(import.meta.url)('@ffmpeg-installer/ffmpeg') as { path: string };
    // An install script sets the execute bit, and --ignore-scripts skips it.
    await access(path, constants.X_OK).catch(() => chmod(path, 0o755));
    return await tryFfmpeg(path);
  } catch {
    return undefined;
  }
}

async function tryFfmpeg(path: string): Promise<Ffmpeg | undefined> {
  try {
    await access(path, constants.X_OK);
    const { stdout } = await promisify(execFile)(path, ['-version'], { windowsHide: true });
    const version = /^ffmpeg version (\S+)/.exec(stdout)?.[1];
    return version === undefined ? undefined : { path, version: `ffmpeg ${version}` };
  } catch {
    return undefined;
  }
}
