namespace Wayfare
{
    // Area volumes, obstacles, doors and links. An edit takes effect at the next Step or Publish.
    public sealed unsafe partial class World
    {
        /// <summary>Makes long paths with this filter several times faster.</summary>
        public void RegisterFilter(Filter filter) => Native.wf_register_filter(Handle, Filter.Sized(&filter)).Check();

        /// <summary>
        /// The id of the obstacle, door or link that a scene file gave this name. Cast it to its type.
        /// </summary>
        public ulong FindItem(string name)
        {
            ulong id;
            fixed (byte* text = Calls.Utf8(name)) Native.wf_find_item(Handle, text, &id).Check();
            return id;
        }

        public AreaVolumeId AddAreaVolume(Shape shape, Vec3 position, Quat rotation, int area)
        {
            fixed (Vec3* points = shape.Points)
            {
                var (own, id) = (shape.Pinned(points), 0UL);
                Native.wf_add_area_volume(Handle, &own, position, rotation, (uint)area, &id).Check();
                return (AreaVolumeId)id;
            }
        }

        public void Move(AreaVolumeId id, Vec3 position, Quat rotation) =>
            Native.wf_move_area_volume(Handle, (ulong)id, position, rotation).Check();

        public void Remove(AreaVolumeId id) => Native.wf_remove_area_volume(Handle, (ulong)id).Check();

        public ObstacleId AddObstacle(Shape shape, Vec3 position, Quat rotation, ObstacleSettings? settings = null)
        {
            fixed (Vec3* points = shape.Points)
            {
                var (own, given, id) = (shape.Pinned(points), settings ?? ObstacleSettings.Default, 0UL);
                Native.wf_add_obstacle(Handle, &own, position, rotation, &given, &id).Check();
                return (ObstacleId)id;
            }
        }

        public void Move(ObstacleId id, Vec3 position, Quat rotation) =>
            Native.wf_move_obstacle(Handle, (ulong)id, position, rotation).Check();

        public void SetEnabled(ObstacleId id, bool enabled) => Native.wf_set_obstacle_enabled(Handle, (ulong)id, enabled).Check();

        public void Remove(ObstacleId id) => Native.wf_remove_obstacle(Handle, (ulong)id).Check();

        /// <summary>
        /// Tests whether a shape would stand on free ground, and whether it would cut two points apart. It changes
        /// nothing.
        /// </summary>
        public (bool Fits, bool CutsApart) TryObstacle(Shape shape, Vec3 position, Quat rotation, Vec3 from, Vec3 to, int agentType = 0)
        {
            fixed (Vec3* points = shape.Points)
            {
                var (own, fits, cuts) = (shape.Pinned(points), false, false);
                Native.wf_try_obstacle(Handle, &own, position, rotation, (uint)agentType, from, to, &fits, &cuts).Check();
                return (fits, cuts);
            }
        }

        /// <summary>
        /// Adds a door, which by default is shut. A shut door blocks the way, except for filters that hold its key, from 0 to 31.
        /// </summary>
        public DoorId AddDoor(Shape shape, Vec3 position, Quat rotation, bool open = false, int? key = null)
        {
            fixed (Vec3* points = shape.Points)
            {
                var (own, id) = (shape.Pinned(points), 0UL);
                Native.wf_add_door(Handle, &own, position, rotation, open, key ?? -1, &id).Check();
                return (DoorId)id;
            }
        }

        public void SetOpen(DoorId id, bool open) => Native.wf_set_door_open(Handle, (ulong)id, open).Check();

        public void Remove(DoorId id) => Native.wf_remove_door(Handle, (ulong)id).Check();

        public LinkId AddLink(Vec3 from, Vec3 to, LinkSettings? settings = null)
        {
            var (given, id) = (settings ?? LinkSettings.Default, 0UL);
            Native.wf_add_link(Handle, from, to, &given, &id).Check();
            return (LinkId)id;
        }

        public void Move(LinkId id, Vec3 from, Vec3 to) => Native.wf_move_link(Handle, (ulong)id, from, to).Check();

        public void SetEnabled(LinkId id, bool enabled) => Native.wf_set_link_enabled(Handle, (ulong)id, enabled).Check();

        public void Remove(LinkId id) => Native.wf_remove_link(Handle, (ulong)id).Check();

        /// <summary>
        /// Adds drops down ledges and jumps over gaps up to these many metres, and gives their count.
        /// </summary>
        public int GenerateLinks(Level level, float dropHeight, float jumpDistance)
        {
            nuint count;
            return Native.wf_generate_links(Handle, level.Handle, dropHeight, jumpDistance, &count).Counted(&count);
        }
    }
}
