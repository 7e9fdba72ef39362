using System;
using static Wayfare.Calls;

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

        /// <summary>The settings that the agents run with.</summary>
        public CrowdSettings ReadCrowdSettings()
        {
            CrowdSettings value;
            return Native.wf_crowd_settings(Handle, &value, SizeOf<CrowdSettings>()).Then(&value);
        }

        /// <summary>What the last step cost.</summary>
        public StepStats Stats
        {
            get
            {
                StepStats value;
                return Native.wf_step_stats(Handle, &value, SizeOf<StepStats>()).Then(&value);
            }
        }

        /// <summary>An agent's settings.</summary>
        public AgentSettings ReadSettings(AgentId agent)
        {
            AgentSettings value;
            return Native.wf_agent_settings(Handle, (ulong)agent, &value, SizeOf<AgentSettings>()).Then(&value);
        }

        /// <summary>Replaces an agent's settings, and keeps its filter.</summary>
        public void SetSettings(AgentId agent, AgentSettings settings) =>
            Native.wf_set_agent_settings(Handle, (ulong)agent, &settings).Check();

        /// <summary>Replaces an agent's filter, and keeps its settings.</summary>
        public void SetFilter(AgentId agent, Filter filter) =>
            Native.wf_set_agent_filter(Handle, (ulong)agent, Filter.Sized(&filter)).Check();

        /// <summary>Gives an agent a key, numbered from 0 to 31, or takes it away.</summary>
        public void SetKey(AgentId agent, int key, bool held) =>
            Native.wf_set_agent_key(Handle, (ulong)agent, (uint)key, held).Check();

        /// <summary>Reads the polygons under the line through an agent's corners.</summary>
        public int ReadCorridor(AgentId agent, Span<PolygonId> polygons)
        {
            nuint count;
            fixed (PolygonId* first = polygons)
            {
                return Native.wf_agent_corridor(Handle, (ulong)agent, first, Count(polygons), &count).Counted(&count);
            }
        }

        /// <summary>Reads the agents within a radius of a point, nearest first. Disabled ones are left out.</summary>
        public int ReadAgentsWithin(Vec3 point, float radius, Span<AgentId> agents)
        {
            nuint count;
            fixed (AgentId* first = agents)
            {
                return Native.wf_agents_within(Handle, point, radius, (ulong*)first, Count(agents), &count).Counted(&count);
            }
        }

        /// <summary>Reads the agents in a box, in the order of their indices. Disabled ones are left out.</summary>
        public int ReadAgentsInBox(Aabb bounds, Span<AgentId> agents)
        {
            nuint count;
            fixed (AgentId* first = agents)
            {
                return Native.wf_agents_in_box(Handle, bounds, (ulong*)first, Count(agents), &count).Counted(&count);
            }
        }

        /// <summary>
        /// Reads the agents that an agent may avoid, nearest first. It is slow, so use it only for debugging.
        /// </summary>
        public int ReadNeighbours(AgentId agent, Span<AgentId> agents)
        {
            nuint count;
            fixed (AgentId* first = agents)
            {
                return Native.wf_agent_neighbours(Handle, (ulong)agent, (ulong*)first, Count(agents), &count).Counted(&count);
            }
        }
    }
}
