/** The settings of bakes. Lengths are metres. */

import type { Vec3Like } from "../values.js";

/** The agent that a mesh is for, and how to bake it. */
export interface BakeSettings {
  /** How far the mesh keeps from walls and ledges, from 0.05 to 50. Default: 0.5. */
  radius?: number;
  /** The least room above the ground, from 0.1 to 200. Default: 2. */
  height?: number;
  /** The highest step. Default: 0.4, or half of the height if that is less. */
  climb?: number;
  /** The steepest ground, from 0 to 80 degrees. Default: 45. */
  slope?: number;
  /** The widest slot in the ground that is bridged. Default: 0.06, or half of the radius if that is less. */
  gap?: number;
  /** Islands smaller than this many square metres are dropped. */
  minIslandArea?: number;
  /** The side of a tile, in whole metres from 4 to 1024. Default: 0, for a size that suits the agents. */
  tileSize?: number;
  /** The lowest and the highest corner of a box, outside which nothing is baked. */
  bounds?: readonly [Vec3Like, Vec3Like];
  /** Leaves out what only `World.addAgentRadius` needs, which saves memory. That call then throws. Default: false. */
  fixedRadius?: boolean;
}

/** Which drops and jumps to generate. The default makes none. */
export interface LeapSettings {
  /** The highest ledge to drop from, from 0 to 200. */
  dropHeight?: number;
  /** The widest gap to cross, from 0 to 50. */
  jumpDistance?: number;
  /** The most that the ends of a jump differ in height. Default: the agent's climb. */
  jumpHeight?: number;
  /** The least distance between links along one ledge. Default: four times the agent's radius. */
  spacing?: number;
}

/** The box that fliers stay in, and how finely to bake it. */
export interface VolumeSettings {
  /** The middle of the box. */
  center: Vec3Like;
  /** The sides of the box. They bound a flier's centre, and are not walls. */
  size: Vec3Like;
  /** The side of the smallest cell outside any region or opening. Default: 0.5. */
  cell?: number;
  /** The radius of the largest flier. Default: 0.5. */
  maxRadius?: number;
  /** Whether to use smaller cells at tight openings. Default: true. */
  refine?: boolean;
  /** The radii of up to 16 smaller fliers to refine openings for. */
  radii?: readonly number[];
  /** Boxes with a finer cell. */
  regions?: readonly VolumeRegion[];
}

/** A box with a finer cell than the rest of a volume. */
export interface VolumeRegion {
  /** The middle of the box. */
  center: Vec3Like;
  /** The sides of the box. */
  size: Vec3Like;
  /** The volume's cell is halved until it is no larger than this. */
  cell: number;
}

/** How a world is baked around its agents, while the game runs. */
export interface AroundSettings {
  /** Tiles are baked within this distance of an agent, and are dropped a tile further away. */
  radius: number;
  /** The most tiles that are held. Default: 4,096. */
  maxTiles?: number;
  /** The most tiles whose bake starts in one tick. Default: 2. */
  tilesPerTick?: number;
  /** A tile takes effect this many ticks after its bake has started. Default: 6. */
  delayTicks?: number;
  /** Whether tiles are baked round a crowd's agents, as well as round the bake points. Default: true. */
  followsAgents?: boolean;
  /** Whether each tile waits until the game has supplied its triangles. Default: false. */
  supplied?: boolean;
  /** For how many tiles with walls a crowd remembers where ground connects. Default: 4,096. */
  rememberedTiles?: number;
}
