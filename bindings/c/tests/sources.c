// Every way of making a world.
#include "yard.h"

// Gives the area of a world's mesh, and destroys the world.
static double area_of(WfWorld *world) {
    WfMeshInfo mesh;
    OK(wf_mesh_info(world, 0, OUT(mesh)));
    OK(wf_destroy(world));
    return mesh.walkable_area;
}

// Bakes a level for a person, and destroys it.
static WfWorld *bake_ground(WfLevel *level) {
    DEFAULTS(WfBakeSettings, bake_settings, person);
    WfWorld *world;
    OK(wf_world_bake(level, &person, 1, NULL, NULL, 0, NULL, &world));
    OK(wf_destroy(level));
    return world;
}

// Bakes flat terrain 8 m by 4 m, whose four triangles have these marks.
static WfWorld *bake_terrain(const uint8_t *marks) {
    WfLevel *level;
    DEFAULTS(WfMesh, mesh, mesh);
    OK(wf_tri_mesh_heightmap((const float[6]){0}, 6, 3, 4, &mesh.source));
    mesh.triangle_marks = marks;
    mesh.parts = (WfMeshPart[]){{"lawn", 0}, {"pond", 2}};
    mesh.part_count = 2;
    OK(wf_level_create(NULL, &level));
    OK(wf_level_add_mesh(level, &mesh, NULL, NULL));
    OK(wf_destroy(mesh.source));
    FAILS(wf_level_add_mesh(level, &mesh, NULL, NULL), STALE);
    return bake_ground(level);
}

static void triangles_have_marks_and_names(void) {
    WfFindings *list;
    WfBakeStage stages[32];
    double total;
    size_t count;
    char name[8];
    REQUIRE(NEAR(area_of(bake_terrain(NULL)), 21, 0.2));
    REQUIRE(NEAR(area_of(bake_terrain((uint8_t[]){WF_TRIANGLE_IGNORED, WF_TRIANGLE_IGNORED, 0, WF_TRIANGLE_TWO_SIDED})),
                 9, 0.2));
    WfWorld *world = bake_terrain((uint8_t[]){0, 0, WF_TRIANGLE_UNWALKABLE, WF_TRIANGLE_UNWALKABLE});
    OK(wf_why_no_mesh(world, 0, V(6, 0, 2), &list));
    OK(wf_finding_object(list, 0, INTO(name)));
    OK(wf_bake_report(world, &total, INTO(stages)));
    REQUIRE(!strcmp(name, "pond") && total > 0 && count > 1 && stages[0].name[0] && NEAR(area_of(world), 9, 0.3));
    OK(wf_destroy(list));
}

static void a_plan_is_measured_in_pixels(void) {
    WfPlan *plan;
    WfLevel *level;
    WfQuery *query;
    WfHit hit;
    WfVec2 pixel;
    WfVec3 from;
    WfAgentSettings agent;
    DEFAULTS(WfPlanShape, plan_shape, shape);
    OK(wf_plan_create(32, &plan));
    shape.kind = WF_PLAN_SHAPE_KIND_RECTANGLE;
    shape.opposite = (WfVec2){320, 160};
    OK(wf_plan_add_floor(plan, &shape));
    shape.kind = WF_PLAN_SHAPE_KIND_CELLS;
    shape.cell_size = (WfVec2){160, 160};
    shape.cells = (const uint8_t[]){0, 1};
    shape.cell_count = shape.columns = 2;
    OK(wf_plan_add_wall(plan, &shape));
    OK(wf_plan_to_level(plan, &level));
    WfWorld *world = bake_ground(level);
    WfShape barrel = cuboid(32, 0, 32);
    barrel.units_per_metre = 32;
    OK(wf_add_obstacle(world, &barrel, V(4, 0, 2.5f), UPRIGHT, NULL, NULL));
    OK(wf_publish(world));
    OK(wf_query_create(world, 0, 2, &query));
    OK(wf_plan_to_world(32, (WfVec2){32, 80}, &from));
    OK(wf_raycast(query, from, V(9, 0, 2.5f), NULL, OUT(hit)));
    OK(wf_plan_points(32, &hit.position, 1, &pixel));
    OK(wf_plan_agent_settings(32, 8, 64, OUT(agent)));
    REQUIRE(NEAR(pixel.x, 96, 1) && pixel.y == 80 && agent.radius == 0.25f && agent.speed == 2 && area_of(world) < 16);
    FAILS(wf_plan_to_metres(0, 1, NULL), INVALID_VALUE);
    OK(wf_destroy(query));
    OK(wf_destroy(plan));
}

static void polygons_grids_and_voxels_need_no_bake(void) {
    const WfVec3 corners[] = {{0, 0, 0}, {2, 0, 0}, {4, 0, 0}, {0, 0, 3}, {2, 0, 3}, {4, 0, 3}};
    WfPolygonMesh *polygons;
    WfWorld *world, *voxels;
    WfMeshInfo mesh;
    WfQuery *query;
    bool is_free;
    OK(wf_polygon_mesh_create(corners, 6, NULL, &polygons));
    OK(wf_polygon_mesh_add_polygon(polygons, (uint32_t[]){0, 1, 4, 3}, 4, 0, NULL));
    OK(wf_polygon_mesh_add_polygon(polygons, (uint32_t[]){1, 2, 5, 4}, 4, 0, NULL));
    OK(wf_polygon_mesh_set_wall(polygons, 0, 1));
    OK(wf_world_from_polygons(polygons, &world));
    OK(wf_mesh_info(world, 0, OUT(mesh)));
    REQUIRE(mesh.island_count == 2 && area_of(world) == 12);
    OK(wf_polygon_mesh_add_polygon(polygons, (uint32_t[]){0, 1, 9}, 3, 0, NULL));
    FAILS(wf_world_from_polygons(polygons, &world), INVALID_GEOMETRY);
    OK(wf_world_from_grid((uint8_t[]){0, 0, WF_CELL_BLOCKED, 0}, 4, 2, 2, NULL, &world));
    OK(wf_world_from_voxels((WfVoxel){4, 4, 4}, 1, &(WfVoxel){1, 1, 1}, 1, &voxels));
    OK(wf_set_volume(world, voxels));
    OK(wf_query_create(world, 0, 2, &query));
    OK(wf_flight_is_free(query, V(1.5f, 1.5f, 1.5f), 0.1f, &is_free));
    REQUIRE(!is_free && area_of(world) == 12 && area_of(voxels) == 0);
    OK(wf_destroy(query));
    OK(wf_destroy(polygons));
}

static void shards_merge_into_the_bytes_of_one_bake(void) {
    static uint8_t whole[1 << 16], bytes[1 << 16];
    WfLevel *level = yard_level(V(1024, 0, 0));
    WfShardPlan *plan;
    WfShard *shards[2];
    WfWorld *world;
    size_t count;
    DEFAULTS(WfBakeSettings, bake_settings, person);
    OK(wf_shard_plan_create(level, &person, 1, 2, &plan));
    for (size_t i = 0; i < 2; i++) {
        WfShardJob *job;
        OK(wf_shard_plan_job(plan, i, &job));
        OK(wf_shard_job_save(job, INTO(bytes)));
        OK(wf_destroy(job));
        OK(wf_shard_job_load(bytes, count, &job));
        OK(wf_shard_job_bake(job, 1, NULL, &shards[1 - i]));
        OK(wf_destroy(job));
    }
    OK(wf_shard_check_matches(shards[0], shards[1]));
    REQUIRE(wf_world_merge(shards, 1, 1, NULL, &world) != WF_STATUS_OK && strstr(wf_last_error(), "missing"));
    OK(wf_world_merge(shards, 2, 1, NULL, &world));
    OK(wf_world_save(world, INTO(bytes)));
    OK(wf_destroy(world));
    world = bake_ground(level);
    OK(wf_world_save(world, INTO(whole)));
    REQUIRE(!memcmp(whole, bytes, count) && area_of(world) > 190);
    for (size_t i = 0; i < 2; i++) OK(wf_destroy(shards[i]));
    OK(wf_destroy(plan));
}

static void supplied_tiles_are_baked_round_a_point(void) {
    WfLevel *empty, *yard = yard_level(V(0, 0, 0));
    WfWorld *world;
    WfWorldInfo info;
    WfWantedTile wanted[64];
    size_t count;
    DEFAULTS(WfBakeSettings, bake_settings, person);
    DEFAULTS(WfAroundSettings, around_settings, around);
    around.radius = 20;
    around.supplied = true;
    OK(wf_level_create(NULL, &empty));
    OK(wf_world_bake_around(empty, &person, 1, NULL, NULL, 0, &around, &world));
    OK(wf_set_bake_points(world, &(WfVec3){-6, 0, 6}, 1));
    OK(wf_wanted_tiles(world, INTO_SIZED(wanted)));
    OK(wf_world_info(world, OUT(info)));
    REQUIRE(info.is_baking && wanted[0].coord.x == -1 && wanted[0].min.x == -16 && wanted[0].max.y == 16);
    for (size_t i = 0; i < count; i++) OK(wf_supply_tile(world, wanted[i].coord.x, wanted[i].coord.z, yard, NULL));
    OK(wf_finish_baking(world));
    OK(wf_publish(world));
    REQUIRE(NEAR(area_of(world), area_of(bake_ground(yard)), 0.5));
    OK(wf_destroy(empty));
}

static void bounds_leaps_and_kept_ground_shape_a_bake(void) {
    WfLevel *level = yard_level(V(1024, 64, 0));
    WfWorld *world;
    WfLeap leaps[64];
    size_t count, added;
    place(level, cuboid(4, 2, 4), V(-6, 1, -6));
    DEFAULTS(WfBakeSettings, bake_settings, west);
    west.has_bounds = true;
    west.bounds = (WfAabb){{-9, -5, -9}, {-2, 5, 9}};
    OK(wf_world_bake(level, &west, 1, NULL, NULL, 0, NULL, &world));
    DEFAULTS(WfLeapSettings, leap_settings, settings);
    settings.drop_height = 2.5f;
    OK(wf_find_leaps(world, level, 0, &settings, INTO_SIZED(leaps)));
    OK(wf_add_generated_links(world, level, &settings, &added));
    REQUIRE(count > 0 && added == count && leaps[0].kind == WF_LINK_KIND_DROP && NEAR(leaps[0].from.y, 2, 0.01));
    OK(wf_publish(world));
    OK(wf_keep_reachable_from(world, &WEST, 1));
    OK(wf_links(world, NULL, 0, &count));
    REQUIRE(count == 0 && NEAR(area_of(world), 5.5 * 15 - 4 * 4, 0.5));
    OK(wf_destroy(level));
}

int main(void) {
    triangles_have_marks_and_names();
    a_plan_is_measured_in_pixels();
    polygons_grids_and_voxels_need_no_bake();
    shards_merge_into_the_bytes_of_one_bake();
    supplied_tiles_are_baked_round_a_point();
    bounds_leaps_and_kept_ground_shape_a_bake();
    return 0;
}
