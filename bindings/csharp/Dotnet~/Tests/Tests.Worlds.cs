using Wayfare;

// Making, editing, checking and saving worlds.
static partial class Tests
{
    static double AreaOf(Level level)
    {
        using var world = World.Bake(level);
        return world.ReadMesh().WalkableArea;
    }

    public static void ItemsAreReadBackAndTheirChangesFound()
    {
        using var world = Yard();
        using var query = new Query(world);
        using var index = new RouteIndex();
        query.FindPath(new(6, 0, -6), new(6, 0, -1));
        index.Set(7, query);
        var crate = world.AddObstacle(Shape.Cuboid(1, 2, 1), new(-4, 1, -4), Quat.Identity);
        world.SetItemName((ulong)crate, "Faß");
        world.Publish();
        Require(index.ReadCrossedBy(world, default) == 0 && world.ItemName((ulong)crate) == "Faß");
        var wide = Shape.Cuboid(1, 2, 1).Scaled(new(3, 1, 1), Quat.Identity);
        world.SetObstacle(crate, new(4.5f, 1, -4), Quat.Identity, world.ReadSettings(crate), wide);
        world.Publish();
        var keys = new int[2];
        Require(index.ReadCrossedBy(world, keys) == 1 && keys[0] == 7 && world.ReadObstacle(crate).IsCarving);
        Require(world.ItemShape((ulong)crate).Vertices.ToArray().Max(corner => corner.X) == 1.5f);
        world.Remove(crate);
        Require(Throws<WayfareException>(() => world.ReadObstacle(crate)).Status == Status.Stale);
        Throws<ArgumentException>(() => world.FindItem("a\0b"));
    }

    public static void MeshesHaveMarksAndNames()
    {
        using var level = new Level();
        var terrain = TriMesh.Heightmap(new float[6], 3, 4).WithNames([(0, "lawn"), (2, "pond")]);
        level.Add(terrain.WithMarks(new[] { default, default, TriangleMarks.Unwalkable, TriangleMarks.Unwalkable }), Affine.Identity);
        using var loaded = Level.Load(level.Save());
        using var world = World.Bake(loaded);
        Require(world.ReadMesh().WalkableArea is > 8.7 and < 9.3 && loaded.Info.TriangleCount == 4);
        Require(world.WhyNoMesh(new(6, 0, 2)) is { Kind: FindingKind.Unwalkable, ObjectName: "pond" } && world.WhyNoMesh(new(2, 0, 2)) is null);
        Require(world.ReadBakeReport() is { Total.Ticks: > 0, Stages: [{ Name.Length: > 0 }, ..] });
        world.BakeVolume(loaded, VolumeSettings.Around(loaded, 5).WithRadii([0.2f]));
        Require(world.ReadVolumeSettings().GetRadii() is [0.2f] && world.ReadVolume().Bounds.Max.Y >= 5);
    }

    public static void APlanIsMeasuredInPixels()
    {
        var pixels = new PlanScale(32);
        using var plan = new Plan(pixels);
        plan.AddFloor(PlanShape.Rectangle(new(0, 0), new(320, 160)).WithHole([new(160, 0), new(192, 0), new(192, 160), new(160, 160)]));
        plan.AddArea(PlanShape.Cells(default, new(64, 160), 2, [false, true]), plan.DefineArea("mud", 3));
        using var level = plan.ToLevel();
        using var world = World.Bake(level, pixels.BakeSettings(8));
        using var query = new Query(world);
        var ray = query.Raycast(pixels.ToWorld(new(32, 80)), pixels.ToWorld(new(300, 80)));
        Require(pixels.ToPlan(ray.Position) is { X: > 151 and < 153, Y: 80 } && pixels.ToUnits(ray.Cost) is > 246 and < 250);
        Require(world.AreaName(1) == "mud" && world.AreaCount == 2 && plan.ToMesh().Areas.Span.Contains((byte)1));
        world.AddObstacle(pixels.Rectangle(new(200, 16)), pixels.ToWorld(new(96, 80)), PlanScale.Rotation(90));
        world.Publish();
        Require(pixels.ToPlan(query.Raycast(new(1, 0, 1), new(9, 0, 1)).Position).X is > 79 and < 81);
        Throws<WayfareException>(() => _ = new PlanScale(0));
    }

    public static void WorldsComeFromPolygonsGridsShardsAndTiles()
    {
        using var polygons = new PolygonMesh([new(0, 0, 0), new(4, 0, 0), new(4, 0, 3), new(0, 0, 3)]);
        polygons.AddPolygon([0, 1, 2, 3], polygons.DefineArea("road", 0.5f));
        using var imported = World.FromPolygons(polygons);
        using var grid = World.FromGrid([0, 0, World.BlockedCell, 0], 2, 2);
        Require(imported.ReadMesh().WalkableArea == 12 && imported.AreaCost(1) == 0.5f && imported.ReadBakeSettings() is null);
        Require(grid.ReadMesh().WalkableArea == 12);

        using var level = new Level();
        level.Add(Shape.Cuboid(20, 2, 20), Affine.Identity);
        using var whole = World.Bake(level);
        using var plan = new ShardPlan(level, [BakeSettings.Default], 2);
        var shards = Enumerable.Range(0, plan.Count).Select(at => ShardJob.Load(plan.Job(at).Save()).Bake()).ToArray();
        shards[0].Attach("note", [1, 2]);
        using var merged = World.Merge(shards);
        Require(merged.Save().SequenceEqual(whole.Save()) && Shard.Load(shards[0].Save()).Attachment("note") is [1, 2]);
        shards[1].Dispose();
        Require(Throws<WayfareException>(() => World.Merge(shards)).Status == Status.Stale);

        using var empty = new Level();
        using var endless = World.BakeAround(empty, [BakeSettings.Default], AroundSettings.Default with { Radius = 20, Supplied = true });
        var wanted = new WantedTile[64];
        endless.SetBakePoints([new(1, 1, 1)]);
        Require(wanted.Take(endless.ReadWantedTiles(wanted)).All(tile => endless.SupplyTile(tile.Coord.X, tile.Coord.Z, level)));
        endless.FinishBaking();
        endless.Publish();
        Require(Math.Abs(endless.ReadMesh().WalkableArea - AreaOf(level)) < 0.5 && whole.ReadAroundSettings() is null);
    }

    public static void ChecksExplainAndAreDrawn()
    {
        using var world = Yard();
        Require(world.Explain(West, East) is null);
        var door = ShutTheGap(world);
        Require(world.Explain(West, East) is { Kind: FindingKind.ShutDoor } shut && (DoorId)shut.Subject == door && $"{shut}".Contains("door"));
        var findings = world.Check(settings: new CheckSettings
        {
            Agents = { (West, AgentSettings.Default, default) },
            Goals = { new(0, new(40, 0, 0)) },
            Connections = { new(West, East, wanted: false), new(West, East) },
        });
        Require(findings.Any(own => own is { Kind: FindingKind.Disconnected, Subject: 1 }) && !findings.Any(own => own.Kind == FindingKind.Connected));
        Require(findings.Single(own => own.Kind == FindingKind.GoalOffMesh) is { Severity: Severity.Error, Position.X: 40 });
        using var drawing = new Drawing();
        drawing.AddFindings(findings);
        Require(drawing.Info.Bounds.Max.X == 40 && drawing.LineSetName(drawing.ReadLineSets(default) - 1) == "errors");
        Require(drawing.Export(DrawingFormat.Png, Picture.Plan with { Size = 32 }) is [0x89, (byte)'P', ..]);
    }

    public static void ScenesAreReadBuiltAndRun()
    {
        var folder = Directory.CreateTempSubdirectory("wayfare-ü");
        string PathOf(string name) => Path.Combine(folder.FullName, name);
        File.WriteAllText(PathOf("floor.obj"), "o floor\nv 0 0 0\nv 0 0 1000\nv 1000 0 1000\nv 1000 0 0\nf 1 2 3 4\n");
        var options = new ReadOptions { Scale = 0.01, Areas = { ("fl*", "mud") }, Ignore = { "sky" } };
        using var level = Level.Read([PathOf("floor.obj")], out var warnings, options);
        Require(warnings.Single().Contains("sky") && level.FindArea("mud") == 1 && AreaOf(level) is > 80 and < 82);
        Require(Throws<WayfareException>(() => Level.Read(PathOf("absent.obj"))).Status == Status.Io);
        var packed = new Dictionary<string, byte[]> { ["packed/ü.obj"] = File.ReadAllBytes(PathOf("floor.obj")) };
        using var unpacked = MemoryFiles.With(packed, () => Level.Read("packed/ü.obj", options));
        Require(AreaOf(unpacked) == AreaOf(level));
        Require(Throws<WayfareException>(() => MemoryFiles.With(packed, () => Level.Read(PathOf("floor.obj")))).Status == Status.Io);

        using var scene = SceneFile.FromText("level = 'floor.obj'\nseconds = 4\n[[agent]]\nat = [1, 0, 5]\ngoal = [4, 0, 5]", PathOf("a.toml"));
        var overrides = new BakeOptions { Read = options, Bounds = (new() { Y = -1 }, new() { X = 5, Y = 1, Z = 10 }) };
        using var stage = scene.Build(overrides);
        using var world = stage.CreateWorld();
        Require(scene.LevelFiles().Single() == PathOf("floor.obj") && stage.AgentTypes() is ["default"]);
        Require(stage.Findings() is [{ Kind: FindingKind.UnmatchedPattern, ObjectName: "sky" }] && world.ReadMesh().WalkableArea is > 40 and < 41);
        using var simulation = new Simulation(scene, stage);
        while (!simulation.Info.IsFinished) simulation.Step();
        using var end = simulation.Snapshot();
        world.Restore(end);
        Require(simulation.Results(MoveResult.Success) == 1 && world.ReadAgentsWithin(new(4, 0, 5), 0.6f, default) == 1);
        world.Write(PathOf("floor.nav"));
        using var read = World.Read(PathOf("floor.nav"));
        Require(read.Save().SequenceEqual(world.Save()));
        folder.Delete(recursive: true);
    }
}
