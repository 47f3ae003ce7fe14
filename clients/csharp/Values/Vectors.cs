using System;

// The arithmetic is that of <tickwire/math.hpp>, in the same order, so that a prediction gets the server's bits.
namespace Tickwire
{
    public struct Vec2 : IEquatable<Vec2>
    {
        public double X, Y;

        public Vec2(double x, double y)
        {
            X = x;
            Y = y;
        }

        public double Length => Math.Sqrt(Dot(this, this));
        /// <summary>The zero vector stays zero.</summary>
        public Vec2 Normalized => Length > 0 ? this / Length : this;
        public Vec2 LimitLength(double limit) => Length > limit ? this * (limit / Length) : this;
        public static double Dot(Vec2 a, Vec2 b) => a.X * b.X + a.Y * b.Y;

        public static Vec2 operator +(Vec2 a, Vec2 b) => new Vec2(a.X + b.X, a.Y + b.Y);
        public static Vec2 operator -(Vec2 a, Vec2 b) => new Vec2(a.X - b.X, a.Y - b.Y);
        public static Vec2 operator -(Vec2 v) => v * -1;
        public static Vec2 operator *(Vec2 v, double factor) => new Vec2(v.X * factor, v.Y * factor);
        public static Vec2 operator *(double factor, Vec2 v) => v * factor;
        public static Vec2 operator /(Vec2 v, double divisor) => new Vec2(v.X / divisor, v.Y / divisor);
        public static bool operator ==(Vec2 a, Vec2 b) => a.Equals(b);
        public static bool operator !=(Vec2 a, Vec2 b) => !a.Equals(b);

        public bool Equals(Vec2 other) => X.Equals(other.X) && Y.Equals(other.Y);
        public override bool Equals(object other) => other is Vec2 v && Equals(v);
        public override int GetHashCode() => HashCode.Combine(X, Y);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");
    }

    public struct Vec3 : IEquatable<Vec3>
    {
        public double X, Y, Z;

        public Vec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public double Length => Math.Sqrt(Dot(this, this));
        /// <summary>The zero vector stays zero.</summary>
        public Vec3 Normalized => Length > 0 ? this / Length : this;
        public Vec3 LimitLength(double limit) => Length > limit ? this * (limit / Length) : this;
        public static double Dot(Vec3 a, Vec3 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;

        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator -(Vec3 v) => v * -1;
        public static Vec3 operator *(Vec3 v, double factor) => new Vec3(v.X * factor, v.Y * factor, v.Z * factor);
        public static Vec3 operator *(double factor, Vec3 v) => v * factor;
        public static Vec3 operator /(Vec3 v, double divisor) => new Vec3(v.X / divisor, v.Y / divisor, v.Z / divisor);
        public static bool operator ==(Vec3 a, Vec3 b) => a.Equals(b);
        public static bool operator !=(Vec3 a, Vec3 b) => !a.Equals(b);

        public bool Equals(Vec3 other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);
        public override bool Equals(object other) => other is Vec3 v && Equals(v);
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>A rotation in space, of unit length. The name leaves <c>Quaternion</c> to the engine.</summary>
    public struct Quat : IEquatable<Quat>
    {
        public double X, Y, Z, W;

        public Quat(double x, double y, double z, double w)
        {
            X = x;
            Y = y;
            Z = z;
            W = w;
        }

        public static Quat Identity => new Quat(0, 0, 0, 1);

        public static bool operator ==(Quat a, Quat b) => a.Equals(b);
        public static bool operator !=(Quat a, Quat b) => !a.Equals(b);

        public bool Equals(Quat other) =>
            X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z) && W.Equals(other.W);
        public override bool Equals(object other) => other is Quat q && Equals(q);
        public override int GetHashCode() => HashCode.Combine(X, Y, Z, W);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");
    }
}
