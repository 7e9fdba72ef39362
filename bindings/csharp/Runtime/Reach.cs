using System;
using static Wayfare.Calls;

namespace Wayfare
{
    /// <summary>
    /// All the ground that can be walked to from a start for at most some cost, such as a unit's movement range.
    /// </summary>
    public sealed unsafe class Reach : IDisposable
    {
        internal readonly ReachHandle Handle;

        /// <summary>An empty range, with the world and the present snap distance of a query.</summary>
        public Reach(Query query) => Native.wf_reach_create(query.Handle, out Handle).Check();

        /// <summary>The square metres of ground in range, seen from above.</summary>
        public double Area
        {
            get
            {
                double value;
                return Native.wf_reach_area(Handle, &value).Then(&value);
            }
        }

        /// <summary>How many polygons the search expanded.</summary>
        public ulong Expansions
        {
            get
            {
                ulong value;
                return Native.wf_reach_expansions(Handle, &value).Then(&value);
            }
        }

        /// <summary>Finds all the ground of the newest mesh that is within a cost of a start.</summary>
        public void Build(Vec3 from, float within, Filter filter = default) =>
            Native.wf_reach_build(Handle, from, within, Filter.Sized(&filter)).Check();

        /// <summary>Empties the range.</summary>
        public void Clear() => Native.wf_reach_clear(Handle).Check();

        /// <summary>The cost of walking to a point, or null if it is not in range.</summary>
        public float? CostAt(Vec3 point)
        {
            float cost;
            return Native.wf_reach_cost_at(Handle, point, &cost).Then(&cost) < float.PositiveInfinity ? cost : (float?)null;
        }

        /// <summary>Whether a point is in range.</summary>
        public bool Contains(Vec3 point) => CostAt(point).HasValue;

        /// <summary>
        /// Makes the way to a point the last path of a query. It is invalid if the point is not in range.
        /// </summary>
        public PathInfo FindPath(Query query, Vec3 to)
        {
            PathInfo value;
            return Native.wf_reach_path(Handle, query.Handle, to, &value, SizeOf<PathInfo>()).Then(&value);
        }

        /// <summary>Reads the points of the closed lines round the range, one line after another.</summary>
        public int ReadOutlines(Span<Vec3> points)
        {
            nuint count;
            fixed (Vec3* first = points) return Native.wf_reach_outlines(Handle, first, Count(points), &count).Counted(&count);
        }

        /// <summary>Reads how many points each of those lines has.</summary>
        public int ReadOutlineSizes(Span<int> sizes)
        {
            nuint count;
            fixed (int* first = sizes)
            {
                return Native.wf_reach_outline_sizes(Handle, (uint*)first, Count(sizes), &count).Counted(&count);
            }
        }

        /// <summary>Reads points that are spread evenly over the range. The same seed gives the same points.</summary>
        public int ReadCandidates(float spacing, ulong seed, Span<Candidate> candidates)
        {
            nuint count;
            fixed (Candidate* first = candidates)
            {
                return Native.wf_reach_candidates(Handle, spacing, seed, first, Count(candidates), &count).Counted(&count);
            }
        }

        /// <summary>The candidate with the highest score. A score of null rules one out.</summary>
        public Candidate? Best(float spacing, ulong seed, Func<Candidate, float?> score)
        {
            using var callbacks = new Callbacks(score ?? throw new ArgumentNullException(nameof(score)));
            var (best, found) = (default(Candidate), false);
            Callbacks.Check(Native.wf_reach_best(Handle, spacing, seed, Callbacks.Score, null, &best, &found));
            return found ? best : (Candidate?)null;
        }

        /// <summary>
        /// The cheapest point in range that a function accepts. It can miss a patch that is narrower than half a metre.
        /// </summary>
        public Candidate? Cheapest(Func<Vec3, bool> accept)
        {
            using var callbacks = new Callbacks(accept ?? throw new ArgumentNullException(nameof(accept)));
            var (cheapest, found) = (default(Candidate), false);
            Callbacks.Check(Native.wf_reach_cheapest(Handle, Callbacks.Accept, null, &cheapest, &found));
            return found ? cheapest : (Candidate?)null;
        }

        /// <summary>
        /// The cheapest place in range where an eye at some height above the ground is hidden from the eyes of all
        /// threats. It lies <paramref name="margin"/> metres inside the shadows, since an agent stops short of it.
        /// </summary>
        public Candidate? Cover(Sight sight, ReadOnlySpan<Vec3> threats, float eye, float margin = 0.5f)
        {
            var (cover, found) = (default(Candidate), false);
            fixed (Vec3* first = threats) Native.wf_reach_cover(Handle, sight.Handle, first, Count(threats), eye,
                margin, &cover, &found).Check();
            return found ? cover : (Candidate?)null;
        }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();
    }
}
