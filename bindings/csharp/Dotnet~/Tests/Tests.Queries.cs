using Wayfare;

// Paths, ranges, sight and callbacks.
static partial class Tests
{
    static bool Near(Vec3 a, Vec3 b, float tolerance = 0.01f) => System.Numerics.Vector3.Distance(a, b) <= tolerance;

    static DoorId ShutTheGap(World world, int? key = null)
    {
        var door = world.AddDoor(Shape.Cuboid(1, 3, 4), new(0, 1.5f, 6), Quat.Identity, key: key);
        world.Publish();
        return door;
    }

    public static void EveryWayOfSearchingAgrees()
    {
        using var world = Yard();
        using var query = new Query(world);
        using var search = new PathSearch(query);
        using var field = new FlowField(query);
        using var route = new Route(query);
        float length = query.FindPath(West, East).Length;
        Require(query.Expansions > 0 && query.IsReachable(West, East) && query.PathCost(West, new(99, 0, 0)) is null);
        for (search.Start(West, East); search.Status == SearchStatus.Unfinished;) search.Step(1);
        Require(search.Finish().Length == length && Near(query.PointAt(99), East));
        search.Start(West, East);
        search.Step(1000);
        search.FinishRoute(route);
        Require(route.Info.Status == PathStatus.Complete && MathF.Abs(route.Refine(West, 9).Length - length) < 0.1f);
        field.Build([new(6, 0, -7), East]);
        Require(field.Sample(West) is { Found: true, Goal: 1 } && MathF.Abs(field.FindPath(query, West).Length - length) < 0.1f);
        var (costs, paths) = (new float[2], new PathInfo[2]);
        query.FindCosts(West, [new(-6, 0, 4), new(99, 0, 0)], costs);
        Require(costs is [> 3.99f and < 4.01f, float.PositiveInfinity]);
        query.FindPaths([new(West, East), new(West, new(-6, 0, 3))], paths);
        query.SelectPath(0);
        Require(paths[0].Length == length && query.RoundCorners(0.8f).PointCount > paths[0].PointCount);
        Throws<ArgumentException>(() => query.FindPaths([new(West, East)], default));
    }

    public static void PolygonsAndDoorsAreRead()
    {
        using var world = Yard();
        using var query = new Query(world);
        var (door, key, ids, doors) = (ShutTheGap(world, 3), new Filter(), new PolygonId[32], new DoorId[2]);
        key.SetKey(3, true);
        Require(query.Raycast(new(-6, 0, 6), new(6, 0, 6)).BlockingDoor == door);
        var end = query.RaycastCrossing(new(-6, 0, 6), new(6, 0, 6), key);
        Require(ids[query.ReadCrossedPolygons(ids) - 1] == end.Polygon && query.ReadCrossedDoors(doors) == 1 && doors[0] == door);
        Require(query.PortalTo(ids[0], ids[1]) is not null && query.PortalTo(ids[0], end.Polygon) is null);
        int corners = query.ReadNeighbours(end.Polygon, ids);
        Require(query.ReadPolygon(end.Polygon).VertexCount == corners && ids.Take(corners).Any(id => id.IsNone));
        Require(query.HeightAt(new Vec3(-6, 1, 0)) is > -0.01f and < 0.01f && query.HeightAt(new Vec3(50, 0, 0)) is null);
        Require((ulong)query.ReadPolygons(default) == world.ReadMesh().PolygonCount);
    }

    public static void PlacesAreChosenByDelegatesAndBySight()
    {
        using var world = Yard();
        using var query = new Query(world);
        using var reach = new Reach(query);
        using var sight = new Sight(world);
        reach.Build(West, 12);
        Require(reach.CostAt(new(-6, 0, 2)) is > 1.99f and < 2.01f && !reach.Contains(new(6, 0, -6)));
        Require(reach.Best(0.5f, 1, place => place.Cost > 3 ? null : place.Position.Z) is { Position.Z: > 2.4f and < 3.1f });
        Require(reach.Cheapest(point => point.X > 2) is { Position.X: > 2 and < 2.1f } && reach.Cheapest(_ => false) is null);
        var archer = new Vec3(-6, 1.5f, -3);
        Require(!sight.IsClear(archer, reach.Cover(sight, [archer], 1.5f).Value.Position with { Y = 1.5f }));
        var (door, hits) = (ShutTheGap(world), new SightHit[2]);
        sight.Update(world);
        sight.FirstHits([new(new(-6, 1, 6), new(6, 1, 6)), new(new(-6, 5, 0), new(6, 5, 0))], hits);
        Require(hits[0].Blocker == SightBlocker.Door && (DoorId)hits[0].BlockerId == door && !hits[1].Found);
    }

    public static void APathHasCostsOfItsOwn()
    {
        using var world = Yard();
        using var query = new Query(world);
        var link = world.AddLink(new(-2, 0, 0), new(2, 0, 0), LinkSettings.Default with { Tag = 100 });
        world.Publish();
        Require(query.FindPathWith(West, East, default).LinkCount == 1);
        var tolled = new PathCosts { Links = (id, tag) => id == link ? tag : 1 };
        Require(query.FindPathWith(West, East, tolled) is { LinkCount: 0, Status: PathStatus.Complete });
        var western = new PathCosts { Ground = (_, corners) => corners.ToArray().Any(at => at.X > 2) ? float.PositiveInfinity : 1 };
        Require(query.FindPathWith(West, East, western).Status == PathStatus.Partial);
        Require(query.FindPathWith(new(-4, 0, -6), new(-4, 0, 6), default, [new(new(-4, 0, 0), 2, 50)]).Length is > 12.4f and < 13);
    }

    public static void AnExceptionInACallbackReachesTheCaller()
    {
        using var world = Yard();
        using var query = new Query(world);
        using var reach = new Reach(query);
        world.AddLink(new(-2, 0, 0), new(2, 0, 0));
        world.Publish();
        reach.Build(West, 5);
        for (int allowed = 0; allowed < 3; allowed++)
        {
            int calls = 0;
            float Fail() => calls++ < allowed ? 2 : throw new FormatException();
            Action[] searches =
            [
                () => query.FindPathWith(West, East, new PathCosts { Ground = (_, _) => Fail() }),
                () => query.FindPathWith(West, East, new PathCosts { Ground = (_, _) => Fail(), Links = (_, _) => Fail() }),
                () => reach.Best(1, 0, _ => Fail()),
                () => reach.Cheapest(_ => Fail() < 0),
            ];
            foreach (var search in searches)
            {
                calls = 0;
                Require(Throws<FormatException>(search).StackTrace.Contains(nameof(Fail)) && calls == allowed + 1);
            }
        }
        Require(query.FindPath(West, East).Status == PathStatus.Complete && reach.Contains(West));
    }

    public static void ACallbackMayUseOtherObjectsButNotItsOwn()
    {
        using var world = Yard();
        using var query = new Query(world);
        using var reach = new Reach(query);
        reach.Build(West, 3);
        var doubled = new PathCosts { Ground = (_, _) => 2 };
        var nearest = reach.Best(1, 0, place => -query.FindPathWith(place.Position, East, doubled).Cost);
        Require(nearest is { Position: { X: > -5, Z: > 0.5f } });
        Require(Throws<WayfareException>(() => reach.Cheapest(reach.Contains)).Status == Status.Deadlock);
    }

    public static void QueriesAndOrdersMakeNoGarbage()
    {
        using var world = Yard();
        using var query = new Query(world);
        using var reach = new Reach(query);
        using var sight = new Sight(world);
        using var search = new PathSearch(query);
        using var field = new FlowField(query);
        using var orca = new Orca();
        using var drawing = new Drawing();
        var (agent, other, door) = (world.Spawn(West), world.Spawn(East), ShutTheGap(world, 1));
        var (threats, goals, ends) = (new Threat[] { new(other) }, new[] { East }, new Segment[] { new(West, East) });
        var (ids, paths, costs, movers) = (new AgentId[2], new PathInfo[1], new float[1], new Mover[] { new(West, 1, 1) });
        var own = new PathCosts { Ground = (_, corners) => corners.Length, MaxCost = 99 };
        long before = 0;
        for (int frame = 0; frame < 20; frame++)
        {
            if (frame == 5) before = GC.GetAllocatedBytesForCurrentThread();
            world.Flee(agent, threats, 20);
            world.Escort(other, agent, default);
            world.SetSettings(agent, world.ReadSettings(agent) with { Speed = 2 });
            world.SetDoor(door, world.ReadDoor(door).Position, Quat.Identity, open: frame % 2 == 0);
            world.Publish();
            world.Step(0.02f);
            sight.Update(world);
            reach.Build(West, 2);
            field.Build(goals);
            query.FindPaths(ends, paths);
            query.FindCosts(West, goals, costs);
            search.Start(West, East);
            orca.OnGround(movers, ends);
            drawing.Clear();
            drawing.AddReach(reach);
            Require(reach.Best(1, 0, place => place.Cost).HasValue && reach.Cheapest(point => point.Z > 1).HasValue);
            Require(query.FindPathWith(West, East, own).PointCount > 1 && sight.FirstHit(West, East with { Y = 1 }).Found);
            Require(world.ReadAgentsWithin(West, 50, ids) == 2 && world.Changes.Version > 0 && world.Stats.AgentTime > 0);
        }
        Require(GC.GetAllocatedBytesForCurrentThread() == before);
    }
}
