import fc from 'fast-check';

// Main tiers drawn from CHAT's grammar. Each annotation holds a Q, and nothing that was said does.

const one = fc.constantFrom;
const said = one('kettle', 'pot', 'échelle', 'чайник', '梯子', 'kɛpəl', '10th');
const key = one('QQ', 'QéQ', 'QйQ');
const piece = (text, words = []) => ({ text, words });
const joined = (pieces) =>
  piece(
    pieces.map(({ text }) => text).join(' '),
    pieces.flatMap(({ words }) => words),
  );
/** In a pattern, W stands for a word that was said and K for one that was not. */
const filled = (...patterns) =>
  fc.tuple(one(...patterns), said, key).map(([pattern, word, unsaid]) => {
    const words = Array.from(pattern.matchAll(/W/g), () => word);
    return piece(pattern.replaceAll('W', word).replaceAll('K', unsaid), words);
  });

const body = filled(
  ...'W W W W &-W &+W &~W W: W+W W_W W~W W^W ↑W °W° ⌈W⌉ ⌊2W⌋ ↫W↫W (K)W W(K) W(K_K) (K)W(K)'.split(' '),
);
const suffix = filled('', '', '', '', ...'@u @l @k @n @z:K @s:K+K @s:K&K $K $K:K @n$K @u$K'.split(' '));
const word = fc.tuple(body, suffix).map(([{ text, words }, tag]) => piece(text + tag.text, words));
const unsaid = filled(
  ..."0K 0*K 0K+K 0K's 0(K)K 0K@n 0°K° °0K° ⌈0K⌉ ⌈20K⌉ 0K⌈K⌉ Ϋ0KΫ".split(' '),
  ...'&=K &=K:K &=K:K_K ⌈&=K:K⌉ &=K°W° &{l=K &}l=K &{n=K &}n=K &{n=K} &*K:W &*INV:W &*K:&=K &*K:0K'.split(' '),
);
const marks = filled('(.)', '(..)', '(0.5)', '(1:02.5)', ',', '‡', '„', '↗', '[^ K K]', '\x15100_900\x15');
const code = filled(
  ...['[/]', '[//]', '[///]', '[/-]', '[!]', '[?]', '[<]', '[>1]', '[x 3]', '[e]', '[*]', '[@s:K]'],
  ...['[: K K]', '[:: K]', '[* K:K]', '[= K]', '[=! K]', '[=? K]', '[% K [K] K]'],
);
const coded = (item) => fc.tuple(item, fc.array(code, { maxLength: 2 })).map(([it, codes]) => joined([it, ...codes]));
const contents = (item) => fc.array(item, { minLength: 1, maxLength: 4 }).map(joined);
const plain = fc.oneof(coded(word), coded(word), coded(unsaid), marks);
const grouped = (item) =>
  fc
    .tuple(one('<>', '‹›', '〔〕', '“”'), contents(item))
    .map(([[open, close], { text, words }]) => piece(open + text + close, words));
const item = fc.oneof(plain, plain, coded(grouped(fc.oneof(plain, plain, grouped(plain)))));

export const mainTier = fc
  .tuple(
    filled('', '', '+<', '++', '+,', '+"', '[- K]'),
    contents(item),
    filled('.', '?', '!', '+...', '+/.', '+//?', '+"/.'),
    filled('', '[+ K]', '[+ K] [+ K K]'),
    filled('', '\x151000_2500\x15', '\x15%snd:"K"_1000_2500\x15', '•1000_2500•'),
  )
  .map(joined);

const note = filled('', '', '%com:\tK\n\t*PAR: K\n', '%mor:\tn|K .\n', '@Comment:\tK\n', '@G:\tK\n', '@Bg:\tK\n');
const utterance = fc
  .tuple(one('PAR', 'INV', 'QQQ'), mainTier, fc.boolean(), note)
  .map(([speaker, { text, words }, wraps, after]) =>
    piece(`*${speaker}:\t${wraps ? text.replace(/(?<=\S) /, '\n\t') : text}\n${after.text}`, words),
  );

/** A file's text, and the words that were said in it. */
export const chatFile = fc.array(utterance, { minLength: 1, maxLength: 3 }).map((utterances) =>
  piece(
    `@UTF8\n@Begin\n@Participants:\tQQQ QQ Participant\n${utterances.map(({ text }) => text).join('')}@End\n`,
    utterances.flatMap(({ words }) => words),
  ),
);
