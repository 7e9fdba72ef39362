using System.Collections.Concurrent;
using Wayfare;

// Orders, avoidance and threads.
static partial class Tests
{
    public static void AGuardFleesAndGoesBackToItsPatrol()
    {
        using var world = Yard();
        var guard = world.Spawn(new(-4, 0, 0));
        var patrol = world.Patrol(guard, [new(new(-4, 0, 5)), new(new(-6, 0, 5))]);
        world.Flee(guard, [new Threat(new Vec3(-4, 0, 2))], 6, settings: MoveSettings.Default with { Interrupt = true });
        Require(world.ReadAgent(guard).Interrupted == patrol && WaitFor(world, EventKind.MoveFinished).Cause == Cause.Escaped);
        Require(world.ReadAgent(guard) is { Position.Z: < -2.5f, IsOnMesh: true } view && view.Request == patrol);
        world.AbortFor(patrol, AbortReason.Damage);
        Require(WaitFor(world, EventKind.MoveFinished).AbortReason == AbortReason.Damage);
    }

    public static void AChangedAgentKeepsItsKeys()
    {
        using var world = Yard();
        var (door, agent) = (ShutTheGap(world, 3), world.Spawn(West));
        world.MoveTo(agent, East);
        Require(WaitFor(world, EventKind.MoveFinished).Blocker is { Area: null, Agent: AgentId.None } blocker && blocker.Door == door);
        world.SetKey(agent, 3, true);
        world.SetSettings(agent, world.ReadSettings(agent) with { Speed = 6 });
        world.MoveTo(agent, East);
        Require(WaitFor(world, EventKind.MoveFinished).Result == MoveResult.Success && world.ReadSettings(agent).Speed == 6);
    }

    public static void AHordeFormsUp()
    {
        using var world = Yard();
        var horde = Enumerable.Range(0, 4).Select(at => world.Spawn(new(-7 + 1.5f * at, 0, -6), AgentSettings.Default with { Flow = true })).ToArray();
        world.MoveTo(horde[0], East);
        world.Step(0.05f);
        using var field = FlowField.OfAgents(world).Single();
        Require(Near(field.Sample(new(4, 0, 0)).Next, East));
        var formation = world.FormUp(horde, new(-4, 0, 3), FormationSettings.Default with { Shape = FormationShape.Block });
        Require(WaitFor(world, EventKind.FormedUp).Formation == formation);
        Require(world.ReadAgentsInBox(new(new(-8, -1, 0), new(0, 1, 6)), default) == 4);
    }

    public static void AMoverStopsShortOfAWall()
    {
        using var orca = new Orca(OrcaSettings.Default with { WallHorizon = 1 });
        Mover[] movers = [new(default, 0.5f, 3) { Preferred = new(3, 0, 0) }];
        orca.OnGround(movers, [new(new(1.5f, 0, -9), new(1.5f, 0, 9))]);
        Require(Near(movers[0].Velocity, new(1, 0, 0), 0.05f));
    }

    sealed class Workers(Action<Job> submit, int threads = 3) : IJobSystem
    {
        public int Threads => threads;

        public void Submit(Job job) => submit(job);
    }

    public static void TheGameRunsTheJobs()
    {
        using var usual = Yard();
        var tasks = new ConcurrentBag<Task>();
        Jobs.SetSystem(new Workers(job => tasks.Add(Task.Run(job.Run))));
        Throws<WayfareException>(() => Jobs.SetSystem(new Workers(null, threads: 0)));
        GC.Collect();
        using var world = Yard();
        Task.WaitAll([.. tasks]);
        Require(!tasks.IsEmpty && world.Save().SequenceEqual(usual.Save()));

        var failure = new TaskCompletionSource<Exception>();
        Jobs.SubmitFailed += error => failure.TrySetResult(error);
        Jobs.SetSystem(new Workers(_ => world.Publish()));
        world.AddObstacle(Shape.Cuboid(1, 1, 1), West, Quat.Identity);
        using var progress = world.PublishInBackground();
        Jobs.SetSystem(null);
        Require(world.FinishPublish() && failure.Task.Wait(60_000));
        Require(failure.Task.Result is WayfareException { Status: Status.Deadlock });
    }
}
