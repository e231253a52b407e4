export { packagePath, VERSION } from '../runtime/package.js';
