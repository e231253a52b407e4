import { serveModel } from '../../runtime/models/model-worker.js';
import { loadWhisper } from './engine.js';

serveModel(loadWhisper);
