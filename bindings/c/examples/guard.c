// Bakes a yard, finds a path round a crate, and walks a guard along it.
#include <stdio.h>
#include <stdlib.h>
#include <wayfare.h>

static void check(WfStatus status) {
    if (status != WF_STATUS_OK) {
        fprintf(stderr, "error: %s\n", wf_last_error());
        exit(1);
    }
}

static WfWorld *bake_yard(void) {
    const WfVec3 vertices[] = {{-10, 0, -10}, {-10, 0, 10}, {10, 0, 10}, {10, 0, -10}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    WfMesh floor;
    check(wf_default_mesh(&floor, sizeof floor));
    floor.vertices = vertices;
    floor.vertex_count = 4;
    floor.indices = indices;
    floor.triangle_count = 2;

    WfBakeSettings person;
    check(wf_default_bake_settings(&person, sizeof person));
    person.radius = 0.5f;

    WfLevel *level;
    WfWorld *world;
    check(wf_level_create(NULL, &level));
    check(wf_level_add_mesh(level, &floor, NULL, NULL));
    check(wf_world_bake(level, &person, 1, NULL, NULL, 0, NULL, &world));
    wf_destroy(level);
    return world;
}

static void print_path(WfWorld *world, WfVec3 from, WfVec3 to) {
    WfQuery *query;
    WfPathInfo path;
    WfVec3 points[32];
    size_t count;
    check(wf_query_create(world, 0, 2.0f, &query));
    check(wf_path(query, from, to, NULL, 0, &path, sizeof path));
    check(wf_path_points(query, points, 32, &count));
    printf("a path of %.1f m, with %zu points\n", path.length, count);
    wf_destroy(query);
}

int main(void) {
    const WfVec3 from = {-8, 0, 0}, to = {8, 0, 0};
    WfWorld *world = bake_yard();

    WfShape crate;
    check(wf_default_shape(&crate, sizeof crate));
    crate.size = (WfVec3){2, 2, 6};
    check(wf_add_obstacle(world, &crate, (WfVec3){0, 1, 0}, (WfQuat){0, 0, 0, 1}, NULL, NULL));
    check(wf_publish(world));
    print_path(world, from, to);

    uint64_t guard;
    check(wf_spawn(world, from, NULL, NULL, &guard));
    check(wf_move_to(world, guard, to, NULL, NULL));
    WfMoveResult result = WF_MOVE_RESULT_NONE;
    while (result == WF_MOVE_RESULT_NONE) {
        WfEvent events[16];
        size_t count;
        check(wf_step(world, 1.0f / 30));
        check(wf_events(world, events, sizeof events[0], 16, &count));
        for (size_t i = 0; i < count; i++) {
            if (events[i].kind == WF_EVENT_KIND_MOVE_FINISHED) {
                printf("the guard's move ended after %.1f s\n", events[i].time);
                result = events[i].result;
            }
        }
    }
    wf_destroy(world);
    return result == WF_MOVE_RESULT_SUCCESS ? 0 : 1;
}
