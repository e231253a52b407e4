import { serveEngine } from '../local/engine.js';
import { loadWhisper } from './engine.js';

serveEngine(loadWhisper);
