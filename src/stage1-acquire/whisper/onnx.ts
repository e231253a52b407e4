import {
  childrenOf,
  type ProtoField,
  type ProtoMessage,
  parseMessage,
  setField,
  stringsOf,
  writeMessage,
} from './protobuf.js';

/** Field numbers, from onnx.proto. */
const MODEL = { graph: 7, opset: 8 };
const GRAPH = { node: 1, initializer: 5, output: 12 };
const NODE = { input: 1, output: 2, operator: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, integer: 3, tensor: 5, graph: 6, type: 20 };
const TENSOR = { dimension: 1, type: 2, name: 8, data: 9, location: 14 };
const [INTEGER_ATTRIBUTE, TENSOR_ATTRIBUTE, FLOAT, INT64] = [2n, 4n, 1n, 7n];
const IN_OTHER_FILE = 1n;
const RUNTIME_DOMAIN = 'com.microsoft';

/** Edits an ONNX file in memory, and gives its new bytes, or nothing where `edit` returns false. */
export function editModel(bytes: Uint8Array, edit: (graph: Graph) => boolean): Buffer | undefined {
  const model = parseMessage(bytes);
  const [graph = []] = childrenOf(model, MODEL.graph);
  if (!edit(new Graph(graph))) return undefined;
  if (!childrenOf(model, MODEL.opset).some((opset) => stringsOf(opset, 1)[0] === RUNTIME_DOMAIN)) {
    model.push([
      MODEL.opset,
      [
        [1, RUNTIME_DOMAIN],
        [2, 1n],
      ],
    ]);
  }
  return writeMessage(model);
}

export class Node {
  constructor(readonly message: ProtoMessage) {}

  /** An operator that starts with a dot is one of ONNX Runtime's own. */
  static of(operator: string, inputs: string[], outputs: string[], integers: Record<string, number> = {}): Node {
    const attribute = ([name, value]: [string, number]): ProtoField => [
      NODE.attribute,
      [
        [ATTRIBUTE.name, name],
        [ATTRIBUTE.integer, BigInt(value)],
        [ATTRIBUTE.type, INTEGER_ATTRIBUTE],
      ],
    ];
    return new Node([
      ...inputs.map((name): ProtoField => [NODE.input, name]),
      ...outputs.map((name): ProtoField => [NODE.output, name]),
      [NODE.operator, operator.replace(/^\./, '')],
      [NODE.domain, operator.startsWith('.') ? RUNTIME_DOMAIN : ''],
      ...Object.entries(integers).map(attribute),
    ]);
  }

  static integers(name: string, shape: number[], values: number[]): Node {
    const tensor: ProtoMessage = [
      ...shape.map((size): ProtoField => [TENSOR.dimension, BigInt(size)]),
      [TENSOR.type, INT64],
      [TENSOR.data, new Uint8Array(BigInt64Array.from(values, BigInt).buffer)],
    ];
    const value: ProtoMessage = [
      [ATTRIBUTE.name, 'value'],
      [ATTRIBUTE.tensor, tensor],
      [ATTRIBUTE.type, TENSOR_ATTRIBUTE],
    ];
    return new Node([...Node.of('Constant', [], [name]).message, [NODE.attribute, value]]);
  }

  get operator(): string | undefined {
    return stringsOf(this.message, NODE.operator)[0];
  }

  get inputs(): string[] {
    return stringsOf(this.message, NODE.input);
  }

  get outputs(): string[] {
    return stringsOf(this.message, NODE.output);
  }

  set outputs(names: string[]) {
    setField(this.message, NODE.output, names);
  }

  /** The two graphs of an `If`. */
  get branches(): Graph[] {
    const graphs = childrenOf(this.message, NODE.attribute).flatMap((attribute) =>
      childrenOf(attribute, ATTRIBUTE.graph),
    );
    return graphs.map((graph) => new Graph(graph));
  }
}

export class Graph {
  constructor(private readonly message: ProtoMessage) {}

  get nodes(): Node[] {
    return childrenOf(this.message, GRAPH.node).map((node) => new Node(node));
  }

  set nodes(nodes: Node[]) {
    setField(
      this.message,
      GRAPH.node,
      nodes.map(({ message }) => message),
    );
  }

  get outputs(): string[] {
    return childrenOf(this.message, GRAPH.output).map((output) => stringsOf(output, 1)[0] ?? '');
  }

  /** A new name is declared as 32-bit floats of any shape. */
  set outputs(names: string[]) {
    const [declared, old] = [childrenOf(this.message, GRAPH.output), this.outputs];
    const floats = (name: string): ProtoMessage => [
      [1, name],
      [2, [[1, [[1, FLOAT]]]]],
    ];
    setField(
      this.message,
      GRAPH.output,
      names.map((name) => declared[old.indexOf(name)] ?? floats(name)),
    );
  }

  producerOf(name: string | undefined): Node | undefined {
    return name === undefined ? undefined : this.nodes.find((node) => node.outputs.includes(name));
  }

  /** The shape of a tensor of 32-bit floats that is stored in this file. */
  shapeOfFloats(name: string): number[] | undefined {
    const tensor = childrenOf(this.message, GRAPH.initializer).find(
      (found) => stringsOf(found, TENSOR.name)[0] === name,
    );
    if (!tensor?.some(([number, value]) => number === TENSOR.type && value === FLOAT)) return undefined;
    if (tensor.some(([number, value]) => number === TENSOR.location && value === IN_OTHER_FILE)) return undefined;
    return tensor.filter(([number]) => number === TENSOR.dimension).map(([, size]) => Number(size));
  }

  /** Removes the nodes that no output needs. For a graph with no branches. */
  prune(): void {
    const needed = new Set(this.outputs);
    const kept = this.nodes.reverse().filter((node) => {
      const isNeeded = node.outputs.some((name) => needed.has(name));
      if (isNeeded) for (const name of node.inputs) needed.add(name);
      return isNeeded;
    });
    this.nodes = kept.reverse();
  }
}
