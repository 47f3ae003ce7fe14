using System;

namespace Tickwire.Native
{
    /// <summary>Marks a method that C calls. IL2CPP and Mono know the attribute by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type delegateType) { }
    }
}
