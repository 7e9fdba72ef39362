// Stand-ins with the public fields of Unity's types, so that UnitySpace can be tested without Unity.
namespace UnityEngine;

public struct Vector3(float x, float y, float z)
{
    public float x = x, y = y, z = z;
}

public struct Quaternion
{
    public float x, y, z, w;
}

public struct Matrix4x4
{
    public float m00, m01, m02, m03, m10, m11, m12, m13, m20, m21, m22, m23;
}
