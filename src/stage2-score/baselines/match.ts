import type { Token } from './tokens.js';

/** What a baseline makes of one item, before it is put in the protocol's own labels. */
export interface ItemMatch {
  verdict: 'credit' | 'miss' | 'repeat' | 'uncertain';
  reason: string;
  heard?: readonly Token[];
}

/** What the embedding baseline adds to string matching. */
export interface Meaning {
  threshold: number;
  gistThreshold: number;
  /** For each query, the most similar candidate. There is at least one of each. */
  nearest(queries: string[], candidates: string[]): Promise<Nearest[]>;
}

export interface Nearest {
  index: number;
  similarity: number;
}
