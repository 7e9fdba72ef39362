// Edits of a world, and what explains and draws them.

import assert from "node:assert/strict";
import test from "node:test";
import { Drawing, init, Level, RouteIndex, TileData, TriMesh, World } from "wayfare";
import { EAST, floor, GATE, near, refuses, THROUGH_GATE, WEST, yard } from "./fixtures.js";

await init();
const level = yard();
const baked = World.bake(level);

/** Returns a copy of the yard, and a function that publishes it and finds the way across. */
function editable() {
  const world = baked.clone();
  const query = world.query();
  return [world, (options) => world.publish() && query.path(WEST, EAST, options)];
}

test("an obstacle shuts the gate, and the index knows whose path it crosses", () => {
  const [[world, across], index] = [editable(), new RouteIndex()];
  across({ track: [index, 7] });
  const place = world.query().nearest(GATE.position);
  world.query().path([-18, 0, -18], [-17, 0, -17], { track: [index, 8] });
  assert.equal(world.tryObstacle(GATE, { pairs: [[WEST, EAST]] }).cutsApart, true);
  const id = world.addObstacle({ ...GATE, name: "cart" });
  assert.deepEqual(index.crossedBy(world.publish()), [7]);
  assert.equal(across().status, "partial");
  refuses(() => world.query().path(place, EAST), "staleId");
  assert.equal(world.findItem("cart"), id);
  assert.equal(world.explain({ position: WEST }, EAST, { level }).id, id);
  world.setObstacle(id, { enabled: false });
  assert.equal(across().status, "complete");
  assert.deepEqual([world.obstacle(id).name, world.obstacles().get(id).position], ["cart", GATE.position]);
  assert.equal(Math.max(...world.surfaceOf(id).vertices()), 2);
  world.removeObstacle(id);
  refuses(() => world.obstacle(id), "staleId");
});

test("a door opens to its key", () => {
  const [world, across] = editable();
  const door = world.addDoor({ ...GATE, open: false, key: 3 });
  assert.equal(across().status, "partial");
  assert.deepEqual(across({ filter: { keys: new Set([3]) } }).doors, [door]);
  assert.deepEqual(world.sight().firstHit([-5, 1, 10], [5, 1, 10]).blocker, { type: "door", id: door });
  world.setDoor(door, { key: null });
  assert.equal(across({ filter: { keys: [3] } }).status, "partial");
  world.setDoorOpen(door, true);
  assert.equal(across().status, "complete");
});

test("links and areas change the way", () => {
  const [world, across] = editable();
  const [mud, tag] = [world.areas.define("mud"), 2n ** 63n];
  const link = world.addLink({ from: [-2, 0, 0], to: [2, 0, 0], kind: "ladder", tag, area: mud });
  assert.deepEqual(across().links, [{ point: 1, link, tag }]);
  near(across({ filter: { costs: new Map([[mud, 100]]) } }).length, THROUGH_GATE, 0.3);
  near(across({ linkCost: ({ id }) => (id === link ? Number.POSITIVE_INFINITY : 1) }).length, THROUGH_GATE, 0.3);
  world.setLink(link, { ...world.link(link), to: [90, 0, 0] });
  world.addAreaVolume({ ...GATE, area: mud });
  assert.equal(across({ filter: { exclude: [mud] } }).status, "partial");
  near(world.danglingEnds()[0].position, [90, 0, 0]);
  assert.equal(world.links().get(link).kind, "ladder");
  assert.equal(world.check().find(({ kind }) => kind === "danglingLink").id, link);
});

test("geometry, tiles and agent types can be edited", () => {
  const [world, across] = editable();
  const wide = world.addAgentRadius(0, 2.5);
  const coord = world.mesh().tileAt(EAST);
  const tile = world.tile(coord).toBytes();
  world.unloadTile(coord);
  world.publish();
  assert.equal(world.query().path(WEST, [10, 0, 5]).reason, "goalUnloaded");
  world.loadTile(TileData.fromBytes(tile));
  assert.equal(across().status, "complete");
  assert.equal(world.query({ agentType: wide }).isReachable(WEST, EAST), false);
  world.removeGeometry(1);
  near(across().length, 20);
  world.validate();
});

test("drops are generated, and a world bakes the tiles that it is supplied", () => {
  const ledge = floor();
  ledge.add(TriMesh.cuboid([8, 2, 8]), { position: [0, 1, 0] });
  assert.ok(
    World.bake(ledge, { leaps: { dropHeight: 3 } })
      .query()
      .isReachable([0, 2, 0], EAST),
  );
  const endless = World.bake(new Level(), { around: { radius: 20, supplied: true } });
  endless.setBakePoints([WEST]);
  for (const { coord } of endless.wantedTiles()) endless.supplyTile(coord, level);
  endless.finishBaking();
  endless.publish();
  near(endless.query().path(WEST, EAST).length, THROUGH_GATE, 0.3);
});

test("a drawing has what was added to it", () => {
  const drawing = new Drawing().addLevel(level);
  near(drawing.bounds.flat(), level.bounds.flat());
  assert.equal(drawing.surfaces()[0].triangles.length, 9 * level.triangleCount);
  drawing
    .addMesh(baked.mesh(), "islands")
    .addPath([WEST, EAST])
    .addFindings([baked.whyNoMesh([0.7, 0, 0])]);
  assert.ok(drawing.surfaces().some(({ finish }) => finish === "overlay"));
  near(drawing.lines().find(({ name }) => name === "path").segments, [...WEST, ...EAST]);
  assert.ok(drawing.lines().some(({ segments }) => segments[4] === 2.5));
  assert.ok(drawing.crop([90, 90, 90], [99, 99, 99]).isEmpty);
});
