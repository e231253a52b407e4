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
const GRAPH = { node: 1, output: 12 };
const NODE = { input: 1, output: 2, operator: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, integer: 3, graph: 6, type: 20 };
const VALUE = { name: 1 };
const INTEGER_ATTRIBUTE = 2n;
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

  get operator(): string | undefined {
    return stringsOf(this.message, NODE.operator)[0];
  }

  get inputs(): string[] {
    return stringsOf(this.message, NODE.input);
  }

  get outputs(): string[] {
    return stringsOf(this.message, NODE.output);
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

  producerOf(name: string | undefined): Node | undefined {
    return name === undefined ? undefined : this.nodes.find((node) => node.outputs.includes(name));
  }

  /** Removes every other output, and the nodes that this one does not need. For a graph with no branches. */
  keepOutput(output: string): void {
    const declared = childrenOf(this.message, GRAPH.output).filter(
      (value) => stringsOf(value, VALUE.name)[0] === output,
    );
    setField(this.message, GRAPH.output, declared);
    const needed = new Set([output]);
    const kept = this.nodes.reverse().filter((node) => {
      const isNeeded = node.outputs.some((name) => needed.has(name));
      if (isNeeded) for (const name of node.inputs) needed.add(name);
      return isNeeded;
    });
    this.nodes = kept.reverse();
  }
}
