/** The settings of a crowd, and what its steps cost. */

import type { Uint64 } from "../values.js";

/** When a step publishes edits: before agents move, `backgroundTicks` steps later, or in the step after they began. */
export type Publishing = "inStep" | "background" | "whenReady";

/** The settings of a crowd. Distances are metres. */
export interface CrowdSettings {
  /** The seed of all its random choices. Default: 0. */
  seed?: Uint64;
  /** How far an agent or a goal may lie from the mesh and be snapped to it. Default: 2. */
  snap?: number;
  /** How many expansions all searches together may make in one step. Default: 4,000. */
  searchBudget?: number;
  /** When edits take effect. The others save no time here, but match a native peer that uses them. Default: "inStep". */
  publishing?: Publishing;
  /** How many steps after its start a background publish takes effect. Default: 6. */
  backgroundTicks?: number;
  /** How far an agent that an obstacle covers looks for free ground. Default: anywhere. */
  stepOutDistance?: number;
  /** How many seconds the game may take over a manual link, or to open a door. Default: 60. */
  crossingLimit?: number;
  /** How much of the wait at narrow places is added to the cost of a route, from 0 to 100. Default: 1. */
  congestion?: number;
  /** How far a goal may move before its flow field is built anew. Default: 2. */
  flowDistance?: number;
  /** How many bytes the flow fields may take. Default: 64 MiB. */
  flowMemory?: number;
  /** Further than this from every observer, an agent renews its path a quarter as often. Default: 40. */
  fewerRepathsBeyond?: number;
  /** Further than this from every observer, an agent neither avoids nor is avoided. Default: 80. */
  noAvoidanceBeyond?: number;
  /** Further than this from every observer, an agent just follows its route. Default: 160. */
  plainFollowingBeyond?: number;
  /** The most moves that are carried out at once. Default: no limit. */
  maxActiveMoves?: number | null;
}

/** What one step cost. */
export interface StepStats {
  /** How much of the search budget was spent. */
  expansions: number;
  /** How many searches were begun. */
  searches: number;
  /** How many searches were left waiting or under way. */
  waiting: number;
  /** How many flow fields were begun. */
  fields: number;
}
