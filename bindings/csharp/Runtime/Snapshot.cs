using System;

namespace Wayfare
{
    /// <summary>A whole simulation at one moment. It shares meshes with its world, so it is cheap to take.</summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        internal readonly SnapshotHandle Handle;

        public Snapshot(World world) => Native.wf_snapshot_take(world.Handle, out Handle).Check();

        Snapshot(SnapshotHandle handle) => Handle = handle;

        public static Snapshot Load(ReadOnlySpan<byte> bytes)
        {
            SnapshotHandle handle;
            fixed (byte* first = bytes) Native.wf_snapshot_load(first, (nuint)bytes.Length, out handle).Check();
            return new Snapshot(handle);
        }

        /// <summary>A file that needs nothing else.</summary>
        public byte[] Save() => Calls.Save((bytes, capacity, count) => Native.wf_snapshot_save(Handle, bytes, capacity, count));

        public void Dispose() => Handle.Dispose();
    }
}
