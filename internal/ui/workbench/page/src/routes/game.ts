// See games.go, and package game.

import type { Model } from "./files";
import type { Scene } from "./graph";

export interface Choice {
  side: number;
  text?: string;
  view?: Scene;
  formula?: string;
  source?: string;
  detail?: string;
}

export interface Turn {
  rules: string;
  sides: { agent: string; view: Scene }[];
  formula?: string;
  legend?: string[];
  log: (Choice & { byUser: boolean })[];
  earlier?: number;
  prompt: string;
  over: boolean;
  reasons?: { text: string; position: string }[];
  choices: Choice[];
  first?: number;
  more?: number;
  next?: number;
}

export interface GameCalls {
  game: [Model & { claim: number; replaces?: string }, string];
  play: [{ view: string; choices: number[]; first?: number }, Turn];
}
