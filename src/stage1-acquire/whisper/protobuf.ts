/** A message as its fields in order, each a number or bytes. That is enough to edit one with no schema. */
export type ProtoMessage = ProtoField[];
export type ProtoField = [number: number, value: bigint | Uint8Array | ProtoMessage | string, wireType?: number];

const [VARINT, FIXED_64, BYTES, FIXED_32] = [0, 1, 2, 5];

/** Reads one level. The values are views of `bytes`, so a graph's weights are not copied. */
export function parseMessage(bytes: Uint8Array): ProtoMessage {
  const fields: ProtoMessage = [];
  let at = 0;
  const varint = (): bigint => {
    for (let value = 0n, shift = 0n; at < bytes.length && shift < 70n; shift += 7n) {
      const byte = bytes[at++]!;
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    throw new RangeError('The graph is not a whole ONNX file');
  };
  while (at < bytes.length) {
    const key = Number(varint());
    const [number, wireType] = [Math.floor(key / 8), key % 8];
    if (wireType === VARINT) {
      fields.push([number, varint()]);
      continue;
    }
    const length = wireType === BYTES ? Number(varint()) : { [FIXED_64]: 8, [FIXED_32]: 4 }[wireType];
    if (length === undefined || at + length > bytes.length) throw new RangeError('The graph is not a whole ONNX file');
    fields.push([number, bytes.subarray(at, (at += length)), wireType]);
  }
  return fields;
}

export function writeMessage(message: ProtoMessage): Buffer {
  return Buffer.concat(piecesOf(message));
}

/** The messages under one field number. They are parsed in place, so changing one changes `message`. */
export function childrenOf(message: ProtoMessage, number: number): ProtoMessage[] {
  return message
    .filter((field) => field[0] === number)
    .map((field) =>
      field[1] instanceof Uint8Array ? (field[1] = parseMessage(field[1])) : (field[1] as ProtoMessage),
    );
}

export function stringsOf(message: ProtoMessage, number: number): string[] {
  return message
    .filter((field) => field[0] === number)
    .map(([, value]) => (typeof value === 'string' ? value : new TextDecoder().decode(value as Uint8Array)));
}

/** Replaces every value of one field. */
export function setField(message: ProtoMessage, number: number, values: readonly ProtoField[1][]): void {
  const others = message.splice(0).filter((field) => field[0] !== number);
  for (const field of [...others, ...values.map((value): ProtoField => [number, value])]) message.push(field);
}

function piecesOf(message: ProtoMessage): Uint8Array[] {
  return message.flatMap(([number, value, wireType = BYTES]) => {
    if (typeof value === 'bigint') return [varintOf(BigInt(number * 8 + VARINT)), varintOf(value)];
    const body = Array.isArray(value) ? piecesOf(value) : [typeof value === 'string' ? Buffer.from(value) : value];
    const length = body.reduce((sum, piece) => sum + piece.length, 0);
    return [
      varintOf(BigInt(number * 8 + wireType)),
      ...(wireType === BYTES ? [varintOf(BigInt(length))] : []),
      ...body,
    ];
  });
}

function varintOf(value: bigint): Uint8Array {
  const bytes: number[] = [];
  let rest = value < 0n ? BigInt.asUintN(64, value) : value;
  for (; rest > 0x7fn; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return Uint8Array.from([...bytes, Number(rest)]);
}
