using System;

namespace Tickwire
{
    /// <summary>After any but <c>Failed</c>, the game may or may not have handled the request.</summary>
    public enum RequestErrorCode
    {
        /// <summary>The game failed the request, and the exception has the game's message.</summary>
        Failed = 1,
        TimedOut,
        /// <summary>The client has closed for good.</summary>
        Closed,
        /// <summary>The room was rolled back, restarted or moved before it answered.</summary>
        Lost,
    }

    /// <summary>Why a request has no reply.</summary>
    public sealed class RequestException : Exception
    {
        internal RequestException(RequestErrorCode code, string message) : base(message)
        {
            Code = code;
        }

        public RequestErrorCode Code { get; }
    }
}
