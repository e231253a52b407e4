import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { recordingKeyOf, type Stretch } from '../../service/recording-review.js';
import { useKeys } from '../keys.js';
import { leaveFor } from '../leaving.js';
import { Button, Heading, Key, Trouble, useLoaded } from '../parts.js';
import { spanOf, usePlayback } from '../player/playback.js';
import { Player } from '../player/player.js';
import { itemTitle, plain, whose } from '../words.js';
import type { ItemProps, ReviewContext } from './context.js';
import { Decisions } from './decisions.js';
import { ProgressBar } from './queue-page.js';
import { Clinicians, OtherReviewers, Rule } from './rule.js';
import { RulingBar } from './ruling-bar.js';
import { Transcripts } from './transcripts.js';
import { useClip } from './use-clip.js';

const PLACED = {
  turn: 'Where the transcript puts this item.',
  guess: 'This place is a guess, from the items around it.',
  whole: 'The whole recording.',
  outside: "The transcript's times lie past the end of the sound, so this is the whole recording.",
};

export function ItemPage({ review, id }: { review: ReviewContext; id: string }): JSX.Element {
  const { api, asking, links } = review;
  const loaded = useLoaded(JSON.stringify([id, asking]), () => api.item({ ...asking, id }));
  const { value: page, loading } = loaded;
  const playback = usePlayback();
  useKeys({ p: () => page && leaveFor(links.participant(page.sheet.recording.participant)) });
  if (!page) {
    return (
      <main class="page">
        <Trouble message={loaded.error} />
      </main>
    );
  }
  const { item } = page;
  const { recording, test } = page.sheet;
  return (
    <main class="item" aria-busy={loading}>
      <div class="spread">
        <Heading title={itemTitle(page)}>
          {item.item !== null && <span class="muted">Item {item.item}: </span>}
          <bdi>{item.item === null ? plain(item.target) : item.target}</bdi>
        </Heading>
        <span class="muted">{test}</span>
        <a class="button quiet" href={links.participant(recording.participant)} aria-keyshortcuts="P">
          <Key>P</Key>Participant {whose(recording)}
        </a>
        <span class="grow" />
        <ProgressBar progress={page.progress} />
      </div>
      <Listen review={review} page={page} playback={playback} />
      <div class="evidence" key={item.id}>
        <Transcripts page={page} playback={playback} />
        <div class="side" tabIndex={0} role="group" aria-label="The rule and the scores">
          {item.answers ? (
            <>
              <Clinicians page={page} answers={item.answers} />
              <Decisions review={review} page={page} answers={item.answers} playback={playback} />
            </>
          ) : review.overview.mode === 'flagged' ? (
            <OtherReviewers page={page} />
          ) : (
            <p class="muted hidden-answers">
              {review.overview.mode === 'blind'
                ? "The clinician's and the systems' scores appear here once you have given yours."
                : "This packet holds neither the clinician's scores nor the systems'."}
            </p>
          )}
          <Rule page={page} />
        </div>
      </div>
      <RulingBar key={`ruling ${item.id}`} review={review} page={page} idle={!loading} onPage={loaded.set} />
    </main>
  );
}

function Listen({ review, page, playback }: ItemProps): JSX.Element {
  const { item, waiting } = page;
  const { value, error, loading } = useClip(review, page.sheet.key, waiting && recordingKeyOf(waiting));
  const clip = loading ? undefined : value;
  const sound = clip && 'bytes' in clip ? clip : undefined;
  const hear = (stretch: Stretch): void => {
    const span = sound && spanOf(stretch, sound.seconds);
    if (span) playback.play(span.start, span.end);
  };
  useLayoutEffect(() => hear(item.place), [sound, item.id]);
  const hearAll = (): void => hear(item.around ?? item.place);
  useKeys({ r: () => hear(item.place), a: hearAll });

  const absent = loading ? undefined : (error ?? (clip && 'absent' in clip ? clip.absent : undefined));
  const hasWords = page.sheet.transcripts.some(({ passages }) => passages.length > 0);
  if (absent)
    return (
      <p class="notice">
        {absent} {hasWords ? 'You can still read the transcripts.' : 'With no transcript either, choose “Cannot tell”.'}
      </p>
    );
  const by = sound && item.place.start >= sound.seconds ? 'outside' : item.place.by;
  const span = sound && by !== 'whole' && by !== 'outside' ? spanOf(item.place, sound.seconds) : undefined;
  return (
    <Player
      playback={playback}
      sound={sound}
      height={64}
      window={span ? Math.max(30, (span.end - span.start) * 1.6) : (sound?.seconds ?? 30)}
      bands={span ? [{ id: 'place', ...span, tone: by === 'guess' ? 'guess' : 'sure' }] : []}
    >
      <Button hint="R" disabled={!sound} onPress={() => hear(item.place)}>
        Replay
      </Button>
      {item.around && (
        <Button hint="A" kind="quiet" disabled={!sound} onPress={hearAll}>
          With the items around it
        </Button>
      )}
      <span class={by === 'guess' || by === 'outside' ? 'warn' : 'muted'}>{PLACED[by]}</span>
    </Player>
  );
}
