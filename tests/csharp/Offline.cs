using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Tickwire;
using static Program;
using static Quest;

/// <summary>What needs no server.</summary>
static class Offline
{
    static readonly Item arrow = new Item { Name = "Pfeil 🏹", Rarity = Rarity.Rare, Count = -20 };

    /// <summary>Prints C that compiles only if the structs are laid out as the header's.</summary>
    public static void PrintLayouts()
    {
        Console.WriteLine("#include <stddef.h>\n#include <tickwire/tickwire.h>");
        foreach (Type type in typeof(Client).Assembly.GetTypes().Where(type => type.Name.StartsWith("tickwire_")))
        {
            Assert($"sizeof({type.Name}) == {Marshal.SizeOf(type)}");
            foreach (FieldInfo field in type.GetFields())
                Assert($"offsetof({type.Name}, {field.Name}) == {Marshal.OffsetOf(type, field.Name)}");
        }
    }

    static void Assert(string claim) => Console.WriteLine($"_Static_assert({claim}, \"the layout\");");

    public static void CallbacksAreStaticAndMarked()
    {
        const BindingFlags all = BindingFlags.NonPublic | BindingFlags.Static;
        Delegate[] callbacks = typeof(Predictor).GetFields(all).Where(field => field.IsInitOnly)
            .Select(field => (Delegate)field.GetValue(null)).ToArray();
        Equal(8, callbacks.Length);
        foreach (Delegate callback in callbacks)
        {
            CustomAttributeData mark = callback.Method.CustomAttributes.Single();
            True(callback.Method.IsStatic);
            Equal("MonoPInvokeCallbackAttribute", mark.AttributeType.Name);
            Equal<object>(callback.GetType(), mark.ConstructorArguments[0].Value);
        }
    }

    public static void EveryTypePassesThroughTheLibrary()
    {
        var scores = new Dictionary<string, IReadOnlyList<long>> { ["z"] = new long[] { 1, -2 }, [""] = null };
        var hero = new Entity(7, Hero.Kind);
        Equal(Quat.Identity, hero.Get(Hero.Tilt));
        hero.Set(Hero.Position, new Vec2(1, 2)).Set(Hero.Velocity, new Vec3(3, 4, 5)).Set(Hero.Heading, 1.5)
            .Set(Hero.Tilt, new Quat(0, 1, 0, 0)).Set(Hero.Name, "a\0é").Set(Hero.Skin, new byte[] { 0, 255 })
            .Set(Hero.Account, long.MinValue + 1).Set(Hero.Hand, arrow).Set(Hero.Bag, new[] { default(Item), arrow })
            .Set(Hero.Scores, scores);

        using (var interpolator = new Interpolator(new[] { Hero.Kind }, Room.Kind, new Rates(60, 3)))
        {
            interpolator.Push(3, new[] { hero }, TimeSpan.Zero, new Record(Room.Kind).Set(Room.Takes, 9));
            Scene scene = interpolator.Sample(TimeSpan.FromSeconds(1));
            Entity drawn = scene.Find(7);
            Equal(9, scene.Room.Get(Room.Takes));
            Equal(new Vec2(1, 2), drawn.Get(Hero.Position));
            Equal(new Vec3(3, 4, 5), drawn.Get(Hero.Velocity));
            Equal(1.5, drawn.Get(Hero.Heading));
            Equal(new Quat(0, 1, 0, 0), drawn.Get(Hero.Tilt));
            Equal("a\0é", drawn.Get(Hero.Name));
            Equal("00-FF", BitConverter.ToString(drawn.Get(Hero.Skin).ToArray()));
            Equal(long.MinValue + 1, drawn.Get(Hero.Account));
            Equal(arrow, drawn.Get(Hero.Hand));
            Equal(-20, drawn.Get(Field.Integer("hand.count")));
            True(drawn.Get(Hero.Bag).SequenceEqual(new[] { new Item { Name = "" }, arrow }));
            Equal("=;z=1,-2",
                string.Join(";", drawn.Get(Hero.Scores).Select(pair => $"{pair.Key}={string.Join(",", pair.Value)}")));
        }
    }

    public static void MistakesNameTheirCause()
    {
        var hero = new Record(Hero.Kind);
        Throws<ArgumentException>("'hero' has no property 'move'", () => hero.Get(Input.Move));
        Throws<ArgumentException>("'name' has the type String, not Vec2", () => hero.Get(Field.Vec2("name")));
        Throws<ArgumentException>("has the type Struct, not Integer", () =>
            hero.Get(Field.List("bag", Field.Integer(""))));
        Throws<ArgumentException>("2^53", () => hero.Set(Hero.Hand, new Item { Count = long.MaxValue }));
        Throws<ArgumentException>("no value 5", () => hero.Set(Hero.Hand, new Item { Rarity = (Rarity)5 }));
        Throws<ArgumentException>("no name", () => new Record(new Kind("no name")));
        Throws<ArgumentException>("rate", () =>
            new Interpolator(new[] { Hero.Kind }, null, new Rates(60, 3), new Smoothing { Rate = -1 }));
        Throws<ArgumentException>("URL", () =>
            Await(Client.ConnectAsync("127.0.0.1:8080", new ClientOptions { Game = "quest" })));
    }

    public static void KeptRecordsAreCopiesOrErrors()
    {
        var smoothing = new Smoothing { Method = Method.Lerp };
        var interpolator = new Interpolator(new[] { Hero.Kind }, null, new Rates(1, 1), smoothing);
        Entity[] heroes = { new Entity(1, Hero.Kind), new Entity(2, Hero.Kind) };
        foreach (Entity hero in heroes) hero.Set(Hero.Name, "Ann").Set(Hero.Bag, new[] { arrow });
        int second = 0;
        Func<Entity[], Scene> show = state =>
        {
            interpolator.Push(++second, state, TimeSpan.FromSeconds(second));
            return interpolator.Sample(TimeSpan.FromSeconds(second + 0.9));
        };

        Scene scene = show(heroes);
        Entity stays = scene.Find(1), goes = scene.Find(2), copy = stays.Copy();
        IReadOnlyList<Item> bag = stays.Get(Hero.Bag);
        Throws<InvalidOperationException>("read-only", () => stays.Set(Hero.Name, "Bob"));
        True(show(heroes).Find(1) == stays && stays.Get(Hero.Bag) == bag, "the same entity, and the same list");

        heroes[0].Set(Hero.Bag, new[] { arrow, arrow });
        Equal(goes, show(new[] { heroes[0] }).Despawned.Single());
        Equal(2, stays.Get(Hero.Bag).Count);
        show(new[] { heroes[0] });
        interpolator.Dispose();

        Equal(1, bag.Count);
        Equal(arrow, copy.Get(Hero.Bag).Single());
        Equal(arrow, goes.Get(Hero.Bag).Single());
        Equal("Ann", stays.Get(Hero.Name));
        Throws<InvalidOperationException>("expired", () => stays.Get(Hero.Bag));
        Throws<ObjectDisposedException>("", () => interpolator.Sample(TimeSpan.Zero));
    }

    public static void TheInterpolatorDrawsBetweenStatesWithNoGarbage()
    {
        var smoothing = new Smoothing { Method = Method.Interpolate, JitterMargin = TimeSpan.Zero };
        using (var interpolator = new Interpolator(new[] { Hero.Kind }, null, new Rates(10, 1), smoothing))
        {
            Entity[] state = { new Entity(1, Hero.Kind) };
            state[0].Set(Hero.Bag, new[] { arrow });
            long frame = 0;
            double x = 0;
            AllocatesNothing(() => frame, () =>
            {
                state[0].Set(Hero.Position, new Vec2(++frame, 0));
                interpolator.Push(frame, state, TimeSpan.FromMilliseconds(100 * frame));
                x = interpolator.Sample(TimeSpan.FromMilliseconds(100 * frame + 50)).Find(1).Get(Hero.Position).X;
            });
            True(Math.Abs(x - (frame - 0.5)) < 0.01, $"{x} is halfway to {frame}");
            Equal(TimeSpan.FromMilliseconds(100), interpolator.Stats.Delay);
        }
    }
}
