using System;
using System.Collections.Generic;
using Tickwire;

// A game's definitions, in the form that `tickwire schema` prints.
public static class Quest
{
    public const string Game = "quest";

    public enum Rarity { Common, Rare }

    public struct Item : IStruct
    {
        static readonly Field<string> name = Field.String("name");
        static readonly Field<Rarity> rarity = Field.Enum("rarity", ("common", Rarity.Common), ("rare", Rarity.Rare));
        static readonly Field<long> count = Field.Integer("count");

        public string Name;
        public Rarity Rarity;
        public long Count;

        void IStruct.Visit(Members members)
        {
            members.Add(name, ref Name);
            members.Add(rarity, ref Rarity);
            members.Add(count, ref Count);
        }
    }

    public static class Hero
    {
        public static readonly Field<Vec2> Position = Field.Vec2("position");
        public static readonly Field<Vec3> Velocity = Field.Vec3("velocity");
        public static readonly Field<double> Heading = Field.Angle("heading");
        public static readonly Field<Quat> Tilt = Field.Quaternion("tilt");
        public static readonly Field<string> Name = Field.String("name");
        public static readonly Field<ReadOnlyMemory<byte>> Skin = Field.Bytes("skin");
        public static readonly Field<long> Account = Field.Int64("account");
        public static readonly Field<Item> Hand = Field.Struct<Item>("hand");
        public static readonly Field<IReadOnlyList<Item>> Bag = Field.List("bag", Field.Struct<Item>(""));
        public static readonly Field<IReadOnlyDictionary<string, IReadOnlyList<long>>> Scores =
            Field.Map("scores", Field.List("", Field.Integer("")));
        public static readonly Kind Kind =
            new Kind("hero", Position, Velocity, Heading, Tilt, Name, Skin, Account, Hand, Bag, Scores);
    }

    public static class Room
    {
        public static readonly Field<long> Takes = Field.Integer("takes");
        public static readonly Kind Kind = new Kind("", Takes);
    }

    public static class Input
    {
        public static readonly Field<Vec2> Move = Field.Vec2("move");
        public static readonly Field<bool> Jump = Field.Boolean("jump");
        public static readonly Kind Kind = new Kind("", Move, Jump);
    }

    // An event.
    public static class Take
    {
        public static readonly Field<Item> Item = Field.Struct<Item>("item");
        public static readonly Kind Kind = new Kind("take", Item);
    }

    // A request.
    public static class Appraise
    {
        public static readonly Field<IReadOnlyList<Item>> Items = Field.List("items", Field.Struct<Item>(""));
        public static readonly Kind Kind = new Kind("appraise", Items);

        public static class Reply
        {
            public static readonly Field<double> Price = Field.Scalar("price");
            public static readonly Kind Kind = new Kind("", Price);
        }
    }
}
