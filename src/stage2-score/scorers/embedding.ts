import { z } from 'zod';
import type { OpenContext } from '../../runtime/call.js';
import { ModelProcess } from '../../runtime/models/model-process.js';
import { findTransformers } from '../../runtime/models/transformers.js';
import { getWeights, locateWeights, modelIdentity, modelSetting } from '../../runtime/models/weights.js';
import { packagePath } from '../../runtime/package.js';
import { limitSettings, limitsOf } from '../../runtime/scheduler/limits.js';
import { algorithmSetting, LATEST_ALGORITHM } from '../baselines/algorithm.js';
import type { EmbeddingReply, EmbeddingRequest, EmbeddingSetup } from '../baselines/embedding-worker.js';
import { baselineIdentity, judge, whyNotJudged } from '../baselines/judge.js';
import type { Meaning } from '../baselines/match.js';
import { plainReply, type ScorerProvider, type ScorerSession } from '../scorer.js';

const similarity = z.number().gt(0).max(1);

const schema = z.strictObject({
  provider: z.literal('embedding').describe('The baseline that matches by meaning, with a local model.'),
  model: modelSetting,
  threshold: similarity.optional().describe('The cosine similarity at which a word counts as a target. Default: 0.75.'),
  gistThreshold: similarity.optional().describe('The same, for a phrase and a gist unit. Default: 0.6.'),
  precision: z.enum(['q8', 'fp32']).optional().describe('Which weights to use. Default: q8.'),
  pooling: z.enum(['mean', 'cls']).optional().describe("As the model's card says. Default: mean."),
  algorithm: algorithmSetting,
  timeoutSeconds: limitSettings.timeoutSeconds,
  retries: limitSettings.retries,
});

type Settings = z.infer<typeof schema>;
type Resolved = Required<Omit<Settings, 'timeoutSeconds' | 'retries'>>;

export const embeddingScorer: ScorerProvider<Settings> = {
  schema,
  define(written) {
    const { provider, model, threshold = 0.75, gistThreshold = 0.6, precision = 'q8', pooling = 'mean' } = written;
    const { algorithm = LATEST_ALGORITHM } = written;
    const settings = { provider, model, threshold, gistThreshold, precision, pooling, algorithm };
    return {
      baseline: true,
      algorithm,
      local: true,
      limits: limitsOf(written, { concurrency: 1, timeoutSeconds: 600, retries: 1 }),
      identity: (brief) => ({ ...settings, model: modelIdentity(model), ...baselineIdentity({ ...brief, algorithm }) }),
      cannotJudge: (brief, labels) => whyNotJudged({ ...brief, algorithm }, labels, true),
      check({ dir }) {
        const { problem } = locateWeights(model, filesOf(settings), dir);
        return Promise.resolve(problem ? [{ severity: 'error', ...problem }] : []);
      },
      async pull(context) {
        await findTransformers(context);
        return (await getWeights(model, filesOf(settings), context)).dir;
      },
      open: (context) => open(settings, context),
    };
  },
};

function filesOf({ precision }: Resolved): string[] {
  const graph = precision === 'q8' ? 'onnx/model_quantized.onnx' : 'onnx/model.onnx';
  return ['config.json', 'tokenizer.json', 'tokenizer_config.json', graph];
}

async function open(settings: Resolved, context: OpenContext): Promise<ScorerSession> {
  const { threshold, gistThreshold, precision, pooling, algorithm } = settings;
  const { dir, version } = await getWeights(settings.model, filesOf(settings), context);
  const worker = packagePath('dist', 'stage2-score', 'baselines', 'embedding-worker.js');
  const setup = { entry: await findTransformers(context), dir, precision, pooling };
  const model = new ModelProcess<EmbeddingSetup, EmbeddingRequest, EmbeddingReply>(worker, setup);
  // An empty request loads the model, so that each record has its load time even where exact matches settle every item.
  const { library } = await model.request({ queries: [], candidates: [] }, context.signal);
  return {
    async answer({ brief, view }, { signal }) {
      const nearest: Meaning['nearest'] = async (queries, candidates) =>
        (await model.request({ queries, candidates }, signal)).nearest;
      const content = await judge({ ...brief, algorithm }, view, { threshold, gistThreshold, nearest });
      const engine = { transformers: library, device: 'cpu', precision, threads: 1, icu: process.versions.icu };
      return { reply: plainReply(content, version), engine, resources: model.resources };
    },
    close: () => model.close().then(() => undefined),
  };
}
