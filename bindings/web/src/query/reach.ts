/** Movement ranges. */

import { call } from "../engine/current.js";
import { Resource } from "../engine/resource.js";
import type { Filter, Points, Uint64, Vec3 } from "../values.js";
import type { NavMesh } from "./navmesh.js";
import type { Endpoint, Location, Path, PathOptions, SnapOptions } from "./path.js";
import type { Sight } from "./sight.js";

/** A point in range. It can be given to a query as a location. */
export interface Candidate extends Location {
  /** The cost of walking there from the start of the range. */
  cost: number;
}

/** All the ground that can be walked to from a start for at most some cost. Keep one, and build it again. */
export class Reach extends Resource {
  /** Makes an empty range on a mesh. */
  constructor(mesh: NavMesh, options?: SnapOptions) {
    super(call("Reach.new", mesh, options));
  }

  /** The square metres of ground in range, seen from above. */
  get area(): number {
    return call("Reach.area", this);
  }

  /** How many polygons the search expanded. */
  get expansions(): number {
    return call("Reach.expansions", this);
  }

  /** Finds all the ground that costs at most `within` from a start. */
  build(from: Endpoint, within: number, filter?: Filter): void {
    call("Reach.build", this, from, within, filter);
  }

  /** Empties the range, and switches to another mesh if you give one. */
  clear(mesh?: NavMesh): void {
    call("Reach.clear", this, mesh);
  }

  /** Whether a point is in range. */
  contains(point: Endpoint): boolean {
    return call("Reach.contains", this, point);
  }

  /** Returns the cost of walking to a point, if that is in range. */
  costAt(point: Endpoint): number | undefined {
    return call("Reach.costAt", this, point);
  }

  /** Returns the path to a point with no further search, if the point is in range. */
  pathTo(to: Endpoint, options?: PathOptions): Path | undefined {
    return call("Reach.pathTo", this, to, options);
  }

  /** Returns the edge of the range, as closed lines whose last point is their first. */
  outlines(): Float32Array[] {
    return call("Reach.outlines", this);
  }

  /** Returns points that are spread evenly over the range. The same seed gives the same points. */
  candidates(spacing: number, seed: Uint64): Candidate[] {
    return call("Reach.candidates", this, spacing, seed);
  }

  /** Returns the candidate that `score` rates highest. A score of undefined or NaN rules one out. */
  best(spacing: number, seed: Uint64, score: (candidate: Candidate) => number | undefined): Candidate | undefined {
    return call("Reach.best", this, spacing, seed, score);
  }

  /** Returns the cheapest point in range that `accept` allows. */
  cheapest(accept: (point: Vec3) => boolean): Candidate | undefined {
    return call("Reach.cheapest", this, accept);
  }

  /**
   * Returns the cheapest place in range where a point `eye` metres up is hidden from the eyes of all threats. It lies
   * `margin` metres inside the shadows, since an agent stops short of its goal.
   */
  cover(sight: Sight, threats: Points, eye: number, margin = 0.5): Candidate | undefined {
    return call("Reach.cover", this, sight, threats, eye, margin);
  }
}
