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
    if (/^(Output #|Stream mapping)/.test(text)) this.inOutput = true;
    if (this.inOutput) return;
    const time = /^ {2}Duration: (\d+):(\d\d):(\d\d\.\d+)/.exec(text);
    if (time) this.duration ??= Number(time[1]) * 3600 + Number(time[2]) * 60 + Number(time[3]);
    const kind = /^ {2,4}Stream #0:\d+\S*: (Audio|Video)/.exec(text)?.[1];
    if (kind === 'Audio') this.audioStreams++;
    if (kind === 'Video' && !text.includes('(attached pic)')) this.hasVideo = true;
  }
}
