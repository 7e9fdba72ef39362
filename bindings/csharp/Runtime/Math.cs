using System;

namespace Wayfare
{
    public partial struct Vec3
    {
        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public static implicit operator Vec3(System.Numerics.Vector3 v) => new Vec3(v.X, v.Y, v.Z);

        public static implicit operator System.Numerics.Vector3(Vec3 v) => new System.Numerics.Vector3(v.X, v.Y, v.Z);

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Quat
    {
        public static readonly Quat Identity = new Quat(0, 0, 0, 1);

        public Quat(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);

        public static implicit operator Quat(System.Numerics.Quaternion q) => new Quat(q.X, q.Y, q.Z, q.W);
    }

    public partial struct Affine
    {
        public static readonly Affine Identity = At(default);

        public Affine(Vec3 xAxis, Vec3 yAxis, Vec3 zAxis, Vec3 translation) =>
            (XAxis, YAxis, ZAxis, Translation) = (xAxis, yAxis, zAxis, translation);

        public static Affine At(Vec3 position) =>
            new Affine(new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1), position);

        public static implicit operator Affine(System.Numerics.Matrix4x4 m) => new Affine(
            new Vec3(m.M11, m.M12, m.M13), new Vec3(m.M21, m.M22, m.M23), new Vec3(m.M31, m.M32, m.M33), m.Translation);
    }

    public partial struct Waypoint
    {
        public Waypoint(Vec3 position, float wait = 0) => (Position, Wait) = (position, wait);
    }

    public partial struct Request : IEquatable<Request>
    {
        public bool Equals(Request other) => Agent == other.Agent && Number == other.Number;

        public override bool Equals(object obj) => obj is Request other && Equals(other);

        public override int GetHashCode() => Number.GetHashCode();

        public static bool operator ==(Request a, Request b) => a.Equals(b);

        public static bool operator !=(Request a, Request b) => !a.Equals(b);
    }
}
