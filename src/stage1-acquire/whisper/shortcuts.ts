import { type Graph, Node } from './onnx.js';

/** The edits, by their names in a record. */
export type Shortcut = 'fused-attention' | 'quantized-vocabulary' | 'token-shortlist';

/** Every size of Whisper has attention heads of this width. */
export const HEAD_SIZE = 64;
const SHORTLIST = 32;

/** The product that follows a layer's attention, with weights of 32 bits or of 8. */
const ATTENTION_OUTPUT = /^(.*\/self_attn\/)out_proj\/MatMul_output_0(?:_output_quantized)?$/;

/**
 * Replaces the encoder's attention with ONNX Runtime's fused one, and drops the attention maps that exports return.
 * The sums are the same, but no matrix of 1,500 by 1,500 is kept for each head. False where it finds no such layer.
 */
export function fuseAttention(graph: Graph, heads: number): boolean {
  const { nodes } = graph;
  const produced = new Set(nodes.flatMap((node) => node.outputs));
  const fused = new Map<string | undefined, Node>();
  for (const { inputs, outputs } of nodes) {
    const layer = ATTENTION_OUTPUT.exec(outputs[0] ?? '')?.[1];
    const attended = inputs[0]?.replace(/_quantized$/, '');
    if (layer === undefined || attended === undefined || !attended.startsWith(`${layer}Reshape`)) continue;
    const projections = ['q_proj/Add', 'k_proj/MatMul', 'v_proj/Add'].map((name) => `${layer}${name}_output_0`);
    if (!projections.every((name) => produced.has(name))) continue;
    fused.set(attended, Node.of('.MultiHeadAttention', projections, [attended], { num_heads: heads }));
  }
  if (fused.size === 0 || nodes.some((node) => node.branches.length > 0)) return false;
  graph.nodes = nodes.map((node) => fused.get(node.outputs[0]) ?? node);
  graph.outputs = ['last_hidden_state'];
  graph.prune();
  return true;
}

/**
 * An 8-bit decoder turns its whole vocabulary back into 32-bit floats for every token that it writes. This multiplies
 * by the 8-bit weights themselves, as its other layers do. False where there is no such step, as at fp32.
 */
export function keepVocabularyQuantized(graph: Graph): boolean {
  const branches = graph.producerOf('logits')?.branches ?? [];
  const edited = branches.filter((branch) => {
    const product = branch.producerOf('logits');
    const [state, vocabulary] = product?.operator === 'MatMul' ? product.inputs : [];
    const widening = branch.producerOf(vocabulary);
    if (state === undefined || widening?.operator !== 'DequantizeLinear') return false;
    const others = branch.nodes.filter(({ outputs: [output] }) => output !== vocabulary && output !== 'logits');
    branch.nodes = [...others, Node.of('.DynamicQuantizeMatMul', [state, ...widening.inputs], ['logits'])];
    return true;
  });
  return edited.length > 0;
}

/**
 * Over half of a small decoder's time goes into scoring 51,000 tokens, of which one is wanted. This ranks them with
 * 8-bit weights, then scores the best few, and every time and special token, with the 32-bit ones. False where the
 * graph has no such step.
 */
export function shortlistTokens(graph: Graph, firstSpecialToken: number): boolean {
  const choice = graph.producerOf('logits');
  const position = choice?.outputs.indexOf('logits') ?? 0;
  const heads = (choice?.branches ?? []).map((branch) => {
    const product = branch.producerOf(branch.outputs[position]);
    const transpose = product?.operator === 'MatMul' ? branch.producerOf(product.inputs[1]) : undefined;
    return {
      branch,
      state: product?.inputs[0] ?? '',
      weights: transpose?.operator === 'Transpose' ? transpose.inputs[0] : '',
    };
  });
  const weights = heads[0]?.weights ?? '';
  const [vocabulary] = graph.shapeOfFloats(weights) ?? [];
  if (!choice || vocabulary === undefined || heads.some((head) => head.weights !== weights)) return false;

  for (const { branch, state } of heads) {
    branch.outputs = branch.outputs.with(position, state);
    branch.prune();
  }
  choice.outputs = choice.outputs.with(position, 'states');
  const special = Array.from({ length: vocabulary - firstSpecialToken }, (_, index) => firstSpecialToken + index);
  graph.nodes = [
    ...graph.nodes,
    Node.integers('last', [], [-1]),
    Node.integers('count', [1], [SHORTLIST]),
    Node.integers('special', [1, special.length], special),
    Node.integers('row', [2], [1, -1]),
    Node.integers('batch', [3], [1, 1, -1]),
    Node.of('DynamicQuantizeLinear', [weights], ['bytes', 'scale', 'zero']),
    Node.of('Transpose', ['bytes'], ['columns']),
    Node.of('Gather', ['states', 'last'], ['state'], { axis: 1 }),
    Node.of('.DynamicQuantizeMatMul', ['state', 'columns', 'scale', 'zero'], ['rough']),
    Node.of('TopK', ['rough', 'count'], ['topScores', 'top']),
    Node.of('Concat', ['top', 'special'], ['shortlist'], { axis: 1 }),
    Node.of('Gather', [weights, 'shortlist'], ['rows']),
    Node.of('Transpose', ['state'], ['stateColumn']),
    Node.of('MatMul', ['rows', 'stateColumn'], ['exactColumn']),
    Node.of('Reshape', ['exactColumn', 'row'], ['exact']),
    Node.of('ScatterElements', ['rough', 'shortlist', 'exact'], ['scores'], { axis: 1 }),
    Node.of('Reshape', ['scores', 'batch'], ['logits']),
  ];
  return true;
}
