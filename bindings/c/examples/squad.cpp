// Marches a squad in a wedge, winds time back, and marches it again to the same bits.
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>
#include <wayfare.h>

struct Destroy {
    void operator()(void *handle) const { wf_destroy(handle); }
};

template <class T> using Owned = std::unique_ptr<T, Destroy>;

static void check(WfStatus status) {
    if (status != WF_STATUS_OK) throw std::runtime_error(wf_last_error());
}

template <class T> static T defaults(WfStatus (*fill)(T *, size_t)) {
    T value;
    check(fill(&value, sizeof value));
    return value;
}

// For the functions whose last argument is a new handle.
template <class T, class Make, class... Args> static Owned<T> make(Make create, Args... args) {
    T *handle;
    check(create(args..., &handle));
    return Owned<T>(handle);
}

static Owned<WfWorld> bake_field() {
    auto level = make<WfLevel>(wf_level_create, nullptr);
    auto ground = defaults(wf_default_shape);
    ground.size = {60, 2, 60};
    const WfTransform sunk{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, -1, 0}};
    check(wf_level_add_shape(level.get(), &ground, 0, &sunk, nullptr));
    const auto person = defaults(wf_default_bake_settings);
    return make<WfWorld>(wf_world_bake, level.get(), &person, 1, nullptr, nullptr, 0, nullptr);
}

static void muster(WfWorld *world) {
    auto slow = defaults(wf_default_agent_settings);
    slow.speed = 2.5f;
    auto wedge = defaults(wf_default_formation_settings);
    wedge.shape = WF_FORMATION_SHAPE_WEDGE;
    uint64_t leader, squad, soldier;
    check(wf_spawn(world, {0, 0, -20}, &slow, nullptr, &leader));
    check(wf_add_formation(world, leader, &wedge, nullptr, 0, &squad));
    for (float x = -5; x <= 5; x += 2) {
        check(wf_spawn(world, {x, 0, -24}, nullptr, nullptr, &soldier));
        check(wf_move_in_formation(world, soldier, squad, nullptr, nullptr));
    }
    check(wf_move_to(world, leader, {0, 0, 20}, nullptr, nullptr));
}

static uint64_t march(WfWorld *world) {
    for (int tick = 0; tick < 600; tick++) check(wf_step(world, 1.0f / 30));
    uint64_t hash;
    check(wf_state_hash(world, &hash));
    return hash;
}

int main() {
    auto world = bake_field();
    muster(world.get());
    auto start = make<WfSnapshot>(wf_snapshot_take, world.get());
    const uint64_t first = march(world.get());
    check(wf_restore(world.get(), start.get()));
    const uint64_t second = march(world.get());

    size_t count;
    check(wf_agents(world.get(), nullptr, sizeof(WfAgentView), 0, &count));
    std::vector<WfAgentView> agents(count);
    check(wf_agents(world.get(), agents.data(), sizeof agents[0], agents.size(), &count));
    bool arrived = true;
    for (const auto &agent : agents) {
        std::cout << "agent " << agent.index << " is at " << agent.position.x << ", " << agent.position.z << '\n';
        arrived &= agent.position.z > 10;
    }
    return arrived && first == second ? 0 : 1;
}
