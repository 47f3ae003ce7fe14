using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Tickwire;
using Tickwire.Native;
using static Program;

/// <summary>
/// Gives a client what write_transcript.cpp gave the C++ client, and spells its scenes in the same way.
/// </summary>
static class Transcript
{
    public static void Replay()
    {
        TimeSpan delay = TimeSpan.FromMilliseconds(70);
        var smoothing = new Smoothing { Method = Method.Interpolate, Delay = delay, MaxSlew = 0.08 };
        var kinds = new Dictionary<string, Smoothing> { ["awkward"] = new Smoothing { Method = Method.Lerp } };
        // It is never started, so it has no socket, and its clock is the transcript's.
        var client = new Client("ws://127.0.0.1", new ClientOptions { Game = "churn", Smoothing = smoothing });
        tickwire_connection connection = client.Driver.Connection;
        bool isOpen = false;
        for (string line; (line = Console.ReadLine()) != null;)
        {
            string[] words = line.Split(' ');
            long now = long.Parse(words[1]);
            if (!isOpen) Api.Check(Api.tickwire_connection_handle_open(connection, now));
            isOpen = true;
            if (words[0] == "message") Deliver(connection, words[2], now);
            else if (words[0] == "method") client.SetSmoothing(new Smoothing { Method = MethodNamed(words[2]) }, kinds);
            else lock (client.Driver.Gate) Console.WriteLine($"sample {now}{Spell(client.Sample(now))}");
        }
        Equal(ConnectionState.Joined, client.State);
    }

    static unsafe void Deliver(tickwire_connection connection, string hex, long now)
    {
        byte[] bytes =
            Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(1 + 2 * i, 2), 16)).ToArray();
        fixed (byte* data = bytes)
            Api.Check(Api.tickwire_connection_handle_message(connection, data, bytes.Length, now));
    }

    static Method MethodNamed(string name) =>
        (Method)Enum.Parse(typeof(Method), name == "auto" ? "automatic" : name, ignoreCase: true);

    static string Spell(Scene scene) =>
        Bits(scene.Time.Frame + scene.Time.Fraction, scene.Resynced ? 1 : 0) + Spell(scene.Room) +
        string.Concat(scene.Entities.Select(entity => Spell("entity", entity))) +
        string.Concat(scene.Spawned.Select(entity => $" spawned {entity.Id}")) +
        string.Concat(scene.Despawned.Select(entity => Spell("despawned", entity)));

    static string Spell(string label, Entity entity) =>
        $" {label} {entity.Id} {entity.Kind.Name} {entity.Teleports}{Spell(entity)}";

    static string Spell(Record record) =>
        string.Concat(record.Kind.Properties.Select(property => Spell(record, property)));

    static string Spell(Record record, Property property)
    {
        string name = property.Name;
        switch (property.Type)
        {
            case PropertyType.Scalar: return Bits(record.Get(Field.Scalar(name)));
            case PropertyType.Angle: return Bits(record.Get(Field.Angle(name)));
            case PropertyType.Integer: return Bits(record.Get(Field.Integer(name)));
            case PropertyType.Boolean: return Bits(record.Get(Field.Boolean(name)));
            case PropertyType.String: return Hex(record.Get(Field.String(name)));
            case PropertyType.Bytes: return Hex(record.Get(Field.Bytes(name)));
            case PropertyType.Vec2:
                Vec2 v = record.Get(Field.Vec2(name));
                return Bits(v.X, v.Y);
            case PropertyType.Vec3:
                Vec3 w = record.Get(Field.Vec3(name));
                return Bits(w.X, w.Y, w.Z);
            case PropertyType.Quaternion:
                Quat q = record.Get(Field.Quaternion(name));
                return Bits(q.X, q.Y, q.Z, q.W);
        }
        switch (property.Fields[0].Type)
        {
            case PropertyType.Integer: return List(record, Field.Integer(name), item => Bits(item));
            case PropertyType.Boolean: return List(record, Field.Boolean(name), item => Bits(item));
            case PropertyType.String: return List(record, Field.String(name), item => Hex(item));
            default: return List(record, Field.Bytes(name), item => Hex(item));
        }
    }

    static string List<T>(Record record, Field<T> item, Func<T, string> spell) =>
        $" [{string.Concat(record.Get(Field.List(item.Name, item)).Select(spell))} ]";

    static string Bits(params double[] numbers) =>
        string.Concat(numbers.Select(number => $" {BitConverter.DoubleToInt64Bits(number):x}"));
    static string Bits(bool flag) => Bits(flag ? 1.0 : 0.0);
    static string Hex(string text) => Hex(Encoding.UTF8.GetBytes(text));
    static string Hex(ReadOnlyMemory<byte> bytes) =>
        " x" + string.Concat(bytes.ToArray().Select(each => each.ToString("x2")));
}
