// Plays awkward_game.mjs with the definitions that `tickwire schema` has printed, and prints what it sees.
using System;
using System.Collections.Generic;
using System.Threading;
using Tickwire;

static class Player
{
    static void Main(string[] args)
    {
        using (Client client = Client.ConnectAsync(args[0], new ClientOptions { Game = Map.Game }).Result)
        {
            Record cargo = new Record(Map.LookUp.Kind)
                .Set(Map.LookUp.Id64, long.MinValue)
                .Set(Map.LookUp.Mood, Map.Mood.InPlay_2)
                .Set(Map.LookUp.Bag, new[] { new Map.BagItem { Id = 1, Kind = Map.Mood._1st, Proto = "p" } })
                .Set(Map.LookUp.Marks, new Dictionary<string, IReadOnlyList<Vec2>> { ["k"] = new[] { new Vec2(1, 2) } })
                .Set(Map.LookUp.Rows, new[] { new long[] { 8, 9 } })
                .Set(Map.LookUp.Tags, new[] { "a", "b" });
            Record reply = client.RequestAsync(cargo).Result;
            IReadOnlyList<Map.BagItem> bag = reply.Get(Map.LookUp.Reply.Bag);
            Print(reply.Get(Map.LookUp.Reply.Id64), reply.Get(Map.LookUp.Reply.Mood), bag[0].Id, bag[0].Kind, bag[0].Proto,
                  reply.Get(Map.LookUp.Reply.Marks)["k"][0].Y, reply.Get(Map.LookUp.Reply.Rows)[0][1],
                  reply.Get(Map.LookUp.Reply.Tags)[1]);

            Record heard = null;
            client.EventReceived += received => heard = received;
            client.Dispatch();
            client.Send(new Record(Map.Event.Kind).Set(Map.Event.Bag, bag));
            client.SetInput(Map.Input.New, 1);
            for (; ; Thread.Sleep(10))
            {
                Scene scene = client.Sample();
                Entity me = scene.Find(client.Avatar);
                if (heard == null || me?.Get(Map.Class.Class_2) != 1) continue;
                Print(heard.Get(Map.Event.Bag)[0].Kind, scene.Room.Get(Map.Room.Room_2), me.Is(Map.Class.Kind),
                      me.Get(Map.Class.Id), me.Get(Map.Class.Kind_2) == "\u00e9\"", me.Get(Map.Class.HitPoints),
                      me.Get(Map.Class.HitPoints_2), me.Get(Map.Class.HitPoints_3), me.Get(Map.Class._2d).Y);
                return;
            }
        }
    }

    static void Print(params object[] values) => Console.WriteLine(string.Join(" ", values));
}
