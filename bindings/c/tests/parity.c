// Plays the scenario of crates/wayfare-parity, and prints its hash.
#include <inttypes.h>

#include "check.h"

static WfShape cylinder(float radius, float height) {
    DEFAULTS(WfShape, shape, shape);
    shape.kind = WF_SHAPE_KIND_CYLINDER;
    shape.radius = radius;
    shape.height = height;
    return shape;
}

static WfVec3 spot(int agent, float side) {
    return V(side * (2 * (agent % 20) - 19), agent < 200 ? 0 : 3, side * (14 + 1.5f * (agent / 20)));
}

int main(void) {
    const WfVec3 corners[] = {{-4, 0, -3}, {4, 0, -3}, {-4, 0, 3}, {4, 0, 3}, {-4, 1.5f, 0}, {4, 1.5f, 0}};
    DEFAULTS(WfShape, shape, roof);
    roof.kind = WF_SHAPE_KIND_CONVEX;
    roof.points = corners;
    roof.point_count = 6;
    WfLevel *level;
    OK(wf_level_create(NULL, &level));
    place(level, cuboid(64, 2, 64), V(0, -1, 0));
    for (int x = -23; x <= 23; x += 23) place(level, cuboid(18, 6, 1), V(x, 3, 0));
    place(level, cylinder(2, 12), V(0, 6, 8));
    place(level, roof, V(-11, 0, 7));
    WfWorld *world = bake(level, V(0, 8, 0), V(64, 16, 64));

    uint64_t agents[220], blocker = 0, hash;
    DEFAULTS(WfAgentSettings, agent_settings, settings);
    for (int agent = 0; agent < 220; agent++) {
        settings.fly = agent >= 200;
        OK(wf_spawn(world, spot(agent, -1), &settings, NULL, &agents[agent]));
    }
    const WfShape barrel = cylinder(1, 2);
    for (int tick = 0; tick < 3000; tick++) {
        if (tick == 300) OK(wf_add_obstacle(world, &barrel, V(13, 1, 1), UPRIGHT, NULL, &blocker));
        if (tick == 1500) OK(wf_remove_obstacle(world, blocker));
        for (int agent = 0; agent < 220 && tick % 750 == 0; agent++) {
            OK(wf_move_to(world, agents[agent], spot(agent, tick / 750 % 2 ? -1 : 1), NULL, NULL));
        }
        OK(wf_step(world, 1.0f / 32));
    }
    OK(wf_state_hash(world, &hash));
    printf("%016" PRIx64 "\n", hash);
    return 0;
}
