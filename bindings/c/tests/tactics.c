// Ranges, sight and costs of a query's own, with the callbacks that they take.
#include "yard.h"

static float nearest_to_the_south(void *calls, const WfCandidate *candidate) {
    ++*(int *)calls;
    return candidate->cost > 3 ? NAN : candidate->position.z;
}

static bool is_beyond_the_wall(void *user, const WfVec3 *point) { return point->x > *(float *)user; }

static void a_range_is_a_disc_in_the_open(Yard yard) {
    const WfVec3 center = {-4.2f, 0, 0};
    WfReach *reach;
    WfVec3 outline[512];
    WfCandidate candidates[64];
    WfPathInfo path;
    uint32_t sizes[2];
    size_t count;
    double area;
    float cost;
    OK(wf_reach_create(yard.query, &reach));
    OK(wf_reach_build(reach, center, 3, NULL));
    OK(wf_reach_area(reach, &area));
    OK(wf_reach_cost_at(reach, V(-4.2f, 0, 2), &cost));
    REQUIRE(NEAR(area, 28.27, 0.5) && NEAR(cost, 2, 0.01));
    OK(wf_reach_outline_sizes(reach, INTO(sizes)));
    REQUIRE(count == 1);
    OK(wf_reach_outlines(reach, INTO(outline)));
    REQUIRE(count == sizes[0]);
    for (size_t i = 0; i < count; i++) REQUIRE(NEAR(distance(outline[i], center), 3, 0.03));
    OK(wf_reach_candidates(reach, 1, 7, INTO(candidates)));
    REQUIRE(count > 20 && NEAR(candidates[0].cost, distance(candidates[0].position, center), 0.05));
    OK(wf_reach_path(reach, yard.query, EAST, OUT(path)));
    REQUIRE(path.status == WF_PATH_STATUS_INVALID);
    OK(wf_reach_clear(reach));
    OK(wf_reach_cost_at(reach, center, &cost));
    REQUIRE(isinf(cost));
    OK(wf_destroy(reach));
}

static void callbacks_choose_places(Yard yard) {
    const WfVec3 archer = {-6, 1.5f, -3};
    WfReach *reach;
    WfSight *sight;
    WfCandidate place;
    bool found, is_clear;
    int calls = 0;
    float x = 2;
    OK(wf_reach_create(yard.query, &reach));
    OK(wf_reach_build(reach, WEST, 12, NULL));
    OK(wf_reach_best(reach, 0.5f, 1, nearest_to_the_south, &calls, &place, &found));
    REQUIRE(found && calls > 100 && distance(place.position, V(-6, 0, 3)) < 1.5f && place.position.z > 2.4f);
    OK(wf_reach_cheapest(reach, is_beyond_the_wall, &x, &place, &found));
    REQUIRE(found && NEAR(place.position.x, 2, 0.1) && NEAR(place.position.z, 4.5, 0.5));
    x = 50;
    OK(wf_reach_cheapest(reach, is_beyond_the_wall, &x, &place, &found));
    REQUIRE(!found);
    FAILS(wf_reach_cheapest(reach, NULL, NULL, &place, &found), NULL);
    OK(wf_sight_of_level(yard.level, &sight));
    OK(wf_reach_cover(reach, sight, &archer, 1, 1.5f, 0.0f, &place, &found));
    OK(wf_sight_is_clear(sight, archer, V(place.position.x, 1.5f, place.position.z), &is_clear));
    REQUIRE(found && !is_clear && place.position.z > 4);
    OK(wf_destroy(sight));
    OK(wf_destroy(reach));
}

static void sight_names_what_cuts_it(Yard yard) {
    const WfSegment lines[] = {{{-6, 1, 0}, {6, 1, 0}}, {{-6, 1, 5.5f}, {6, 1, 5.5f}}};
    WfSight *sight;
    WfSightHit hits[2];
    bool are_clear[2];
    OK(wf_sight_of_world(yard.world, &sight));
    const uint64_t door = shut_the_gap(yard.world, -1);
    OK(wf_sight_are_clear(sight, lines, 2, 1, are_clear));
    REQUIRE(!are_clear[0] && are_clear[1]);
    OK(wf_sight_update(sight, yard.world));
    OK(wf_sight_first_hits(sight, lines, 2, 1, hits, sizeof hits[0]));
    REQUIRE(hits[0].blocker == WF_SIGHT_BLOCKER_GEOMETRY && hits[0].blocker_id == 2 && hits[0].normal.x == -1);
    REQUIRE(hits[1].blocker_id == door && distance(hits[1].position, V(-0.5f, 1, 5.5f)) < 0.01f);
    OK(wf_sight_first_hit(sight, V(-6, 5, 0), V(6, 5, 0), OUT(hits[0])));
    REQUIRE(!hits[0].found);
    OK(wf_destroy(sight));
}

static float forbid_the_east(void *user, const WfPolygon *polygon, const WfVec3 *vertices) {
    for (uint32_t i = 0; i < polygon->vertex_count; i++) {
        if (vertices[i].x > *(float *)user) return INFINITY;
    }
    return 1;
}

static float toll(void *user, uint64_t link, uint64_t tag) { return link == *(uint64_t *)user ? (float)tag : 1; }

static void a_query_has_costs_of_its_own(Yard yard) {
    const WfVec3 from = {-4, 0, -6}, to = {-4, 0, 6};
    const WfDanger turret = {{-4, 0, 0}, 2, 50};
    WfPathInfo path;
    float x = 2;
    uint64_t link;
    DEFAULTS(WfPathCosts, path_costs, costs);
    costs.dangers = &turret;
    costs.danger_count = 1;
    OK(wf_path_with(yard.query, from, to, NULL, &costs, OUT(path)));
    REQUIRE(path.status == WF_PATH_STATUS_COMPLETE && NEAR(path.length, 12.7, 0.3));
    costs.danger_count = 0;
    costs.max_cost = 5;
    OK(wf_path_with(yard.query, from, to, NULL, &costs, OUT(path)));
    REQUIRE(path.status == WF_PATH_STATUS_PARTIAL && NEAR(path.length, 5, 0.1));
    OK(wf_default_path_costs(OUT(costs)));
    costs.ground = forbid_the_east;
    costs.user = &x;
    OK(wf_path_with(yard.query, WEST, EAST, NULL, &costs, OUT(path)));
    REQUIRE(path.status == WF_PATH_STATUS_PARTIAL && path_end(yard.query).x <= 2);
    DEFAULTS(WfLinkSettings, link_settings, settings);
    settings.tag = 100;
    OK(wf_add_link(yard.world, V(-2, 0, 0), V(2, 0, 0), &settings, &link));
    OK(wf_publish(yard.world));
    OK(wf_default_path_costs(OUT(costs)));
    costs.links = toll;
    costs.user = &link;
    OK(wf_path_with(yard.query, WEST, EAST, NULL, &costs, OUT(path)));
    REQUIRE(path.link_count == 0 && path.status == WF_PATH_STATUS_COMPLETE && across(yard.query, NULL).link_count == 1);
    OK(wf_path_away(yard.query, V(-4, 0, 0), &(WfVec3){-4, 0, 2}, 1, 5, NULL, OUT(path)));
    REQUIRE(NEAR(path_end(yard.query).z, -5, 0.5));
}

typedef struct Caller {
    Yard yard;
    WfReach *reach;
    WfStatus own, other;
} Caller;

static bool call_back_in(void *user, const WfVec3 *point) {
    Caller *caller = user;
    WfHit hit;
    caller->other = wf_nearest(caller->yard.query, *point, NULL, OUT(hit));
    caller->own = wf_reach_clear(caller->reach);
    return true;
}

static bool destroy_the_caller(void *reach, const WfVec3 *point) {
    return wf_destroy(reach) == WF_STATUS_STALE && point;
}

static void a_callback_cannot_deadlock(Yard yard) {
    Caller caller = {.yard = yard};
    bool found;
    OK(wf_reach_create(yard.query, &caller.reach));
    OK(wf_reach_build(caller.reach, WEST, 2, NULL));
    OK(wf_reach_cheapest(caller.reach, call_back_in, &caller, NULL, &found));
    REQUIRE(found && caller.other == WF_STATUS_OK && caller.own == WF_STATUS_DEADLOCK &&
            strstr(wf_last_error(), "callback"));
    OK(wf_reach_cheapest(caller.reach, destroy_the_caller, caller.reach, NULL, &found));
    REQUIRE(found);
    FAILS(wf_reach_clear(caller.reach), STALE);
}

static void a_result_stays_in_its_own_world(Yard yard) {
    WfWorld *other;
    WfQuery *foreign;
    WfReach *reach;
    WfPathInfo path;
    OK(wf_world_from_grid((const uint8_t[]){0}, 1, 1, 4, NULL, &other));
    OK(wf_query_create(other, 0, 2, &foreign));
    OK(wf_reach_create(yard.query, &reach));
    OK(wf_reach_build(reach, WEST, 2, NULL));
    FAILS(wf_reach_path(reach, foreign, WEST, OUT(path)), INVALID_VALUE);
    OK(wf_destroy(reach));
    OK(wf_destroy(foreign));
    OK(wf_destroy(other));
}

int main(void) {
    void (*const tests[])(Yard) = {
        a_range_is_a_disc_in_the_open, callbacks_choose_places,    sight_names_what_cuts_it,
        a_query_has_costs_of_its_own,  a_callback_cannot_deadlock, a_result_stays_in_its_own_world,
    };
    run_in_yards(tests, COUNT(tests));
    return 0;
}
