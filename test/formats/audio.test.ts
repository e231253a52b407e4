import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { hostname, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { decodeCut, inspectAudio, playableClip, withCutFile } from '../../src/formats/audio.js';
import { findContainerFault } from '../../src/formats/audio/container.js';
import { DecoderLog } from '../../src/formats/audio/decoder-log.js';
import { findFfmpeg } from '../../src/formats/audio/find-ffmpeg.js';
import { packagePath } from '../../src/runtime/package.js';
import { ffmpeg, FFMPEGS, searchOn, samplesOf, synthesise, tone, wavOf } from '../support/audio.js';

const dir = mkdtempSync(join(tmpdir(), 'audio-test-'));
const at = (name) => join(dir, name);
const save = (name, bytes) => (writeFileSync(at(name), bytes), at(name));
const codesOf = async (path, cuts?) => (await inspectAudio(path, 'shown', cuts)).problems.map(({ code }) => code);
const onsetOf = (samples) => samples.findIndex((sample) => Math.abs(sample) > 3000) / 16_000;
const encodeCut = (cut, options) =>
  withCutFile(cut, options, async (path, decoded) => ({ bytes: readFileSync(path), name: basename(path), decoded }));
const silence = () => 0;

/** The left channel starts at 1 s and the right at 2 s. */
const stereo = save('stereo.wav', synthesise(6, [tone(440, 1), tone(700, 2)], 44_100));
const FORMATS = {
  'a.wav': ['-ar', '96000', '-c:a', 'pcm_s24le'],
  'a.mp3': ['-ar', '22050'],
  'a.m4a': ['-movflags', '+faststart'],
  'a.flac': ['-ar', '8000'],
  'a.ogg': ['-c:a', 'libvorbis'],
  'a.opus': [],
  'a.wma': [],
  'a.webm': ['-c:a', 'libopus'],
};

beforeAll(async () => {
  const tags = ['-metadata', 'title=Ada Example'];
  await ffmpeg('-i', stereo, ...Object.entries(FORMATS).flatMap(([name, options]) => [...options, ...tags, at(name)]));
  await ffmpeg('-f', 'lavfi', '-i', 'color=size=32x32:rate=2:duration=9', '-c:v', 'mpeg4', at('mute.mp4'));
  await ffmpeg('-i', at('mute.mp4'), '-i', stereo, '-c:v', 'copy', at('a.mp4'));
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(dir, { recursive: true }));

describe.each(FFMPEGS)('with %s', (_, searchPath) => {
  beforeAll(() => searchOn(searchPath));

  test.each([...Object.keys(FORMATS), 'a.mp4'])(
    '%s has no problem, and a cut of a channel is in time',
    async (name) => {
      const { problems, audio } = await inspectAudio(at(name), name);
      expect(problems).toEqual([]);
      expect(audio.channels).toBe(2);
      expect(Math.abs(audio.seconds - 6)).toBeLessThan(0.1);
      const { samples, seconds } = await samplesOf({ path: at(name), start: 1.5, end: 3, channel: 2 });
      expect(seconds).toBe(1.5);
      expect(Math.abs(onsetOf(samples) - 0.5)).toBeLessThan(0.06);
    },
  );

  test.each(Object.keys(FORMATS))('%s is known to be truncated when its end is missing', async (name) => {
    const bytes = readFileSync(at(name));
    const path = save(`short-${name}`, bytes.subarray(0, Math.floor(bytes.length * 0.7)));
    expect(await codesOf(path)).toEqual(['audio-truncated']);
  });

  test.each(['wav', 'flac', 'opus', 'mp3'])('a cut encoded as %s keeps its time and loses its tags', async (format) => {
    const cut = { path: at('a.flac'), start: 0.5, end: 2.5 };
    expect(readFileSync(cut.path).includes('Ada Example')).toBe(true);
    const { bytes, name, decoded } = await encodeCut(cut, { format });
    expect(name).toMatch(/^audio\.\w+$/);
    expect(bytes.includes('Ada Example')).toBe(false);
    const again = await samplesOf({ path: save(name, bytes) });
    expect(Math.abs(onsetOf(again.samples) - 0.5)).toBeLessThan(0.01);
    if (format === 'wav' || format === 'flac') expect(again.pcmSha256).toBe(decoded.pcmSha256);
  });

  test('a playlist reaches neither a server nor another file', async () => {
    const requests = [];
    const server = createServer(
      (request, response) => (requests.push(request.url), response.end(readFileSync(stereo))),
    );
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
    const url = `http://127.0.0.1:${server.address().port}/a.wav`;
    const playlist = `#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n${url}\n#EXT-X-ENDLIST\n`;
    expect(await codesOf(save('list.m3u8', playlist))).toEqual(['audio-undecodable']);
    expect(await codesOf(save('list.wav', 'ffconcat version 1.0\nfile stereo.wav\n'))).toEqual(['audio-undecodable']);
    expect(await codesOf(url)).toEqual(['audio-missing']);
    server.close();
    expect(requests).toEqual([]);
  });
});

describe('decoding', () => {
  test('a cut is exactly that stretch of the whole, and its hash is that of its samples', async () => {
    const whole = await samplesOf({ path: at('a.opus') });
    const cut = await samplesOf({ path: at('a.opus'), start: 2.25, end: 4.5 });
    expect(Buffer.from(cut.samples.buffer).equals(Buffer.from(whole.samples.slice(36_000, 72_000).buffer))).toBe(true);
    expect(cut.pcmSha256).toBe(createHash('sha256').update(cut.samples).digest('hex'));
    expect(cut.decoder).toMatch(/^ffmpeg \S+$/);
  });

  test('the mix gives each of six channels the same weight', async () => {
    const path = save('six.wav', synthesise(0.1, [silence, silence, silence, () => 0.6, silence, silence]));
    expect(new Set((await samplesOf({ path })).samples)).toEqual(new Set([3277]));
  });

  test.each([
    [{ start: 7 }, 'cut-beyond-end'],
    [{ start: 5, end: 7.5 }, 'cut-beyond-end'],
    [{ start: 3, end: 3 }, 'cut-empty'],
    [{ channel: 3 }, 'audio-no-channel'],
  ])('the cut %o fails, and does not give silence', async (cut, code) => {
    await expect(samplesOf({ path: stereo, ...cut })).rejects.toMatchObject({ code });
    expect(await codesOf(stereo, [cut])).toEqual([code]);
  });

  test('an end that was rounded up to a whole second is the end of the recording', async () => {
    expect((await samplesOf({ path: stereo, start: 5, end: 6.9 })).seconds).toBe(1);
  });

  test('a truncated file fails unless the cut says how much of it to use', async () => {
    const path = save('half.wav', synthesise(4, [tone(440)]).subarray(0, 44 + 64_000));
    await expect(samplesOf({ path })).rejects.toThrow('the sound stops at 2.00 s');
    expect((await samplesOf({ path, end: 2 })).seconds).toBe(2);
  });

  test('odd file names are only names', async () => {
    const names = [
      '-i.wav',
      "Zoë's 录音 %03d #1 $(x).wav",
      ...(process.platform === 'win32' ? [] : ['pipe:0', 'a|b\n.wav']),
    ];
    for (const name of names)
      expect((await samplesOf({ path: save(name, synthesise(1, [tone(440)])) })).seconds).toBe(1);
  });

  test('a slow reader holds the decoder back, and an abort ends it', async () => {
    const path = save('long.wav', wavOf(Buffer.alloc(32_000 * 600)));
    const controller = new AbortController();
    const sizes = [];
    const take = async (samples) => {
      if (sizes.push(samples.length) === 1) await sleep(500);
      if (sizes.length === 3) controller.abort(new Error('enough'));
    };
    await expect(decodeCut({ path }, take, controller.signal)).rejects.toThrow('enough');
    expect(sizes).toHaveLength(3);
    expect(Math.max(...sizes)).toBeLessThan(16_000 * 30);
  });

  test('a recording over the limit is refused from its header', async () => {
    const path = save('endless.wav', wavOf(Buffer.alloc(2 * 10 * 13 * 3600), { rate: 10 }));
    const take = vi.fn();
    await expect(decodeCut({ path }, take)).rejects.toThrow('over the limit of 12 hours');
    expect(take.mock.calls.length).toBeLessThan(100);
  });
});

describe('inspection', () => {
  test('each kind of unusable file is named for what it is', async () => {
    await ffmpeg('-i', stereo, at('index-last.m4a'));
    const unindexed = readFileSync(at('index-last.m4a')).subarray(0, 20_000);
    expect(await codesOf(at('nowhere.wav'))).toEqual(['audio-missing']);
    expect(await codesOf(dir)).toEqual(['audio-missing']);
    expect(await codesOf(save('nothing.wav', ''))).toEqual(['audio-undecodable']);
    expect(await codesOf(save('page.mp3', '<html>Sign in</html>'))).toEqual(['audio-undecodable']);
    expect(await codesOf(save('header.wav', wavOf(Buffer.alloc(0))))).toEqual(['audio-empty']);
    expect(await codesOf(save('unindexed.m4a', unindexed))).toEqual(['audio-truncated']);
    expect(await codesOf(at('mute.mp4'))).toEqual(['audio-no-stream']);
  });

  test('all the problems of all the cuts come at once, each with its place', async () => {
    const cuts = [{ end: 0.9 }, { end: 1.9, channel: 2 }, { start: 2 }, { end: 60, channel: 5 }];
    const { problems } = await inspectAudio(
      stereo,
      'a.wav',
      cuts.map((cut, row) => ({ ...cut, place: `row ${row}` })),
    );
    expect(problems.map(({ file, place, severity, code }) => [file, place, severity, code].join())).toEqual([
      'a.wav,row 0,warning,audio-silent',
      'a.wav,row 1,warning,audio-silent',
      'a.wav,row 3,error,audio-no-channel',
      'a.wav,row 3,error,cut-beyond-end',
    ]);
    expect(problems[1].cure).toBe('Another channel has sound.');
  });

  test('stereo that cancels is an error until a channel is chosen, and one dead channel is not', async () => {
    const path = save('inverted.wav', synthesise(1, [tone(440), (time) => -0.95 * tone(440)(time)]));
    expect(await codesOf(path)).toEqual(['audio-channels-cancel']);
    expect(await codesOf(path, [{ channel: 1 }])).toEqual([]);
    expect(await codesOf(save('dead.wav', synthesise(1, [tone(440), silence])))).toEqual([]);
  });

  test('a WAV header that stops early is caught, and one with no length or with tags after the sound is not', async () => {
    const withLength = (length) => {
      const bytes = synthesise(4, [tone(440)]);
      return (bytes.writeUInt32LE(length, 40), bytes);
    };
    const tag = Buffer.concat([Buffer.from('id3 \0\0\x01\0', 'latin1'), Buffer.alloc(65_536)]);
    expect(await codesOf(save('stale.wav', withLength(32_000)))).toEqual(['audio-truncated']);
    expect(await codesOf(save('tagged.wav', Buffer.concat([withLength(128_000), tag])))).toEqual([]);
    for (const length of [0, 0xffffffff, 0x7ffff000]) {
      expect(await inspectAudio(save('piped.wav', withLength(length)), 'a')).toMatchObject({
        problems: [],
        audio: { seconds: 4 },
      });
    }
  });

  test.each([2, 32, 33, 44, 3000])('a WAV header that is %i bytes over is accepted', async (over) => {
    const bytes = synthesise(2, [tone(440)]);
    bytes.writeUInt32LE(64_000 + over, 40);
    expect(await inspectAudio(save('over.wav', bytes), 'a')).toMatchObject({ problems: [], audio: { seconds: 2 } });
  });

  test.each(['\x03ds2', '\x07ds2', '\x03enc', '\x06dss', '\x02dss'])(
    'a dictaphone file that starts with %j is not called damaged',
    async (magic) => {
      const path = save('note.ds2', Buffer.concat([Buffer.from(magic), Buffer.alloc(8192, 7)]));
      const { problems } = await inspectAudio(path, 'a');
      expect(problems).toMatchObject([{ code: 'audio-dictation-format', cure: expect.stringContaining('to WAV') }]);
    },
  );

  test('a second track and a damaged stretch are warned of', async () => {
    await ffmpeg('-i', stereo, '-map', '0', '-map', '0', '-c:a', 'flac', at('tracks.mkv'));
    expect(await codesOf(at('tracks.mkv'))).toEqual(['audio-several-streams']);
    expect(await codesOf(save('hole.mp3', readFileSync(at('a.mp3')).fill(0x55, 20_000, 21_000)))).toEqual([
      'audio-damaged',
    ]);
  });

  test('a copy with other tags has the same hash', async () => {
    await ffmpeg('-i', at('a.flac'), '-c', 'copy', '-metadata', 'title=Other', at('retagged.flac'));
    const hashOf = async (name) => (await inspectAudio(at(name), name)).audio.pcmSha256;
    expect(await hashOf('retagged.flac')).toBe(await hashOf('a.flac'));
    expect(await hashOf('a.mp3')).not.toBe(await hashOf('a.flac'));
  });

  test('no damage to a container or a log makes their readers throw', async () => {
    const files = ['a.wav', 'a.ogg', 'a.wma'].map((name) => readFileSync(at(name)).subarray(0, 600));
    const edits = fc.array(fc.tuple(fc.nat(599), fc.nat(255)), { maxLength: 30 });
    const property = fc.asyncProperty(fc.constantFrom(...files), edits, fc.nat(600), async (file, changes, length) => {
      const bytes = Buffer.from(file);
      for (const [position, byte] of changes) bytes[position] = byte;
      expect(['short', 'overlong', undefined]).toContain(
        await findContainerFault(save('fuzz', bytes.subarray(0, length))),
      );
      const log = new DecoderLog();
      log.read(`[info]       title           : ${bytes.toString('latin1')}  Duration: 99:00:00.00`);
      expect(log.declaredSeconds).toBeUndefined();
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('files for programs and listeners', () => {
  test('a lent file has a neutral name, and is gone afterwards even if its user throws', async () => {
    let lent;
    const use = async (path) => {
      lent = path;
      if (process.platform !== 'win32') expect(statSync(dirname(path)).mode & 0o077).toBe(0);
      throw new Error('mine');
    };
    await expect(withCutFile({ path: stereo }, { format: 'wav' }, use)).rejects.toThrow('mine');
    expect(basename(lent)).toBe('audio.wav');
    expect(existsSync(dirname(lent))).toBe(false);
  });

  test('the audio that a killed process left behind is removed by the next', async () => {
    const folderOf = (pid) => at(`earwitness-audio-${hostname().replace(/\W/g, '')}-${pid}-x`);
    const [dead, alive] = [spawnSync(process.execPath, ['-v']).pid, process.pid].map(folderOf);
    for (const folder of [dead, alive]) mkdirSync(folder);
    for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, dir);
    vi.resetModules();
    await (await import('../../src/formats/audio/scratch.js')).withScratchFolder(async () => {});
    expect([dead, alive].map((folder) => existsSync(folder))).toEqual([false, true]);
  });

  test('a bad cut fails an encoding with its own problem', async () => {
    await expect(encodeCut({ path: stereo, end: 60 }, { format: 'flac' })).rejects.toMatchObject({
      code: 'cut-beyond-end',
    });
  });

  test('the peaks of a clip start where its sound does', async () => {
    const { peaks, seconds, mediaType } = await playableClip({ path: stereo, start: 1.5, end: 4, channel: 2 });
    expect([seconds, peaks.length, mediaType]).toEqual([2.5, 125, 'audio/mpeg']);
    expect(peaks.findIndex((peak) => peak > 0.1)).toBe(25);
    expect(peaks[100]).toBeCloseTo(0.4, 2);
  });
});

describe('finding ffmpeg', () => {
  test('FFMPEG_PATH comes first, and a wrong one is an error and not a fallback', async () => {
    vi.stubEnv('PATH', '');
    const fromNpm = await findFfmpeg();
    expect(fromNpm.path).toContain('@ffmpeg-installer');
    vi.unstubAllEnvs();
    vi.stubEnv('FFMPEG_PATH', fromNpm.path);
    expect(await findFfmpeg()).toEqual(fromNpm);
    vi.stubEnv('FFMPEG_PATH', at('absent'));
    await expect(inspectAudio(stereo, 'a')).rejects.toMatchObject({ code: 'ffmpeg-missing' });
  });

  test.skipIf(process.platform === 'win32')('the ffmpeg from npm runs where no script made it executable', async () => {
    vi.stubEnv('PATH', '');
    const { path, version } = await findFfmpeg();
    const scope = at('install/node_modules/@ffmpeg-installer');
    cpSync(join(path, '../..'), scope, { recursive: true });
    chmodSync(join(scope, basename(dirname(path)), 'ffmpeg'), 0o644);
    for (const file of ['package.json', 'dist/errors.js', 'dist/formats/audio/find-ffmpeg.js'])
      cpSync(packagePath(file), at(`install/${file}`));
    const script =
      "import('./dist/formats/audio/find-ffmpeg.js').then((m) => m.findFfmpeg()).then((f) => console.log(f.version))";
    expect(execFileSync(process.execPath, ['-e', script], { cwd: at('install'), encoding: 'utf8' })).toBe(
      `${version}\n`,
    );
  });
});
