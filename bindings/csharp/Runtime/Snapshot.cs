using System;

namespace Wayfare
{
    /// <summary>A whole simulation at one moment. It shares meshes with its world, so it is cheap to take.</summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        internal readonly SnapshotHandle Handle;

        public Snapshot(World world) => Native.wf_snapshot_take(world.Handle, out Handle).Check();

        Snapshot(SnapshotHandle handle) => Handle = handle;

        /// <summary>
        /// Reads a snapshot file. A world that is made from it has the same coordinates as after
        /// <see cref="World.Load"/>.
        /// </summary>
        public static Snapshot Load(ReadOnlySpan<byte> bytes, Origin? origin = null)
        {
            SnapshotHandle handle;
            var chosen = World.LoadOrigin(origin);
            var at = chosen.GetValueOrDefault();
            fixed (byte* first = bytes)
            {
                Native.wf_snapshot_load_at(first, (nuint)bytes.Length, chosen.HasValue ? &at : null, out handle).Check();
            }
            return new Snapshot(handle);
        }

        /// <summary>Returns the snapshot as a self-contained file.</summary>
        public byte[] Save() => Calls.Save((bytes, capacity, count) => Native.wf_snapshot_save(Handle, bytes, capacity, count));

        public void Dispose() => Handle.Dispose();
    }
}
