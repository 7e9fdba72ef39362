using System;

namespace Wayfare
{
    /// <summary>The triangles that a bake starts from.</summary>
    public sealed unsafe class Level : IDisposable
    {
        internal readonly LevelHandle Handle;

        /// <summary>
        /// Creates an empty level. All positions in it, and in its world, are relative to the origin.
        /// </summary>
        public Level(Origin origin = default) => Native.wf_level_create(&origin, out Handle).Check();

        /// <summary>Defines an area, or changes its cost per metre, and gives its number. Area 0 is "ground".</summary>
        public int DefineArea(string name, float cost = 1)
        {
            uint area;
            fixed (byte* text = Calls.Utf8(name)) Native.wf_level_define_area(Handle, text, cost, &area).Check();
            return (int)area;
        }

        public GeometryId Add(TriMesh mesh, Affine transform, int area = 0) =>
            mesh.Use(transform, area, (own, placed, id) => Native.wf_level_add_mesh(Handle, own, placed, id));

        public GeometryId Add(Shape shape, Affine transform, int area = 0)
        {
            fixed (Vec3* points = shape.Points)
            {
                var (own, id) = (shape.Pinned(points), 0UL);
                Native.wf_level_add_shape(Handle, &own, (uint)area, &transform, &id).Check();
                return (GeometryId)id;
            }
        }

        public void Dispose() => Handle.Dispose();
    }

    /// <summary>Watches or cancels a bake from another thread.</summary>
    public sealed unsafe class BakeProgress : IDisposable
    {
        internal readonly ProgressHandle Handle;

        public BakeProgress() => Native.wf_progress_create(out Handle).Check();

        /// <summary>How much of the bake is done, from 0 to 1.</summary>
        public float Fraction
        {
            get
            {
                float fraction;
                Native.wf_progress_fraction(Handle, &fraction).Check();
                return fraction;
            }
        }

        public void Cancel() => Native.wf_progress_cancel(Handle).Check();

        public void Dispose() => Handle.Dispose();
    }
}
