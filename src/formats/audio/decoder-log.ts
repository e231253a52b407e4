/** What ffmpeg's log says of a file. ffprobe would say it better, but the ffmpeg from npm comes without it. */
export class DecoderLog {
  audioStreams = 0;
  hasVideo = false;
  errors = 0;
  endedEarly = false;
  opened = false;
  missingIndex = false;
  private duration?: number;
  private estimated = false;
  private inOutput = false;
  /** Some containers give the time of their end as their duration, however late they start. */
  private declaresEnd = false;

  /** The length that the file's header gives, where it gives one. */
  get declaredSeconds(): number | undefined {
    return this.estimated ? undefined : this.duration;
  }

  read(line: string): void {
    const [, level, text = ''] = /^(?:\[[^\]]+ @ [^\]]+\] )*\[(\w+)\] (.*)/.exec(line) ?? [];
    if (level === 'info') this.readDescription(text);
    else this.readComplaint(level, text);
  }

  private readComplaint(level: string | undefined, text: string): void {
    if (level === 'error' || level === 'fatal') this.errors++;
    if (text.startsWith('Estimating duration from bitrate')) this.estimated = true;
    if (text.startsWith('moov atom not found')) this.missingIndex = true;
    if (/^File ended prematurely|: partial file$/.test(text)) this.endedEarly = true;
  }

  private readDescription(text: string): void {
    if (text.startsWith('Input #0')) this.opened = true;
    if (/^Input #0, (matroska|mov|ogg)/.test(text)) this.declaresEnd = true;
    if (/^(Output #|Stream mapping)/.test(text)) this.inOutput = true;
    if (this.inOutput) return;
    this.duration ??= durationIn(text, this.declaresEnd);
    const kind = /^ {2,4}Stream #0:\d+\S*: (Audio|Video)/.exec(text)?.[1];
    if (kind === 'Audio') this.audioStreams++;
    if (kind === 'Video' && !text.includes('(attached pic)')) this.hasVideo = true;
  }
}

function durationIn(text: string, isEnd: boolean): number | undefined {
  const [, hours, minutes, seconds, start = 0] =
    /^ {2}Duration: (\d+):(\d\d):(\d\d\.\d+)(?:, start: ([\d.]+))?/.exec(text) ?? [];
  if (seconds === undefined) return undefined;
  return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds) - (isEnd ? Number(start) : 0);
}
