import { type Graph, Node } from './onnx.js';

/** The edits, by their names in a record. */
export type Shortcut = 'fused-attention' | 'quantized-vocabulary';

/** Every size of Whisper has attention heads of this width. */
export const HEAD_SIZE = 64;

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
  graph.keepOutput('last_hidden_state');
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
