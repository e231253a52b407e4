import { z } from 'zod';
import type { ProblemInput } from '../../errors.js';
import { modelSetting } from '../../runtime/models/weights.js';
import { limitSettings } from '../../runtime/scheduler/limits.js';

const deviceSetting = z.enum(['cpu', 'cuda', 'coreml', 'dml']);
export type Device = z.infer<typeof deviceSetting>;

/** Where ONNX Runtime's package for Node has each accelerator. */
const ACCELERATORS = {
  cuda: { platforms: ['linux-x64'], needs: 'Linux on x64' },
  coreml: { platforms: ['darwin-arm64'], needs: 'a Mac with Apple silicon' },
  dml: { platforms: ['win32-x64', 'win32-arm64'], needs: 'Windows' },
};

export const precisionSetting = z.enum(['fp32', 'fp16', 'q8', 'int8', 'uint8', 'q4', 'bnb4']);
export type Precision = z.infer<typeof precisionSetting>;

export const localLanguageSetting = z
  .string()
  .regex(/^[A-Za-z]{2,}([-_]\w+)*$/, 'Expected a language code such as en, es or zh')
  .optional();

export const windowSetting = z.int().min(5).max(30).optional();

/** The keys that every local recogniser takes. */
export const localSettings = {
  model: modelSetting,
  device: deviceSetting.optional().describe('Where the model runs; dml is DirectML. The default is cpu.'),
  threads: z.int().min(1).max(256).optional().describe('Threads in each process. By default the cores are shared out.'),
  ...limitSettings,
  concurrency: limitSettings.concurrency.describe('Model processes. By default one a core, as far as memory allows.'),
};
export type LocalSettings = z.infer<z.ZodObject<typeof localSettings>>;

/** Where an export for transformers.js keeps a graph at one precision. */
export function graphFile(graph: string, precision: Precision): string {
  if (precision === 'fp32') return `onnx/${graph}.onnx`;
  return `onnx/${graph}_${precision === 'q8' ? 'quantized' : precision}.onnx`;
}

export function deviceProblem(
  device: Device,
  platform = `${process.platform}-${process.arch}`,
): ProblemInput | undefined {
  if (device === 'cpu' || ACCELERATORS[device].platforms.includes(platform)) return undefined;
  return {
    code: 'device-unavailable',
    message: `The device ${device} needs ${ACCELERATORS[device].needs}, and this machine is ${platform}.`,
    cure: 'Freeze on such a machine, or use device: cpu in an ASR system of another name.',
  };
}
