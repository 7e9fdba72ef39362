using System;

namespace Wayfare
{
    // The step, and the agents.
    public sealed unsafe partial class World
    {
        public void SetCrowdSettings(CrowdSettings settings) => Native.wf_set_crowd_settings(Handle, &settings).Check();

        /// <summary>
        /// Sets the observers, such as cameras. Agents far from all of them are simulated in less detail.
        /// </summary>
        public void SetObservers(ReadOnlySpan<Vec3> points)
        {
            fixed (Vec3* first = points) Native.wf_set_observers(Handle, first, (nuint)points.Length).Check();
        }

        /// <summary>Advances time: publishes edits, searches within the budget, and moves the agents.</summary>
        public void Step(float seconds) => Native.wf_step(Handle, seconds).Check();

        /// <summary>
        /// Reads the events of the last step and of the calls before it. They stay until the next step.
        /// </summary>
        public int ReadEvents(Span<AgentEvent> events)
        {
            nuint count;
            fixed (AgentEvent* first = events)
            {
                return Native.wf_events(Handle, first, (nuint)sizeof(AgentEvent), (nuint)events.Length, &count).Counted(&count);
            }
        }

        /// <summary>A number that is the same on all machines whose simulations agree.</summary>
        public ulong StateHash()
        {
            ulong hash;
            Native.wf_state_hash(Handle, &hash).Check();
            return hash;
        }

        /// <summary>Restores a snapshot, from earlier or later. Ids mean what they did then.</summary>
        public void Restore(Snapshot snapshot) => Native.wf_restore(Handle, snapshot.Handle).Check();

        public AgentId Spawn(Vec3 position, AgentSettings? settings = null, Filter filter = default)
        {
            var (given, id) = (settings ?? AgentSettings.Default, 0UL);
            Native.wf_spawn(Handle, position, &given, Filter.Sized(&filter), &id).Check();
            return (AgentId)id;
        }

        public void Despawn(AgentId agent) => Native.wf_despawn(Handle, (ulong)agent).Check();

        public void SetAgent(AgentId agent, AgentSettings settings, Filter filter = default) =>
            Native.wf_set_agent(Handle, (ulong)agent, &settings, Filter.Sized(&filter)).Check();

        /// <summary>A stopped agent stands and blocks others. It keeps its move.</summary>
        public void SetStopped(AgentId agent, bool stopped) => Native.wf_set_agent_stopped(Handle, (ulong)agent, stopped).Check();

        /// <summary>Takes an agent out of the simulation or puts it back, for games that pool their agents.</summary>
        public void SetEnabled(AgentId agent, bool enabled) => Native.wf_set_agent_enabled(Handle, (ulong)agent, enabled).Check();

        public void Warp(AgentId agent, Vec3 position) => Native.wf_warp(Handle, (ulong)agent, position).Check();

        public void SetFacing(AgentId agent, Vec3 direction) => Native.wf_set_facing(Handle, (ulong)agent, direction).Check();

        /// <summary>Reports where the game has moved the agents that it drives.</summary>
        public void ReportPositions(ReadOnlySpan<AgentId> agents, ReadOnlySpan<Vec3> positions)
        {
            if (agents.Length != positions.Length) throw new ArgumentException("must have one for each agent", nameof(positions));
            fixed (AgentId* firstAgent = agents)
            fixed (Vec3* firstPosition = positions)
            {
                Native.wf_report_positions(Handle, (ulong*)firstAgent, firstPosition, (nuint)agents.Length).Check();
            }
        }

        public AgentView ReadAgent(AgentId agent)
        {
            AgentView view;
            Native.wf_agent(Handle, (ulong)agent, &view, (nuint)sizeof(AgentView)).Check();
            return view;
        }

        /// <summary>All agents, in the order of their indices.</summary>
        public int ReadAgents(Span<AgentView> agents)
        {
            nuint count;
            fixed (AgentView* first = agents)
            {
                return Native.wf_agents(Handle, first, (nuint)sizeof(AgentView), (nuint)agents.Length, &count).Counted(&count);
            }
        }

        /// <summary>The corners that are ahead of an agent.</summary>
        public int ReadCorners(AgentId agent, Span<Vec3> corners)
        {
            nuint count;
            fixed (Vec3* first = corners)
            {
                return Native.wf_agent_corners(Handle, (ulong)agent, first, (nuint)corners.Length, &count).Counted(&count);
            }
        }
    }
}
