import { serveEngine } from '../local/engine.js';
import { loadCtc } from './engine.js';

serveEngine(loadCtc);
