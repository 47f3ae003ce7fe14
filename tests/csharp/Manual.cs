using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Tickwire;
using static Program;

/// <summary>The passages of docs/csharp.md that no other test has.</summary>
static class Manual
{
    public static void Runs() => Equal(10.0, Await(PlayAsync(Url, CancellationToken.None)));

    static async Task<double> PlayAsync(string url, CancellationToken cancellation)
    {
        ClientOptions match =
            await Lobby.FindMatchAsync(url, new FindMatchOptions { Game = "quest", Queue = "solo" }, cancellation);
        match.JoinOptions["name"] = "Ann";
        Client client = await Client.ConnectAsync(url, match, cancellation);

        client.SetPrediction(new Prediction
        {
            Step = (hero, input, step) =>
                hero.Set(Quest.Hero.Position,
                    hero.Get(Quest.Hero.Position) + input.Get(Quest.Input.Move) * 7 * step.Seconds),
        });

        var arrows = new Quest.Item { Name = "arrow", Rarity = Quest.Rarity.Rare, Count = 20 };
        client.Send(new Record(Quest.Take.Kind).Set(Quest.Take.Item, arrows));

        Record args = new Record(Quest.Appraise.Kind).Set(Quest.Appraise.Items, new[] { arrows });
        Record reply = await client.RequestAsync(args);
        double price = reply.Get(Quest.Appraise.Reply.Price);

        IReadOnlyList<Quest.Item> shown = null;
        Action<IReadOnlyList<Quest.Item>> ShowBag = bag => shown = bag;
        client.Changed += (hero, changes) =>
        {
            if (changes.Contains(Quest.Hero.Bag)) ShowBag(hero.Get(Quest.Hero.Bag));
        };
        client.Dispatch();
        client.Send(new Record(Quest.Take.Kind));
        Until(() => client.Sample() != null && shown?.Count == 2);
        client.Dispose();

        var position = Field.Vec2("position");
        var ship = new Entity(1, new Kind("ship", position));
        using (var interpolator =
            new Interpolator(new[] { ship.Kind }, room: null, rates: new Rates(tickRate: 60, sendEvery: 3)))
        {
            ship.Set(position, new Vec2(4, 2));
            interpolator.Push(frame: 3, entities: new[] { ship }, now: TimeSpan.FromSeconds(1));
            Vec2 drawn = interpolator.Sample(TimeSpan.FromSeconds(1.1)).Find(1).Get(position);
            Draw(drawn);
        }
        return price;
    }

    static void Draw(Vec2 place) => Equal(new Vec2(4, 2), place);
}
