namespace Wayfare
{
    // Ids keep their meaning in a saved world and in a snapshot. A stale one is an error.

    public enum AgentId : ulong { None }

    public enum AreaVolumeId : ulong { None }

    public enum DoorId : ulong { None }

    public enum FormationId : ulong { None }

    public enum GeometryId : ulong { None }

    public enum LinkId : ulong { None }

    public enum ObstacleId : ulong { None }
}
