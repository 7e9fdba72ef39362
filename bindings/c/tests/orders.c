// Orders to agents, and reading agents back.
#include "yard.h"

static uint64_t spawn(WfWorld *world, WfVec3 position) {
    uint64_t agent;
    OK(wf_spawn(world, position, NULL, NULL, &agent));
    return agent;
}

static WfAgentView view_after(WfWorld *world, uint64_t agent, int ticks) {
    WfAgentView view;
    for (int tick = 0; tick < ticks; tick++) OK(wf_step(world, 0.05f));
    OK(wf_agent(world, agent, OUT(view)));
    return view;
}

static void an_interrupted_patrol_goes_on(Yard yard) {
    const WfWaypoint stops[] = {{{-6, 0, -5}, 0}, {{-6, 0, 5}, 0}};
    const uint64_t guard = spawn(yard.world, WEST);
    WfRequest patrol, errand;
    WfPolygonId corridor[16];
    size_t count;
    DEFAULTS(WfMoveSettings, move_settings, move);
    move.interrupt = true;
    move.facing = WF_FACING_ON_ARRIVAL;
    move.facing_direction = V(0, 0, -1);
    OK(wf_patrol(yard.world, guard, stops, 2, true, NULL, &patrol));
    OK(wf_move_to(yard.world, guard, V(-3, 0, 0), &move, &errand));
    WfAgentView view = view_after(yard.world, guard, 2);
    REQUIRE(view.interrupted.number == patrol.number && view.interrupted.agent == guard);
    REQUIRE(view.has_goal && distance(view.goal, V(-3, 0, 0)) < 0.01f && view.preferred_velocity.x > 1);
    OK(wf_agent_corridor(yard.world, guard, INTO(corridor)));
    REQUIRE(count > 0 && wait_for(yard.world, WF_EVENT_KIND_MOVE_FINISHED).request.number == errand.number);
    view = view_after(yard.world, guard, 0);
    REQUIRE(view.facing.z < -0.95f && view.request.number == patrol.number);
    OK(wf_abort_move_for(yard.world, patrol, WF_ABORT_REASON_DEATH));
    REQUIRE(wait_for(yard.world, WF_EVENT_KIND_MOVE_FINISHED).abort_reason == WF_ABORT_REASON_DEATH);
    FAILS(wf_abort_move_for(yard.world, patrol, 9), INVALID_VALUE);
    FAILS(wf_move_in_rings(yard.world, &guard, 1, WEST, 1, &move, NULL), INVALID_VALUE);
}

static void agents_flee_escort_and_steer(Yard yard) {
    const uint64_t deer = spawn(yard.world, V(-4, 0, 0)), wolf = spawn(yard.world, V(-4, 0, 2));
    const WfThreat threats[] = {{.agent = wolf}, {.position = {-2, 0, 1}}};
    OK(wf_flee(yard.world, deer, threats, 2, 6, -1, NULL, NULL));
    REQUIRE(!strcmp(wf_cause_name(wait_for(yard.world, WF_EVENT_KIND_MOVE_FINISHED).cause), "escaped"));
    const WfVec3 safe = view_after(yard.world, deer, 0).position;
    REQUIRE(distance(safe, V(-4, 0, 2)) > 5.9f && distance(safe, threats[1].position) > 5.9f);
    OK(wf_escort(yard.world, deer, wolf, V(0, 0, -2), NULL, NULL));
    REQUIRE(wait_for(yard.world, WF_EVENT_KIND_RANGE_CHANGED).in_range);
    const WfAgentView escort = view_after(yard.world, deer, 30);
    REQUIRE(distance(escort.position, V(-4, 0, 0)) < 0.6f && escort.wait == WF_WAIT_POST);
    OK(wf_steer(yard.world, wolf, V(3, 0, 0)));
    REQUIRE(NEAR(view_after(yard.world, wolf, 60).position.x, -1, 0.1));
}

static void events_say_what_is_in_the_way(Yard yard) {
    const uint64_t door = shut_the_gap(yard.world, 3), agent = spawn(yard.world, WEST);
    WfAgentSettings settings;
    OK(wf_move_to(yard.world, agent, EAST, NULL, NULL));
    WfEvent end = wait_for(yard.world, WF_EVENT_KIND_MOVE_FINISHED);
    REQUIRE(end.result == WF_MOVE_RESULT_PARTIAL && end.blocker.kind == WF_BLOCKER_KIND_DOOR &&
            end.blocker.value == door);
    OK(wf_set_agent_key(yard.world, agent, 3, true));
    OK(wf_agent_settings(yard.world, agent, OUT(settings)));
    REQUIRE(settings.speed == 3.5f && settings.highest_altitude < 0);
    settings.wait_at_doors = true;
    OK(wf_set_agent_settings(yard.world, agent, &settings));
    OK(wf_move_to(yard.world, agent, EAST, NULL, NULL));
    const WfEvent ahead = wait_for(yard.world, WF_EVENT_KIND_DOOR_AHEAD);
    REQUIRE(ahead.door == door && !ahead.open && view_after(yard.world, agent, 60).wait == WF_WAIT_DOOR);
    OK(wf_set_door_open(yard.world, door, true));
    REQUIRE(wait_for(yard.world, WF_EVENT_KIND_DOOR_LEFT).door == door);
    WfRequest next;
    OK(wf_move_to(yard.world, agent, V(6, 0, 17.5f), NULL, &next));
    WfEvent events[4];
    size_t count;
    OK(wf_step(yard.world, 0.05f));
    OK(wf_events(yard.world, INTO_SIZED(events)));
    REQUIRE(events[0].cause == WF_CAUSE_REPLACED && events[0].other_request.number == next.number &&
            events[0].started > 0);
    REQUIRE(events[1].cause == WF_CAUSE_GOAL_OFF_MESH && NEAR(events[1].distance, 10, 0.1));
}

static void a_ranged_move_stops_once_it_sees_its_goal(Yard yard) {
    const uint64_t archer = spawn(yard.world, WEST);
    DEFAULTS(WfMoveSettings, move_settings, move);
    move.range = 13;
    OK(wf_move_to(yard.world, archer, EAST, &move, NULL));
    REQUIRE(wait_for(yard.world, WF_EVENT_KIND_MOVE_FINISHED).time < 0.2);
    move.eye_height = 1.5f;
    OK(wf_move_to(yard.world, archer, EAST, &move, NULL));
    REQUIRE(wait_for(yard.world, WF_EVENT_KIND_MOVE_FINISHED).result == WF_MOVE_RESULT_SUCCESS);
    const WfVec3 stand = view_after(yard.world, archer, 0).position;
    REQUIRE(stand.z > 3.5f && stand.x < 2);
}

static void a_group_forms_up(Yard yard) {
    uint64_t agents[4], found[4], formation;
    WfRequest requests[4];
    WfFormationMember members[4];
    size_t count;
    for (int i = 0; i < 4; i++) agents[i] = spawn(yard.world, V(-7 + 1.5f * i, 0, -6));
    OK(wf_agents_within(yard.world, V(-2, 0, -6), 2.5f, INTO(found)));
    REQUIRE(count == 2 && found[0] == agents[3]);
    DEFAULTS(WfFormationSettings, formation_settings, block);
    block.shape = WF_FORMATION_SHAPE_BLOCK;
    OK(wf_form_up(yard.world, agents, 4, V(-4, 0, 3), &block, NULL, 0, NULL, &formation, requests));
    OK(wf_step(yard.world, 0.05f));
    OK(wf_formation_members(yard.world, formation, INTO(members)));
    REQUIRE(count == 4 && requests[3].agent == agents[3]);
    REQUIRE(wait_for(yard.world, WF_EVENT_KIND_FORMED_UP).formation == formation);
    OK(wf_agents_in_box(yard.world, (WfAabb){{-8, -1, 0}, {0, 1, 6}}, INTO(found)));
    REQUIRE(count == 4);
    OK(wf_agent_neighbours(yard.world, agents[0], INTO(found)));
    REQUIRE(count > 0 && found[0] != agents[0]);
}

static void a_horde_shares_a_field(Yard yard) {
    WfFlowField *field;
    WfFlowSample sample;
    WfStepStats stats;
    WfCrowdSettings crowd;
    uint64_t agent;
    DEFAULTS(WfAgentSettings, agent_settings, settings);
    settings.flow = true;
    OK(wf_crowd_settings(yard.world, OUT(crowd)));
    crowd.snap = -1;
    FAILS(wf_validate_crowd_settings(&crowd), INVALID_VALUE);
    FAILS(wf_flow_field_of_agents(yard.world, 0, &field), NOT_FOUND);
    OK(wf_spawn(yard.world, WEST, &settings, NULL, &agent));
    OK(wf_move_to(yard.world, agent, EAST, NULL, NULL));
    OK(wf_step(yard.world, 0.05f));
    OK(wf_step_stats(yard.world, OUT(stats)));
    OK(wf_flow_field_of_agents(yard.world, 0, &field));
    OK(wf_flow_field_sample(field, V(4, 0, 0), OUT(sample)));
    REQUIRE(stats.fields == 1 && stats.agent_time > 0 && distance(sample.next, EAST) < 0.01f);
    OK(wf_destroy(field));
}

static void movers_pass_each_other_without_a_mesh(void) {
    WfMover movers[] = {{.position = {-3, 0, 0.1f}, .preferred = {2, 0, 0}, .radius = 0.5f, .speed = 2},
                        {.position = {3, 0, 0}, .preferred = {-2, 0, 0}, .radius = 0.5f, .speed = 2}};
    WfOrca *orca;
    OK(wf_orca_create(NULL, &orca));
    for (int tick = 0; tick < 80; tick++) {
        OK(wf_orca_on_ground(orca, movers, 2, NULL, 0));
        for (int i = 0; i < 2; i++) {
            movers[i].position.x += 0.05f * movers[i].velocity.x;
            movers[i].position.z += 0.05f * movers[i].velocity.z;
        }
        REQUIRE(distance(movers[0].position, movers[1].position) > 0.98f);
    }
    REQUIRE(movers[0].position.x > 3 && movers[1].position.x < -3);
    movers[0].radius = NAN;
    FAILS(wf_orca_in_air(orca, movers, 2), INVALID_VALUE);
    OK(wf_destroy(orca));
}

int main(void) {
    movers_pass_each_other_without_a_mesh();
    void (*const tests[])(Yard) = {
        an_interrupted_patrol_goes_on,
        agents_flee_escort_and_steer,
        events_say_what_is_in_the_way,
        a_ranged_move_stops_once_it_sees_its_goal,
        a_group_forms_up,
        a_horde_shares_a_field,
    };
    run_in_yards(tests, COUNT(tests));
    return 0;
}
