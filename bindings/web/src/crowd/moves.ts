/** Requests to move. Each ends in exactly one `moveFinished` event. */

import { call } from "../engine/current.js";
import type { AgentId, FormationId, Points, Points2, RequestId, Vec3Like } from "../values.js";

/** Where a move leads. */
export type MoveTarget =
  /** To a place. */
  | { to: Vec3Like }
  /** To whichever of these places is cheapest to reach. */
  | { toNearest: Points }
  /** To another agent, wherever that one moves. */
  | { follow: AgentId }
  /** Along with another agent, at the move's `offset` from it. */
  | { escort: AgentId }
  /** From waypoint to waypoint, until the move is aborted. */
  | { patrol: Patrol }
  /** Away from threats. */
  | { flee: Flee }
  /** To a slot in a formation, and along with it. */
  | { inFormation: FormationId };

/** A request to move: one target, and any options. */
export type Move = MoveTarget & MoveOptions;

/** A round of at least two waypoints. */
export interface Patrol {
  /** Each waypoint, alone or with the seconds to wait there. */
  waypoints: readonly (Vec3Like | { position: Vec3Like; wait: number })[];
  /** Whether it turns back at either end. If not, it loops. Default: false. */
  backAndForth?: boolean;
  /** Whether it goes on from the nearest waypoint after an interruption. Default: false. */
  resumeAtNearest?: boolean;
}

/** The threats to run from, of which there must be at least one. */
export interface Flee {
  /** The move succeeds once every threat is this many metres away. */
  until: number;
  /** The agents that are threats, wherever they go. */
  agents?: readonly AgentId[];
  /** The threats that stay at a point. */
  points?: Points;
  /** How many metres the agent looks each time that it chooses its way. Default: `until`, or 10 if that is more. */
  within?: number;
}

/** How a goal is snapped: to the nearest ground, to ground within a distance, to ground below it, or within a box. */
export type Projection = "nearest" | { within: number } | { below: number } | { inBox: Vec3Like };

/** Which way an agent faces: ahead, as the game sets it, at a point, at an agent, or in a direction on arrival. */
export type Facing = "ahead" | "game" | { point: Vec3Like } | { agent: AgentId } | { onArrival: Vec3Like };

/** When an agent counts as stuck, and what it does then. */
export interface StuckPolicy {
  /** How many seconds it may go without progress. Default: 2. */
  seconds?: number;
  /** How many metres count as progress. Default: 0.25. */
  progress?: number;
  /** How often it tries again at one spot, up to 16. Default: 3. */
  retries?: number;
  /** How many seconds it rests before the first retry. Each later rest is twice as long. Default: 0.25. */
  backoff?: number;
  /** Whether it jumps to the end of its route once it has used up its retries. Default: false. */
  teleport?: boolean;
}

/** How a move is carried out. */
export interface MoveOptions {
  /** The move succeeds within this many metres of the goal. Default: 0.5, or 0.1 in a formation. */
  accept?: number;
  /** Whether the agent's radius is added to `accept`. Default: false. */
  addAgentRadius?: boolean;
  /** Whether the radius of the agent that is followed is added to `accept`. Default: false. */
  addTargetRadius?: boolean;
  /** Whether the agent goes in a straight line, without a search. Default: false. */
  straight?: boolean;
  /** Whether the agent goes as near as it can to an unreachable goal. Default: true. */
  allowPartial?: boolean;
  /** Whether the move also succeeds beside others that have arrived at the same goal. Default: true. */
  gather?: boolean;
  /** How the goal is snapped to the mesh. Default: "nearest". */
  projection?: Projection;
  /** Which way the agent faces. Default: "ahead". */
  facing?: Facing;
  /** The most seconds that the move may take. Default: no limit. */
  timeout?: number;
  /** What to do when stuck. */
  stuck?: StuckPolicy;
  /** From 0 (highest) to 99. A move cannot replace one with a higher priority. Default: 50. */
  priority?: number;
  /** The path to a goal that has moved is renewed after about this many seconds. Default: 0.5. */
  repathInterval?: number;
  /** The path is renewed sooner if the goal has moved about this many metres. Default: 1. */
  repathDistance?: number;
  /** If over 0, the move succeeds within this many metres in a straight line, whatever lies between. Default: 0. */
  range?: number;
  /** If over 0, being in range also needs a clear line of sight at this height. Default: 0. */
  eyeHeight?: number;
  /** Whether the agent keeps near its goal after arriving. Default: false. */
  keepFollowing?: boolean;
  /** Where the goal lies from the agent that is followed: to its right, above it and ahead of it. Default: zero. */
  offset?: Vec3Like;
}

/** The shapes of formation that are built in. */
export type FormationShape = "line" | "triangle" | "circle" | "wedge" | "block";

/** An arrangement of slots round a leader, which turns with the leader. */
export interface Formation {
  /** Its shape, or how far each slot lies to the leader's right and ahead of it, in multiples of the spacing. */
  shape: FormationShape | Points2;
  /** The metres between neighbouring slots. Default: 0, which means four radii of the widest member. */
  spacing?: number;
  /** The slots are laid out anew once the leader has moved this many metres. Default: 1. */
  refreshDistance?: number;
}

/** What `Crowd.startMovesInFormation` has started. */
export interface GroupOrder {
  /** The formation, which lasts until it has formed up. */
  formation: FormationId;
  /** Each agent's move, in the order in which the agents were given. */
  requests: RequestId[];
}

/** Returns the agent that a request is for, and the request's number, which a crowd counts from 0. */
export function requestParts(request: RequestId): { agent: AgentId; number: number } {
  return call("requestParts", request);
}
