import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { wordsOf } from '../../../views/quotation.js';
import type { SessionTranscript } from '../../service/sessions.js';
import { finishOnEnter, useKeys } from '../keys.js';
import { Button, Key } from '../parts.js';
import type { Playback } from '../player/playback.js';
import { Lines } from '../review/transcripts.js';

interface Props {
  transcript: SessionTranscript;
  playback: Playback;
}

/** Finding or clicking a line moves the cursor to its start, ready for B or E. */
export function SearchableTranscript({ transcript: { asr, passages }, playback }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState('');
  const [reached, setReached] = useState<number>();
  const texts = useMemo(() => passages.map(({ text }) => wordsOf(text)), [passages]);
  const wanted = wordsOf(query);
  const hits = wanted ? texts.flatMap((text, position) => (text.includes(wanted) ? position : [])) : [];
  const findNext = (): void => {
    const next = hits.find((position) => position > (reached ?? -1)) ?? hits[0];
    const start = passages[next ?? -1]?.start;
    setReached(next);
    if (typeof start === 'number') playback.seek(start);
  };
  const focus = (): void => {
    input.current?.focus();
    input.current?.select();
  };
  useKeys({ '/': focus, g: focus, n: findNext });
  const place = reached === undefined ? '' : `${hits.indexOf(reached) + 1} of `;
  return (
    <div class="session-transcript">
      <div class="field">
        <label for="search">
          <Key>G</Key>Search
        </label>
        <input
          id="search"
          ref={input}
          dir="auto"
          autoComplete="off"
          value={query}
          onInput={({ currentTarget }) => {
            setQuery(currentTarget.value);
            setReached(undefined);
          }}
          onKeyDown={(event) => {
            if (event.key === 'Enter' && !event.isComposing) findNext();
            finishOnEnter(event);
          }}
        />
        <span class="muted" aria-live="polite">
          {wanted && `${place}${hits.length} found`}
        </span>
        <Button hint="N" kind="quiet" disabled={hits.length === 0} onPress={findNext}>
          Next
        </Button>
      </div>
      <div class="transcripts">
        <Lines
          title={`Transcript by ${asr}`}
          passages={passages}
          quoted={hits}
          sought={reached ?? hits[0]}
          from={0}
          playback={playback}
          onPick={(start) => playback.seek(start)}
        />
      </div>
    </div>
  );
}
