/** Where Whisper's code is not today's ISO 639 one. */
const WHISPER_CODES = new Map(Object.entries({ nb: 'no', jv: 'jw', fil: 'tl' }));
let codesByName: Map<string, string> | undefined;

/** The models know no regions, so `en-GB`, `eng` and `English` are all `en`. */
export function languageCode(language: string): string {
  const name = language.toLowerCase().replace(/[-_].*/, '');
  const code = /^[a-z]{2,3}$/.test(name) ? new Intl.Locale(name).language : (codesByName ??= nameLanguages()).get(name);
  return WHISPER_CODES.get(code ?? name) ?? code ?? name;
}

function nameLanguages(): Map<string, string> {
  const names = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  const letters = Array.from('abcdefghijklmnopqrstuvwxyz');
  const codes = letters.flatMap((first) => letters.map((second) => new Intl.Locale(first + second).language));
  return new Map([...codes, 'yue', 'haw'].map((code) => [names.of(code)?.toLowerCase() ?? code, code]));
}
