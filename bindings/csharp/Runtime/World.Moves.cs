using System;

namespace Wayfare
{
    // Moves and formations. A move replaces the one that its agent has, and ends in exactly one MoveFinished event.
    public sealed unsafe partial class World
    {
        /// <summary>Sends an agent to a point.</summary>
        public Request MoveTo(AgentId agent, Vec3 goal, MoveSettings? settings = null)
        {
            var (given, request) = (settings ?? MoveSettings.Default, default(Request));
            Native.wf_move_to(Handle, (ulong)agent, goal, &given, &request).Check();
            return request;
        }

        /// <summary>Sends an agent to whichever of these places is the cheapest to reach.</summary>
        public Request MoveToNearest(AgentId agent, ReadOnlySpan<Vec3> goals, MoveSettings? settings = null)
        {
            var (given, request) = (settings ?? MoveSettings.Default, default(Request));
            fixed (Vec3* first = goals)
            {
                Native.wf_move_to_nearest(Handle, (ulong)agent, first, (nuint)goals.Length, &given, &request).Check();
            }
            return request;
        }

        /// <summary>Sends an agent to another agent, wherever that one goes.</summary>
        public Request Follow(AgentId agent, AgentId target, MoveSettings? settings = null)
        {
            var (given, request) = (settings ?? MoveSettings.Default, default(Request));
            Native.wf_follow(Handle, (ulong)agent, (ulong)target, &given, &request).Check();
            return request;
        }

        /// <summary>Sends an agent round these waypoints, or else back and forth along them.</summary>
        public Request Patrol(AgentId agent, ReadOnlySpan<Waypoint> stops, bool looping = true, MoveSettings? settings = null)
        {
            var (given, request) = (settings ?? MoveSettings.Default, default(Request));
            fixed (Waypoint* first = stops)
            {
                Native.wf_patrol(Handle, (ulong)agent, first, (nuint)stops.Length, looping, &given, &request).Check();
            }
            return request;
        }

        /// <summary>Sends an agent to a slot in a formation, which it then keeps as the formation moves.</summary>
        public Request MoveInFormation(AgentId agent, FormationId formation, MoveSettings? settings = null)
        {
            var (given, request) = (settings ?? MoveSettings.Default, default(Request));
            Native.wf_move_in_formation(Handle, (ulong)agent, (ulong)formation, &given, &request).Check();
            return request;
        }

        /// <summary>Gives each agent a place of its own round a goal. Their views have the requests.</summary>
        public void MoveInRings(ReadOnlySpan<AgentId> agents, Vec3 goal, float spacing, MoveSettings? settings = null)
        {
            var given = settings ?? MoveSettings.Default;
            fixed (AgentId* first = agents)
            {
                Native.wf_move_in_rings(Handle, (ulong*)first, (nuint)agents.Length, goal, spacing, &given, null).Check();
            }
        }

        public void MoveGoal(Request request, Vec3 goal) => Native.wf_move_goal(Handle, request, goal).Check();

        public void SetPaused(Request request, bool paused) => Native.wf_set_move_paused(Handle, request, paused).Check();

        /// <summary>Ends a move as aborted. Its event gives the reason back as its number.</summary>
        public void Abort(Request request, uint reason = 0) => Native.wf_abort_move(Handle, request, reason).Check();

        /// <summary>Aborts whatever move an agent has.</summary>
        public void ResetPath(AgentId agent) => Native.wf_reset_path(Handle, (ulong)agent).Check();

        /// <summary>Ends the crossing of a manual link.</summary>
        public void CompleteCrossing(Crossing crossing, Vec3 landing) => Native.wf_complete_crossing(Handle, crossing, landing).Check();

        public void CancelCrossing(Crossing crossing) => Native.wf_cancel_crossing(Handle, crossing).Check();

        /// <summary>Adds a formation. Only a custom shape takes a list of slots.</summary>
        public FormationId AddFormation(AgentId leader, FormationSettings settings, ReadOnlySpan<Slot> slots = default)
        {
            ulong id;
            fixed (Slot* first = slots) Native.wf_add_formation(Handle, (ulong)leader, &settings, first, (nuint)slots.Length, &id).Check();
            return (FormationId)id;
        }

        public void SetFormation(FormationId id, AgentId leader, FormationSettings settings, ReadOnlySpan<Slot> slots = default)
        {
            fixed (Slot* first = slots)
            {
                Native.wf_set_formation(Handle, (ulong)id, (ulong)leader, &settings, first, (nuint)slots.Length).Check();
            }
        }

        public void Remove(FormationId id) => Native.wf_remove_formation(Handle, (ulong)id).Check();
    }
}
