using System;
using System.Collections.Generic;
using System.Linq;
using Tickwire;
using static Program;
using static Quest;

/// <summary>The predicted game of games.mjs, with its rules written again.</summary>
static class Kickabout
{
    public static readonly Field<double> X = Field.Scalar("x"), Speed = Field.Scalar("speed");
    public static readonly Field<double> Run = Field.Scalar("run");
    public static readonly Field<bool> Kick = Field.Boolean("kick");
    public static readonly Field<long> DiesAt = Field.Integer("diesAt");
    public static readonly Kind Ball = new Kind("ball"), Spark = new Kind("spark"), Kicked = new Kind("kicked");

    public class KickRules : Rules
    {
        readonly World world;
        readonly Entity ball;
        readonly Record kicked = new Record(Kicked);

        public KickRules(World world)
        {
            this.world = world;
            ball = world.Spawn(Ball);
        }

        public override void ApplyInput(ref Player player, Record input)
        {
            Entity runner = world.At(player.Avatar);
            runner.Set(X, runner.Get(X) + 6 * input.Get(Run) * world.Rates.TickSeconds);
            if (!input.Get(Kick)) return;
            ball.Set(Speed, 14 + 2 * world.Random());
            world.Spawn(Spark).Set(DiesAt, world.Frame + 10);
            world.Broadcast(kicked);
        }

        public override void Tick()
        {
            ball.Set(X, ball.Get(X) + ball.Get(Speed) * world.Rates.TickSeconds);
            ball.Set(Speed, ball.Get(Speed) * 0.98);
            foreach (Entity spark in world.Entities(Spark))
            {
                if (world.Frame >= spark.Get(DiesAt)) world.Despawn(spark.Id);
            }
        }
    }

    /// <summary>Saves the frame as its physics, and can be told to fail.</summary>
    public sealed class Probe : KickRules
    {
        public int Restores;
        public Action OnTick;
        readonly World world;
        readonly byte[] saved = new byte[8];

        public Probe(World world) : base(world)
        {
            this.world = world;
        }

        public override void Tick()
        {
            base.Tick();
            OnTick?.Invoke();
        }

        public override ReadOnlySpan<byte> SavePhysics()
        {
            BitConverter.TryWriteBytes(saved, world.Frame);
            return saved;
        }

        public override void RestorePhysics(ReadOnlySpan<byte> bytes)
        {
            if (BitConverter.ToInt64(bytes) != world.Frame) throw new Exception("the physics of another frame");
            Restores++;
        }
    }
}

static class Predicting
{
    static void Walk(Entity hero, Record input, StepInfo step) =>
        hero.Set(Hero.Position, hero.Get(Hero.Position) + input.Get(Input.Move) * 7 * step.Seconds);

    static Client JoinFrom60Ms(string game, string room, Prediction prediction) => Join(new ClientOptions
    {
        Game = game,
        Room = room,
        Prediction = prediction,
        Network = new NetworkConditions { Latency = TimeSpan.FromMilliseconds(60) },
    });

    /// <summary>A busy machine makes some inputs late, but a fault spoils every attempt.</summary>
    static void WithNoCorrection(Client client, Func<bool> attempt) => Until(() =>
    {
        long before = client.Stats.Corrections;
        return attempt() && client.Stats.Corrections == before;
    });

    public static void TheAvatar()
    {
        using (Client client = JoinFrom60Ms(Game, "avatar", new Prediction { Step = Walk }))
        {
            Entity hero = AvatarOf(client);
            double confirmed = 0;
            client.Changed += (newest, changes) => confirmed = newest.Get(Hero.Position).X;
            WithNoCorrection(client, () =>
            {
                client.SetInput(Input.Move, new Vec2(0, -1));
                DrawSnapshots(client, 8);
                client.SetInput(new Record(new Kind("", Input.Move)).Set(Input.Move, new Vec2(1, 0.5)));
                DrawSnapshots(client, 12);
                return hero.Get(Hero.Position).X > confirmed + 0.5;
            });
            True(client.Stats.Smoothing.RoundTrip >= TimeSpan.FromMilliseconds(120), "the simulated round trip");

            Throws<ArgumentException>("finite", () => client.SetInput(Input.Move, new Vec2(double.NaN, 0)));
            client.SetInput(Input.Jump, true);

            long before = client.Stats.Corrections;
            client.SetPrediction(new Prediction { Step = (avatar, input, step) => { } });
            Until(() => client.Sample() != null && client.Stats.Corrections > before + 5);
        }
    }

    public static void TheWorld()
    {
        Kickabout.Probe rules = null;
        var mispredictions = new List<Misprediction>();
        var prediction = new Prediction { Rules = world => rules = new Kickabout.Probe(world) };
        prediction.OnMisprediction = mispredictions.Add;
        using (Client client = JoinFrom60Ms("kickabout", "world", prediction))
        {
            AvatarOf(client);
            DrawSnapshots(client, 5);
            client.SetInput(Kickabout.Run, 1);
            WithNoCorrection(client, () =>
            {
                // Only a prediction can show the kick sooner than a round trip, which is over two snapshots.
                long pressedAt = client.Stats.Snapshots, kickedAt = long.MaxValue;
                int kicks = 0, sparks = 0, mispredicted = mispredictions.Count;
                client.Press(Kickabout.Kick);
                DrawSnapshots(client, 20, scene =>
                {
                    if (scene.Events.Count > 0) kickedAt = client.Stats.Snapshots;
                    kicks += scene.Events.Count(each => each.Is(Kickabout.Kicked));
                    sparks += scene.Despawned.Count(each => each.Is(Kickabout.Spark));
                });
                return kicks == 1 && sparks == 1 && kickedAt - pressedAt < 2 && mispredictions.Count == mispredicted;
            });
            True(client.Sample().Find(1).Get(Kickabout.X) > 1, "the ball has rolled");

            // These rules kick too softly, and are told so.
            prediction.Rules = world => rules = SoftRules(world);
            client.SetPrediction(prediction);
            Until(() => client.Sample() != null &&
                mispredictions.Any(first => first.Entity == 1 && first.Predicted?.Get(Kickabout.Speed) == -1));
            Until(() => client.Sample() != null && rules.Restores > 0);
        }
    }

    static Kickabout.Probe SoftRules(World world) =>
        new Kickabout.Probe(world) { OnTick = () => world.At(1).Set(Kickabout.Speed, -1) };

    public static void ExceptionsComeOutOfSample()
    {
        using (Client client = Join(Game, "exceptions"))
        {
            Entity kept = null;
            client.SetPrediction(new Prediction { Step = (hero, input, step) => Trip(kept = hero) });
            Exception thrown = Throws<FormatException>("tripped", () => DrawSnapshots(client, 1000));
            True(thrown.StackTrace.Contains(nameof(Trip)), "the first stack trace");
            Throws<InvalidOperationException>("expired", () => kept.Set(Hero.Heading, 1));

            client.SetPrediction(new Prediction { Step = (hero, input, step) => client.Dispose() });
            Throws<InvalidOperationException>("a callback may call only", () => DrawSnapshots(client, 1000));
            client.SetPrediction(new Prediction { Step = Walk });
            client.SetInput(Input.Move, new Vec2(1, 0));
            Until(() => AvatarOf(client).Get(Hero.Position).X > 1);
        }

        World keptWorld = null;
        Kickabout.Probe rules = null;
        using (Client client = JoinFrom60Ms("kickabout", "exceptions",
            new Prediction { Rules = world => rules = new Kickabout.Probe(keptWorld = world) }))
        {
            Entity ball = null;
            Until(() => client.Sample() != null && rules != null);
            rules.OnTick = () => Trip(ball = keptWorld.At(1));
            Throws<FormatException>("tripped", () => DrawSnapshots(client, 1000));
            Throws<InvalidOperationException>("only the rules", () => ball.Get(Kickabout.X));
            rules.OnTick = null;
            DrawSnapshots(client, 3);
        }
    }

    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    static void Trip(Entity entity) => throw new FormatException($"{entity.Id} tripped");

    public static void SteadyFramesAllocateNothing()
    {
        using (Client client = JoinFrom60Ms(Game, "garbage", new Prediction { Step = Walk }))
        {
            client.Send(new Record(Take.Kind).Set(Take.Item, new Item { Name = "arrow", Rarity = Rarity.Rare }));
            Until(() => AvatarOf(client).Get(Hero.Bag).Count == 1);
            double sum = 0;
            client.Changed += (hero, changes) => sum += changes.Contains(Hero.Position) ? hero.Get(Hero.Position).X : 0;
            AllocatesNothing(() => client.Stats.Snapshots, () =>
            {
                client.SetInput(Input.Move, new Vec2(1, Math.Sin(sum)));
                client.Press(Input.Jump);
                foreach (Entity hero in client.Sample().Entities)
                {
                    if (!hero.Is(Hero.Kind) || hero.Id != client.Avatar || client.State != ConnectionState.Joined)
                        continue;
                    sum += hero.Get(Hero.Position).Y + hero.Get(Hero.Tilt).W + hero.Get(Hero.Name).Length;
                    sum += hero.Get(Hero.Skin).Length + hero.Get(Hero.Hand).Count;
                    sum += hero.Get(Hero.Bag)[0].Name.Length + hero.Get(Hero.Scores).Count;
                }
            });
            True(sum > 0);
        }

        using (Client client =
            JoinFrom60Ms("kickabout", "garbage", new Prediction { Rules = world => new Kickabout.Probe(world) }))
        {
            client.SetInput(Kickabout.Run, 1);
            Until(() => AvatarOf(client).Get(Kickabout.X) > 1);
            AllocatesNothing(() => client.Stats.Snapshots, () => client.Sample());
        }
    }
}
