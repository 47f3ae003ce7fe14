using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Tickwire;
using static Program;
using static Quest;

/// <summary>Plays the games "quest" and "free" on a real server.</summary>
static class Playing
{
    static readonly Item arrow = new Item { Name = "arrow", Rarity = Rarity.Rare, Count = 20 };

    static Record TakeOf(Item item) => new Record(Take.Kind).Set(Take.Item, item);

    public static void BesideABrowser()
    {
        using (Client client =
            Join(new ClientOptions { Game = Game, Room = "shared", JoinOptions = { ["name"] = "Zoë" } }))
        {
            Entity other = null;
            Until(() =>
                (other = client.Sample().Entities.FirstOrDefault(hero => hero.Get(Hero.Name) == "browser")) != null);
            client.SetInput(Input.Move, new Vec2(1, 0));
            client.Send(TakeOf(arrow));

            // The page starts to walk once it has drawn this player's walk and arrow.
            Until(() => client.Sample() != null && other.Get(Hero.Position).Y > 1 && other.Get(Hero.Bag).Count > 0);
            Equal(new Item { Name = "torch", Count = 1 }, other.Get(Hero.Bag).Single());
            Equal(76561198012345679, other.Get(Hero.Account));
        }
    }

    public static void Resumes()
    {
        int tokens = 0;
        Func<CancellationToken, Task<string>> nextToken = _ =>
        {
            tokens++;
            return Task.FromResult("");
        };
        var options = new ClientOptions { Game = Game, Room = "cut", TokenSource = nextToken };
        using (Client client = Join(options))
        {
            var states = new List<ConnectionState>();
            client.StateChanged += states.Add;
            Entity avatar = AvatarOf(client);

            Ask("cut");
            Until(() => client.Sample() != null && states.Count == 1);
            Equal(CloseCode.Lost, client.Closure.Code);
            client.Send(TakeOf(arrow));
            Ask("mend");

            Until(() => client.Sample().Room.Get(Room.Takes) == 1 && states.Count == 2);
            Equal("Reconnecting Joined", string.Join(" ", states));
            Equal(avatar, AvatarOf(client));
            Equal(1, client.Stats.Resumes);
            True(tokens >= 2, "a token for each connection");
        }
    }

    public static void FailsToJoin()
    {
        Equal(CloseCode.UnknownGame, Throws<ConnectionException>("", () => Join("nothing", "")).Closure.Code);
        var absent = new ClientOptions { Game = Game, Room = "absent", MustExist = true };
        Equal(CloseCode.RoomNotFound, Throws<ConnectionException>("", () => Join(absent)).Closure.Code);
        var tokenless = new ClientOptions { Game = Game, TokenSource = _ => { throw new Exception("signed out"); } };
        Throws<ConnectionException>("the token source failed: signed out", () => Join(tokenless));

        var cancellation = new CancellationTokenSource();
        var stuck = new ClientOptions { Game = Game, TokenSource = _ => new TaskCompletionSource<string>().Task };
        Task<Client> joining = Client.ConnectAsync(Url, stuck, cancellation.Token);
        cancellation.Cancel();
        Throws<OperationCanceledException>("", () => Await(joining));

        Ask("cut");
        Throws<ConnectionException>("cannot connect to 127.0.0.1", () => Join(Game, ""));
    }

    public static void Requests()
    {
        Client client = Join(Game, "requests");
        RequestKind appraise = client.Room.Schema.Requests.Single(request => request.Args.Name == "appraise");
        Equal("price", appraise.Reply.Properties.Single().Name);
        Func<long, Record> appraisal = count =>
            new Record(Appraise.Kind).Set(Appraise.Items, new[] { arrow, new Item { Count = count } });
        Equal(10.5, Await(client.RequestAsync(appraisal(1))).Get(Appraise.Reply.Price));
        Equal(RequestErrorCode.Failed,
            Throws<RequestException>("worthless", () => Await(client.RequestAsync(appraisal(-20)))).Code);
        Throws<ArgumentException>("no request named 'take'", () => client.RequestAsync(TakeOf(arrow)));

        // The game never answers these.
        Task<Record> late = client.RequestAsync(appraisal(1000), TimeSpan.FromMilliseconds(50));
        Equal(RequestErrorCode.TimedOut, Throws<RequestException>("", () => Await(late)).Code);
        var cancellation = new CancellationTokenSource();
        Task<Record> cancelled = client.RequestAsync(appraisal(1000), cancellation: cancellation.Token);
        cancellation.Cancel();
        Throws<OperationCanceledException>("", () => Await(cancelled));
        Task<Record> pending = client.RequestAsync(appraisal(1000));
        client.Dispose();
        Equal(RequestErrorCode.Closed, Throws<RequestException>("", () => Await(pending)).Code);
        Equal(ConnectionState.Closed, client.State);
        Throws<ObjectDisposedException>("", () => client.Sample());
    }

    public static void RaisesEvents()
    {
        using (Client client = Join(Game, "events"))
        {
            var heard = new List<string>();
            Thread thread = Thread.CurrentThread;
            Action<string> hear = what => heard.Add(Thread.CurrentThread == thread ? what : "on another thread");
            client.Added += hero => hear($"add {hero.Id}");
            client.Changed += (hero, changes) =>
                hear($"bag {hero.Get(Hero.Bag).Count} {changes.Contains(Hero.Bag)} {changes.Contains(Hero.Name)}");
            client.Removed += (hero, isDestroyed) => hear($"remove {hero.Id} {isDestroyed}");
            client.RoomChanged += (room, changes) => hear($"takes {room.Get(Room.Takes)}");
            client.EventReceived += take => hear(take.Get(Take.Item).Name);
            Action<string> expect = all =>
            {
                Until(() =>
                {
                    client.Dispatch();
                    return heard.Count >= all.Split(',').Length;
                });
                Equal(all, string.Join(",", heard));
                heard.Clear();
            };

            expect("add 1,takes 0");
            client.Send(TakeOf(arrow));
            expect("bag 1 True False,takes 1,arrow");
            using (Join(Game, "events")) expect("add 2");
            expect("remove 2 True");

            client.Changed += (hero, changes) => client.Sample();
            client.Send(TakeOf(arrow));
            Throws<InvalidOperationException>("a handler must not call", () => DrawSnapshots(client, 1000));
            Equal("bag 2 True False,takes 2,arrow", string.Join(",", heard));
        }
    }

    public static void LeavesAndComesBack()
    {
        string seat;
        long avatar;
        using (Client first = Join(Game, "seats"))
        {
            seat = first.Seat;
            avatar = first.Avatar;
            first.Suspend();
        }
        using (Client second = Join(new ClientOptions { Game = Game, Room = "seats", Seat = seat }))
        using (Client watcher = Join(new ClientOptions { Game = Game, Room = "seats", Spectator = true }))
        {
            Equal(avatar, second.Avatar);
            watcher.Removed += (hero, isDestroyed) => watcher.Dispose();
            watcher.Dispatch();
            second.Send(TakeOf(arrow));
            True(Await(second.LeaveAsync()), "the game has had the event");
            Until(() => watcher.Sample() != null && watcher.State == ConnectionState.Closed);
        }
    }

    public static void GetsALargeMessageAndAKick()
    {
        using (Client client = Join(Game, "kick"))
        {
            client.Send(TakeOf(new Item { Name = "map", Count = 100000 }));
            Until(() => AvatarOf(client).Get(Hero.Skin).Length == 100000);
            client.Send(TakeOf(new Item { Name = "loot" }));
            Until(() => client.State == ConnectionState.Closed);
            Equal("thief (4009 Kicked)", client.Closure.ToString());

            // A game's loop need not ask first.
            client.SetInput(Input.Jump, true);
            client.Sample();
        }
    }

    public static void OwnsEntities()
    {
        Field<Vec2> position = Field.Vec2("position");
        Field<string> name = Field.String("name");
        using (Client client = Join("free", "owned"))
        using (Client watcher = Join("free", "owned"))
        {
            OwnedEntity me = client.Spawn(new Record(new Kind("cursor", name)).Set(name, "Ann"),
                new UploadOptions { Threshold = 0 });
            me.Set(position, new Vec2(3, 4));
            Until(() => watcher.Sample().Entities.Any(cursor =>
                cursor.Get(position) == new Vec2(3, 4) && cursor.Get(name) == "Ann"));
            me.Teleport(position, new Vec2(500, 0));
            Until(() => watcher.Sample().Entities[0].Teleports == 1 && client.Sample().Find(me.Id) != null);

            AllocatesNothing(() => client.Stats.Snapshots, () =>
            {
                me.Set(position, me.Get(position) + new Vec2(0.1, 0));
                client.Sample();
            });
            me.Despawn();
            me.Despawn();
            Throws<InvalidOperationException>("despawned", () => me.Set(name, "Bob"));
            Until(() => watcher.Sample().Entities.Count == 0);
        }
    }

    public static void ListsRooms()
    {
        var filter = new ListRoomsOptions { Game = Game, Filter = { ["map"] = "cave" } };
        using (var watch = new RoomWatch(Url, filter))
        {
            Until(() => watch.Poll()?.Count == 0);
            using (Client client =
                Join(new ClientOptions { Game = Game, Create = new Dictionary<string, string> { ["map"] = "cave" } }))
            {
                Until(() => watch.Poll()?.SingleOrDefault()?.Players == 1);
                RoomListing room = Await(Lobby.ListRoomsAsync(Url, filter)).Single();
                Equal(client.Room.Name, room.Name);
                Equal("cave", room.Metadata["map"]);
            }
        }
    }

    public static void FindsAMatch()
    {
        int waiting = 0;
        var cancellation = new CancellationTokenSource();
        var options = new FindMatchOptions { Game = Game };
        options.OnProgress = progress => Volatile.Write(ref waiting, progress.Waiting);
        var party = new FindMatchOptions { Game = Game, Queue = "pairs" };
        party.Party = new Party { Code = "friends", Size = 2 };
        party.OnProgress = _ => cancellation.Cancel();
        Task<ClientOptions> first = Lobby.FindMatchAsync(Url, options);
        Task<ClientOptions> lonely = Lobby.FindMatchAsync(Url, party, cancellation.Token);
        Throws<OperationCanceledException>("", () => Await(lonely));
        Until(() => Volatile.Read(ref waiting) == 1);

        using (Client second = Join(Await(Lobby.FindMatchAsync(Url, options))))
        using (Client client = Join(Await(first)))
            Equal(second.Room.Name, client.Room.Name);
        Throws<ConnectionException>("", () =>
            Await(Lobby.FindMatchAsync(Url, new FindMatchOptions { Game = "nothing" })));
    }
}
