using System;
using static Wayfare.Calls;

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

        /// <summary>
        /// Keeps an agent with another, at an offset from it: x to its right, y above it and z ahead of it.
        /// </summary>
        public Request Escort(AgentId agent, AgentId target, Vec3 offset, MoveSettings? settings = null)
        {
            var given = settings ?? MoveSettings.Default;
            Request value;
            return Native.wf_escort(Handle, (ulong)agent, (ulong)target, offset, &given, &value).Then(&value);
        }

        /// <summary>
        /// Makes an agent run until every threat is a safe distance away. It looks that far ahead for its way, and at
        /// least 10 m, unless it is told to look within another distance.
        /// </summary>
        public Request Flee(AgentId agent, ReadOnlySpan<Threat> threats, float safeDistance, float? within = null,
            MoveSettings? settings = null)
        {
            var given = settings ?? MoveSettings.Default;
            Request value;
            fixed (Threat* firstThreat = threats)
            {
                return Native.wf_flee(Handle, (ulong)agent, firstThreat, Count(threats), safeDistance, within ?? -1,
                    &given, &value).Then(&value);
            }
        }

        /// <summary>
        /// Has an agent go at a velocity until its next order, sliding along walls. Its moves are aborted.
        /// </summary>
        public void Steer(AgentId agent, Vec3 velocity) => Native.wf_steer(Handle, (ulong)agent, velocity).Check();

        /// <summary>Ends a move as aborted, for one of the usual reasons.</summary>
        public void AbortFor(Request request, AbortReason reason) =>
            Native.wf_abort_move_for(Handle, request, (byte)reason).Check();

        /// <summary>
        /// Sends agents to a place, where they form up. The formation lasts until they have, and their views have the
        /// requests.
        /// </summary>
        public FormationId FormUp(ReadOnlySpan<AgentId> agents, Vec3 goal, FormationSettings formation,
            ReadOnlySpan<Slot> slots = default, MoveSettings? settings = null)
        {
            var given = settings ?? MoveSettings.Default;
            ulong value;
            fixed (AgentId* firstAgent = agents)
            fixed (Slot* firstSlot = slots)
            {
                return (FormationId)Native.wf_form_up(Handle, (ulong*)firstAgent, Count(agents), goal, &formation,
                    firstSlot, Count(slots), &given, &value, null).Then(&value);
            }
        }

        /// <summary>Reads a formation's members as of the last step.</summary>
        public int ReadMembers(FormationId id, Span<FormationMember> members)
        {
            nuint count;
            fixed (FormationMember* first = members)
            {
                return Native.wf_formation_members(Handle, (ulong)id, first, Count(members), &count).Counted(&count);
            }
        }
    }
}
