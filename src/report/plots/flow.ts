import { type Flow, FLOW_CAPTION, FLOW_TITLE, flowSteps, type FlowStep } from '../flow.js';
import { html, type Html } from '../page/html.js';
import { type Chart, INK, type Layer } from './canvas.js';
import { arrowAt, boxAt, svgText } from './shapes.js';
import { linesOf } from './text.js';

const [LEFT, KEPT_WIDTH, ASIDE_LEFT, ASIDE_WIDTH] = [60, 420, 440, 380];
const MIDDLE = LEFT + KEPT_WIDTH / 2;
const [LINE, PADDING, GAP] = [16, 7, 10];

export function flowChart(flow: Flow): Chart {
  const steps = flowSteps(flow);
  const layers = steps.flatMap((step, place) => [
    textBox(step.kept, LEFT, 1, KEPT_WIDTH),
    ...(place < steps.length - 1 ? [descent(step)] : []),
  ]);
  return { name: 'flow', title: FLOW_TITLE, caption: FLOW_CAPTION, layers };
}

/** The arrow to the next box, with those who left on the way. */
function descent({ left }: FlowStep): Layer {
  if (left.length === 0) return { markup: arrowAt(MIDDLE, 0, 'down', 2 * GAP), height: 2 * GAP };
  const aside = textBox(left, ASIDE_LEFT, GAP, ASIDE_WIDTH);
  const height = aside.height + GAP;
  const arrows = [arrowAt(MIDDLE, 0, 'down', height), arrowAt(MIDDLE, height / 2, 'right', ASIDE_LEFT - MIDDLE)];
  return { markup: html`${arrows}${aside.markup}`, height };
}

function textBox(sentences: readonly string[], x: number, y: number, width: number): Layer {
  const lines = sentences.flatMap((sentence, place) =>
    linesOf(sentence, width - 24).map((text) => ({ text, bold: place === 0 })),
  );
  const height = lines.length * LINE + 2 * PADDING;
  const texts = lines.map(({ text, bold }, place): Html => {
    return svgText(x + width / 2, y + PADDING + (place + 0.5) * LINE, text, { bold });
  });
  return { markup: html`${boxAt({ x, y, width, height }, '#fff', { stroke: INK })}${texts}`, height: y + height + 1 };
}
