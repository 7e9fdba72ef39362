#if UNITY_2021_3_OR_NEWER
using System;

namespace Wayfare
{
    /// <summary>
    /// The one place where handedness and winding are converted. Unity is left-handed and Wayfare right-handed, so X
    /// changes sign, as it does when Unity imports an OBJ or FBX model. That mirror also reverses triangles.
    /// </summary>
    public static class UnitySpace
    {
        /// <summary>Converts a point or a direction. A size needs no converting.</summary>
        public static Vec3 ToWayfare(this UnityEngine.Vector3 v) => new Vec3(-v.x, v.y, v.z);

        public static UnityEngine.Vector3 ToUnity(this Vec3 v) => new UnityEngine.Vector3(-v.X, v.Y, v.Z);

        public static Quat ToWayfare(this UnityEngine.Quaternion q) => new Quat(q.x, -q.y, -q.z, q.w);

        /// <summary>Converts the transform of a mesh or a shape that has been converted too.</summary>
        public static Affine ToWayfare(this UnityEngine.Matrix4x4 m) => new Affine(
            new Vec3(m.m00, -m.m10, -m.m20), new Vec3(-m.m01, m.m11, m.m21), new Vec3(-m.m02, m.m12, m.m22),
            new Vec3(-m.m03, m.m13, m.m23));

        /// <summary>Converts a Unity mesh's <c>vertices</c> and <c>triangles</c>.</summary>
        public static TriMesh ToWayfare(UnityEngine.Vector3[] vertices, int[] triangles)
        {
            var indices = (int[])triangles.Clone();
            for (int at = 0; at + 2 < indices.Length; at += 3)
            {
                (indices[at + 1], indices[at + 2]) = (indices[at + 2], indices[at + 1]);
            }
            return new TriMesh(Array.ConvertAll(vertices, ToWayfare), indices);
        }
    }
}
#endif
