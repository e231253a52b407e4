import { assemblyai } from './formats/assemblyai.js';
import { aws } from './formats/aws.js';
import { azure } from './formats/azure.js';
import { chat } from './formats/chat.js';
import { ctcWindows } from './formats/ctc-windows.js';
import { deepgram } from './formats/deepgram.js';
import { docx } from './formats/docx.js';
import { elevenlabs } from './formats/elevenlabs.js';
import { google } from './formats/google.js';
import { openai } from './formats/openai.js';
import { revai } from './formats/revai.js';
import { speechmatics } from './formats/speechmatics.js';
import { srt } from './formats/srt.js';
import { labelledText, text } from './formats/text.js';
import { vtt } from './formats/vtt.js';
import { whisper } from './formats/whisper.js';
import { whisperCpp } from './formats/whisper-cpp.js';
import { whisperWindows } from './formats/whisper-windows.js';
import { whisperx } from './formats/whisperx.js';
import type { Reader } from './reader.js';
import type { ViewChoice } from './view.js';

/** In both lists, a file of unknown format is taken for the first that it fits. */
export const TEXT_READERS = { vtt, srt, chat, docx, text };

export const JSON_READERS = {
  'whisper-windows': whisperWindows,
  'ctc-windows': ctcWindows,
  aws,
  revai,
  azure,
  speechmatics,
  google,
  elevenlabs,
  deepgram,
  assemblyai,
  'whisper-cpp': whisperCpp,
  whisperx,
  whisper,
  openai,
};

export function textReaderOf(format: keyof typeof TEXT_READERS, speakers: ViewChoice['speakers']): Reader<string> {
  return format === 'text' && speakers === 'labelled' ? labelledText : TEXT_READERS[format];
}

export function isTextFormat(format: string): format is keyof typeof TEXT_READERS {
  return Object.hasOwn(TEXT_READERS, format);
}
