import { unreadable } from '../unreadable.js';
import { type MainTier, parseMainTier } from './main-tier.js';

/** One main tier of a CHAT file. */
export interface Utterance extends MainTier {
  /** The speaker's code as the file has it, which may be a name. */
  code: string;
  /** The labels of the gems that it lies in, in the order that they began. A view never shows them. */
  sections: string[];
}

/** A header, a main tier or a dependent tier, with the lines that continue it. */
interface Tier {
  line: number;
  text: string;
}

/** A gem that `@G` began lasts until the next `@G`, and one that `@Bg` began until its `@Eg`. */
interface Gem {
  label: string;
  lazy: boolean;
}

const MAIN_TIER = /^\*([^\s:]{1,40}):/;
const OTHER_TIER = /^(?:%[^\s:]{1,40}:|@\p{L})/u;
const GEM_HEADER = /^@(G|Bg|Eg)(?::|$)(.*)/is;

export function parseUtterances(source: string): Utterance[] {
  const utterances: Utterance[] = [];
  let gems: Gem[] = [];
  for (const { line, text } of tiersOf(source)) {
    const [opening, code = ''] = MAIN_TIER.exec(text) ?? [];
    if (opening === undefined) {
      gems = gemsAfter(text, gems);
      continue;
    }
    const sections = gems.map(({ label }) => label);
    utterances.push({ code, sections, ...parseMainTier(text.slice(opening.length), line) });
  }
  return utterances;
}

/** The label of each gem, even one with no utterance in it. */
export function sectionsOf(source: string): string[] {
  return tiersOf(source).flatMap(({ text }) => gemsAfter(text, []).map(({ label }) => label));
}

/** Labels are typed by hand, so case and spacing do not count. */
export function isSameSection(one: string, other: string): boolean {
  const folded = (label: string): string => label.normalize('NFC').toLowerCase().replace(/\s/g, '');
  return folded(one) === folded(other);
}

function tiersOf(source: string): Tier[] {
  const tiers: Tier[] = [];
  for (const [index, raw] of source.split('\n').entries()) {
    const text = raw.trim();
    if (text === '') continue;
    const open = tiers.at(-1);
    // Under a comment, a tab-indented line goes on with that comment whatever it starts with.
    const continuesNote = raw.startsWith('\t') && !open?.text.startsWith('*');
    if (!continuesNote && (MAIN_TIER.test(text) || OTHER_TIER.test(text))) tiers.push({ line: index + 1, text });
    else if (!/^\s/.test(raw)) {
      const cure = 'Start it with *CODE:, %tier:, @Header or, if it continues the line above, a tab.';
      throw unreadable('This line belongs to no tier.', { place: `line ${index + 1}`, cure });
    } else if (open) open.text += ` ${text}`;
  }
  return tiers;
}

function gemsAfter(tier: string, gems: Gem[]): Gem[] {
  const [, header, written = ''] = GEM_HEADER.exec(tier) ?? [];
  const label = written.trim();
  switch (header?.toLowerCase()) {
    case 'g':
      return [...gems.filter(({ lazy }) => !lazy), { label, lazy: true }];
    case 'bg':
      return [...gems, { label, lazy: false }];
    case 'eg': {
      const ended =
        gems.findLast((gem) => isSameSection(gem.label, label)) ?? gems.findLast(({ lazy }) => !lazy && label === '');
      return gems.filter((gem) => gem !== ended);
    }
    default:
      return gems;
  }
}
